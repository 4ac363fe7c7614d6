// Package resolve turns a project into rows: what it defines and refers to, and for each lookup
// that fails, everything that could excuse it. It judges nothing, and is not for outside use.
package resolve

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// SummaryStore remembers each file's summary between runs.
type SummaryStore interface {
	Summaries(group string, paths []string, workers int, summarize func(path string, src []byte) []byte) [][]byte
}

// Options says how a Program works. They never change what it finds.
type Options struct {
	// Workers is the number of files worked on at once; 0 is one for each core.
	Workers int
	// Summaries and Parses may be nil.
	Summaries SummaryStore
	Parses    *Parses
}

// Parses lets the snapshots of a long-lived process share parsed files.
type Parses = infer.Parses

// Program is one snapshot of a project's code. It is safe for concurrent use.
type Program struct {
	project *project.Project
	world   *infer.World
	workers int
	modules func() map[string][]string
	graph   func() *graph
}

// New returns a snapshot of a project. Nothing is read until rows are asked for.
func New(p *project.Project, opts Options) *Program {
	program := &Program{project: p, workers: opts.Workers}
	if program.workers <= 0 {
		program.workers = runtime.GOMAXPROCS(0)
	}
	program.world = infer.NewWorld(p, func(group string, paths []string, summarize func(string, []byte) []byte) [][]byte {
		if opts.Summaries != nil {
			return opts.Summaries.Summaries(group, paths, program.workers, summarize)
		}
		summaries := make([][]byte, len(paths))
		program.each(len(paths), func(i int) {
			if src, err := p.Read(paths[i]); err == nil {
				summaries[i] = summarize(paths[i], src)
			}
		})
		return summaries
	}, opts.Parses)
	program.modules = sync.OnceValue(program.modulesByName)
	program.graph = sync.OnceValue(program.newGraph)
	return program
}

// each calls work for every index below count, on the program's workers.
func (p *Program) each(count int, work func(i int)) {
	var next atomic.Int64
	run := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var workers sync.WaitGroup
	for range min(p.workers, count) - 1 {
		workers.Go(run)
	}
	run()
	workers.Wait()
}

// Searching is closed when the first lookup needs the whole project, and so the rules are likely to have work.
func (p *Program) Searching() <-chan struct{} { return p.world.Searching() }

// Index reads the project and the packages that it uses into the summary store. It returns the number of files.
func (p *Program) Index() (files int) {
	for _, group := range p.world.Everywhere(p.world.RootRuntime()) {
		files += len(group.Paths())
	}
	return files
}

// Skipped is a file that could not be checked.
type Skipped = struct{ File, Reason string }

// Narrowed holds the helper tables for some files: all that the built-in rules read.
type Narrowed struct {
	Checked    int
	NotChecked []Skipped
	// CallSites counts the calls, and Grounded those whose callee is known.
	CallSites, Grounded int
	// Unjudged counts, by reason, the references that could be neither confirmed nor refuted.
	Unjudged map[string]int

	rows rows
}

// Narrow observes some files. Without likely it leaves out the lookups that can only give findings of that confidence.
func (p *Program) Narrow(files []project.File, likely bool) *Narrowed {
	observers := make([]*observer, len(files))
	if len(files) == 1 && p.workers > 1 && files[0].Problem == "" {
		defer p.scout(files[0].Path)()
	}
	p.each(len(files), func(i int) {
		if files[i].Problem == "" {
			p.world.File(files[i].Path)
		}
	})
	p.each(len(files), func(i int) { observers[i] = p.observe(files[i], likely) })
	var pending []func()
	for _, o := range observers {
		pending = append(pending, o.pending...)
	}
	p.each(len(pending), func(i int) { pending[i]() })
	n := &Narrowed{Unjudged: map[string]int{}}
	for _, o := range observers {
		n.add(o)
	}
	return n
}

// scout works through a file from its end on a spare core, so that the observer, which starts from the
// top, finds half of what it needs already read. It returns the function that stops it.
func (p *Program) scout(path string) (stop func()) {
	var stopped atomic.Bool
	var done sync.WaitGroup
	done.Go(func() {
		// The observer will run into the same fault, and report it.
		defer crashed(new(string))
		p.world.Preload(path)
		f, e := p.world.File(path), p.world.NewEvaluator()
		if f.File == nil {
			return
		}
		for node := f.Root; node > 0 && !stopped.Load(); node-- {
			if kind := f.Kind(node); kind == syntax.Attribute || kind == syntax.Call {
				e.Value(f, f.Kid(node, 0))
			}
		}
	})
	return func() {
		stopped.Store(true)
		done.Wait()
	}
}

func (n *Narrowed) add(o *observer) {
	problem := o.problem
	for _, failure := range o.failures {
		if failure.crash != "" {
			problem = failure.crash
		}
	}
	if problem != "" {
		n.NotChecked = append(n.NotChecked, Skipped{File: o.rel, Reason: problem})
		return
	}
	n.Checked++
	n.CallSites, n.Grounded = n.CallSites+o.callSites, n.Grounded+o.grounded
	for reason, count := range o.unjudged {
		n.Unjudged[reason] += count
	}
	n.rows.syntax, n.rows.ignores = append(n.rows.syntax, o.syntax...), append(n.rows.ignores, o.ignores...)
	for _, failure := range o.failures {
		if len(failure.openings) > 0 {
			n.Unjudged[failure.openings[0]]++
		} else if slices.ContainsFunc(failure.dependencies, func(d schema.Dependency) bool { return d.Trusted && (d.Provides || !d.ImportsKnown) }) {
			n.Unjudged["declared but not installed"]++
		}
		if !failure.dropped {
			n.rows.add(failure)
		}
	}
}

// Rows returns a helper table.
func (n *Narrowed) Rows(table *schema.Table) (schema.Rows, error) {
	if rows := n.rows.of(table); rows != nil {
		return rows, nil
	}
	return nil, fmt.Errorf("table %s is not part of a narrowed snapshot", table.Name)
}

// crashed turns a panic into the reason why a file was not checked, so that the run goes on.
func crashed(reason *string) {
	if cause := recover(); cause != nil {
		*reason = fmt.Sprintf("internal error: %v (%s)", cause, crashSite())
	}
}

// crashSite names the innermost of our own frames under a panic, for the bug report.
func crashSite() string {
	const framesOfRecovery = 3
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(framesOfRecovery, callers)])
	var sites []string
	for frame, more := frames.Next(); more && len(sites) < 3; frame, more = frames.Next() {
		if strings.Contains(frame.Function, "/extract/") {
			sites = append(sites, fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line))
		}
	}
	return strings.Join(sites, " < ")
}
