package supply

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Globals returns what may give a file a global name that it does not bind.
func (e Finder) Globals(f *world.File, name string) (found Suppliers) {
	e = With(e.Quick())
	if slices.Contains(library.Known().Injected, name) {
		return Suppliers{{Kind: schema.ByLibrary, Source: "the host program"}}
	}
	groups := e.World.GroupsOf(f)
	for _, store := range append(e.Search.Stores(groups, f.Runtime, name), e.Search.StoresAmong(f, f.Writes().ByName[name])...) {
		switch {
		case isBuiltins(store):
			found.Add(byStore(schema.ByBuiltinsStore, store))
		case store.Receiver.Some(func(t *types.Type) bool { return t.Kind == types.ModuleObject && t.Module.File() == f }):
			found.Add(byStore(schema.ByStore, store))
		}
	}
	for _, patcher := range e.World.ProjectFilesWith(python.Dynamic, python.UsesBuiltins) {
		for _, store := range e.Search.StoresAmong(patcher, patcher.Writes().Computed) {
			if isBuiltins(store) && infer.MayBe(e.Patterns.WrittenNames(patcher, store.Write), name) {
				found.Add(byStore(schema.ByComputedStore, store))
			}
		}
		if patcher.Mentions("__builtins__[") && slices.Contains(groups[0].Files(python.Quoted, name), patcher.Path) {
			found.Add(ByCode(schema.ByBuiltinsStore, patcher.Mention(name)))
		}
	}
	if name == "_" || strings.HasSuffix(name, "gettext") {
		for _, path := range groups[0].Files(python.Dynamic, python.InstallsGettext) {
			found.Add(ByCode(schema.ByGettext, e.World.File(path).Mention("install")))
		}
	}
	if broken := e.BrokenFile(name); broken.Kind != "" && strings.Contains(broken.At.File.Text(broken.At.Node), "builtin") {
		found.Add(broken)
	}
	return found
}

func isBuiltins(store infer.Store) bool {
	return strings.Contains(store.File.Text(store.Write.Object), "builtin") ||
		store.Receiver.Some(func(t *types.Type) bool { return t.Kind == types.ModuleObject && t.Module.Name == "builtins" })
}
