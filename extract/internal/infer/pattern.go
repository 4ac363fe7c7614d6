package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Patterns works out the names that code computes, as patterns in which `*` is any text.
type Patterns struct{ *Evaluator }

func anyPattern() []string { return []string{"*"} }

// WrittenNames returns the patterns of the names that a write can set.
func (e Patterns) WrittenNames(f *world.File, write python.Write) []string {
	// A new class has the names that some class defines, and a name kept in a constant is quoted somewhere.
	if constant := python.LastName(f.Tree, write.Namer); python.LastName(f.Tree, write.Node) == "__class__" && f.Text(f.Kid(write.Node, 0)) == "self" ||
		write.Pattern == "*" && write.Value != syntax.None && constant != "" && constant == strings.ToUpper(constant) && len(constant) > 1 {
		return []string{listedNames}
	}
	if f.Kind(write.Node) == syntax.Attribute && python.LastName(f.Tree, write.Node) == "__class__" {
		return e.namesOfClass(e.Quick().Members.written(f, write))
	}
	if write.Pattern == "*" && onlyReplaces(f, write) {
		return nil
	}
	if write.Pattern != "*" || f.Kind(write.Namer) != syntax.Name {
		return []string{write.Pattern}
	}
	symbol := f.ScopeAt(write.Namer).Lookup(f.Spelling(write.Namer))
	if symbol == nil || write.Value == syntax.None && f.Kind(write.Node) != syntax.Subscript {
		return anyPattern()
	}
	var names []string
	for _, binding := range symbol.Bindings {
		names = append(names, e.boundStrings(f, binding)...)
	}
	return names
}

// onlyReplaces reports whether a setattr follows a getattr of the same name that would have failed without it.
func onlyReplaces(f *world.File, write python.Write) bool {
	frame := f.ScopeAt(write.Node).Frame()
	return write.Namer != syntax.None && slices.ContainsFunc(f.Uses("getattr").Calls, func(call syntax.ID) bool {
		return len(f.Kids(call)) == 3 && f.Nodes[call].End <= f.Nodes[write.Node].End && f.ScopeAt(call).Frame() == frame && !f.ExpectsError(call) &&
			f.Text(f.Kid(call, 1)) == f.Text(write.Object) && f.Text(f.Kid(call, 2)) == f.Text(write.Namer)
	})
}

// replacesValues reports whether a class gives new values to attributes that it picks by computed names.
func replacesValues(c *world.Class) bool {
	return !c.IsGap() && !c.File.Stub && slices.ContainsFunc(c.ComputedWrites(), func(write python.Write) bool { return onlyReplaces(c.File, write) })
}

// namesOfClass returns the patterns of the names that an object has once its class is replaced by this one.
func (e Patterns) namesOfClass(object *types.Type) []string {
	if object.Kind != types.ClassObject || !object.Has(types.Exact) {
		return anyPattern()
	}
	methods, names := e.Members.MemberNames(object)
	for _, opening := range e.Quick().Dynamic.unexplained(e.Classes.Order(object.Class)) {
		names = append(names, opening.Pattern)
	}
	for _, c := range e.Classes.Order(object.Class) {
		if !c.IsGap() {
			names = append(names, e.Decorators.traitsOf(c).generated...)
		}
	}
	return append(names, methods...)
}

// boundStrings returns the strings that a binding can give a variable.
func (e Patterns) boundStrings(f *world.File, binding syntax.ID) []string {
	if value := python.AssignedValue(f.Tree, binding); value != syntax.None {
		return []string{python.NamePattern(f.Tree, value)}
	}
	loop := f.Parent(binding)
	paired := f.Kind(loop) == syntax.Tuple
	if paired {
		loop = f.Parent(loop)
	}
	if f.Kind(loop) != syntax.For && f.Kind(loop) != syntax.CompFor {
		return anyPattern()
	}
	iterable := f.Kid(loop, 1)
	switch {
	case paired && python.CalleeName(f.Tree, iterable) == "items" && f.Kid(f.Parent(binding), 0) == binding:
		iterable = f.Kid(f.Kid(iterable, 0), 0)
	case paired && e.isTableOfStrings(f, iterable, slices.Index(f.Kids(f.Parent(binding)), binding)):
		return []string{listedNames}
	case paired:
		return anyPattern()
	}
	return e.stringsIn(f, iterable, 0)
}

