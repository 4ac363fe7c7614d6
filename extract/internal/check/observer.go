package check

import (
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/workers"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// observer looks at every reference of one file. What fails at first sight is put aside in pending,
// to be looked into with the whole project in view.
type observer struct {
	// words is made on first use.
	words python.Summary

	Options
	wanted wanted
	advice advice
	world  *world.World
	file   *world.File
	rel    string
	e      *infer.Evaluator

	problem             string
	callSites, grounded int
	unjudged            map[schema.OpeningKind]int
	syntax              []schema.Syntax
	ignores             []schema.Ignore
	references          []Reference
	misses              []*Miss
	pending             []func()
	// unreadable returns an import of code that cannot be read, which may bring a value to a node; or None.
	unreadable func(syntax.ID) syntax.ID
	// checkerOnly holds the symbols that are bound only under TYPE_CHECKING.
	checkerOnly []*python.Symbol
	// cycles holds what is known of the way back from each module that the file imports.
	cycles map[*world.File]*cycle
}

func observe(w *world.World, file project.File, opts Options) (o *observer) {
	o = &observer{Options: opts, wanted: opts.wanted(), world: w, rel: file.Rel, problem: file.Problem, unjudged: map[schema.OpeningKind]int{}}
	if o.problem != "" || w.Halted() != nil {
		return o
	}
	defer workers.Recover(&o.problem)
	if project.IsTemplate(file.Path) {
		o.template(file)
		return o
	}
	if project.HasEntryPoints(file.Path) {
		o.manifest(file)
		return o
	}
	o.file, o.e = w.File(file.Path), infer.New(w)
	if o.file.File != nil {
		o.file.Source()
		o.file.Scan()
	}
	o.advice, o.cycles = opts.advice(), map[*world.File]*cycle{}
	reach := memo.Once(func() world.Unreadable { return w.UnreadableIn(o.file) })
	o.unreadable = func(node syntax.ID) syntax.ID { return reach().At(node) }
	if invalid := o.file.SyntaxError(); invalid != nil {
		o.syntax = []schema.Syntax{{File: o.rel, Line: invalid.Line, Col: invalid.Col, Message: invalid.Message}}
	} else {
		o.problem = o.file.Problem()
	}
	if o.file.File != nil {
		if o.file.IsNotebook() {
			o.brokenCells()
		}
		// A stub never runs, and may describe versions and platforms other than these.
		if o.notes(); !o.file.Stub {
			o.walk()
			o.bindings()
			o.literals()
			o.frameworkNames()
			o.testNames()
			o.goneInStrings()
		}
	}
	o.e = nil
	return o
}

// Ignores lists a file's ignore comments.
func Ignores(f *world.File, rel string) (rows []schema.Ignore) {
	for _, ignore := range python.Ignores(f.Tree) {
		// No comment makes a file compile.
		if invalid := f.SyntaxError(); invalid == nil || invalid.Line != ignore.Line {
			rows = append(rows, schema.Ignore{File: rel, Line: ignore.Line, Kind: ignore.Kind})
		}
	}
	return rows
}

// notes records the ignore comments, and the syntax that the file's own Python lacks.
func (o *observer) notes() {
	f, minor := o.file, o.file.Runtime.Minor
	if o.ignores = Ignores(f, o.rel); f.Err != nil {
		return // one syntax error is enough
	}
	note := func(offset uint32, row schema.Syntax) {
		row.File, row.PythonMinor = o.rel, minor
		row.Line, row.Col = f.Position(offset)
		o.syntax = append(o.syntax, row)
	}
	if retired := f.Retired; retired != nil && minor > retired.LastMinor {
		note(retired.Offset, schema.Syntax{Message: retired.Message})
	}
	for _, feature := range f.Features {
		if !f.Stub && minor != 0 && minor < feature.Minor {
			note(feature.Offset, schema.Syntax{Message: feature.Name, FirstMinor: feature.Minor})
		}
	}
}

func (o *observer) walk() {
	f := o.file
	o.findCheckerOnly()
	for i := range f.Scan() {
		node := syntax.ID(i)
		if f.IsDamaged(node) || o.world.Halted() != nil {
			continue
		}
		switch f.Kind(node) {
		case syntax.Name:
			if python.IsRead(f.Tree, node) || f.Has(node, syntax.FlagDelete) {
				o.name(node)
			}
		case syntax.Attribute:
			if python.IsRead(f.Tree, node) {
				o.attribute(node)
			}
			if f.Has(node, syntax.FlagStore) {
				o.store(node)
			}
		case syntax.Call:
			o.call(node)
		case syntax.Import, syntax.ImportFrom:
			o.imports(node)
		default:
			o.operation(node)
		}
	}
}

// failInText records a failed lookup in a file that is not Python, and returns the inquiry into it.
func (o *observer) failInText(kind schema.MissKind, name string, line, col int) *inquiry {
	miss := &Miss{world: o.world, Miss: schema.Miss{File: o.rel, Kind: kind, Name: name, Line: line, Col: col, FirstLine: line, LastLine: line}}
	o.misses = append(o.misses, miss)
	return &inquiry{Miss: miss, e: infer.New(o.world), settles: o.Settles}
}

// fail records a failed lookup at a node.
func (o *observer) fail(kind schema.MissKind, at syntax.ID, name string, lookInto func(*inquiry)) {
	f := o.file
	if o.Lines != nil && !o.traces(at) {
		return
	}
	if o.Past.Gone(name) != nil {
		o.goneName(kind, at, name)
	}
	miss := &Miss{Miss: schema.Miss{File: o.rel, Kind: kind, Name: name, Scope: f.ScopeAt(at).Qualname}, world: o.world, file: f}
	miss.Line, miss.Col = f.Position(f.Nodes[at].Start)
	statement := at
	for kind := f.Kind(f.Parent(statement)); kind != syntax.Block && kind != syntax.Module; kind = f.Kind(f.Parent(statement)) {
		statement = f.Parent(statement)
	}
	miss.FirstLine, miss.LastLine = f.Line(f.Nodes[statement].Start), miss.Line
	if kind := f.Kind(statement); kind == syntax.ExprStmt || kind == syntax.Assign || kind == syntax.AnnAssign || kind == syntax.Return || kind == syntax.ImportFrom {
		miss.LastLine = f.Line(f.Nodes[statement].End - 1)
	}
	o.misses = append(o.misses, miss)
	o.pending = append(o.pending, func() {
		if o.world.Halted() != nil {
			return
		}
		defer workers.Recover(&miss.crash)
		q := &inquiry{Miss: miss, e: infer.NewFor(o.world, f), settles: o.Settles}
		if lookInto(q); !q.settled {
			q.lookIntoDamage(at)
			q.lookIntoNotebook(at)
		}
	})
}
