// Package resolve turns a project into rows. It joins the packages of extract/internal for the engine, and is
// not for outside use.
package resolve

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/hc/hc/extract/internal/check"
	"github.com/hc/hc/extract/internal/framework"
	"github.com/hc/hc/extract/internal/graph"
	"github.com/hc/hc/extract/internal/past"
	"github.com/hc/hc/extract/internal/reads"
	"github.com/hc/hc/extract/internal/tables"
	"github.com/hc/hc/extract/internal/workers"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/notebook"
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
	// Records, unless it is nil, keeps each file's results. Finding out what they rest on slows the work a little.
	Records RecordStore
	// Silences ends the inquiry into a miss that no rule will report. It may be nil.
	Silences schema.Shortcut
}

// Parses lets the snapshots of a long-lived process share parsed files.
type Parses = world.Parses

// Program is one snapshot of a project's code. It is safe for concurrent use.
type Program struct {
	world    *world.World
	silences schema.Shortcut
	graph    *graph.Graph
	past     *past.Past
	records  RecordStore
	began    time.Time
	anew     func() *Program
}

// New returns a snapshot of a project. Nothing is read until rows are asked for.
func New(p *project.Project, opts Options) *Program {
	pool := workers.Pool(opts.Workers)
	if pool <= 0 {
		pool = workers.Pool(runtime.GOMAXPROCS(0))
	}
	w := world.New(p, pool, func(group string, paths []string, summarize func(string, []byte) []byte) [][]byte {
		if opts.Summaries != nil {
			return opts.Summaries.Summaries(group, paths, int(pool), summarize)
		}
		summaries := make([][]byte, len(paths))
		pool.Each(len(paths), func(i int) {
			if src, err := p.Read(paths[i]); err == nil {
				summaries[i] = summarize(paths[i], src)
			}
		})
		return summaries
	}, opts.Parses)
	if w.Tracked = opts.Records != nil; w.Tracked {
		reads.Track()
	}
	program := &Program{records: opts.Records, began: time.Now(), world: w, silences: opts.Silences}
	program.anew = func() *Program {
		fresh := New(p, opts)
		fresh.began = program.began // the project may have read its files at any time since
		return fresh
	}
	program.graph = graph.New(w, program.keep)
	return program
}

// Halt stops all work on the program, soon and for good. Whatever it gives from then on is wrong, and none of that is cached.
func (p *Program) Halt() { p.world.Halt() }

// Halted returns an error once Halt has been called.
func (p *Program) Halted() error { return p.world.Halted() }

// Anew returns a program like this one, which has worked nothing out yet.
func (p *Program) Anew() *Program { return p.anew() }

// Recall compares some files with an earlier state of the project, so that the uses of what is gone can be told.
// It comes before any other call.
func (p *Program) Recall(before *Program, paths []string) {
	anew := p.anew
	p.past, p.anew = past.Compare(before.world, p.world, paths), func() *Program {
		program := anew()
		program.Recall(before, paths)
		return program
	}
}

// Edits lists the parts of some files, given from the root, whose syntax differs from an earlier state's.
func (p *Program) Edits(before *Program, files []string) ([]schema.Edit, error) {
	return past.Edits(before.world, p.world, files)
}

// Index reads the project and the packages that it uses into the summary store. It returns the number of files.
func (p *Program) Index() (files int) {
	for _, group := range p.world.Everywhere(p.world.RootRuntime()) {
		files += len(group.Paths())
	}
	return files
}

// Narrowed holds the helper tables for some files: all that the built-in rules read.
type Narrowed = check.Result

// Tally counts what was looked at in one file.
type Tally = check.Tally

// Reference is what became of one lookup.
type Reference = check.Reference

// Site is where a reference stands.
type Site = check.Site

// Narrow observes some files. It leaves out each miss that is sure to be excused, going by settles, and calls
// failing once a lookup is known to fail. Either may be nil.
func (p *Program) Narrow(files []project.File, settles schema.Shortcut, failing func()) *Narrowed {
	return check.Files(p.world, files, check.Options{Settles: settles, DropSettled: true, Failing: failing, Past: p.past})
}

// Checkable leaves the templates out of some files, unless the project uses a framework that renders them.
func (p *Program) Checkable(files []project.File) []project.File {
	return framework.Checkable(p.world, files)
}

// Manifests returns the files other than sources and templates that may name what a change took away.
func (p *Program) Manifests() []project.File {
	if !p.past.TookAny() {
		return nil
	}
	return p.world.Project.EntryPointFiles()
}

// Lines observes some lines of each file, which are given by its path from the root, and lists their references.
func (p *Program) Lines(files []project.File, lines map[string]map[int]bool) *Narrowed {
	return check.Files(p.world, files, check.Options{Settles: p.silences, Lines: lines})
}

// CountSymbols returns how many rows these files have in the symbols table.
func (p *Program) CountSymbols(files []project.File) int { return tables.CountSymbols(p.world, files) }

// Definitions returns the qualified names that edges use for a dotted name as code would spell it.
func (p *Program) Definitions(dotted string) []string { return p.graph.Definitions(dotted) }

// NearSymbols returns the qualified names that end most like a dotted name.
func NearSymbols(dotted string, qualnames []string) []string {
	return graph.NearSymbols(dotted, qualnames)
}

// LineText returns one line of a file, counted from 1.
func (p *Program) LineText(file project.File, line int) (string, error) {
	if file.Problem != "" {
		return "", fmt.Errorf("%s: %s", file.Rel, file.Problem)
	}
	f := p.world.File(file.Path)
	if f.IsNotebook() && f.File == nil {
		return "", fmt.Errorf("%s: %s", file.Rel, f.Problem())
	}
	lines := slices.Collect(strings.Lines(tables.Text(p.world, f)))
	if line < 1 || line > len(lines) {
		return "", fmt.Errorf("%s has no line %d: it has %d", file.Rel, line, len(lines))
	}
	return strings.TrimSuffix(lines[line-1], "\n"), nil
}

// OtherKernel names the kernel of a notebook that is not for Python 3. It is "" for any other file.
func (p *Program) OtherKernel(file project.File) string {
	if file.Problem == "" && notebook.IsName(file.Path) {
		if f := p.world.File(file.Path); f.File != nil {
			return f.Notebook.Kernel
		}
	}
	return ""
}