// isTableOfStrings reports whether an expression is, or names, a display of tuples that have strings at one position.
func (e Patterns) isTableOfStrings(f *world.File, node syntax.ID, position int) bool {
	if places := e.Modules.Definitions(f, node); len(places) == 1 && !isChanged(places[0].File, places[0].Node) {
		f, node = places[0].File, python.AssignedValue(places[0].File.Tree, places[0].Node)
	} else if name := python.LastName(f.Tree, node); f.Kind(node) == syntax.Attribute {
		receiver := e.Quick().Value(f, f.Kid(node, 0))
		if receiver.Class == nil {
			return false
		}
		if owner := e.Classes.OwnerIn(e.Classes.Order(receiver.Class), name); owner != nil && owner.Own()[name] != nil && len(owner.Own()[name].Writes) == 0 {
			f, node = owner.File, owner.Assigned(name)
		}
	}
	return (f.Kind(node) == syntax.Tuple || f.Kind(node) == syntax.List) && len(f.Kids(node)) > 0 && !slices.ContainsFunc(f.Kids(node), func(row syntax.ID) bool {
		return f.Kind(row) != syntax.Tuple || f.Kind(f.Kid(row, position)) != syntax.Str
	})
}

// stringsIn returns the strings in a collection, or its keys.
func (e Patterns) stringsIn(f *world.File, node syntax.ID, hops int) []string {
	if items, ok := python.StringList(f.Tree, node); ok {
		return items
	}
	switch callee := python.CalleeName(f.Tree, node); {
	case hops > world.LongestReexport:
	case f.Kind(node) == syntax.BinOp && (f.Op(node) == syntax.OpAdd || f.Op(node) == syntax.OpBitOr):
		return append(e.stringsIn(f, f.Kid(node, 0), hops+1), e.stringsIn(f, f.Kid(node, 1), hops+1)...)
	case len(f.Kids(node)) == 2 && slices.Contains([]string{"set", "frozenset", "tuple", "list", "sorted"}, callee):
		return e.stringsIn(f, f.Kid(node, 1), hops+1)
	case callee == "keys":
		return e.stringsIn(f, f.Kid(f.Kid(node, 0), 0), hops+1)
	case callee == "split" && len(f.Kids(node)) == 1:
		if text, ok := f.StringValue(f.Kid(f.Kid(node, 0), 0)); ok {
			return strings.Fields(text)
		}
	case f.Kind(node) == syntax.Name || f.Kind(node) == syntax.Attribute:
		return e.stringsInVariable(f, node, hops)
	}
	return anyPattern()
}

func (e Patterns) stringsInVariable(f *world.File, node syntax.ID, hops int) []string {
	places := e.Modules.Definitions(f, node)
	if len(places) == 1 && !isChanged(places[0].File, places[0].Node) {
		return e.stringsIn(places[0].File, python.AssignedValue(places[0].File.Tree, places[0].Node), hops+1)
	}
	if f.Kind(node) != syntax.Attribute {
		return anyPattern()
	}
	name, receiver := python.LastName(f.Tree, node), e.Quick().Value(f, f.Kid(node, 0))
	if receiver.Kind == types.Instance || receiver.Kind == types.ClassObject && receiver.Class != nil {
		if owner := e.Classes.OwnerIn(e.Classes.Order(receiver.Class), name); owner != nil && owner.Own()[name] != nil && len(owner.Own()[name].Writes) == 0 {
			if items, ok := python.StringList(owner.File.Tree, owner.Assigned(name)); ok && (len(items) > 0 || owner.File.Kind(owner.Assigned(name)) == syntax.Tuple) {
				return []string{listedNames}
			}
		}
	}
	return anyPattern()
}

// isChanged reports whether a file adds to the collection that a binding names.
func isChanged(f *world.File, binding syntax.ID) bool {
	if f.Kind(binding) != syntax.Name {
		return true
	}
	name := f.Text(binding)
	for i := range f.Scan() {
		if node := syntax.ID(i); f.Kind(node) == syntax.Name && node != binding && f.Text(node) == name {
			parent := f.Parent(node)
			if f.Has(parent, syntax.FlagStore) || slices.Contains([]string{"update", "add", "append", "extend", "insert", "setdefault"}, python.LastName(f.Tree, parent)) {
				return true
			}
		}
	}
	return false
}

