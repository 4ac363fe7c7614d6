package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// options collects what argparse's parsers are told to set, by following each from where it is made to all its uses.
type options struct {
	e *infer.Evaluator
	// far lets it look for the uses that other modules make of a global parser.
	far  bool
	seen map[world.Place]bool
	// names holds patterns. A parser that goes out of sight adds `*`.
	names []string
	home  world.Place
}

// optionsOf returns the options in a namespace, or nil unless it surely comes straight from a parser.
func optionsOf(e *infer.Evaluator, namespace world.Place, far bool) *options {
	p := &options{e: e, far: far, seen: map[world.Place]bool{}}
	for _, at := range (origins{e: e, far: true, items: true}).of(namespace) {
		f, call := at.File, at.Node
		if !strings.HasPrefix(python.CalleeName(f.Tree, call), "parse_") {
			return nil
		}
		if positional, starred, spread := positionalArguments(f, call); len(positional) > 1 || starred || spread || python.KeywordValue(f.Tree, f.Kids(call), "namespace") != syntax.None {
			return nil
		}
		p.parser(f.At(f.Kid(f.Kid(call, 0), 0)))
	}
	if p.home.File == nil {
		return nil
	}
	return p
}

func (p *options) open() { p.names = append(p.names, "*") }

// parser adds the options of each parser that an expression may be.
func (p *options) parser(expression world.Place) {
	for _, at := range (origins{e: p.e, far: true}).of(expression) {
		f := at.File
		class := p.e.Value(f, f.Kid(at.Node, 0))
		if f.Kind(at.Node) != syntax.Call || class.Kind != types.ClassObject || !class.Has(types.Exact) || !p.e.Classes.InheritsNamed(class.Class, "argparse.ArgumentParser") {
			p.open()
		} else if !p.seen[at] {
			p.home = cmp.Or(p.home, at)
			p.use(at)
			p.settings(f, at.Node)
			for _, c := range p.e.Classes.Order(class.Class) {
				p.subclass(c)
			}
		}
	}
}

// settings reads the keywords of a call that makes a parser.
func (p *options) settings(f *world.File, call syntax.ID) {
	for _, argument := range f.Kids(call)[1:] {
		switch keyword, value := f.Text(f.Kid(argument, 0)), f.Kid(argument, 1); {
		case keyword == "parents" && f.Kind(value) == syntax.List:
			for _, parent := range f.Kids(value) {
				p.parser(f.At(parent))
			}
		case f.Kind(argument) == syntax.DoubleStarred, keyword == "parents", keyword == "prefix_chars", keyword == "parser_class":
			p.open()
		}
	}
}

func isHarmless(method string) bool {
	return strings.HasPrefix(method, "print_") || strings.HasPrefix(method, "format_") ||
		slices.Contains([]string{"error", "exit", "get_default", "prog", "usage", "description", "epilog", "required"}, method)
}

// subclass follows self through the methods of one of a parser's classes.
func (p *options) subclass(c *world.Class) {
	f := c.File
	if f.Origin == schema.InStdlib && !c.IsGap() {
		return
	}
	if c.Scope == nil || f.Origin != schema.InProject {
		p.open()
		return
	}
	for _, scope := range f.Scopes {
		if scope.Parent == nil || scope.Outer() != c.Scope || f.Kind(scope.Node) != syntax.FunctionDef {
			continue
		}
		fn := f.FunctionAt(scope.Node)
		if fn.Name != "__init__" && !isHarmless(fn.Name) && p.e.Classes.ClassHas(f.Runtime.StdlibClass("argparse.ArgumentParser"), fn.Name) {
			p.open()
		}
		if len(fn.Params) > 0 {
			p.uses(f, fn.Uses(fn.Params[0].Name))
		}
	}
	p.uses(f, slices.DeleteFunc(slices.Clone(f.Uses("super").Calls), func(call syntax.ID) bool { return !f.Contains(c.Node, call) }))
}

func (p *options) uses(f *world.File, nodes []syntax.ID) {
	for _, node := range nodes {
		p.use(f.At(node))
	}
}

