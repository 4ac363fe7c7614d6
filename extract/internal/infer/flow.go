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

func (e *Evaluator) nameAt(f *world.File, node syntax.ID) *types.Type {
	scope, name := f.ScopeAt(node), f.Spelling(node)
	if f.Stub || isInLazyFieldAnnotation(f, scope, node) {
		return e.nameInType(f, scope, name)
	}
	symbol := scope.Lookup(name)
	walk := flowWalk{Evaluator: e, file: f, key: python.NameKey(f.Text(node)), symbol: symbol, spelling: name, reader: scope, use: node}
	steady := symbol == nil || len(symbol.Bindings) == 1 && !symbol.Deleted && symbol.Scope.Kind != python.ClassScope && len(symbol.Scope.Stars) == 0 && f.Notebook == nil
	// Until a module binds a built-in name, it is the built-in.
	if steady && (symbol == nil || scope != f.Module || !f.Runtime.HasBuiltin(name)) && !walk.isTested() {
		return walk.withMagics(walk.outside())
	}
	return walk.withMagics(walk.at(f.FlowAt(node)))
}

func (e *Evaluator) attributeAt(f *world.File, node syntax.ID) *types.Type {
	value := e.Members.Attribute(e.Value(f, f.Kid(node, 0)), f.Spelling(f.Kid(node, 1)))
	key := python.KeyOf(f.Tree, node)
	if key == 0 || !f.ScopeAt(node).Tracks(key) || value.Kind == types.FunctionObject {
		return value
	}
	walk := flowWalk{Evaluator: e, file: f, key: key, general: value}
	for owner := f.Kid(node, 0); owner != syntax.None; owner = f.Kid(owner, 0) {
		walk.owners = append(walk.owners, python.KeyOf(f.Tree, owner))
	}
	return walk.at(f.FlowAt(node))
}

// flowWalk goes back through the control flow to what a name, or a chain of attributes, was last
// given, and applies the tests on the way.
type flowWalk struct {
	*Evaluator
	file *world.File
	key  python.Key

	// For a name: its symbol if the file binds it, and the scope that reads it.
	symbol   *python.Symbol
	spelling string
	reader   *python.Scope
	use      syntax.ID
	// final asks for the scope's own bindings only.
	final bool

	// For a chain: its value wherever nothing more is known, and the keys of its leading parts.
	general *types.Type
	owners  []python.Key

	joins map[python.FlowID]*types.Type
	steps int
}

// longestWalk bounds the cost of one reference in a huge body.
const longestWalk = 200_000

func (w *flowWalk) isTested() bool {
	for scope := w.reader; scope != nil; scope = scope.Frame().Parent {
		if scope.Tracks(w.key) {
			return true
		}
		if w.symbol == nil || w.symbol.Scope.Kind == python.ModuleScope || scope.Frame() == w.symbol.Scope.Frame() {
			break
		}
	}
	return false
}

// outside returns the value that holds whatever the path.
func (w *flowWalk) outside() *types.Type {
	f := w.file
	switch {
	case w.general != nil:
		return w.general
	case w.symbol == nil:
		return w.fallback().OrUnknown()
	}
	value := w.Variables.anyValue(f, w.symbol)
	if w.symbol.Scope.Kind == python.ModuleScope && w.reader != nil && w.reader.Frame() != f.Module {
		value = types.Join(value, w.Modules.starred(f, w.symbol.Name))
		// The function may run before a variable has hidden a built-in.
		if builtin := w.Modules.builtin(f.Runtime, w.symbol.Name); builtin != nil && len(w.symbol.Bindings) > 0 && f.Kind(w.symbol.Bindings[0]) == syntax.Name {
			value = types.Join(value, builtin)
		}
		if w.mode == thorough {
			value = types.Join(value, w.Search.storedOnModule(f, w.symbol.Name))
		}
	}
	if w.reader != nil && w.reader.Frame() == w.symbol.Scope.Frame() && !w.symbol.Shared {
		return value
	}
	return value.OrUnknown()
}

// fallback returns the value that a name has while the file has not bound it.
func (w *flowWalk) fallback() *types.Type {
	if w.final {
		return types.Nothing
	}
	if value := w.Modules.unboundGlobal(w.file, w.spelling); value != nil {
		return value
	}
	return types.Nothing
}

