// Package guard lists the handlers and tests that stand around a reference.
// The rules decide which of them excuse which failure.
package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Guard is one thing that stands around a reference.
type Guard struct {
	Kind schema.GuardKind
	// Detail is the exception that a handler names, or the package whose version is tested.
	Detail string
	// Line is where it stands in the reference's file.
	Line int
}

// Subject is the reference whose guards are sought.
type Subject struct {
	world.Place
	Name string
	// Receiver is the expression from which Name is read, if any.
	Receiver syntax.ID
	// Changed says that the name's definition has just changed, so that only a guard against that very change counts.
	Changed bool
}

type finder struct {
	Subject
	e      *infer.Evaluator
	guards []Guard
	// at is the offset of the handler, test or comment that is being looked at.
	at uint32
}

// Around returns the guards of a reference, each once.
func Around(e *infer.Evaluator, subject Subject) []Guard {
	g := &finder{Subject: subject, e: e}
	g.enclosing()
	g.dominating()
	g.earlier()
	g.comments()
	g.imports()
	return g.guards
}

func (g *finder) add(kind schema.GuardKind, detail string) {
	if !slices.ContainsFunc(g.guards, func(other Guard) bool { return other.Kind == kind && other.Detail == detail }) {
		g.guards = append(g.guards, Guard{kind, detail, g.File.Line(g.at)})
	}
}

func (g *finder) lookAt(node syntax.ID) { g.at = g.File.Nodes[node].Start }

// enclosing looks at the statements and expressions that hold the reference.
func (g *finder) enclosing() {
	f := g.File
	for child, node := g.Node, f.Parent(g.Node); node != syntax.None; child, node = node, f.Parent(node) {
		switch g.lookAt(node); f.Kind(node) {
		case syntax.Try:
			g.try(node, child)
		case syntax.Handler:
			for _, name := range g.exceptions(f.Kid(node, 0), 0) {
				g.add(schema.GuardFallback, name)
			}
		case syntax.With:
			if child == f.Kid(node, 1) {
				for _, item := range f.Kids(f.Kid(node, 0)) {
					g.swallower(f.Kid(item, 0), child)
				}
			}
		case syntax.Call:
			if f.Kind(child) == syntax.Lambda {
				g.swallower(node, child)
			}
		case syntax.If, syntax.IfExp, syntax.While:
			if child != f.Kid(node, 0) {
				g.test(f.Kid(node, 0), child == f.Kid(node, 1))
			}
		case syntax.Match:
			g.topics(f, f.Kid(node, 0), 0)
		case syntax.FunctionDef, syntax.ClassDef:
			g.definition(node, child)
		case syntax.Param, syntax.AnnAssign:
			if child == f.Kid(node, 1) && (g.lazyAnnotations() || f.Kind(node) == syntax.AnnAssign && f.ScopeAt(node).Kind == python.FunctionScope) {
				g.annotation(node)
			}
		case syntax.TypeAlias, syntax.TypeParam:
			g.add(schema.GuardAnnotation, "")
		default:
		}
	}
}

func (g *finder) annotation(holder syntax.ID) {
	f, kind := g.File, schema.GuardAnnotation
	if f.Kind(holder) == syntax.Param {
		holder = f.Parent(f.Parent(holder))
	}
	scope := f.ScopeAt(holder)
	fromLibrary := func(c *world.Class) bool { return c.IsGap() || c.File.Origin == schema.Installed }
	if f.Kind(holder) == syntax.AnnAssign && scope.Kind == python.ClassScope && slices.ContainsFunc(g.e.Classes.Order(f.ClassAt(scope.Node)), fromLibrary) || slices.ContainsFunc(python.Decorators(f.Tree, holder), g.isFramework) {
		kind = schema.GuardInspected
	}
	g.add(kind, "")
}

// isFramework reports whether a decorator may read annotations. One of the project's own does only if its file shows it.
func (g *finder) isFramework(decorator syntax.ID) bool {
	head := decorator
	if g.File.Kind(head) == syntax.Call {
		head = g.File.Kid(head, 0)
	}
	if fn := g.e.Value(g.File, head).Func; fn != nil && fn.File.Origin == schema.InProject {
		return slices.ContainsFunc([]string{"__annotations__", "get_type_hints", "get_annotations", ".annotation"}, func(word string) bool {
			return fn.File.Mentions(word)
		})
	}
	return !slices.ContainsFunc(g.e.Modules.Definitions(g.File, decorator), func(p world.Place) bool { return p.File.Origin == schema.InStdlib }) &&
		!g.File.Runtime.HasBuiltin(g.File.Text(decorator))
}

