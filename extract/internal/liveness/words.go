package liveness

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

func isWordRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

func isWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isWordRune(r) })
}

// words yields where each word of a text starts and ends.
func words(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start := -1
		for i, r := range text {
			if inWord := isWordRune(r); inWord && start < 0 {
				start = i
			} else if !inWord && start >= 0 {
				if !yield(start, i) {
					return
				}
				start = -1
			}
		}
		if start >= 0 {
			yield(start, len(text))
		}
	}
}

// looksLikeCode tells `total`, total() and cart.total from the English word.
func looksLikeCode(text string, start, end int) bool {
	return strings.ContainsFunc(text[start+1:end], func(r rune) bool { return r == '_' || unicode.IsUpper(r) || unicode.IsDigit(r) }) ||
		start > 0 && strings.ContainsRune("`.:@", rune(text[start-1])) || end < len(text) && strings.ContainsRune("`(", rune(text[end])) ||
		strings.HasSuffix(text[:start], "import ") || strings.HasSuffix(text[:start], ":: ")
}

func (s *source) useWords(user *definition, text string, isProse bool) {
	for start, end := range words(text) {
		if named := s.byName[text[start:end]]; named != nil && (!isProse || looksLikeCode(text, start, end)) {
			s.use(user, named.allID, schema.UseWord)
		}
	}
}

// quoted records the names in a string (rules 5 and 7).
func (s *source) quoted(user *definition, node syntax.ID) {
	text, plain := s.StringValue(node)
	if !plain {
		text = strings.Join(s.StringParts(node), " ")
	}
	if s.Kind(s.Parent(node)) == syntax.ExprStmt {
		if s.byPart {
			return
		}
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); strings.HasPrefix(line, ">>>") || strings.HasPrefix(line, "... ") {
				s.useWords(user, line, false)
			}
		}
		return
	}
	if s.isInAll(node) {
		for start, end := range words(text) {
			if symbol := s.Module.Own(text[start:end]); symbol != nil {
				s.useSymbol(s.top, s.File, symbol, schema.UseExport, 0)
			} else {
				s.useGlobals(s.top, text[start:end], schema.UseExport)
			}
		}
		return
	}
	if s.byPart {
		s.useQuoted(user, node, text)
		return
	}
	s.useWords(user, text, false)
	if !s.top.InTest {
		s.dottedPaths(user, text)
	}
}

func (s *source) isInAll(node syntax.ID) bool {
	if s.Module.Own("__all__") == nil {
		return false
	}
	for kind := s.Kind(s.Parent(node)); kind != syntax.Block && kind != syntax.Module; kind = s.Kind(s.Parent(node)) {
		node = s.Parent(node)
	}
	target := s.Kid(node, 0)
	if s.Kind(node) == syntax.ExprStmt {
		target = s.Kid(s.Kid(target, 0), 0) // __all__.extend(...)
	}
	return python.LastName(s.Tree, target) == "__all__"
}

// dottedPaths records what a text names as pkg.mod.name or pkg.mod:name, for outside code to load.
func (s *source) dottedPaths(user *definition, text string) {
	for token := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '.' && r != ':' && !isWordRune(r) }) {
		if last := strings.LastIndexAny(token, ".:"); last > 0 {
			for _, module := range s.modules[token[:last]] {
				s.useSymbol(user, module.File, module.Module.Own(token[last+1:]), schema.UseExport, 0)
			}
		}
	}
}

// readText records the words of a file that is not Python, or was not parsed (rules 5, 7 and 8).
func (s *source) readText() {
	text, isProse := s.world.Project.Text(s.file), s.Prose.matches(s.file.Rel) && !s.Manifests.matches(s.file.Rel)
	s.useWords(s.top, text, isProse)
	if !isProse {
		s.dottedPaths(s.top, text)
		if s.Manifests.matches(s.file.Rel) {
			s.pluginModules(text)
		}
		return
	}
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "::") && !strings.Contains(line, "{auto") || !s.Documents.matches(line) {
			continue
		}
		fields := strings.Fields(line)
		target := fields[len(fields)-1]
		var documented []*definition
		if named := s.byName[target[strings.LastIndex(target, ".")+1:]]; named != nil {
			documented = append(documented, named.globals...)
		}
		for _, module := range s.modules[target] {
			documented = append(documented, module.top.members...)
		}
		for _, d := range documented {
			if isPublic(d.Name) {
				s.mark(d, schema.TraitDocumented, s.file.Rel)
			}
		}
	}
}

// pluginModules records the entry points that name a whole module: `name = "pkg.plugin"`.
func (s *source) pluginModules(manifest string) {
	for line := range strings.Lines(manifest) {
		key, value, _ := strings.Cut(line, "=")
		if value = strings.Trim(value, " \t\n\"',"); strings.Contains(value, ".") && strings.TrimSpace(key) != "module" {
			for _, module := range s.modules[value] {
				s.usePublic(s.top, module.top, schema.UseExport)
			}
		}
	}
}