func (w *flowWalk) at(id python.FlowID) *types.Type {
	for {
		point := &w.file.Flows[id]
		if w.steps++; w.steps > longestWalk {
			return types.Anything
		}
		switch point.Kind {
		case python.FlowDead:
			return types.Anything
		case python.FlowStart, python.FlowEnter:
			if value := w.atEntry(point); value != nil {
				return value
			}
		case python.FlowBind, python.FlowDelete, python.FlowStar:
			if value := w.atBinding(point); value != nil {
				return value
			}
		case python.FlowTrue, python.FlowFalse:
			if point.Key == w.key {
				return w.narrow(w.at(point.Prev), point)
			}
		case python.FlowJoin:
			if w.touches(point.Dominator+1, id) {
				return w.atJoin(id)
			}
			id = point.Dominator
			continue
		case python.FlowSpan:
			if w.touches(point.From, point.Other) {
				return w.atSpan(point)
			}
		}
		id = point.Prev
	}
}

func (w *flowWalk) touches(from, to python.FlowID) bool {
	w.steps += int(to-from) / 16
	for i := from; i < to; i++ {
		point := &w.file.Flows[i]
		if point.Key == w.key || point.Kind == python.FlowStar || point.Kind == python.FlowBind && slices.Contains(w.owners, point.Key) {
			return true
		}
	}
	return false
}

func (w *flowWalk) atJoin(id python.FlowID) *types.Type {
	if value := w.joins[id]; value != nil {
		return value
	}
	value := w.sharedAt(id)
	if value == nil {
		value = w.beforeJoin(id)
	}
	if w.joins == nil {
		w.joins = map[python.FlowID]*types.Type{}
	}
	w.joins[id] = value
	return value
}

func (w *flowWalk) beforeJoin(id python.FlowID) *types.Type {
	point := &w.file.Flows[id]
	return types.Join(w.at(point.Prev), w.at(point.Other))
}

// From this many steps on, a walk shares what it finds with the other reads of its name.
const longWalk = 256

type walkKey struct {
	join    python.FlowID
	key     python.Key
	symbol  *python.Symbol
	reader  *python.Scope
	variant int
}

// sharedAt is atJoin for a long walk whose rest does not depend on where it began. For any other it is nil.
func (w *flowWalk) sharedAt(id python.FlowID) *types.Type {
	if w.steps < longWalk || w.general != nil || w.mayReadOwnBinding() {
		return nil
	}
	return memo.Get(w.Stack, ofFile(w.file).walks.Get(walkKey{id, w.key, w.symbol, w.reader, w.variant()}, nil), nil, func() *types.Type {
		rest := *w
		rest.joins, rest.steps = nil, longWalk
		return rest.beforeJoin(id)
	})
}

// mayReadOwnBinding reports whether isReadBy may hold on the way: the use is the x of an `x = x.name()` in a loop.
func (w *flowWalk) mayReadOwnBinding() bool {
	f, assigned := w.file, false
	if f.Kind(f.Parent(w.use)) != syntax.Attribute {
		return false
	}
	for node := w.use; node != syntax.None; node = f.Parent(node) {
		switch f.Kind(node) {
		case syntax.Assign, syntax.AnnAssign, syntax.NamedExpr:
			assigned = assigned || slices.ContainsFunc(f.Kids(node), func(target syntax.ID) bool { return python.KeyOf(f.Tree, target) == w.key })
		case syntax.For, syntax.While, syntax.ListComp, syntax.SetComp, syntax.DictComp, syntax.GeneratorExp:
			if assigned {
				return true
			}
		default:
		}
	}
	return false
}

func (w *flowWalk) atSpan(span *python.Flow) *types.Type {
	value := w.at(span.Prev)
	var own []*python.Flow
	for i := span.From; i < span.Other; i++ {
		point := &w.file.Flows[i]
		if point.Kind != python.FlowBind && point.Kind != python.FlowStar {
			continue
		}
		if w.isReadBy(point) {
			own = append(own, point)
			continue
		}
		// `n += 1` keeps the class that n has, and would only lead back here.
		if w.file.Kind(w.file.Parent(point.Node)) == syntax.AugAssign && value.All(isContainerOrText) {
			continue
		}
		if bound := w.atBinding(point); bound != nil {
			value = types.Join(value, bound)
		}
	}
	for _, point := range own {
		// `x = x.name()` never completes while nothing else that x may be has the name.
		name := w.file.Spelling(w.file.Kid(w.file.Parent(w.use), 1))
		if !value.All(func(t *types.Type) bool {
			return t.Kind == types.Instance && !t.IsPlaceholder() && !w.Members.Has(t, name)
		}) {
			if bound := w.atBinding(point); bound != nil {
				value = types.Join(value, bound)
			}
		}
	}
	return value
}

// isReadBy reports whether a point rebinds the name from an attribute of the very use that is being evaluated.
func (w *flowWalk) isReadBy(point *python.Flow) bool {
	f := w.file
	return point.Key == w.key && f.Kind(f.Parent(w.use)) == syntax.Attribute && f.Contains(python.AssignedValue(f.Tree, point.Node), w.use)
}