// comments looks for another checker's ignore comment on the lines that the reference spans.
func (g *finder) comments() {
	f := g.File
	node := f.Nodes[g.Node]
	first, last := f.Line(node.Start), f.Line(node.End)
	from, _ := slices.BinarySearchFunc(f.Comments, node.Start, func(c syntax.Span, offset uint32) int { return cmp.Compare(c.Start, offset) })
	for _, comment := range f.Comments[from:] {
		if line := f.Line(comment.Start); line < first || line > last {
			return
		}
		if g.at = comment.Start; python.SilencesAnotherChecker(f.Source()[comment.Start:comment.End]) {
			g.add(schema.GuardAcknowledged, "")
		}
	}
}

func (g *finder) lazyAnnotations() bool {
	const firstLazyMinor = 14
	minor := g.File.Runtime.Minor
	return g.File.LazyAnnotations || minor >= firstLazyMinor || g.File.Context.MinMinor >= firstLazyMinor
}

func (g *finder) definition(node, child syntax.ID) {
	f := g.File
	if f.Kind(node) == syntax.FunctionDef && child == f.Kid(node, 4) && g.lazyAnnotations() {
		g.annotation(node)
	}
	for _, decorator := range python.Decorators(f.Tree, node) {
		g.lookAt(decorator)
		name := strings.ToLower(python.CalleeName(f.Tree, decorator) + python.LastName(f.Tree, decorator))
		switch {
		case name == "skip":
			g.add(schema.GuardNeverRuns, "")
		case name == "xfail" || name == "expectedfailure":
			g.add(schema.GuardExpectsFailure, "")
		case strings.Contains(name, "skip") || strings.HasPrefix(name, "require") && strings.HasPrefix(f.Text(f.Kid(node, 0)), "test"):
			g.add(schema.GuardAvailability, "")
			g.topics(f, decorator, 0)
		}
	}
}

func (g *finder) try(statement, child syntax.ID) {
	f := g.File
	for _, handler := range f.Kids(f.Kid(statement, 1)) {
		g.lookAt(handler)
		for _, name := range g.exceptions(f.Kid(handler, 0), 0) {
			switch {
			case child == f.Kid(statement, 0):
				g.add(catching(f, child), name)
			case child == f.Kid(statement, 2) && (name == "ImportError" || name == "ModuleNotFoundError" || name == "AttributeError"):
				g.add(schema.GuardAvailability, "")
			}
		}
	}
}

func catching(f *world.File, body syntax.ID) schema.GuardKind {
	if statements := f.Kids(body); f.Kind(body) == syntax.Block && len(statements) == 1 {
		if kind := f.Kind(statements[0]); kind == syntax.ExprStmt || kind == syntax.Assign || kind == syntax.Return {
			return schema.GuardCatchesAlone
		}
	}
	return schema.GuardCatches
}

func (g *finder) swallower(call, body syntax.ID) {
	f := g.File
	name := python.CalleeName(f.Tree, call)
	if !python.Swallows(name) {
		if lower := strings.ToLower(name); strings.Contains(lower, "raise") || strings.Contains(lower, "error") && strings.HasPrefix(lower, "assert") {
			g.add(schema.GuardExpectsFailure, "")
		}
		return
	}
	arguments := f.Kids(call)[1:]
	if name != "suppress" {
		arguments = arguments[:min(1, len(arguments))]
		g.add(schema.GuardAsserts, "")
	}
	for _, argument := range arguments {
		if f.Kind(argument) == syntax.Keyword {
			argument = f.Kid(argument, 1)
		}
		for _, exception := range g.exceptions(argument, 0) {
			g.add(catching(f, body), exception)
		}
	}
}

// mostHops bounds how many variables are followed to their values.
const mostHops = 3

