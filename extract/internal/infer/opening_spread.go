package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// A spread is a call, such as `books.annotate(**labels)`, that gives the rows of a query the keys of a mapping.
type spread struct {
	at world.Place
	// rows is what the query gives, and keys the patterns of the names.
	rows *types.Type
	keys []string
}

// spreadOpenings returns the spread, if there is one, that may give a name to the fetched instances of a model.
func (e Libraries) spreadOpenings(base, model *world.Class, name string) []Opening {
	mayBeModel := func(row *types.Type) bool {
		return row.Kind != types.Instance || e.Classes.Inherits(model, row.Class) || e.Classes.Inherits(row.Class, model)
	}
	for _, s := range e.spreads(base) {
		if s.rows.Some(mayBeModel) && (slices.Contains(s.keys, "*") || name != "" && MayBe(s.keys, name)) {
			return anyName(schema.OpenReads, s.at)
		}
	}
	return nil
}

func (e Libraries) spreads(base *world.Class) []spread {
	return memo.List(e.Stack, &ofClass(base).spreads, func() (found []spread) {
		for _, method := range base.Known.ReadsWhen {
			for _, f := range e.World.ProjectFilesWith(python.Spread, method) {
				for _, call := range f.Uses(method).Calls {
					for _, argument := range f.Kids(call)[1:] {
						if f.Kind(argument) == syntax.DoubleStarred {
							found = append(found, spread{f.At(call), e.rowsOf(base, f, f.Kid(call, 0)), e.Patterns.keysOf(f, f.Kid(argument, 0), 0)})
						}
					}
				}
			}
		}
		return found
	})
}

// rowsOf returns the rows of the query whose method a node is. Only the library's own classes are sure to say.
func (e Libraries) rowsOf(base *world.Class, f *world.File, method syntax.ID) *types.Type {
	if f.Kind(method) != syntax.Attribute {
		return types.Anything
	}
	return e.Concrete(e.Value(f, f.Kid(method, 0))).OrUnknown().Each(func(query *types.Type) *types.Type {
		if query.Kind != types.Instance || world.TopOf(query.Class.File.Name) != world.TopOf(base.File.Name) {
			return types.Anything
		}
		return types.ArgAt(query.Args, 0).OrUnknown()
	})
}

// keysOf returns the patterns of a mapping's keys.
func (e Patterns) keysOf(f *world.File, node syntax.ID, hops int) (keys []string) {
	switch f.Kind(node) {
	case syntax.Dict, syntax.DictComp:
		for _, item := range f.Kids(node) {
			if f.Kind(item) == syntax.Pair {
				keys = append(keys, python.NamePattern(f.Tree, f.Kid(item, 0)))
			} else if f.Kind(node) == syntax.Dict {
				return anyPattern()
			}
		}
		if len(keys) > 0 {
			return keys
		}
	case syntax.Name:
		if places := e.Modules.Definitions(f, node); len(places) == 1 && hops < world.LongestReexport && !isChanged(places[0].File, places[0].Node) {
			return e.keysOf(places[0].File, python.AssignedValue(places[0].File.Tree, places[0].Node), hops+1)
		}
	default:
	}
	return anyPattern()
}
