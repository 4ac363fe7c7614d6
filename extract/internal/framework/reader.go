package framework

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// reader reads calls and strings, on one goroutine.
type reader struct {
	*infer.Evaluator
	// passed holds the arguments of the functions that are being followed, by parameter.
	passed map[world.Place][]world.Place
}

func (n *Names) reader() reader { return reader{infer.New(n.world), map[world.Place][]world.Place{}} }

// filesWith finds the files that use a word in a role.
type filesWith func(role python.Role, word string) []*world.File

func kid(at world.Place, i int) world.Place { return at.File.At(at.File.Kid(at.Node, i)) }

func kindOf(at world.Place) syntax.Kind { return at.File.Kind(at.Node) }

func (r reader) value(at world.Place) *types.Type { return r.Value(at.File, at.Node) }

// is reports whether an expression is the function, class, variable or method that is defined under a dotted name.
func (r reader) is(at world.Place, dotted string) bool {
	f, name := at.File, lastPart(dotted)
	home := strings.TrimSuffix(dotted, "."+name)
	if f.Kind(at.Node) == syntax.Attribute && python.LastName(f.Tree, at.Node) == name && r.inherits(r.value(kid(at, 0)), home) {
		return true
	}
	return slices.ContainsFunc(r.Modules.Definitions(f, at.Node), func(p world.Place) bool {
		if p.File.Name != home || p.File.ScopeAt(p.Node) != p.File.Module {
			return false
		}
		return kindOf(p) == syntax.Name && p.File.Text(p.Node) == name || world.IsDefinition(p) && p.File.Text(p.File.Kid(p.Node, 0)) == name
	})
}

// calls reports whether a node is a call of one of some functions.
func (r reader) calls(at world.Place, dotted ...string) bool {
	return kindOf(at) == syntax.Call && slices.ContainsFunc(dotted, func(each string) bool { return r.is(kid(at, 0), each) })
}

// inherits reports whether a value may be a class with this base, or an instance of one.
func (r reader) inherits(value *types.Type, base string) bool {
	return value.Some(func(t *types.Type) bool { return t.Class != nil && r.Classes.InheritsNamed(t.Class, base) })
}

// override returns where a class, or a base outside a library's package, defines one of some members; or nowhere.
func (r reader) override(class *world.Class, libraryClass string, members []string) world.Place {
	for _, c := range r.Classes.Order(class) {
		if c.IsGap() {
			return c.Place
		}
		for _, member := range members {
			if c.Own()[member] != nil && world.TopOf(c.File.Name) != world.TopOf(libraryClass) {
				return c.PlaceOf(member)
			}
		}
	}
	return world.Place{}
}

// argument returns what a call passes for a parameter. If it passes nothing, spread says whether * or ** may.
func (r reader) argument(call world.Place, wanted library.Argument) (at world.Place, spread bool) {
	f, position := call.File, wanted.Position
	arguments := f.Kids(call.Node)[1:]
	if node := python.KeywordValue(f.Tree, arguments, wanted.Keyword); node != syntax.None {
		return r.actual(f.At(node)), false
	}
	if position == 0 {
		position = 1 + slices.IndexFunc(r.parameters(r.value(kid(call, 0))), func(p world.Param) bool { return p.Name == wanted.Keyword && p.Kind <= syntax.ParamNormal })
	}
	for i, node := range arguments {
		switch kind := f.Kind(node); {
		case kind == syntax.Starred || kind == syntax.DoubleStarred:
			forwarded := r.passedAs(kid(f.At(node), 0))
			spread = spread || forwarded == nil || kind == syntax.Starred && len(forwarded) > 0
			for _, each := range forwarded {
				if givenTo(each.File, each.File.Parent(each.Node), wanted.Keyword) == each.Node {
					return each, false
				}
			}
		case kind != syntax.Keyword && !spread && i+1 == position:
			return r.actual(f.At(node)), false
		}
	}
	return f.At(syntax.None), spread
}

