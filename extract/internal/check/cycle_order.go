package check

import (
	"slices"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
)

// loader follows the project's imports in the order in which Python would run them.
type loader struct {
	e *infer.Evaluator
	// waiting has each file that has begun to load: the import at which it stands, or None once it is done.
	waiting map[*world.File]syntax.ID
	failure world.Place
	// alone keeps it from following imports.
	alone bool
	// untangling asks for tangled, which only the search for a safe entry needs.
	untangling bool
	// stack holds the files that are loading, and tangled those that were when an import met an unfinished file.
	stack, tangled []*world.File
}

// enter imports a file into a fresh interpreter, up to the first name that is sure to be asked for too early.
func enter(e *infer.Evaluator, entry *world.File) *loader {
	l := &loader{e: e, waiting: map[*world.File]syntax.ID{}, untangling: true}
	l.load(entry, true)
	return l
}

// firstFailure returns where importing a file into a fresh interpreter fails, if it does.
func firstFailure(e *infer.Evaluator, entry *world.File) world.Place {
	return *memo.Get(e.Stack, &cellsOf(entry).failure, &world.Place{}, func() *world.Place {
		l := &loader{e: e, waiting: map[*world.File]syntax.ID{}}
		l.load(entry, true)
		return new(l.failure)
	})
}

// mostEntries bounds the search for a safe one.
const mostEntries = 64

// safeEntry returns a module from which a file may load without failing, or nil if there is none. Any module of a
// cycle that the imports run into may be the one that the program enters first.
func (l *loader) safeEntry(f *world.File) *world.File {
	entries := l.tangled
	for i := 0; i < len(entries); i++ {
		other := enter(l.e, entries[i])
		if _, loaded := other.waiting[f]; loaded && other.failure.File == nil || i == mostEntries {
			return entries[i]
		}
		entries = withNew(entries, other.tangled)
	}
	return nil
}

func withNew(files, more []*world.File) []*world.File {
	for _, f := range more {
		if !slices.Contains(files, f) {
			files = append(files, f)
		}
	}
	return files
}

// load runs a file, after its packages. Without sure, a condition or a handler stands on the way there.
func (l *loader) load(f *world.File, sure bool) {
	if statement, begun := l.waiting[f]; begun {
		if l.untangling && (statement != syntax.None || slices.Contains(l.tangled, f)) {
			l.tangled = withNew(l.tangled, l.stack)
		}
		return
	}
	plan := planOf(l.e, f)
	for _, parent := range plan.packages {
		l.load(parent.File(), sure)
	}
	if _, begun := l.waiting[f]; !begun && f.File != nil {
		l.waiting[f], l.stack = syntax.None, append(l.stack, f)
		l.run(f, plan, sure)
		l.waiting[f], l.stack = syntax.None, l.stack[:len(l.stack)-1]
	}
}

func (l *loader) run(f *world.File, plan *loadPlan, sure bool) {
	for _, step := range plan.steps {
		switch sure := sure && step.sure; {
		case l.failure.File != nil:
			return
		case f.Kind(step.node) != syntax.Attribute:
			l.imports(f, step, sure)
		case sure:
			l.need(f.At(step.node), step.modules[0], f.Text(f.Kid(step.node, 1)))
		}
	}
}

func (l *loader) imports(f *world.File, step loadStep, sure bool) {
	l.waiting[f] = step.node
	for _, m := range step.modules {
		if !l.alone {
			l.load(m.File(), sure)
		}
	}
	if !sure {
		return
	}
	for _, source := range step.sources {
		if l.waiting[source.File()] == syntax.None {
			continue
		}
		for _, alias := range f.Kids(step.node)[1:] {
			l.need(f.At(alias), source, f.Text(f.Kid(alias, 0)))
		}
	}
}

func (l *loader) need(at world.Place, m *world.Module, name string) {
	if l.failure.File != nil {
		return
	}
	home := m.File()
	if statement := l.waiting[home]; statement != syntax.None && home != at.File && m.Child(name) == nil && isUnboundAt(home.At(statement), name) &&
		home.Module.Own("__getattr__") == nil && l.e.World.Provides(home, home.Module, name, false) != home.Name+"."+name {
		l.failure = at
	}
}