// use looks at what is done with an expression that is a parser, a group or a set of subcommands.
func (p *options) use(at world.Place) {
	if p.seen[at] {
		return
	}
	p.seen[at] = true
	f, parent := at.File, at.File.Parent(at.Node)
	switch kind := f.Kind(parent); {
	case kind == syntax.ExprStmt, kind == syntax.Compare, kind == syntax.List && f.Text(f.Kid(f.Parent(parent), 0)) == "parents":
	case kind == syntax.Attribute:
		p.method(f, parent)
	case (kind == syntax.Assign && len(f.Kids(parent)) == 2 || kind == syntax.AnnAssign) && f.Kind(f.Kid(parent, 0)) == syntax.Name:
		p.variable(f, f.Kid(parent, 0))
	case kind == syntax.Return:
		callers := p.e.Search.Callers(f.FunctionAt(f.ScopeAt(parent).Node))
		if !callers.Complete {
			p.open()
		}
		for _, call := range callers.Calls {
			if !call.File.IsTest() || f.IsTest() {
				p.use(call.Place)
			}
		}
	default:
		p.argument(f, at.Node)
	}
}

func (p *options) variable(f *world.File, target syntax.ID) {
	name := f.Spelling(target)
	symbol := f.ScopeAt(target).Lookup(name)
	if symbol == nil || symbol.Scope.Kind == python.ClassScope {
		p.open()
		return
	}
	files := []*world.File{f}
	if w := p.e.World; symbol.Scope == f.Module && p.far {
		module := f.Name[strings.LastIndexByte(f.Name, '.')+1:]
		files = slices.Concat(files, w.ProjectFilesWith(python.Defined, name), w.ProjectFilesWith(python.Defined, module), w.ProjectFilesWith(python.Called, "add_argument"))
	}
	for _, user := range files {
		for _, read := range user.Uses(name).Reads {
			if slices.Contains(p.e.Modules.Definitions(user, read), f.At(target)) {
				p.use(user.At(read))
			}
		}
	}
}

// argument follows a parser into the function that it is passed to.
func (p *options) argument(f *world.File, node syntax.ID) {
	call, followed := infer.CallOf(f, node), false
	if callee := p.e.Value(f, f.Kid(call, 0)); plainFunction(callee) != nil && callee.Func.Class == nil {
		infer.Pair(callee.Func.Params, infer.Arguments(f, call), func(param world.Param, argument infer.Argument) {
			if argument.Node == node {
				followed = true
				p.uses(callee.Func.File, callee.Func.Uses(param.Name))
			}
		})
	}
	if !followed {
		p.open()
	}
}

func (p *options) method(f *world.File, attribute syntax.ID) {
	name, call := python.LastName(f.Tree, attribute), f.Parent(attribute)
	switch {
	case isHarmless(name), strings.HasPrefix(name, "parse_"):
	case !python.IsCallee(f.Tree, attribute):
		p.open()
	case name == "add_argument":
		p.dest(f, call)
	case name == "set_defaults":
		for _, argument := range infer.Arguments(f, call) {
			p.names = append(p.names, cmp.Or(argument.Keyword, "*"))
		}
	case name == "__init__":
		p.settings(f, call)
	case name == "add_argument_group", name == "add_mutually_exclusive_group", name == "add_subparsers", name == "add_parser":
		if dest := python.KeywordValue(f.Tree, f.Kids(call), "dest"); dest != syntax.None {
			p.names = append(p.names, python.NamePattern(f.Tree, dest))
		}
		p.settings(f, call)
		p.use(f.At(call))
	default:
		p.open()
	}
}

// dest adds the attribute that a call of add_argument sets.
func (p *options) dest(f *world.File, call syntax.ID) {
	flags, starred, spread := positionalArguments(f, call)
	action := python.KeywordValue(f.Tree, f.Kids(call), "action")
	// A library's action may set what it likes, as a store in the project's own would show.
	if action != syntax.None && p.e.Value(f, action).Some(func(t *types.Type) bool { return t.Origin() == schema.Installed || !t.IsKnown() }) {
		p.open()
	}
	if dest := python.KeywordValue(f.Tree, f.Kids(call), "dest"); dest != syntax.None {
		p.names = append(p.names, python.NamePattern(f.Tree, dest))
		return
	}
	if starred || spread || len(flags) == 0 {
		p.open()
		return
	}
	name := python.NamePattern(f.Tree, flags[0])
	for _, flag := range slices.Backward(flags) {
		if text := python.NamePattern(f.Tree, flag); strings.HasPrefix(text, "--") || strings.HasPrefix(text, "*") {
			name = text
		} else if len(text) > len("-x") && text[0] == '-' {
			// Newer Pythons prefer `-name` to `-n`.
			p.names = append(p.names, strings.ReplaceAll(text[1:], "-", "_"))
		}
	}
	if strings.IndexAny(name, "-*") == 0 {
		name = strings.ReplaceAll(strings.TrimLeft(name, "-"), "-", "_")
	}
	p.names = append(p.names, name)
}
