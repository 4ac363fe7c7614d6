package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// specialBinding returns the value of a name that typing gives a meaning of its own, or nil.
func specialBinding(f *world.File, binding syntax.ID) *types.Type {
	if f.Origin != schema.InStdlib || f.Name != "typing" && f.Name != "typing_extensions" && f.Name != "dataclasses" || f.ScopeAt(binding) != f.Module {
		return nil
	}
	name := f.Text(binding)
	if f.Kind(binding) != syntax.Name {
		name = f.Text(f.Kid(binding, 0))
	}
	switch name {
	case "Any", "Union", "Optional", "Callable", "Literal", "LiteralString", "Annotated", "Final", "ClassVar", "InitVar", "KW_ONLY",
		"Required", "NotRequired", "ReadOnly", "Self", "Never", "NoReturn", "TypeGuard", "TypeIs", "Generic", "Protocol",
		"NamedTuple", "TypedDict", "TypeAlias", "Unpack", "Concatenate", "Type":
		return &types.Type{Kind: types.Special, Literal: name}
	case "List", "Dict", "Set", "FrozenSet", "Tuple":
		return types.OfClass(f.Runtime.StdlibClass("builtins." + strings.ToLower(name)))
	case "DefaultDict", "Deque":
		return types.OfClass(f.Runtime.StdlibClass("collections." + strings.ToLower(name)))
	case "OrderedDict", "Counter", "ChainMap":
		return types.OfClass(f.Runtime.StdlibClass("collections." + name))
	default:
		return nil
	}
}

// denotesType reports whether a value can stand in an annotation.
func denotesType(t *types.Type) bool {
	return t.Kind == types.ClassObject || t.Kind == types.Form || t.Kind == types.Special
}

// nameInType looks a name up without regard to control flow, as annotations and stubs do.
func (e *Evaluator) nameInType(f *world.File, scope *python.Scope, name string) *types.Type {
	symbol := scope.Lookup(name)
	// In `date: date`, and in a class with a method called list, the annotation means the outer name.
	for symbol != nil && symbol.Scope.Kind == python.ClassScope && !slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool { return mayBindType(f, binding) }) {
		if outer := symbol.Scope.Parent.Lookup(name); outer != nil || f.Runtime.HasBuiltin(name) {
			symbol = outer
			continue
		}
		break
	}
	switch {
	case symbol == nil:
		if value := e.Modules.unboundGlobal(f, name); value != nil {
			return value
		}
		return types.Anything
	case symbol.Scope == f.Module && len(symbol.Bindings) > 1:
		return e.Modules.Global(f, name)
	default:
		return e.Variables.anyValue(f, symbol).OrUnknown()
	}
}

// isInLazyFieldAnnotation reports whether a name of a class's own is read in one of the class's annotations, and
// has no value there: in `rates: rates.Table`, the second is the module.
func isInLazyFieldAnnotation(f *world.File, scope *python.Scope, name syntax.ID) bool {
	if scope.Kind != python.ClassScope || scope.Own(f.Spelling(name)) == nil {
		return false
	}
	hasValue := func(binding syntax.ID) bool {
		return f.Kind(f.Parent(binding)) != syntax.AnnAssign || python.AssignedValue(f.Tree, binding) != syntax.None
	}
	for node := name; node != scope.Node; node = f.Parent(node) {
		holder := f.Parent(node)
		if kind := f.Kind(holder); (kind == syntax.AnnAssign || kind == syntax.Param) && node == f.Kid(holder, 1) || kind == syntax.FunctionDef && node == f.Kid(holder, 4) {
			return f.LazyAnnotations || !slices.ContainsFunc(scope.Own(f.Spelling(name)).Bindings, hasValue)
		}
	}
	return false
}

func mayBindType(f *world.File, binding syntax.ID) bool {
	switch f.Kind(binding) {
	case syntax.FunctionDef:
		return false
	case syntax.Name:
		annotation, value := python.Annotation(f.Tree, binding), python.AssignedValue(f.Tree, binding)
		return (annotation == syntax.None || python.LastName(f.Tree, annotation) == "TypeAlias") && f.Kind(value) != syntax.Call && f.Text(value) != f.Text(binding)
	default:
		return true
	}
}

