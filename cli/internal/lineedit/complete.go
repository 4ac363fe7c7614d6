package lineedit

import (
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/hc/hc/cli/internal/render"
)

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// complete extends the word before the cursor as far as all candidates agree, and else lists them.
func (e *Editor) complete(screen io.Writer, earlier, line string, at int) (string, int, bool) {
	start := len(strings.TrimRightFunc(line[:at], inWord))
	matches := candidates(e.keywords, e.columns(), earlier+line[:start], line[start:at], line[at:])
	if len(matches) == 0 {
		return "", 0, false
	}
	shared := []rune(matches[0])
	for !strings.HasPrefix(matches[len(matches)-1], string(shared)) {
		shared = shared[:len(shared)-1]
	}
	word := render.Escape(string(shared))
	if len(word) <= at-start {
		if len(matches) > 1 {
			_, _ = io.WriteString(screen, render.Escape(strings.Join(matches, "  "))+"\n") // a broken screen shows at the next line
		}
		return "", 0, false
	}
	return line[:start] + word + line[at:], start + len(word), true
}

// candidates returns, sorted, the words that start with typed: tables where one must come, and else
// keywords and the columns of the tables that the statement names, or of all if it names none.
func candidates(keywords []string, columns map[string][]string, before, typed, after string) []string {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !inWord(r) })
	}
	earlier := words(before)
	named := slices.DeleteFunc(append(words(after), earlier...), func(word string) bool { return columns[word] == nil })
	wantsTable := len(earlier) > 0 && slices.Contains([]string{"from", "join", "describe"}, earlier[len(earlier)-1])
	qualified := strings.HasSuffix(before, ".")
	var all []string
	for table, own := range columns {
		if wantsTable || !qualified && typed != "" {
			all = append(all, table)
		}
		if !wantsTable && (len(named) == 0 || slices.Contains(named, table)) {
			all = append(all, own...)
		}
	}
	if !wantsTable && !qualified {
		for _, keyword := range keywords {
			all = append(all, keyword, strings.ToLower(keyword))
		}
	}
	all = slices.DeleteFunc(all, func(word string) bool {
		// Helpers' names, and a second spelling of each keyword, show only when they are asked for.
		return !strings.HasPrefix(word, typed) || typed == "" && (strings.HasPrefix(word, "_") || word != strings.ToLower(word))
	})
	slices.Sort(all)
	return slices.Compact(all)
}
