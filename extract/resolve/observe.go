package resolve

import (
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// observer looks at every reference of one file. What fails at first sight is put aside in pending,
// to be looked into with the whole project in view.
type observer struct {
	*Program
	file   *infer.File
	rel    string
	likely bool
	e      *infer.Evaluator

	problem             string
	callSites, grounded int
	unjudged            map[string]int
	syntax              []schema.Syntax
	ignores             []schema.Ignore
	failures            []*failure
	pending             []func()
	unreadable          func() bool
	// checkerOnly holds the symbols that are bound only under TYPE_CHECKING.
	checkerOnly []*python.Symbol
}

func (p *Program) observe(file project.File, likely bool) (o *observer) {
	o = &observer{Program: p, rel: file.Rel, likely: likely, problem: file.Problem, unjudged: map[string]int{}}
	if o.problem != "" {
		return o
	}
	defer crashed(&o.problem)
	o.file, o.e = p.world.File(file.Path), p.world.NewEvaluator()
	o.unreadable = sync.OnceValue(func() bool { return p.world.HasUnreadableImport(o.file) })
	var invalid *syntax.Error
	switch {
	case errors.As(o.file.Err, &invalid):
		o.syntax = []schema.Syntax{{File: o.rel, Line: invalid.Line, Col: invalid.Col, Message: invalid.Message}}
	case o.file.Err != nil:
		o.problem = reasonOf(o.file.Err)
	default:
		// A stub never runs, and may describe versions and platforms other than these.
		if o.notes(); !o.file.Stub {
			o.references()
		}
	}
	o.e = nil
	return o
}

// reasonOf words an error without the path, which the report gives already.
func reasonOf(err error) string {
	var onPath *fs.PathError
	if errors.As(err, &onPath) {
		return "cannot be read: " + onPath.Err.Error()
	}
	return err.Error()
}

func (l lister) ignores() []schema.Ignore {
	var rows []schema.Ignore
	for _, ignore := range python.Ignores(l.Tree) {
		rows = append(rows, schema.Ignore{File: l.rel, Line: ignore.Line, Kind: ignore.Kind})
	}
	return rows
}

func (o *observer) notes() {
	f := o.file
	o.ignores = lister{File: f, rel: o.rel}.ignores()
	note := func(offset uint32, row schema.Syntax) {
		row.File, row.PythonMinor = o.rel, f.Runtime.Minor
		row.Line, row.Col = f.Position(offset)
		o.syntax = append(o.syntax, row)
	}
	if retired := f.Retired; retired != nil {
		note(retired.Offset, schema.Syntax{Message: retired.Message, LastMinor: retired.LastMinor})
	}
	if o.likely && !f.Stub {
		for _, feature := range f.Features {
			note(feature.Offset, schema.Syntax{Message: feature.Name, FirstMinor: feature.Minor})
		}
	}
}

func (o *observer) references() {
	f := o.file
	o.findCheckerOnly()
	for i := range f.Nodes {
		node := syntax.ID(i)
		switch f.Kind(node) {
		case syntax.Name:
			if isRead(f, node) {
				o.name(node)
			}
		case syntax.Attribute:
			if isRead(f, node) {
				o.attribute(node)
			}
		case syntax.Call:
			o.call(node)
		case syntax.Import, syntax.ImportFrom:
			o.imports(node)
		case syntax.For, syntax.CompFor:
			if !f.Has(node, syntax.FlagAsync) {
				o.misuse("iteration", f.Kid(node, 1), "__iter__")
			}
		case syntax.YieldFrom:
			o.misuse("iteration", f.Kid(node, 0), "__iter__")
		case syntax.Assign:
			if kids := f.Kids(node); f.Kind(kids[0]) == syntax.Tuple {
				o.misuse("iteration", kids[len(kids)-1], "__iter__")
			}
		default:
		}
	}
}

func isRead(f *infer.File, node syntax.ID) bool {
	return !f.Has(node, syntax.FlagStore|syntax.FlagDelete) || f.Kind(f.Parent(node)) == syntax.AugAssign
}

// fail records a failed lookup at a node. lookInto gets an evaluator of its own, so that what it
// finds does not depend on which other lookups were looked into.
func (o *observer) fail(kind string, at syntax.ID, name string, lookInto func(*inquiry)) {
	f := o.file
	miss := &failure{Miss: schema.Miss{File: o.rel, Kind: kind, Name: name, Scope: f.ScopeAt(at).Qualname}}
	miss.Line, miss.Col = f.Position(f.Nodes[at].Start)
	statement := at
	for kind := f.Kind(f.Parent(statement)); kind != syntax.Block && kind != syntax.Module; kind = f.Kind(f.Parent(statement)) {
		statement = f.Parent(statement)
	}
	miss.FirstLine, miss.LastLine = f.Line(f.Nodes[statement].Start), miss.Line
	if kind := f.Kind(statement); kind == syntax.ExprStmt || kind == syntax.Assign || kind == syntax.AnnAssign || kind == syntax.Return || kind == syntax.ImportFrom {
		miss.LastLine = f.Line(f.Nodes[statement].End - 1)
	}
	o.failures = append(o.failures, miss)
	o.pending = append(o.pending, func() {
		defer crashed(&miss.crash)
		lookInto(&inquiry{failure: miss, Program: o.Program, file: f, likely: o.likely, e: o.world.NewEvaluator()})
	})
}

// inquiry gathers what bears on one failed lookup.
type inquiry struct {
	*failure
	*Program
	file   *infer.File
	likely bool
	e      *infer.Evaluator
}

func (q *inquiry) open(reasons ...string) {
	for _, reason := range reasons {
		if reason != "" && !slices.Contains(q.openings, reason) {
			q.openings = append(q.openings, reason)
		}
	}
}

func (q *inquiry) findGuards(node, receiver syntax.ID, name string) {
	q.guards = guard.Around(q.e, guard.Subject{Place: infer.Place{File: q.file, Node: node}, Name: name, Receiver: receiver})
}

// askSpelling lets a rule ask whether a name is known anywhere, which is too costly to find out unasked.
func (q *inquiry) askSpelling(name string) {
	world, runtime := q.world, q.file.Runtime
	q.spelling = &schema.Spelling{
		SpelledIn: func() string { return string(world.SpelledIn(runtime, name)) },
		JoinedIn:  func() string { return world.JoinedIn(runtime, name) },
	}
}

// outOfReach drops a lookup on an open receiver when the likely tier, the only one that could report it, is not wanted.
func (q *inquiry) outOfReach() bool {
	q.dropped = !q.likely && slices.ContainsFunc(q.openings, func(reason string) bool { return reason != infer.OpenListed && reason != infer.OpenReads })
	return q.dropped
}
