package check

import (
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// advice says which failures of some runs only are worth looking for. As with wanted, one is not if it is sure to be dropped.
type advice struct{ paths, annotations, alternatives, submodules, cycles bool }

func (o Options) advice() advice {
	kept := func(miss schema.MissKind, witness *schema.Table, kind string) bool {
		return !o.DropSettled || !o.Settles.Holds(miss, witness, kind)
	}
	return advice{
		paths:        kept(schema.MissName, schema.Suppliers, string(schema.ByOtherPath)),
		annotations:  kept(schema.MissName, schema.Guards, string(schema.GuardAnnotation)),
		alternatives: kept(schema.MissAttribute, schema.Suppliers, string(schema.ByOtherAlternative)),
		submodules:   kept(schema.MissAttribute, schema.Suppliers, string(schema.ByUnseenImport)),
		cycles:       kept(schema.MissImport, schema.Suppliers, string(schema.ByOtherEntry)),
	}
}

// sometimesMissing records a member that exists, but not at every time or on every value. It reports whether it did.
func (o *observer) sometimesMissing(attribute syntax.ID, receivers []*types.Type, name string) bool {
	if len(receivers) != 1 || receivers[0].Kind != types.ModuleObject {
		return o.advice.alternatives && o.missingFromAlternative(attribute, o.file.Kid(attribute, 0), name)
	}
	module := receivers[0].Module
	return o.importedTooEarly(schema.MissAttribute, attribute, []*world.Module{module}, name) || o.advice.submodules && o.neverImported(attribute, module, name)
}

// neverImported records a submodule that is read from its package, although the file does not import it.
func (o *observer) neverImported(attribute syntax.ID, parent *world.Module, name string) bool {
	f, child := o.file, parent.Child(name)
	if child == nil {
		return false
	}
	absolute, _ := python.ImportedNames(child.Name)
	if _, listed := library.Known().LoadedBy[child.Name]; child.Origin == schema.InStdlib && !listed || o.spells(python.Imported, absolute) {
		return false
	}
	for _, home := range parent.Files() {
		// A package that imports by computed names, or has compiled code, may load any of its parts.
		if home.File == nil || home.Stub || o.world.FileHas(home, name) || home.Mentions("import_module") || home.Mentions("__import__") {
			return false
		}
	}
	o.fail(schema.MissAttribute, f.Kid(attribute, 1), name, func(q *inquiry) {
		q.Owner, q.Origin, q.Unbound, q.IsCall = parent.Name, parent.Origin, schema.BoundByImport, python.IsCallee(f.Tree, attribute)
		q.supply(supply.Supplier{Kind: schema.ByUnseenImport, Source: child.Name, At: child.File().At(syntax.None)})
		if q.supply(supply.With(q.e).Importer(f, child)); parent.Origin != schema.InStdlib {
			q.open(q.e.Dynamic.Openings(types.OfModule(parent), name)...)
		}
		q.spelling = &schema.Spelling{SpelledIn: func() string { return string(child.Origin) }}
		q.findGuards(attribute, f.Kid(attribute, 0), name)
	})
	return true
}
