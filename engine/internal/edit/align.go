package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// maxDifferences is the most that a near miss may have.
const maxDifferences = 3

// align compares the search text with the file from one token on, and fails after more than so many differences.
// What a comma or a line break means is taken from the file, because the search text may be a fragment.
func (s *search) align(first, most int) (m match, ok bool) {
	file, wanted := s.file, s.wanted
	// Most places fail, so a difference is put into words only at the end.
	type difference struct{ format, file, wanted string }
	var kept [maxDifferences + 2]difference
	differences := kept[:0]
	var statements [][2]int
	if first > 0 && file[first-1].sign {
		differences = append(differences, difference{format: "the file has the sign `%[1]s` before it", file: file[first-1].text})
	} else if len(wanted) > 1 && wanted[0].sign && !wanted[1].spaced && file[first].text == wanted[0].text && !file[first].sign {
		return m, false
	}
	i, j := first, 0
	for j < len(wanted) {
		if s.steps++; i == len(file) || len(differences) > most {
			return m, false
		}
		f, w := file[i], wanted[j]
		if j > 0 && f.text == "," && f.spare && w.text != "," {
			i++
			continue
		}
		if j > 0 && w.text == "," && f.text != "," && file[i-1].text != "," && closes(file[i:]).spare && closes(wanted[j+1:]).text != "" {
			j++
			continue
		}
		inFile, inWanted := s.sameValue(file[i:], wanted[j:], &m)
		switch {
		case inFile > 0 && j > 0 && !s.sameGap(file[i-1], f, w):
			differences = append(differences, difference{format: "the space or line break before `%[1]s` differs, and may mean something", file: f.text})
		case inFile > 0:
		case j > 0 && i+1 < len(file) && (f.kind == comment && w.kind != comment || f.sign && !w.sign || file[i+1].text == w.text && f.kind != w.kind || f.text == "," && w.isOneOf(")]}")):
			inFile, differences = 1, append(differences, difference{format: "the file has `%[1]s`, which the search lacks", file: f.text})
		case j > 0 && j+1 < len(wanted) && (w.kind == comment && f.kind != comment || w.sign && !f.sign || wanted[j+1].text == f.text && f.kind != w.kind || w.text == "," && f.isOneOf(")]}")):
			inWanted, differences = 1, append(differences, difference{format: "the search has `%[2]s`, which the file lacks", wanted: w.text})
		default:
			inFile, inWanted, differences = 1, 1, append(differences, difference{"the file has `%s` where the search has `%s`", f.text, w.text})
		}
		if j > 0 && inFile > 0 && inWanted > 0 && f.statement && w.broken {
			statements = append(statements, [2]int{f.start, w.start})
		}
		i, j = i+inFile, j+inWanted
	}
	if len(differences) > most {
		return m, false
	}
	m.start, m.end = file[first].start, file[i-1].end()
	for _, d := range differences {
		m.differences = append(m.differences, fmt.Sprintf(d.format, excerpt(d.file), excerpt(d.wanted)))
	}
	if m.indents, ok = s.sameBlocks(first, statements); !ok {
		m.differences = append(m.differences, "the lines are indented into different blocks")
	}
	return m, len(m.differences) <= most
}

// closes returns the closing bracket that comes next but for comments, if one does.
func closes(tokens []token) token {
	if i := slices.IndexFunc(tokens, func(t token) bool { return t.kind != comment }); i >= 0 && tokens[i].isOneOf(")]}") {
		return tokens[i]
	}
	return token{}
}

// sameValue returns how many tokens at the start of each list spell the same value, or zeros.
func (s *search) sameValue(file, wanted []token, m *match) (inFile, inWanted int) {
	f, w := file[0], wanted[0]
	switch {
	case f.text == w.text, f.kind == comment && w.kind == comment && slices.Equal(strings.Fields(f.body()), strings.Fields(w.body())):
		return 1, 1
	case f.kind == quoted && w.kind == quoted:
		return s.sameString(file, wanted, m)
	}
	return 0, 0
}

// sameGap says whether what lies before the file's token f means the same as what lies before w.
func (s *search) sameGap(before, f, w token) bool {
	if f.kind == comment || breaksFreely(s.dialect, before, f) {
		return true
	}
	return f.broken == w.broken && (s.dialect != plainText || f.spaced == w.spaced)
}

// sameBlocks says whether the statements, given by their offsets in the file and in the search text, are nested alike.
func (s *search) sameBlocks(first int, statements [][2]int) ([]indentPair, bool) {
	head := first
	// Finding the start of a very long line is work too.
	s.steps += (s.file[first].start - lineStart(s.text, s.file[first].start)) / 4
	for len(statements) > 0 && head > 0 && !s.file[head].statement && (s.file[head].kind != comment || !s.file[head].broken) {
		head, s.steps = head-1, s.steps+1
	}
	pairs := []indentPair{{indentAt(s.find, s.wanted[0].start), indentAt(s.text, s.file[head].start)}}
	for _, at := range statements {
		if pair := (indentPair{indentAt(s.find, at[1]), indentAt(s.text, at[0])}); !slices.Contains(pairs[1:], pair) {
			pairs = append(pairs, pair)
		}
	}
	if nestedAlike(pairs) {
		return pairs, true
	}
	// Text that was copied from its first token on has lost only its first line's indentation.
	copied := pairs[0].wanted == "" && !slices.ContainsFunc(pairs[1:], func(p indentPair) bool { return p.wanted != p.file || p.wanted == "" })
	pairs[0].wanted = pairs[0].file
	return pairs, copied
}

func nestedAlike(pairs []indentPair) bool {
	for i, a := range pairs {
		for _, b := range pairs[:i] {
			if cmp.Compare(width(a.wanted), width(b.wanted)) != cmp.Compare(width(a.file), width(b.file)) {
				return false
			}
		}
	}
	return true
}

func width(indent string) int { return len(indent) + 7*strings.Count(indent, "\t") }
