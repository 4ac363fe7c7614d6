// Package check looks up every reference of a file. Each lookup that fails becomes rows: the miss, and
// everything that could excuse it. It judges nothing.
package check

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/past"
	"github.com/hc/hc/extract/internal/reads"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/workers"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// Options says how much is observed. They never change a finding.
type Options struct {
	// Settles, unless it is nil, ends the inquiry into a miss at the first row that is sure to excuse it.
	Settles schema.Shortcut
	// DropSettled leaves such a miss out of the tables.
	DropSettled bool
	// Lines, unless it is nil, restricts the inquiries to some lines of each file, and asks for their References.
	Lines map[string]map[int]bool
	// Past, unless it is nil, is what has changed since an earlier state. This one does add findings.
	Past *past.Past
	// Failing, unless it is nil, is called once a lookup is known to fail, before the inquiries.
	Failing func()
}

// wanted says which sorts of miss are worth looking for. One is not if each of them is sure to be dropped.
type wanted struct{ fields, arguments, unknownAttributes, unknownCalls bool }

func (o Options) wanted() wanted {
	kept := func(miss schema.MissKind, witness *schema.Table, kind string) bool {
		return !o.DropSettled || !o.Settles.Holds(miss, witness, kind)
	}
	return wanted{
		fields:            kept(schema.MissField, schema.Misses, string(schema.MissField)),
		arguments:         kept(schema.MissArgument, schema.Misses, string(schema.MissArgument)),
		unknownAttributes: kept(schema.MissAttribute, schema.Openings, string(schema.OpenUnknown)),
		unknownCalls:      kept(schema.MissCall, schema.Openings, string(schema.OpenUnknown)),
	}
}

// Result holds the helper tables for some files: all that the built-in rules read.
type Result struct {
	Tables
	// Files has an item for each file that was asked for.
	Files []*Observed
	// References holds those on Options.Lines.
	References []Reference
}

// Tally counts what was looked at in one file.
type Tally struct {
	// Problem says why it could not be checked, and then the rest is empty.
	Problem string
	// CallSites counts the calls, and Grounded those whose callee is known.
	CallSites, Grounded int
	// Unjudged counts, by reason, the references that could be neither confirmed nor refuted.
	Unjudged map[string]int
}

// Observed is one file's part in a Result.
type Observed struct {
	Tally
	mutex sync.Mutex
	reads []*reads.Set
}

// track runs a piece of the work on the file.
func (o *Observed) track(work func()) {
	if read := reads.During(work); read != nil {
		o.mutex.Lock()
		defer o.mutex.Unlock()
		o.reads = append(o.reads, read)
	}
}

// Reads returns what the file's rows rest on, with those cells that have been worked out so far.
func (o *Observed) Reads() *reads.Set {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return reads.Union(o.reads...)
}

// More files than this are sure to need the index, and workers that wait for it midway would stand idle.
const manyFiles = 16

// Files observes some files.
func Files(w *world.World, files []project.File, opts Options) *Result {
	if len(files) == 1 && w.Workers > 1 && files[0].Problem == "" && !project.IsTemplate(files[0].Path) {
		defer scout(w, files[0].Path)()
	}
	w.ParseAll(files)
	if len(files) > manyFiles {
		w.ProjectIndex()
	}
	result, observers := &Result{Files: make([]*Observed, len(files))}, make([]*observer, len(files))
	w.Workers.Each(len(files), func(i int) {
		result.Files[i] = new(Observed)
		result.Files[i].track(func() { observers[i] = observe(w, files[i], opts) })
	})
	var pending []func()
	for i, o := range observers {
		for _, inquire := range o.pending {
			pending = append(pending, func() { result.Files[i].track(inquire) })
		}
	}
	if len(pending) > 0 && opts.Failing != nil {
		opts.Failing()
	}
	w.Workers.Each(len(pending), func(i int) { pending[i]() })
	result.misses = make([]schema.Miss, 0, len(pending))
	for i, o := range observers {
		result.Files[i].track(func() { result.add(o, result.Files[i]) })
	}
	return result
}

// scout works through a file from its end on a spare core, so that the observer, which starts from the
// top, finds half of what it needs already read. It returns the function that stops it.
func scout(w *world.World, path string) (stop func()) {
	var stopped atomic.Bool
	var done sync.WaitGroup
	done.Go(func() {
		// The observer will run into the same fault, and report it.
		defer workers.Recover(new(string))
		w.Preload(path)
		f, e := w.File(path), infer.New(w)
		if f.File == nil {
			return
		}
		for node := f.Root; node > 0 && !stopped.Load(); node-- {
			if kind := f.Kind(node); kind == syntax.Attribute || kind == syntax.Call {
				// What is asked of an unknown value is looked up in the project.
				if e.Value(f, f.Kid(node, 0)).Kind == types.Unknown {
					w.ProjectIndex()
				}
			}
		}
	})
	return func() {
		stopped.Store(true)
		done.Wait()
	}
}

func (r *Result) add(o *observer, file *Observed) {
	file.Problem = o.problem
	for _, miss := range o.misses {
		file.Problem = cmp.Or(miss.crash, file.Problem)
	}
	if file.Problem != "" {
		return
	}
	file.CallSites, file.Grounded, file.Unjudged = o.callSites, o.grounded, map[string]int{}
	for kind, count := range o.unjudged {
		file.Unjudged[string(kind)] += count
	}
	if o.world.Tracked {
		defer r.trackCells(file)()
	}
	r.syntax, r.ignores = append(r.syntax, o.syntax...), append(r.ignores, o.ignores...)
	r.References = append(r.References, o.references...)
	for _, miss := range o.misses {
		if reason := miss.unjudged(); reason != "" {
			file.Unjudged[reason]++
		}
		if miss.settled && o.DropSettled {
			continue
		}
		if r.Add(miss); o.Lines != nil {
			reference := miss.reference
			reference.Site, reference.Kind, reference.Symbol, reference.MissID = Site{o.rel, miss.Line, miss.Col}, miss.Kind, miss.Name, miss.ID
			r.References = append(r.References, reference)
		}
	}
}
