package drift

import (
	"regexp"
	"slices"
	"strings"
)

// cascade is the usual fuzzy matcher, with no guard on values: the first strategy that finds anything wins.
func cascade(text, find string) (strategy string, found span) {
	for _, step := range []struct {
		name string
		find func(text, find string) span
	}{
		{"exact", exact}, {"whitespace_normalized", anyWhitespace}, {"indentation_normalized", anyIndentation},
		{"line_ending_normalized", anyLineEnds}, {"token_match", sameWords}, {"head_tail_anchor", sameEnds},
		{"context_anchor", sameOuterLines}, {"levenshtein_fuzzy", nearest},
	} {
		if found := step.find(text, find); found.end > 0 {
			return step.name, found
		}
	}
	return "", span{}
}

func exact(text, find string) span { return joined(text, "", []string{find}, "", "") }

// joined finds the first place that has the parts, with a pattern before, between and after them.
func joined(text, before string, parts []string, between, after string) span {
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	if at := regexp.MustCompile(before + strings.Join(parts, between) + after).FindStringIndex(text); at != nil {
		return span{at[0], at[1]}
	}
	return span{}
}

func anyWhitespace(text, find string) span { return joined(text, "", strings.Fields(find), `\s+`, "") }

func anyIndentation(text, find string) span {
	lines := strings.Split(find, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimLeft(line, " \t")
	}
	return joined(text, "", lines, `\n[ \t]*`, "")
}

func anyLineEnds(text, find string) span {
	return joined(text, "", strings.Split(strings.ReplaceAll(find, "\r\n", "\n"), "\n"), `\r?\n`, "")
}

// sameWords ignores case and punctuation, and takes in as many brackets and quotes at its ends as find has.
func sameWords(text, find string) span {
	words := regexp.MustCompile(`\w+`).FindAllString(find, -1)
	if len(words) < 3 {
		return span{}
	}
	head, tail := find[:strings.Index(find, words[0])], find[strings.LastIndex(find, words[len(words)-1])+len(words[len(words)-1]):]
	found := joined(text, `(?i)\b`, words, `\W+`, `\b`)
	if found.end == 0 {
		return found
	}
	for _, c := range slices.Backward([]byte(strings.Join(strings.Fields(head), ""))) {
		if rest := strings.TrimRight(text[:found.start], " \n"); strings.HasSuffix(rest, string(c)) {
			found.start = len(rest) - 1
		}
	}
	for _, c := range strings.Join(strings.Fields(tail), "") {
		if rest := strings.TrimLeft(text[found.end:], strings.ReplaceAll(", \n", string(c), "")); strings.HasPrefix(rest, string(c)) {
			found.end = len(text) - len(rest) + 1
		}
	}
	return found
}

func sameEnds(text, find string) span {
	if len(find) < 20 {
		return span{}
	}
	n := min(15, len(find)*3/10)
	head, middle, tail := find[:n], find[n:len(find)-n], find[len(find)-n:]
	return best(text, len(find), len(middle)*4/10, func(window string) int {
		if len(window) < 2*n || !strings.HasPrefix(window, head) || !strings.HasSuffix(window, tail) {
			return len(find)
		}
		return distance(window[n:len(window)-n], middle)
	})
}

func sameOuterLines(text, find string) span {
	lines := strings.Split(find, "\n")
	if len(lines) < 3 {
		return span{}
	}
	outer := []string{strings.TrimSpace(lines[0]), strings.TrimSpace(lines[len(lines)-1])}
	return joined(text, "(?m)", outer, `[ \t]*\n`+strings.Repeat(`.*\n`, len(lines)-2)+`[ \t]*`, `[ \t]*$`)
}

func nearest(text, find string) span {
	if len(find) < 10 {
		return span{}
	}
	return best(text, len(find), len(find)/5, func(window string) int { return distance(window, find) })
}

// best returns the first window of about a size that has the least cost, if that is within a limit.
func best(text string, size, limit int, cost func(window string) int) (found span) {
	least := limit + 1
	for start := range len(text) {
		for end := start + size - limit; end <= min(len(text), start+size+limit); end++ {
			if c := cost(text[start:end]); c < least {
				least, found = c, span{start, end}
			}
		}
	}
	return found
}

// distance is Levenshtein's.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
