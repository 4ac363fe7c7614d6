package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// specialBinding returns the value of a name that typing gives a meaning of its own, or nil.
func specialBinding(f *File, binding syntax.ID) *Type {
	if f.Origin != InStdlib || f.Name != "typing" && f.Name != "typing_extensions" && f.Name != "dataclasses" || f.ScopeAt(binding) != f.Module {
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
		return &Type{Kind: special, text: name}
	case "List", "Dict", "Set", "FrozenSet", "Tuple":
		return f.Runtime.class("builtins." + strings.ToLower(name)).Object()
	case "DefaultDict", "Deque":
		return f.Runtime.class("collections." + strings.ToLower(name)).Object()
	case "OrderedDict", "Counter", "ChainMap":
		return f.Runtime.class("collections." + name).Object()
	default:
		return nil
	}
}

// denotesType reports whether a value can stand in an annotation.
func denotesType(t *Type) bool { return t.Kind == ClassObject || t.Kind == form || t.Kind == special }

// nameInType looks a name up without regard to control flow, as annotations and stubs do.
func (e *Evaluator) nameInType(f *File, scope *python.Scope, name string) *Type {
	symbol := scope.Lookup(name)
	// In `date: date`, and in a class with a method called list, the annotation means the outer name.
	for symbol != nil && symbol.Scope.Kind == python.ClassScope && !slices.ContainsFunc(symbol.Bindings, f.mayBindType) {
		if outer := symbol.Scope.Parent.Lookup(name); outer != nil || f.Runtime.HasBuiltin(name) {
			symbol = outer
			continue
		}
		break
	}
	switch {
	case symbol == nil:
		if value := e.unboundGlobal(f, name); value != nil {
			return value
		}
		return unknown
	case symbol.Scope == f.Module && len(symbol.Bindings) > 1:
		return e.global(f, name)
	default:
		return e.anyValue(f, symbol).orUnknown()
	}
}

