package supply

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// SpelledIn returns the first of the project, the standard library and the project's imports to
// define, store or quote a name; or "".
func SpelledIn(w *world.World, r *world.Runtime, name string) schema.Origin {
	return *ofRuntime(r).spellings.Get(name, func() *schema.Origin {
		var where schema.Origin
		switch {
		case spells(w.ProjectIndex(), name):
			where = schema.InProject
		case stdlib.Spelled(name):
			where = schema.InStdlib
		case InstalledSpell(w, r, name):
			where = schema.Installed
		}
		return &where
	})
}

// InstalledSpell reports whether the packages that the project imports have a name, or may make it.
func InstalledSpell(w *world.World, r *world.Runtime, name string) bool {
	return spells(w.InstalledIndex(r), name) || libraryMakes(w, name) || isAlias(w, r, name)
}

// isAlias reports whether a library that the project imports may make a name from a prefix and a word that it quotes.
func isAlias(w *world.World, r *world.Runtime, name string) bool {
	for decorator, prefixes := range library.Known().Decorators.Aliases {
		for _, prefix := range prefixes {
			if word, ok := strings.CutPrefix(name, prefix); ok && slices.Contains(w.ProjectIndex().Imports(), world.TopOf(decorator)) && w.InstalledIndex(r).Has(python.Quoted, word) {
				return true
			}
		}
	}
	return false
}

func spells(group *index.Group, name string) bool {
	roles := []python.Role{python.Defined, python.Stored, python.Quoted, python.Keyworded, python.Stranded}
	return slices.ContainsFunc(roles, func(role python.Role) bool { return group.Has(role, name) })
}

// JoinedIn returns a module that has both halves of a name, split at an underscore, as keywords or strings; or "".
func JoinedIn(w *world.World, r *world.Runtime, name string) string {
	return *ofRuntime(r).joined.Get(name, func() *string {
		for _, group := range []*index.Group{w.ProjectIndex(), w.InstalledIndex(r)} {
			if path := fileWithHalves(group, name); path != "" {
				return new(w.Project.ModuleName(path))
			}
		}
		return new("")
	})
}

func fileWithHalves(group *index.Group, name string) string {
	has := func(word string) bool { return group.Has(python.Keyworded, word) || group.Has(python.Quoted, word) }
	keyed := func(word string) []string {
		return append(group.Files(python.Keyworded, word), group.Files(python.Quoted, word)...)
	}
	for i := 1; i < len(name)-1; i++ {
		if name[i] != '_' || !has(name[:i]) || !has(name[i+1:]) {
			continue
		}
		withFirst := map[string]bool{}
		for _, path := range keyed(name[:i]) {
			withFirst[path] = true
		}
		for _, path := range keyed(name[i+1:]) {
			if withFirst[path] {
				return path
			}
		}
	}
	return ""
}
