package check

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// namespaces remembers, for each variable of a file, the options of the parsers that fill it: nil if they are not all known.
type namespaces map[variable]*options

// variable is a name, or a chain of attributes, in one scope.
type variable struct {
	scope *python.Scope
	text  string
}

// option looks at an attribute of what argparse has parsed.
func (o *observer) option(node syntax.ID, known namespaces) {
	f := o.file
	expression, ident := f.Kid(node, 0), f.Kid(node, 1)
	if !python.IsRead(f.Tree, node) || !o.mayBeNamespace(expression) {
		return
	}
	name, key := f.Spelling(ident), variable{f.ScopeAt(node), f.Text(expression)}
	parsed, seen := known[key]
	if !seen {
		parsed = optionsOf(o.e, f.At(expression), false)
		known[key] = parsed
	}
	if parsed == nil || strings.HasPrefix(name, "_") || infer.MayBe(parsed.names, name) {
		return
	}
	if parsed = optionsOf(o.e, f.At(expression), true); parsed == nil || infer.MayBe(parsed.names, name) {
		return
	}
	o.supersede(ident)
	o.fail(schema.MissOption, ident, name, func(q *inquiry) {
		namespace := types.Standard(f.Runtime, "argparse.Namespace", types.Exact)
		q.Owner, q.Origin, q.Inferred = "Namespace", schema.InProject, true
		q.offer(parsed.names, parsed.home)
		q.addReceiver(namespace)
		for _, store := range q.e.Search.Stores([]*index.Group{q.world.ProjectIndex()}, f.Runtime, name) {
			if how := q.e.Search.Reaches(store, namespace); how != "" && (f.IsTest() || !store.File.IsTest()) {
				q.supply(supply.ByCode(how, store.File.At(store.Write.Node)))
			}
		}
		q.findComputedOptions()
		q.findGuards(node, expression, name)
		q.findKeyTests(node, name)
	})
}

func isNamespace(t *types.Type) bool { return t.IsInstanceOf("argparse.Namespace") }

// mayBeNamespace picks the receivers that are worth following. For an unknown one, that goes by its name.
func (o *observer) mayBeNamespace(expression syntax.ID) bool {
	value := o.e.Value(o.file, expression)
	return value.Some(isNamespace) || value.Some(types.IsUnknown) && isNamedAsNamespace(python.LastName(o.file.Tree, expression))
}

func isNamedAsNamespace(name string) bool {
	return slices.Contains([]string{"args", "opts", "opt", "options", "arguments", "namespace", "ns"}, name[strings.LastIndexByte(name, '_')+1:])
}

// findComputedOptions looks for a setattr, or the like, that may give a namespace the name.
func (q *inquiry) findComputedOptions() {
	for _, f := range q.world.ProjectFilesWith(python.Dynamic, python.WritesComputedName) {
		for _, write := range f.Writes().Computed {
			// An action's dest is among the options already.
			if write.Object == syntax.None || f.Text(write.Namer) == "self.dest" || !infer.MayBe(q.e.Patterns.WrittenNames(f, write), q.Name) {
				continue
			}
			value := q.e.Traced().Value(f, write.Object)
			if value.Some(isNamespace) || value.Some(types.IsUnknown) && (f == q.file || isNamedAsNamespace(python.LastName(f.Tree, write.Object))) {
				q.supply(supply.ByCode(schema.ByComputedStore, f.At(write.Node)))
			}
		}
	}
}