func isContainerOrText(t *types.Type) bool {
	return t.Kind == types.Instance && slices.Contains([]string{"builtins.str", "builtins.bytes", "builtins.list", "builtins.set"}, t.Class.Qualname)
}

// atEntry returns the value at the start of a scope, or nil to go on to where the scope is defined.
func (w *flowWalk) atEntry(point *python.Flow) *types.Type {
	scope := w.file.Scopes[point.Scope]
	switch {
	case w.symbol != nil && w.symbol.Scope == scope:
		return w.beforeBinding(point)
	case point.Kind == python.FlowEnter:
		// A generator that is kept for later may find the name bound anew.
		if f := w.file; f.Kind(scope.Node) == syntax.GeneratorExp && f.Kind(f.Parent(scope.Node)) != syntax.Call && w.symbol != nil && len(w.symbol.Bindings) > 1 {
			return w.outside()
		}
		return nil
	case w.symbol != nil && w.symbol.Scope.Kind == python.FunctionScope && len(w.symbol.Bindings) == 1 && w.file.FlowAt(w.symbol.Bindings[0]) < point.Prev:
		// What was tested before a closure was made holds inside it, if nothing rebinds the name.
		return nil
	default:
		return w.outside()
	}
}

func (w *flowWalk) beforeBinding(entry *python.Flow) *types.Type {
	switch scope := w.symbol.Scope; {
	case w.final:
		return types.Nothing
	case w.symbol.Shared:
		return w.outside()
	case scope.Kind == python.ModuleScope && w.file.Notebook != nil:
		return w.atCellStart()
	case scope.Kind == python.ModuleScope:
		return w.fallback()
	case scope.Kind == python.ClassScope:
		outer := *w
		outer.symbol, outer.joins = w.file.Module.Own(w.spelling), nil
		return outer.at(entry.Prev)
	default:
		return types.Nothing
	}
}

// atBinding returns the value just after a point that binds or deletes, or nil if it concerns something else.
func (w *flowWalk) atBinding(point *python.Flow) *types.Type {
	f := w.file
	if point.Kind == python.FlowStar {
		if w.symbol == nil || w.symbol.Scope != f.Module {
			return nil
		}
		if value := w.Modules.starValue(f, point.Node, w.symbol.Name); value.Kind != types.Never {
			return value
		}
		if w.Dynamic.isOpenStar(f, point.Node, w.symbol.Name, world.VisitedOnly(f)) {
			// It may well replace a setting, but hardly a module, class or function by one of another shape.
			return w.at(point.Prev).OrUnknown().Each(func(each *types.Type) *types.Type {
				if each.Kind == types.Instance {
					return types.Anything
				}
				return each
			})
		}
		return nil
	}
	if w.general != nil {
		return w.atStore(point)
	}
	if point.Key != w.key || w.symbol == nil {
		return nil
	}
	switch scope := f.Scopes[point.Scope]; {
	case scope != w.symbol.Scope && scope.Lookup(w.symbol.Name) != w.symbol:
		return nil
	case w.symbol.Shared:
		return w.outside()
	case point.Kind == python.FlowDelete:
		return types.Anything
	default:
		return w.Variables.Bound(f, point.Node)
	}
}

func (w *flowWalk) atStore(point *python.Flow) *types.Type {
	switch {
	case point.Key != w.key && !slices.Contains(w.owners, point.Key):
		return nil
	case point.Key != w.key || point.Kind == python.FlowDelete:
		return w.general
	}
	// Any call since may have replaced a placeholder, and a descriptor may give back something else.
	stored := w.Variables.Bound(w.file, point.Node)
	if stored.Some(types.IsUnknown) || stored.All((*types.Type).IsPlaceholder) || w.isComputed(point.Node) {
		return w.general
	}
	return types.Join(stored.Inferred(), w.general.Known())
}

// isComputed reports whether storing to an attribute may run code that keeps something else there.
func (w *flowWalk) isComputed(store syntax.ID) bool {
	name := w.file.Spelling(w.file.Kid(store, 1))
	return !w.Concrete(w.Value(w.file, w.file.Kid(store, 0))).All(func(receiver *types.Type) bool {
		if receiver.Kind != types.Instance {
			return receiver.Kind != types.Unknown
		}
		return !w.Decorators.rewritesBody(receiver.Class) && !slices.ContainsFunc(w.Classes.Order(receiver.Class), func(c *world.Class) bool {
			member := c.Own()[name]
			return c.IsGap() || c.File.Origin != schema.InStdlib && c.Own()["__setattr__"] != nil ||
				member != nil && member.Symbol != nil && !w.Members.ClassValue(c, member).All(isPlainValue)
		})
	})
}

func isPlainValue(t *types.Type) bool {
	return t.Kind == types.Instance && t.Class.File.Origin == schema.InStdlib && t.Class.Name != "property"
}