// exceptions returns the last names of the classes that a handler names.
func (g *finder) exceptions(node syntax.ID, hops int) []string {
	f := g.File
	switch f.Kind(node) {
	case syntax.Invalid:
		return []string{"BaseException"}
	case syntax.Tuple, syntax.BinOp, syntax.Starred:
		var names []string
		for _, item := range f.Kids(node) {
			names = append(names, g.exceptions(item, hops)...)
		}
		return names
	default:
	}
	for _, place := range g.e.Modules.Definitions(f, node) {
		if value := python.AssignedValue(place.File.Tree, place.Node); value != syntax.None && hops < mostHops && place.File.Origin != schema.InStdlib {
			return (&finder{Subject: Subject{Place: place}, e: g.e}).exceptions(value, hops+1)
		}
	}
	return []string{python.LastName(f.Tree, node)}
}

// dominating looks at the tests that every path to the reference has been through.
func (g *finder) dominating() {
	f := g.File
	for id := f.FlowAt(g.Node); id != 0; id = f.Flows[id].Dominator {
		if point := &f.Flows[id]; point.Kind == python.FlowTrue || point.Kind == python.FlowFalse {
			g.lookAt(point.Node)
			g.test(point.Node, point.Kind == python.FlowTrue)
		}
	}
}

// earlier looks for tests further up whose branch may have ended in a call that does not return.
func (g *finder) earlier() {
	f := g.File
	frame := f.ScopeAt(g.Node).Frame().Node
	for node := g.Node; f.Parent(node) != syntax.None; node = f.Parent(node) {
		holder := f.Parent(node)
		if kind := f.Kind(holder); kind != syntax.Block && kind != syntax.Module {
			continue
		}
		for _, statement := range possibleGuards(f, holder) {
			if statement >= node {
				break
			}
			g.earlierStatement(statement, f.Contains(frame, statement))
		}
	}
}

// possibleGuards returns those of a block's statements in which earlierStatement may find one.
func possibleGuards(f *world.File, block syntax.ID) []syntax.ID {
	const longBlock = 64
	if len(f.Kids(block)) < longBlock {
		return f.Kids(block)
	}
	return *cellsOf(f).statements.Get(block, func() *[]syntax.ID {
		return new(slices.DeleteFunc(slices.Clone(f.Kids(block)), func(statement syntax.ID) bool {
			if kind := f.Kind(statement); kind != syntax.ExprStmt && kind != syntax.Assign {
				return kind != syntax.If && kind != syntax.ImportFrom
			}
			return !strings.Contains(f.Text(statement), "importorskip") && !strings.Contains(f.Text(statement), "pytestmark")
		}))
	})
}

// fileCells keeps what each of a file's failed lookups would otherwise search it for.
type fileCells struct {
	statements memo.Table[syntax.ID, []syntax.ID]
	imports    memo.Table[struct{}, []syntax.ID]
}

func cellsOf(f *world.File) *fileCells { return memo.In[fileCells](&f.Guarded) }

func (g *finder) earlierStatement(statement syntax.ID, sameFrame bool) {
	f := g.File
	switch g.lookAt(statement); f.Kind(statement) {
	case syntax.If:
		body := f.Kids(f.Kid(statement, 1))
		callee := strings.ToLower(python.CalleeName(f.Tree, f.Kid(body[len(body)-1], 0)))
		if strings.Contains(callee, "skip") || strings.Contains(callee, "exit") || strings.Contains(callee, "abort") {
			g.test(f.Kid(statement, 0), false)
		} else if sameFrame && g.probes(f, f.Kid(statement, 0)) && (!g.Changed || g.fillsIn(statement)) {
			g.add(schema.GuardProbe, "")
		}
	case syntax.ImportFrom:
		// Only Jython gets past an import of Java's classes.
		module := f.Text(f.Kid(statement, 0)) + "."
		if f.Op(statement) == 0 && slices.ContainsFunc([]string{"java.", "javax.", "com.sun.", "org.python."}, func(prefix string) bool { return strings.HasPrefix(module, prefix) }) &&
			f.ScopeAt(statement) != f.Module && len(g.e.World.Sources(f, statement)) == 0 {
			g.add(schema.GuardOtherPython, "")
		}
	case syntax.ExprStmt, syntax.Assign:
		kids := f.Kids(statement)
		if python.CalleeName(f.Tree, kids[len(kids)-1]) == "importorskip" {
			g.add(schema.GuardAvailability, "")
		} else if python.LastName(f.Tree, kids[0]) == "pytestmark" {
			g.topics(f, kids[len(kids)-1], 0)
		}
	default:
	}
}
