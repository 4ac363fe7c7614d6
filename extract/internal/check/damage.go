package check

import (
	"slices"

	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/schema"
)

// lookIntoDamage finds the statements with a syntax error that could explain a miss, beyond the names that they bind.
func (q *inquiry) lookIntoDamage(at syntax.ID) {
	f, expression := q.file, at
	if f.Kind(at) == syntax.Ident {
		expression = f.Parent(at)
	}
	if q.Kind == schema.MissCall {
		q.supply(supply.With(q.e).BrokenFields(q.e.Value(f, expression)))
	}
	if len(f.Damage) == 0 {
		return
	}
	if q.Kind == schema.MissName {
		// A name that only may be bound there does not surely become a local.
		if symbol := f.ScopeAt(at).Lookup(f.Spelling(at)); symbol != nil {
			if i := slices.IndexFunc(symbol.Bindings, f.IsDamaged); i >= 0 {
				q.supply(supply.ByCode(schema.ByBrokenFile, f.At(symbol.Bindings[i])))
			}
		}
	}
	onModule := f.Kind(expression) == syntax.Attribute && q.e.Value(f, f.Kid(expression, 0)).Some(func(t *types.Type) bool {
		return t.Kind == types.ModuleObject && t.Module.Origin != schema.InProject
	})
	q.supply(supply.Python2(f, q.Kind, q.Name, onModule))
}