// Annotation returns the values that a type expression describes.
func (e *Evaluator) Annotation(f *world.File, node syntax.ID) *types.Type {
	e = e.Quick()
	return memo.Get(e.Stack, ofFile(f).annotations.Get(node, nil), types.Anything, func() *types.Type {
		return typeReader{e, f, f.Tree, f.ScopeAt(node)}.read(node)
	})
}

// typeReader reads a type expression, whose tree is not the file's when it was quoted.
type typeReader struct {
	*Evaluator
	file  *world.File
	tree  *syntax.Tree
	scope *python.Scope
}

func (r typeReader) read(node syntax.ID) *types.Type {
	t := r.tree
	switch t.Kind(node) {
	case syntax.NoneLiteral:
		return types.None(r.file.Runtime)
	case syntax.Name, syntax.Attribute:
		return r.value(node).Each(r.denoted).OrUnknownIfNever()
	case syntax.Subscript:
		return r.value(t.Kid(node, 0)).Each(func(head *types.Type) *types.Type { return r.applied(head, subscriptItems(t, node)) }).OrUnknownIfNever()
	case syntax.BinOp:
		if t.Op(node) == syntax.OpBitOr {
			return types.Join(r.read(t.Kid(node, 0)), r.read(t.Kid(node, 1)))
		}
	case syntax.Str:
		text, _ := t.StringValue(node)
		if quoted, err := syntax.ParseExpression(text); err == nil {
			r.tree = quoted
			return r.read(quoted.Root)
		}
	default:
	}
	return types.Anything
}

func (r typeReader) value(node syntax.ID) *types.Type {
	switch r.tree.Kind(node) {
	case syntax.Name:
		return r.nameInType(r.file, r.scope, r.scope.Mangle(r.tree.Text(node)))
	case syntax.Attribute:
		return r.Members.Attribute(r.value(r.tree.Kid(node, 0)), r.tree.Text(r.tree.Kid(node, 1)))
	default:
		return types.Anything
	}
}

func subscriptItems(t *syntax.Tree, subscript syntax.ID) []syntax.ID {
	if index := t.Kid(subscript, 1); t.Kind(index) == syntax.Tuple {
		return t.Kids(index)
	}
	return t.Kids(subscript)[1:]
}

// denoted returns the type that a value stands for when it is not subscripted.
func (r typeReader) denoted(value *types.Type) *types.Type {
	runtime := r.file.Runtime
	switch {
	case value.Kind == types.ClassObject && value.Class != nil:
		instance := types.InstanceOf(value).Without(types.Exact | types.Inferred)
		// An int may be passed for a float, and has members that a float lacks.
		if value.Class.Qualname == "builtins.float" && !r.file.Stub {
			return types.Join(instance, types.Standard(runtime, "builtins.int", 0))
		}
		return instance
	case value.Kind == types.Form && value.Inner.Kind == types.Variable:
		return value.Inner
	case value.Kind == types.Form:
		return r.Generics.substitute(value.Inner, &solution{keepSelf: true})
	case value.IsNone():
		return types.Nothing
	case value.Kind != types.Special:
		return types.Anything
	}
	switch value.Literal {
	case "Self":
		for scope := r.scope; scope != nil; scope = scope.Parent {
			if scope.Kind == python.ClassScope {
				return types.Of(r.file.ClassAt(scope.Node), types.Self)
			}
		}
	case "LiteralString":
		return types.Standard(runtime, "builtins.str", 0)
	case "Callable":
		return &types.Type{Kind: types.Callable, Inner: types.Anything}
	case "KW_ONLY":
		return &types.Type{Kind: types.Special, Flags: types.KeywordOnlyMarker}
	}
	return types.Anything
}

func (r typeReader) readAll(nodes []syntax.ID) []*types.Type {
	all := make([]*types.Type, len(nodes))
	for i, node := range nodes {
		all[i] = r.read(node)
	}
	return all
}

