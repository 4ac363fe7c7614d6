package edit

import (
	"cmp"
	"strings"
)

// fit returns the span to replace, and the replacement as it should stand there.
func (s *search) fit(m match, replace string) (start, end int, text string) {
	lead, core, trail := margins(s.find)
	start, end = m.start, m.end
	if i := s.enclosing(start); i >= 0 && s.file[i].kind == quoted {
		// Inside a string, indentation is part of the value.
		if m.exact {
			return start - len(lead), end + len(trail), replace
		}
		return start, end, strings.TrimSuffix(strings.TrimPrefix(replace, lead), trail)
	}
	head := s.text[lineStart(s.text, start):start]
	own, here := lead[lineStart(lead, len(lead)):], indentOf(head)
	indents := m.indents
	if m.exact {
		indents = []indentPair{{own, here}}
		if strings.Contains(core, "\n") || head != here && own != "" {
			indents[0].wanted = here
		}
	}
	bare := own == "" && !strings.Contains(lead, "\n")
	if bare && !strings.Contains(core, "\n") && s.standsAt(replace, here) {
		indents = []indentPair{{here, here}}
	}
	first, rest := s.reindent(replace, indents, m)

	switch {
	case m.exact:
		end += len(trail)
	case strings.Contains(trail, "\n") && isBlank(s.text[end:lineEnd(s.text, end)]):
		end = skipLines(s.text, end, strings.Count(trail, "\n"))
		rest = strings.TrimSuffix(rest, trail[lineStart(trail, len(trail)):])
	case trail != "":
		rest = strings.TrimRight(rest, blanks)
	}
	if head != here {
		if m.exact {
			return start - len(lead), end, first + rest
		}
		return start, end, strings.TrimLeft(rest, blanks)
	}
	// The match starts its line, so the line's indentation is the replacement's to set.
	start -= len(here)
	for range strings.Count(lead, "\n") {
		if above := lineStart(s.text, max(start-1, 0)); start > 0 && isBlank(s.text[above:start]) {
			start = above
		} else if first == "" && strings.HasPrefix(rest, "\n") {
			first, rest = indentOf(rest[1:]), strings.TrimLeft(rest[1:], " \t")
			return start, end, first + rest
		} else if m.exact {
			return start - 1, end, first + rest
		}
	}
	switch {
	case rest == "" && (endsLine(s.text[:end]) || isBlank(s.text[end:lineEnd(s.text, end)])), strings.HasPrefix(rest, "\n"):
		return start, end, rest
	case rest == "" || bare && first == "":
		return start, end, here + rest
	case bare:
		return start, end, here + first + rest
	case m.exact && indents[0].wanted != own:
		return start, end, strings.TrimSuffix(here, own) + first + rest
	}
	return start, end, s.indenter(replace, indents)(first) + rest
}

// skipLines passes the end of a line, and blank lines after it, up to so many line breaks.
func skipLines(text string, at, most int) int {
	for ; most > 0 && at < len(text) && isBlank(text[at:lineEnd(text, at)]); most-- {
		at = min(lineEnd(text, at)+1, len(text))
	}
	return at
}

// standsAt says whether a replacement's later lines already have the indentation of the place it goes to.
func (s *search) standsAt(replace, indent string) bool {
	tokens, lines := lex(s.dialect, replace), 0
	for i := 1; i < len(tokens); i++ {
		if !tokens[i].broken {
			continue
		}
		own, opener := indentAt(replace, tokens[i].start), tokens[i-1]
		if opener.kind == comment && i > 1 {
			opener = tokens[i-2]
		}
		if lines++; !strings.HasPrefix(own, indent) || lines == 1 && own == indent && opener.isOneOf(":([{") {
			return false
		}
	}
	return lines > 0
}

// reindent returns the indentation of a replacement's first line, as given, and the rest, with its later lines moved.
func (s *search) reindent(replace string, indents []indentPair, m match) (first, rest string) {
	move := s.indenter(replace, indents)
	first = indentOf(replace)
	var out strings.Builder
	at, own := len(first), first
	for i, t := range lex(s.dialect, replace) {
		gap := replace[at:t.start]
		if line := lineStart(gap, len(gap)); line > 0 {
			own = gap[line:]
			gap = gap[:line] + move(own)
		}
		text, unchanged := m.rewrapped[t.text]
		switch isDocstring := s.dialect == pythonCode && t.statement && (i > 0 || s.wanted[0].kind != quoted); {
		case unchanged: // so it keeps the value that it has in the file
		case t.kind == quoted && m.shift.wanted != m.shift.file:
			text = shiftLines(t.text, m.shift)
		case t.kind == comment || t.kind == quoted && isDocstring:
			text = shiftLines(t.text, indentPair{own, move(own)})
		default:
			text = t.text
		}
		out.WriteString(gap + text)
		at = t.end()
	}
	return first, out.String() + replace[at:]
}

// shiftLines moves all lines but the first, except empty ones and those that are indented too little.
func shiftLines(text string, by indentPair) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines[1:] {
		if rest, ok := strings.CutPrefix(line, by.wanted); ok && line != "" {
			lines[i+1] = by.file + rest
		}
	}
	return strings.Join(lines, "\n")
}

// indenter returns what turns the replacement's indentation into the file's.
func (s *search) indenter(replace string, indents []indentPair) func(string) string {
	from, to := cmp.Or(stepOf(s.find), stepOf(replace)), stepOf(s.text)
	moved := false
	for _, pair := range indents {
		moved = moved || pair.wanted != pair.file
	}
	return func(own string) string {
		if !moved && (to == "" || own == "" || own[0] == to[0]) {
			return own
		}
		// The deepest known level that holds this one, or else the shallowest.
		base := indents[0]
		for _, pair := range indents {
			if w, b := width(pair.wanted), width(base.wanted); w <= width(own) && w > b || b > width(own) && w < b {
				base = pair
			}
		}
		extra, deeper := strings.CutPrefix(own, base.wanted)
		if !deeper {
			extra = strings.TrimPrefix(base.wanted, own)
		}
		if from != "" && to != "" && strings.ReplaceAll(extra, from, "") == "" {
			extra = strings.Repeat(to, len(extra)/len(from))
		}
		if deeper {
			return base.file + extra
		}
		return base.file[:max(0, len(base.file)-len(extra))]
	}
}

// stepOf returns the first step of indentation after a line that opens a block, or "".
func stepOf(text string) string {
	opens, outer := false, ""
	for line := range strings.Lines(text) {
		if isBlank(line) {
			continue
		}
		if step, ok := strings.CutPrefix(indentOf(line), outer); opens && ok && step != "" {
			return step
		}
		line = strings.TrimRight(line, blanks)
		opens, outer = strings.IndexByte(":{([", line[len(line)-1]) >= 0, indentOf(line)
	}
	return ""
}
