package fix

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hc/hc/extract/internal/span"
	"github.com/hc/hc/extract/internal/syntax"
)

// rename puts the suggested name in the place of the one that was not found.
func (x fixer) rename(name string, keywords []string) []change {
	f := x.File
	switch {
	case x.node == syntax.None:
		return x.renameInText(name)
	case x.mark.Kind == "wrong_call":
		return x.renameKeyword(name, keywords)
	case x.mark.Kind == "suspicious_argument":
		// The suggestion is an attribute of the argument.
		return x.surround(x.node, "", name[max(0, strings.LastIndexByte(name, '.')):])
	case f.Kind(x.node) != syntax.Name && f.Kind(x.node) != syntax.Ident, !strings.HasSuffix("."+x.mark.Symbol, "."+f.Text(x.node)):
		return x.renameInText(name)
	}
	return append(x.renameUses(name), x.replace(x.node, name))
}

// renameKeyword changes the first keyword that the call rejects, which is the one that the suggestion is for.
func (x fixer) renameKeyword(name string, rejected []string) []change {
	f := x.File
	for _, argument := range f.Kids(x.enclosing(f.Parent(x.node), syntax.Call)) {
		if f.Kind(argument) == syntax.Keyword && slices.Contains(rejected, f.Text(f.Kid(argument, 0))) {
			return []change{x.replace(f.Kid(argument, 0), name)}
		}
	}
	return nil
}

// renameUses follows a name that also binds a variable, as an import's or a fixture's does.
func (x fixer) renameUses(name string) (changes []change) {
	f, binding := x.File, x.File.Parent(x.node)
	scope := f.ScopeAt(binding)
	switch alias := f.Parent(binding); {
	case f.Kid(binding, 0) != x.node:
		return nil
	case f.Kind(binding) == syntax.Param:
		scope = f.ScopeOf(f.Parent(f.Parent(binding)))
	case f.Kind(alias) != syntax.Alias || f.Kid(alias, 1) != syntax.None:
		return nil
	}
	old := f.Text(x.node)
	symbol := scope.Lookup(old)
	for i := range f.Nodes {
		if node := syntax.ID(i); symbol != nil && f.Kind(node) == syntax.Name && f.Text(node) == old && f.ScopeAt(node).Lookup(old) == symbol {
			changes = append(changes, x.replace(node, name))
		}
	}
	return changes
}

// renameInText changes a name that is part of a string, of a keyword such as `title__exact`, or of a template.
func (x fixer) renameInText(name string) []change {
	if x.mark.Symbol == "" || strings.ContainsAny(name, "\"'\\\r\n") {
		return nil
	}
	start, end := x.Offsets(x.mark)
	text, old := x.Text[start:end], x.mark.Symbol
	var found []change
	for at := 0; strings.Contains(text[at:], old); at += len(old) {
		if at += strings.Index(text[at:], old); standsAlone(text[:at], text[at+len(old):]) {
			found = append(found, change{start + at, start + at + len(old), name})
		}
	}
	if len(found) != 1 {
		return nil // which part is at fault is not known
	}
	return found
}

// standsAlone reports whether what lies between two texts is a whole name. Django joins names with `__`.
func standsAlone(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return (!span.IsInWord(last) || strings.HasSuffix(before, "__")) && (!span.IsInWord(first) || strings.HasPrefix(after, "__"))
}
