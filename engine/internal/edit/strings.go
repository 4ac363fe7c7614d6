package edit

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// sameString compares strings that are spelt differently, and returns how many tokens each takes, or zeros.
func (s *search) sameString(file, wanted []token, m *match) (inFile, inWanted int) {
	f, w := file[0], wanted[0]
	if f.shut == 0 || w.shut == 0 || s.dialect != pythonCode && f.text[:f.open] != w.text[:w.open] {
		return 0, 0
	}
	s.steps += len(f.text) / 8
	if a, b := f.body(), w.body(); prefixOf(f) == prefixOf(w) && (isWrapped(f) || isWrapped(w)) {
		shifted := isWrapped(f) && isWrapped(w) && dedent(a) == dedent(b)
		if shifted {
			m.shift = indentPair{commonIndent(b), commonIndent(a)}
		}
		if shifted || !isWrapped(w) && unwrap(a) == b || !isWrapped(f) && unwrap(b) == a {
			if m.rewrapped == nil {
				m.rewrapped = map[string]string{}
			}
			m.rewrapped[w.text] = f.text
			return 1, 1
		}
	}
	if s.dialect != pythonCode {
		return 0, 0
	}
	// Adjacent literals are one string, wherever they are cut.
	a, b := f.body(), w.body()
	for inFile, inWanted = 1, 1; sameKind(file[inFile-1], wanted[inWanted-1], a, b); s.steps++ {
		n := min(len(a), len(b))
		if a[:n] != b[:n] {
			break
		}
		switch a, b = a[n:], b[n:]; {
		case a == "" && b == "":
			return inFile, inWanted
		case a == "" && inFile < len(file) && continues(file[inFile]):
			a, inFile = file[inFile].body(), inFile+1
		case b == "" && inWanted < len(wanted) && wanted[inWanted].kind == quoted && (f.nested || !wanted[inWanted].broken):
			b, inWanted = wanted[inWanted].body(), inWanted+1
		default:
			return 0, 0
		}
	}
	return 0, 0
}

func continues(t token) bool { return t.kind == quoted && !t.statement }

func prefixOf(t token) string { return strings.ToLower(strings.TrimRight(t.text[:t.open], "\"'`")) }

// sameKind says whether the text that a and b start with means the same in both literals.
func sameKind(f, w token, a, b string) bool {
	p, q := prefixOf(f), prefixOf(w)
	return p == q || strings.Trim(p, "f") == strings.Trim(q, "f") && !strings.ContainsAny(a[:min(len(a), len(b))], "{}")
}

func isWrapped(t token) bool {
	return t.kind == quoted && (t.shut == 3 || t.text[0] == '`') && strings.Contains(t.text, "\n")
}

// commonIndent returns the least indentation of all lines but the first.
func commonIndent(body string) string {
	least := body
	for _, line := range strings.Split(body, "\n")[1:] {
		if !isBlank(line) && len(indentOf(line)) < len(least) {
			least = indentOf(line)
		}
	}
	if least == body {
		return indentAt(body, len(body))
	}
	return least
}

// dedent takes the common indentation off all lines but the first.
func dedent(body string) string {
	lines, least := strings.Split(body, "\n"), len(commonIndent(body))
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][min(least, len(indentOf(lines[i]))):]
	}
	return strings.Join(lines, "\n")
}

func unwrap(body string) string {
	var u unwrapped
	u.add(body, 0)
	return string(u.text)
}

// unwrapped is the text of a string on one line, with each byte's offset in the file.
type unwrapped struct {
	text    []byte
	offsets []int
}

// add turns each line break, with the white space around it, into one space, or into nothing at either end.
func (u *unwrapped) add(body string, offset int) {
	for at := 0; at < len(body); {
		size := len(body[at:]) - len(strings.TrimLeft(body[at:], blanks))
		if !strings.Contains(body[at:at+size], "\n") {
			for end := at + max(size, 1); at < end; at++ {
				u.text, u.offsets = append(u.text, body[at]), append(u.offsets, offset+at)
			}
			continue
		}
		if at > 0 && at+size < len(body) {
			u.text, u.offsets = append(u.text, ' '), append(u.offsets, offset+at)
		}
		at += size
	}
}

// wrappedMatches looks for one line of bare text in the strings that are wrapped, or cut into like literals.
func (s *search) wrappedMatches() (found []match) {
	_, core, _ := margins(s.find)
	for i := 0; i < len(s.file); i++ {
		first := s.file[i]
		if first.kind != quoted {
			continue
		}
		var u unwrapped
		u.add(first.body(), first.start+int(first.open))
		for ; s.dialect == pythonCode && i+1 < len(s.file); i++ {
			next := s.file[i+1]
			if !continues(next) || next.text[:next.open] != first.text[:first.open] {
				break
			}
			u.add(next.body(), next.start+int(next.open))
		}
		for text, at := string(u.text), 0; len(found) < maxCandidates && s.steps <= maxSteps; at++ {
			n := strings.Index(text[at:], core)
			if n < 0 {
				break
			}
			at, s.steps = at+n, s.steps+1+len(core)/64
			m := match{start: u.offsets[at], end: u.offsets[at+len(core)-1] + 1}
			// A match on one line had its chance to be exact, with the white space at its ends.
			if s.text[m.start:m.end] != core && s.splitValue(m.start, m.end) == "" {
				found = append(found, m)
			}
		}
	}
	return found
}

// isUnspaced says whether a word starts in a script that puts no space between words.
func isUnspaced(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