// parameters returns those of a callee, without a receiver.
func (r reader) parameters(callee *types.Type) []world.Param {
	fn, bound := callee.Func, callee.Inner != nil
	if callee.Kind == types.ClassObject && callee.Class != nil {
		fn, bound = r.Calls.Constructor(callee.Class), true
	}
	switch {
	case fn == nil:
		return nil
	case bound && len(fn.Params) > 0:
		return fn.Params[1:]
	default:
		return fn.Params
	}
}

// names returns the patterns of what a call passes for a parameter; none for None.
func (r reader) names(call world.Place, wanted library.Argument) []string {
	at, spread := r.argument(call, wanted)
	if spread {
		return []string{"*"}
	}
	return r.texts(at)
}

// callsOf visits the calls of a function or method, by its last name.
func callsOf(files filesWith, name string, visit func(call world.Place)) {
	for _, f := range files(python.Called, name) {
		for _, call := range f.Uses(name).Calls {
			visit(f.At(call))
		}
	}
}

// definitions visits the names of a kind that calls define in some files.
func (r reader) definitions(all []library.Names, kind string, files filesWith, visit func(name string, at world.Place)) {
	for _, argument := range definers(all, kind) {
		for _, dotted := range argument.Calls {
			callsOf(files, lastPart(dotted), func(call world.Place) {
				if !r.calls(call, dotted) {
					return
				}
				if argument.Keyword == "**" {
					r.keywords(call, visit)
					return
				}
				for _, name := range r.names(call, argument) {
					visit(name, call)
				}
			})
		}
	}
}

func definers(all []library.Names, kind string) (arguments []library.Argument) {
	for _, names := range all {
		if names.Kind == kind {
			arguments = append(arguments, names.Defines...)
		}
	}
	return arguments
}

// keywords visits those of a call, and `*` for any that are spread.
func (r reader) keywords(call world.Place, visit func(name string, at world.Place)) {
	f := call.File
	for _, node := range f.Kids(call.Node)[1:] {
		if f.Kind(node) == syntax.Keyword {
			visit(f.Text(f.Kid(node, 0)), f.At(node))
		} else {
			visit("*", f.At(node))
		}
	}
}

// Beyond these, a string counts as computed.
const deepestText, mostTexts = 6, 64

// texts returns the strings that an expression may be, with `*` for each computed part; none for None.
func (r reader) texts(at world.Place) []string { return r.textsWithin(at, deepestText) }

func (r reader) textsWithin(at world.Place, depth int) (found []string) {
	f, node := at.File, at.Node
	of := func(part world.Place) []string { return r.textsWithin(part, depth-1) }
	switch kind := f.Kind(node); {
	case kind == syntax.Invalid || kind == syntax.NoneLiteral:
		return nil
	case depth == 0:
	case kind == syntax.IfExp:
		return slices.Concat(of(kid(at, 1)), of(kid(at, 2)))
	case kind == syntax.BinOp && f.Op(node) == syntax.OpAdd:
		return joined(of(kid(at, 0)), "", of(kid(at, 1)))
	case kind == syntax.FString:
		parts := f.StringParts(node)
		if len(parts) != len(f.Kids(node))+1 {
			break
		}
		found = parts[:1]
		for i, field := range f.Kids(node) {
			values := []string{"*"}
			if f.Source()[f.Nodes[field].End] == '}' { // no conversion or format follows
				values = of(f.At(field))
			}
			found = joined(joined(found, "", values), "", parts[i+1:i+2])
		}
		return found
	case kind == syntax.Name && f.Text(node) == "__name__":
		return []string{f.Name}
	case kind == syntax.Name || kind == syntax.Attribute:
		bindings := r.Modules.Definitions(f, node)
		for _, binding := range bindings {
			values := r.scalars(binding)
			if len(values) == 0 || len(found) > mostTexts {
				return []string{"*"}
			}
			for _, value := range values {
				found = append(found, of(value)...)
			}
		}
		if len(bindings) > 0 {
			return found
		}
	}
	return []string{python.NamePattern(f.Tree, node)}
}