// servedByClass returns the patterns of the names that a class's own __getattr__ or __getattribute__ can answer.
func (e Patterns) servedByClass(c *world.Class) []string {
	var patterns []string
	for _, hook := range []string{"__getattr__", "__getattribute__"} {
		switch member := c.Own()[hook]; {
		case member == nil || hook == "__getattribute__" && c.File.Origin == schema.InStdlib:
		case member.Symbol == nil:
			return anyPattern()
		default:
			patterns = append(patterns, e.servedBy(c.File, member.Symbol)...)
		}
	}
	return patterns
}

// servedBy returns the patterns of the names for which a __getattr__ returns instead of raising.
func (e Patterns) servedBy(f *world.File, hook *python.Symbol) []string {
	var patterns []string
	for _, binding := range hook.Bindings {
		if f.Kind(binding) != syntax.FunctionDef || f.Stub || len(python.Decorators(f.Tree, binding)) > 0 {
			return anyPattern()
		}
		fn := f.FunctionAt(binding)
		param := fn.FirstParam()
		if param == "" || len(fn.Body().Own(param).Bindings) > 1 || f.Flows[fn.Body().End].Kind != python.FlowDead {
			return anyPattern()
		}
		for _, statement := range fn.Body().Returns {
			patterns = append(patterns, e.servedAt(f, statement, param)...)
		}
	}
	return patterns
}

func (e Patterns) servedAt(f *world.File, statement syntax.ID, param string) []string {
	value := f.Kid(statement, 0)
	if callee := python.CalleeName(f.Tree, value); callee == "__getattribute__" || callee == "__getattr__" {
		owner, last := f.Kid(f.Kid(value, 0), 0), f.Kids(value)[len(f.Kids(value))-1]
		if (python.CalleeName(f.Tree, owner) == "super" || f.Text(owner) == "object") && f.Text(last) == param {
			return nil
		}
	}
	for id := f.FlowAt(statement); f.Flows[id].Kind != python.FlowStart; id = f.Flows[id].Dominator {
		if point := f.Flows[id]; point.Kind == python.FlowTrue || point.Kind == python.FlowFalse {
			if patterns := e.admittedBy(f, point.Node, point.Kind == python.FlowTrue, param); !slices.Contains(patterns, "*") {
				return patterns
			}
		}
	}
	if branch := f.Parent(f.Parent(statement)); f.Kind(branch) == syntax.If && f.Kid(branch, 1) == f.Parent(statement) {
		if patterns := e.admittedBy(f, f.Kid(branch, 0), true, param); !slices.Contains(patterns, "*") {
			return patterns
		}
	}
	if f.Kind(value) == syntax.Subscript && f.Text(f.Kid(value, 1)) == param {
		return e.stringsIn(f, f.Kid(value, 0), 0)
	}
	return anyPattern()
}

// admittedBy returns the patterns of the values of a variable for which a test holds, or fails.
func (e Patterns) admittedBy(f *world.File, test syntax.ID, holds bool, variable string) []string {
	switch f.Kind(test) {
	case syntax.BoolOp:
		if f.Op(test) == syntax.OpOr && holds {
			var patterns []string
			for _, operand := range f.Kids(test) {
				patterns = append(patterns, e.admittedBy(f, operand, true, variable)...)
			}
			return patterns
		}
	case syntax.Compare:
		comparison := f.Kid(test, 1)
		op, right := f.Op(comparison), f.Kid(comparison, 0)
		switch {
		case f.Text(f.Kid(test, 0)) != variable:
		case op == syntax.OpEq && holds || op == syntax.OpNotEq && !holds:
			return []string{python.NamePattern(f.Tree, right)}
		case op == syntax.OpIn && holds || op == syntax.OpNotIn && !holds:
			return e.stringsIn(f, right, 0)
		}
	case syntax.Call:
		method := python.CalleeName(f.Tree, test)
		affixes, spelt := python.StringList(f.Tree, f.Kid(test, 1))
		if holds && spelt && f.Text(f.Kid(f.Kid(test, 0), 0)) == variable && (method == "startswith" || method == "endswith") {
			for i, affix := range affixes {
				if affixes[i] = affix + "*"; method == "endswith" {
					affixes[i] = "*" + affix
				}
			}
			return affixes
		}
	default:
	}
	return anyPattern()
}
