package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// loader follows the project's imports in the order in which Python would run them.
type loader struct {
	e *infer.Evaluator
	// waiting has each file that has begun to load: the import at which it stands, or None once it is done.
	waiting map[*world.File]syntax.ID
	failure world.Place
	// alone keeps it from following imports.
	alone bool
	// stack holds the files that are loading, and tangled those that were when an import met an unfinished file.
	stack, tangled []*world.File
}

// enter imports a file into a fresh interpreter, up to the first name that is sure to be asked for too early.
func enter(e *infer.Evaluator, entry *world.File) *loader {
	l := &loader{e: e, waiting: map[*world.File]syntax.ID{}}
	l.load(entry, true)
	return l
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
		if statement != syntax.None || slices.Contains(l.tangled, f) {
			l.tangled = withNew(l.tangled, l.stack)
		}
		return
	}
	for level := strings.Count(f.Name, "."); level > 0; level-- {
		up := level
		if filepath.Base(f.Path) == "__init__.py" {
			up++
		}
		if parent := l.e.World.Package(f, up)[0]; isOwnSource(parent) {
			l.load(parent.File(), sure)
		}
	}
	if _, begun := l.waiting[f]; !begun && f.File != nil {
		l.waiting[f], l.stack = syntax.None, append(l.stack, f)
		l.run(f, f.Root, sure)
		l.waiting[f], l.stack = syntax.None, l.stack[:len(l.stack)-1]
	}
}

func (l *loader) run(f *world.File, node syntax.ID, sure bool) {
	if node == syntax.None || l.failure.File != nil {
		return
	}
	kids := f.Kids(node)
	switch f.Kind(node) {
	case syntax.Import, syntax.ImportFrom:
		l.imports(f, node, sure)
		return
	case syntax.Attribute:
		if sure && python.IsRead(f.Tree, node) && python.KeyOf(f.Tree, node) != 0 && !guard.IsPostponed(f, node) {
			l.need(f.At(node), l.e.Value(f, kids[0]).Module, f.Text(kids[1]))
		}
	case syntax.FunctionDef, syntax.Lambda:
		kids = kids[:len(kids)-1]
	case syntax.If:
		if sure = false; guard.IsTypeChecking(f, kids[0]) || strings.Contains(f.Text(kids[0]), "__main__") {
			kids = kids[2:]
		}
	case syntax.Try, syntax.With, syntax.For, syntax.While, syntax.Match, syntax.IfExp, syntax.BoolOp, syntax.Assert,
		syntax.ListComp, syntax.SetComp, syntax.DictComp, syntax.GeneratorExp:
		sure = false
	default:
	}
	for _, kid := range kids {
		l.run(f, kid, sure)
	}
}

func (l *loader) imports(f *world.File, statement syntax.ID, sure bool) {
	l.waiting[f] = statement
	for _, m := range modulesLoadedBy(l.e.World, f, statement) {
		if !l.alone {
			l.load(m.File(), sure)
		}
	}
	if sure && f.Kind(statement) == syntax.ImportFrom {
		for _, source := range l.e.World.Sources(f, statement) {
			for _, alias := range f.Kids(statement)[1:] {
				l.need(f.At(alias), source, f.Text(f.Kid(alias, 0)))
			}
		}
	}
}

func (l *loader) need(at world.Place, m *world.Module, name string) {
	if l.failure.File != nil || m == nil || !isOwnSource(m) || m.Child(name) != nil {
		return
	}
	home := m.File()
	if statement := l.waiting[home]; statement != syntax.None && home != at.File && isUnboundAt(home.At(statement), name) &&
		home.Module.Own("__getattr__") == nil && l.e.World.Provides(home, home.Module, name, false) != home.Name+"."+name {
		l.failure = at
	}
}
