package supply

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Importer finds code that loads a submodule: an import of it or of a module that needs it, or its name in a string.
func (e Finder) Importer(from *world.File, module *world.Module) Supplier {
	_, relative := python.ImportedNames(module.Name)
	name, project := relative[1:], e.World.ProjectIndex()
	if from.Mentions(`"`+module.Name) || from.Mentions("'"+module.Name) {
		return ByCode(schema.ByImport, from.Mention(module.Name))
	}
	var words []string
	for loaders := []string{module.Name}; len(loaders) > 0; loaders = append(loaders[1:], strings.Fields(library.Known().LoadedBy[loaders[0]])...) {
		absolute, _ := python.ImportedNames(loaders[0])
		words = append(words, absolute)
	}
	first := func(groups []*index.Group, role python.Role, words ...string) Supplier {
		for _, group := range groups {
			for _, word := range words {
				if paths := group.Files(role, word); len(paths) > 0 {
					return ByCode(schema.ByImport, e.World.File(paths[0]).Mention(word[strings.LastIndexByte(word, '.')+1:]))
				}
			}
		}
		return Supplier{}
	}
	var found Suppliers
	if module.Origin != schema.InStdlib {
		homes := e.World.GroupsOf(module.File())
		found.Add(first(homes, python.Imported, relative), first([]*index.Group{project}, python.Quoted, name))
	}
	if found.Add(first([]*index.Group{project}, python.Imported, words...)); found == nil {
		found.Add(first(e.World.Everywhere(from.Runtime), python.Imported, words...))
	}
	return append(found, Supplier{})[0]
}

// RelatedModel finds a class of the project that a library's model may look up by name, as SQLAlchemy's relations do.
func (e Finder) RelatedModel(model *world.Class, name string) Supplier {
	if slices.ContainsFunc(e.Classes.Order(model), func(c *world.Class) bool { return c.IsGap() || c.File.Origin == schema.Installed }) {
		if files := e.World.ProjectFilesWith(python.ClassNamed, strings.ToLower(name)); len(files) > 0 {
			return ByCode(schema.ByLibrary, files[0].PlaceOf(name))
		}
	}
	return Supplier{}
}