// scalars returns the expressions whose value a binding may take, or nil if they cannot be listed.
func (r reader) scalars(binding world.Place) (values []world.Place) {
	f, parent := binding.File, binding.File.Parent(binding.Node)
	switch kind := f.Kind(parent); {
	case f.Kind(binding.Node) != syntax.Name:
		return r.passed[binding]
	case kind == syntax.For || kind == syntax.CompFor:
		return displayed(f.At(f.Kid(parent, 1)))
	case kind == syntax.Tuple && (f.Kind(f.Parent(parent)) == syntax.For || f.Kind(f.Parent(parent)) == syntax.CompFor):
		for _, row := range displayed(f.At(f.Kid(f.Parent(parent), 1))) {
			if len(displayed(row)) != len(f.Kids(parent)) {
				return nil
			}
			values = append(values, kid(row, slices.Index(f.Kids(parent), binding.Node)))
		}
	case python.AssignedValue(f.Tree, binding.Node) != syntax.None:
		values = append(values, f.At(python.AssignedValue(f.Tree, binding.Node)))
	}
	return values
}

// displayed returns the items of a list, tuple or set that is written out.
func displayed(list world.Place) (items []world.Place) {
	if kind := kindOf(list); kind == syntax.List || kind == syntax.Tuple || kind == syntax.Set {
		for _, item := range list.File.Kids(list.Node) {
			items = append(items, list.File.At(item))
		}
	}
	return items
}

// joined puts each of some patterns before each of some others.
func joined(heads []string, between string, tails []string) (all []string) {
	if len(heads)*len(tails) > mostTexts {
		return []string{"*"}
	}
	for _, head := range heads {
		for _, tail := range tails {
			all = append(all, strings.ReplaceAll(head+between+tail, "**", "*"))
		}
	}
	return all
}

// modules returns what a dotted name imports from a file; none if that fails.
func (r reader) modules(from *world.File, dotted string) []*world.Module {
	parts, ok := python.SplitDotted(dotted)
	if !ok {
		return nil
	}
	if found, reached := r.World.Import(from, nil, parts); reached == len(parts) {
		return found
	}
	return nil
}

// givenTo returns the value that a node gives to a word as a variable, attribute, keyword or key; or None.
func givenTo(f *world.File, node syntax.ID, word string) syntax.ID {
	isKey := func(key syntax.ID) bool {
		text, _ := f.StringValue(key)
		return text == word
	}
	switch kind := f.Kind(node); {
	case kind == syntax.Keyword && f.Text(f.Kid(node, 0)) == word, kind == syntax.Pair && isKey(f.Kid(node, 0)):
		return f.Kid(node, 1)
	case kind == syntax.Call && slices.Contains([]string{"setdefault", "setenv", "putenv"}, python.CalleeName(f.Tree, node)) && isKey(f.Kid(node, 1)):
		return f.Kid(node, 2)
	case !f.Has(node, syntax.FlagStore) || python.LastName(f.Tree, node) != word && (kind != syntax.Subscript || !isKey(f.Kid(node, 1))):
		return syntax.None
	case f.Kind(f.Parent(node)) == syntax.AugAssign:
		return f.Kid(f.Parent(node), 1)
	default:
		return python.AssignedValue(f.Tree, node)
	}
}

// valuesOf returns all that some files give to a word.
func valuesOf(files []*world.File, word string) (values []world.Place) {
	for _, f := range files {
		if !f.Mentions(word) {
			continue
		}
		for i := range f.Scan() {
			if value := givenTo(f, syntax.ID(i), word); value != syntax.None {
				values = append(values, f.At(value))
			}
		}
	}
	return values
}

// mentioning returns the project's files that use a word in any of some roles, each once.
func (n *Names) mentioning(word string, roles ...python.Role) (files []*world.File) {
	for _, role := range roles {
		files = union(files, n.world.ProjectFilesWith(role, word)...)
	}
	return files
}

func union[T comparable](list []T, more ...T) []T {
	for _, each := range more {
		if !slices.Contains(list, each) {
			list = append(list, each)
		}
	}
	return list
}
