package check

import (
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/schema"
)

func (o *observer) iterable(expression syntax.ID) {
	o.special(schema.MissIteration, expression, "__iter__", "__getitem__")
}

// special looks at a value that is iterated over or called, and so needs one of some special methods.
func (o *observer) special(kind schema.MissKind, expression syntax.ID, methods ...string) {
	f := o.file
	receivers := o.e.Concrete(o.e.Value(f, expression)).Alternatives()
	mayServe := func(t *types.Type) bool {
		return !t.IsKnown() || t.Kind != types.ModuleObject && slices.ContainsFunc(methods, func(method string) bool { return o.e.Members.Has(t, method) })
	}
	if len(receivers) == 0 || slices.ContainsFunc(receivers, mayServe) {
		return
	}
	method := methods[0]
	o.fail(kind, expression, f.Quote(expression), func(q *inquiry) {
		q.lookIntoMember(receivers, expression, method)
		q.findGuards(expression, expression, method)
		q.Inferred = f.Kind(expression) < syntax.Tuple
	})
}
