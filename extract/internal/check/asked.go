package check

import (
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// This file makes the inquiries that verifying would make, about a name that stands in no file.

func ask(w *world.World, from *world.File, kind schema.MissKind, name string) *inquiry {
	return &inquiry{Miss: &Miss{Miss: schema.Miss{Kind: kind, Name: name}, world: w, file: from}, e: infer.New(w)}
}

// Member looks into a name that some receivers lack.
func Member(w *world.World, from *world.File, receivers []*types.Type, name string) *Miss {
	q := ask(w, from, schema.MissAttribute, name)
	q.lookIntoMember(receivers, syntax.None, name)
	for _, receiver := range receivers {
		if receiver.Kind == types.ModuleObject && len(receiver.Module.Dirs()) > 0 {
			q.addMissingChild(receiver.Module, name)
		}
	}
	return q.Miss
}

// Package looks into a dotted name whose first part cannot be imported.
func Package(w *world.World, from *world.File, parts []string) *Miss {
	q := ask(w, from, schema.MissPackage, parts[0])
	q.lookIntoPackage(from.Root, strings.Join(parts, "."))
	return q.Miss
}

// Definition looks into a name that no file defines.
func Definition(w *world.World, name string) *Miss {
	q := ask(w, w.EmptyFile(), schema.MissName, name)
	q.supply(supply.With(q.e).BrokenFile(name))
	return q.Miss
}