// applied returns the type that `head[items]` stands for.
func (r typeReader) applied(head *types.Type, items []syntax.ID) *types.Type {
	switch {
	case head.Kind == types.ClassObject && head.Class != nil:
		return r.appliedClass(head.Class, items, head)
	case len(items) == 0:
		return types.Anything
	case head.Kind == types.Form:
		params := collectVariables(nil, &types.Type{Args: append(slices.Clip(head.Args), head.Inner)})
		return r.Generics.substitute(head.Inner, &solution{variables: params, values: r.readAll(items), keepSelf: true})
	case head.Kind == types.Special:
		return r.appliedSpecial(head.Literal, items)
	default:
		return types.Anything
	}
}

func (r typeReader) appliedClass(class *world.Class, items []syntax.ID, head *types.Type) *types.Type {
	instance := types.Of(class, 0)
	switch {
	case head.Args != nil:
		// An alias such as `Pairs = list[tuple[T, T]]`.
		alias := types.InstanceOf(head).Without(types.Exact)
		return r.Generics.substitute(alias, &solution{variables: collectVariables(nil, alias), values: r.readAll(items)})
	case class.Qualname == "builtins.type" && len(items) == 1:
		return types.ClassOf(r.read(items[0]))
	case class.Qualname != "builtins.tuple":
		return instance.WithArgs(r.readAll(items))
	case len(items) == 2 && r.tree.Kind(items[1]) == syntax.Ellipsis:
		return instance.WithArgs(r.readAll(items[:1]))
	case slices.ContainsFunc(items, r.isUnpacked):
		return instance
	default:
		return instance.With(types.Fixed).WithArgs(r.readAll(items))
	}
}

func (r typeReader) isUnpacked(item syntax.ID) bool {
	return r.tree.Kind(item) == syntax.Starred || python.LastName(r.tree, r.tree.Kid(item, 0)) == "Unpack"
}

func (r typeReader) appliedSpecial(name string, items []syntax.ID) *types.Type {
	switch name {
	case "Union":
		return types.JoinAll(r.readAll(items))
	case "Optional":
		return types.Join(r.read(items[0]), types.None(r.file.Runtime))
	case "Annotated", "Final", "ClassVar", "InitVar", "Required", "NotRequired", "ReadOnly":
		return r.read(items[0])
	case "Unpack":
		// Of a variable number of types, the first stands for all.
		if inner := r.read(items[0]); inner.Kind == types.Variable {
			return inner
		}
		return types.Anything
	case "Type":
		return types.ClassOf(r.read(items[0]))
	case "Callable":
		result := &types.Type{Kind: types.Callable, Inner: r.read(items[len(items)-1])}
		if params := r.tree.Kids(items[0]); r.tree.Kind(items[0]) == syntax.List && len(params) == 1 {
			result.Args = r.readAll(params)
		}
		return result
	case "TypeGuard", "TypeIs":
		return types.Standard(r.file.Runtime, "builtins.bool", 0).With(types.TypeGuard).WithInner(r.read(items[0]))
	case "Literal":
		result := types.Nothing
		for _, item := range items {
			result = types.Join(result, r.literal(item))
		}
		return result
	default:
		return types.Anything
	}
}

func (r typeReader) literal(item syntax.ID) *types.Type {
	class, text := literalText(r.tree, item)
	switch {
	case class != "":
		literal := *types.Standard(r.file.Runtime, class, 0)
		literal.Literal = text
		return &literal
	case r.tree.Kind(item) == syntax.Attribute && r.value(item).Kind == types.Instance:
		// One member of an enum, which an overload must not take for all of them.
		member := *r.value(item)
		member.Literal = "\x00" + r.tree.Text(item) + "\x00"
		return &member
	default:
		return r.read(item)
	}
}

// literalText returns the class of a literal, or "", and its value between NULs.
func literalText(t *syntax.Tree, node syntax.ID) (class, text string) {
	text = t.Text(node)
	switch t.Kind(node) {
	case syntax.Str:
		class = "builtins.str"
		text, _ = t.StringValue(node)
	case syntax.Bytes:
		class = "builtins.bytes"
	case syntax.True, syntax.False:
		class = "builtins.bool"
	case syntax.Int:
		class = "builtins.int"
	case syntax.UnaryOp:
		if t.Kind(t.Kid(node, 0)) != syntax.Int {
			return "", ""
		}
		class = "builtins.int"
	default:
		return "", ""
	}
	return class, "\x00" + text + "\x00"
}