func (f *File) mayBindType(binding syntax.ID) bool {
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

// annotation returns the values that a type expression describes.
func (e *Evaluator) annotation(f *File, node syntax.ID) *Type {
	e = e.quick()
	return memo.Get(e.Stack, ofFile(f).annotations.Get(node, nil), unknown, func() *Type {
		return typeReader{e, f, f.Tree, f.ScopeAt(node)}.read(node)
	})
}

// typeReader reads a type expression, whose tree is not the file's when it was quoted.
type typeReader struct {
	*Evaluator
	file  *File
	tree  *syntax.Tree
	scope *python.Scope
}

func (r typeReader) read(node syntax.ID) *Type {
	t := r.tree
	switch t.Kind(node) {
	case syntax.NoneLiteral:
		return r.file.Runtime.none()
	case syntax.Name, syntax.Attribute:
		return r.value(node).each(r.denoted).orUnknownIfNever()
	case syntax.Subscript:
		return r.value(t.Kid(node, 0)).each(func(head *Type) *Type { return r.applied(head, subscriptItems(t, node)) }).orUnknownIfNever()
	case syntax.BinOp:
		if t.Op(node) == syntax.OpBitOr {
			return union(r.read(t.Kid(node, 0)), r.read(t.Kid(node, 1)))
		}
	case syntax.Str:
		text, _ := t.StringValue(node)
		if quoted, err := syntax.ParseExpression(text); err == nil {
			r.tree = quoted
			return r.read(quoted.Root)
		}
	default:
	}
	return unknown
}

func (t *Type) orUnknownIfNever() *Type {
	if t.Kind == Never {
		return unknown
	}
	return t
}

func (r typeReader) value(node syntax.ID) *Type {
	switch r.tree.Kind(node) {
	case syntax.Name:
		return r.nameInType(r.file, r.scope, r.scope.Mangle(r.tree.Text(node)))
	case syntax.Attribute:
		return r.Attribute(r.value(r.tree.Kid(node, 0)), r.tree.Text(r.tree.Kid(node, 1)))
	default:
		return unknown
	}
}

func subscriptItems(t *syntax.Tree, subscript syntax.ID) []syntax.ID {
	if index := t.Kid(subscript, 1); t.Kind(index) == syntax.Tuple {
		return t.Kids(index)
	}
	return t.Kids(subscript)[1:]
}

// denoted returns the type that a value stands for when it is not subscripted.
func (r typeReader) denoted(value *Type) *Type {
	runtime := r.file.Runtime
	switch {
	case value.Kind == ClassObject && value.Class != nil:
		instance := instanceOf(value).without(Exact | Inferred)
		// An int may be passed for a float, and has members that a float lacks.
		if value.Class.Qualname == "builtins.float" && !r.file.Stub {
			return union(instance, runtime.instance("builtins.int", 0))
		}
		return instance
	case value.Kind == form && value.Inner.Kind == variable:
		return value.Inner
	case value.Kind == form:
		return r.substitute(value.Inner, &solution{keepSelf: true})
	case value.IsNone():
		return never
	case value.Kind != special:
		return unknown
	}
	switch value.text {
	case "Self":
		for scope := r.scope; scope != nil; scope = scope.Parent {
			if scope.Kind == python.ClassScope {
				return r.file.ClassAt(scope.Node).instance(Self)
			}
		}
	case "LiteralString":
		return runtime.instance("builtins.str", 0)
	case "Callable":
		return &Type{Kind: callable, Inner: unknown}
	case "KW_ONLY":
		return &Type{Kind: special, Flags: keywordOnlyMarker}
	}
	return unknown
}

func (r typeReader) readAll(nodes []syntax.ID) []*Type {
	types := make([]*Type, len(nodes))
	for i, node := range nodes {
		types[i] = r.read(node)
	}
	return types
}

// applied returns the type that `head[items]` stands for.
func (r typeReader) applied(head *Type, items []syntax.ID) *Type {
	switch {
	case head.Kind == ClassObject && head.Class != nil:
		return r.appliedClass(head.Class, items, head)
	case len(items) == 0:
		return unknown
	case head.Kind == form:
		params := collectVariables(nil, &Type{Args: append(slices.Clip(head.Args), head.Inner)})
		return r.substitute(head.Inner, &solution{variables: params, values: r.readAll(items), keepSelf: true})
	case head.Kind == special:
		return r.appliedSpecial(head.text, items)
	default:
		return unknown
	}
}

func (r typeReader) appliedClass(class *Class, items []syntax.ID, head *Type) *Type {
	instance := class.instance(0)
	switch {
	case head.Args != nil:
		// An alias such as `Pairs = list[tuple[T, T]]`.
		alias := instanceOf(head).without(Exact)
		return r.substitute(alias, &solution{variables: collectVariables(nil, alias), values: r.readAll(items)})
	case class.Qualname == "builtins.type" && len(items) == 1:
		return classOf(r.read(items[0]))
	case class.Qualname != "builtins.tuple":
		return instance.withArgs(r.readAll(items))
	case len(items) == 2 && r.tree.Kind(items[1]) == syntax.Ellipsis:
		return instance.withArgs(r.readAll(items[:1]))
	case slices.ContainsFunc(items, r.isUnpacked):
		return instance
	default:
		return instance.with(fixed).withArgs(r.readAll(items))
	}
}

func (r typeReader) isUnpacked(item syntax.ID) bool {
	return r.tree.Kind(item) == syntax.Starred || python.LastName(r.tree, r.tree.Kid(item, 0)) == "Unpack"
}

func (r typeReader) appliedSpecial(name string, items []syntax.ID) *Type {
	switch name {
	case "Union":
		return unionOf(r.readAll(items))
	case "Optional":
		return union(r.read(items[0]), r.file.Runtime.none())
	case "Annotated", "Final", "ClassVar", "InitVar", "Required", "NotRequired", "ReadOnly":
		return r.read(items[0])
	case "Unpack":
		// Of a variable number of types, the first stands for all.
		if inner := r.read(items[0]); inner.Kind == variable {
			return inner
		}
		return unknown
	case "Type":
		return classOf(r.read(items[0]))
	case "Callable":
		result := &Type{Kind: callable, Inner: r.read(items[len(items)-1])}
		if params := r.tree.Kids(items[0]); r.tree.Kind(items[0]) == syntax.List && len(params) == 1 {
			result.Args = r.readAll(params)
		}
		return result
	case "TypeGuard", "TypeIs":
		return r.file.Runtime.instance("builtins.bool", 0).with(typeGuard).withInner(r.read(items[0]))
	case "Literal":
		result := never
		for _, item := range items {
			result = union(result, r.literal(item))
		}
		return result
	default:
		return unknown
	}
}

func (r typeReader) literal(item syntax.ID) *Type {
	class, text := literalText(r.tree, item)
	switch {
	case class != "":
		literal := *r.file.Runtime.instance(class, 0)
		literal.text = text
		return &literal
	case r.tree.Kind(item) == syntax.Attribute && r.value(item).Kind == Instance:
		// One member of an enum, which an overload must not take for all of them.
		member := *r.value(item)
		member.text = "\x00" + r.tree.Text(item) + "\x00"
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
