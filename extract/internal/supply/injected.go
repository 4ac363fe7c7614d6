package supply

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// Injected returns what may give a global name to a file that another program loads, such as a plugin or a configuration.
func (e Finder) Injected(f *world.File, name string) (found Suppliers) {
	for pattern, names := range library.Known().InjectedInto {
		if matches, _ := filepath.Match(pattern, filepath.Base(f.Path)); matches && slices.Contains(names, name) {
			return Suppliers{{Kind: schema.ByLibrary, Source: "the host program"}}
		}
	}
	// Pyright's convention for declaring such names.
	for dir := filepath.Dir(f.Path); strings.HasPrefix(dir, e.World.Project.Root) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if at, _ := e.World.Project.Locate([]string{dir}, "__builtins__"); at.Stub != "" {
			if stub := e.World.File(at.Stub); e.World.FileHas(stub, name) {
				return Suppliers{ByCode(schema.ByBuiltinsStore, stub.Mention(name))}
			}
		}
	}
	for _, store := range e.Search.Stores(e.World.GroupsOf(f), f.Runtime, name) {
		loadsPlugins := !store.File.IsTest() && strings.HasPrefix(f.Path, filepath.Dir(store.File.Path)+string(filepath.Separator))
		if loadsPlugins && store.Receiver.Some(func(t *types.Type) bool { return t.IsInstanceOf("types.ModuleType") }) {
			found.Add(byStore(schema.ByStore, store))
		}
	}
	return found
}
