// Package infer works out, on demand, what names and expressions refer to: across the project,
// its installed packages and the standard library. It reports what it sees and judges nothing.
package infer

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
)

// Summarizer returns the summary of each file of a group, using summarize for those it does not know.
type Summarizer func(group string, paths []string, summarize func(path string, src []byte) []byte) [][]byte

// World is one run's view of all the code. Each file is read once. It is safe for concurrent use.
type World struct {
	Project *project.Project
	// Inferred holds what that package has worked out about the whole.
	Inferred memo.Slot

	searching    chan struct{}
	summarizer   Summarizer
	parses       *Parses
	files        memo.Table[string, File]
	modules      memo.Table[string, Module]
	runtimes     memo.Table[runtimeKey, Runtime]
	topLevel     memo.Table[topLevelKey, []*Module]
	packages     memo.Table[string, lazyGroup]
	projectIndex func() *index.Group
}

// NewWorld returns the world of a project. parses may be nil.
func NewWorld(p *project.Project, summarizer Summarizer, parses *Parses) *World {
	parses.beginWorld()
	w := &World{Project: p, summarizer: summarizer, parses: parses, searching: make(chan struct{})}
	w.projectIndex = sync.OnceValue(w.indexProject)
	return w
}

// Origin says where code comes from.
type Origin string

// Origins of code.
const (
	InProject Origin = "project"
	Installed Origin = "installed"
	InStdlib  Origin = "stdlib"
)

// File is one source file, stub, or module of the standard library.
type File struct {
	// File is nil when Err is set.
	*python.File
	Err     error
	Path    string
	Name    string
	Origin  Origin
	Stub    bool
	Runtime *Runtime
	Context *project.Context
	// Inferred and Supplied hold what those packages have worked out about it.
	Inferred, Supplied memo.Slot

	load      sync.Once
	loaded    atomic.Bool
	classes   memo.Table[syntax.ID, Class]
	functions memo.Table[syntax.ID, Function]
	variables memo.Table[syntax.ID, TypeVar]
	sources   memo.Table[syntax.ID, []*Module]
	exports   atomic.Pointer[exports]
	stubOnly  map[string]bool

	binary func() []byte

	inheritorsOnce   sync.Once
	inheritors map[string][]syntax.ID
}

// File returns the file at a path of the project, parsed.
func (w *World) File(path string) *File { return w.fileFor(path, nil) }

// fileFor returns a file that is reached from code that runs on the given runtime.
func (w *World) fileFor(path string, from *Runtime) *File {
	file := w.files.Get(w.fileKey(path, from), func() *File {
		context := w.Project.Context(path)
		f := &File{Path: path, Name: w.Project.ModuleName(path), Origin: Installed, Stub: strings.HasSuffix(path, ".pyi"), Context: context, Runtime: from}
		f.binary = sync.OnceValue(func() []byte { return readCompiled(path) })
		if w.inProject(path) {
			f.Origin = InProject
		}
		if f.Origin == InProject || from == nil {
			f.Runtime = w.runtimeOf(context)
		}
		return f
	})
	file.load.Do(func() {
		var src []byte
		if src, file.Err = w.Project.Read(path); file.Err == nil {
			file.File, file.Err = w.parses.of(path, src, python.Extract).file()
		}
		if file.File != nil && file.Origin == InProject && w.Project.IsSealed() {
			w.dropNewExcuses(file)
		}
		file.loaded.Store(true)
	})
	return file
}

// fileKey keeps an installed file apart for each runtime, as its imports differ with it.
func (w *World) fileKey(path string, from *Runtime) string {
	if from == nil || w.inProject(path) {
		return path
	}
	return from.id + path
}

func (w *World) inProject(path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(w.Project.Root, string(filepath.Separator))+string(filepath.Separator))
	return ok && !strings.Contains(rest, "site-packages") && !strings.Contains(rest, "dist-packages")
}

// readCompiled returns the extension module that a stub describes, or nil.
func readCompiled(stub string) []byte {
	const largest = 128 << 20
	dir, prefix := filepath.Dir(stub), strings.TrimSuffix(filepath.Base(stub), "pyi")
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, prefix) || filepath.Ext(name) != ".so" && filepath.Ext(name) != ".pyd" {
			continue
		}
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.Mode().IsRegular() && info.Size() <= largest {
			content, _ := os.ReadFile(filepath.Join(dir, name))
			return content
		}
	}
	return nil
}

// Runtime is a version of Python together with an environment.
type Runtime struct {
	// Minor is the x of Python 3.x, or 0 when any version may run the code.
	Minor int
	Env   *project.Environment
	// Signatures and Supplied hold what those packages have worked out about it.
	Signatures, Supplied memo.Slot

	id      string
	parses  *Parses
	stdlib  memo.Table[string, File]
	classes memo.Table[string, *Class]
	reach   memo.Table[string, []*index.Group]
}

type runtimeKey struct {
	env   *project.Environment
	minor int
}

// RootRuntime returns the runtime of the files at the project's root.
func (w *World) RootRuntime() *Runtime {
	return w.runtimeOf(w.rootContext())
}

// rootFile is the path of an imaginary module at the project's root.
func (w *World) rootFile() string { return filepath.Join(w.Project.Root, "module.py") }

func (w *World) rootContext() *project.Context { return w.Project.Context(w.rootFile()) }

// Preload reads the parts of the standard library that nearly every file needs.
func (w *World) Preload(path string) {
	r := w.runtimeOf(w.Project.Context(path))
	for _, module := range []string{"builtins", "typing", "types"} {
		r.stdlibFile(module)
	}
}

func (w *World) runtimeOf(context *project.Context) *Runtime {
	key, prefix := runtimeKey{env: context.Env}, ""
	if env := context.Env; env != nil {
		prefix = env.Prefix
		// An interpreter too old for the project is not the one that will run it.
		if env.Minor >= context.MinMinor {
			key.minor = env.Minor
		}
	}
	return w.runtimes.Get(key, func() *Runtime {
		return &Runtime{Minor: key.minor, Env: key.env, parses: w.parses, id: prefix + "\x00" + string(rune(key.minor)) + "\x00"}
	})
}

// stdlibFile returns the declarations of a module of the standard library, or nil.
func (r *Runtime) stdlibFile(name string) *File {
	file := r.stdlib.Get(name, func() *File { return &File{Name: name, Origin: InStdlib, Stub: true, Runtime: r} })
	file.load.Do(func() {
		text, ok := r.parses.source(r.id + name)
		if !ok {
			text, ok = stdlib.Declarations(name, r.Minor)
		}
		if !ok {
			file.Err = fs.ErrNotExist
			return
		}
		if file.File, file.Err = r.parses.of(r.id+name, text, python.ExtractDeclarations).file(); file.Err != nil {
			return
		}
		if symbol := file.Module.Own("__stub_only__"); symbol != nil {
			names, _ := python.StringList(file.Tree, python.AssignedValue(file.Tree, symbol.Bindings[0]))
			file.stubOnly = map[string]bool{symbol.Name: true}
			for _, each := range names {
				file.stubOnly[each] = true
			}
		}
	})
	if file.Err != nil {
		return nil
	}
	return file
}

// class returns a top-level class of the standard library by its dotted name, or nil.
func (r *Runtime) class(qualname string) *Class {
	return *r.classes.Get(qualname, func() **Class {
		dot := strings.LastIndexByte(qualname, '.')
		class := r.stdlibFile(qualname[:dot]).classNamed(qualname[dot+1:])
		if class == nil && qualname == "types.NoneType" {
			// Before 3.10 the class has no public name.
			class = (&Runtime{Env: r.Env}).class(qualname)
		}
		return &class
	})
}

// instance returns an instance of a class of the standard library.
func (r *Runtime) instance(qualname string, flags Flags, args ...*Type) *Type {
	class := r.class(qualname)
	switch {
	case class == nil:
		return unknown
	case len(args) == 0 && flags&fixed == 0:
		return class.instance(flags)
	default:
		return class.instance(0).with(flags).withArgs(args)
	}
}

func (r *Runtime) none() *Type { return r.instance("types.NoneType", Exact) }

// classNamed returns the class that a file defines at a dotted path, or nil.
func (f *File) classNamed(path string) *Class {
	if f == nil || f.File == nil {
		return nil
	}
	scope := f.Module
	for name := range strings.SplitSeq(path, ".") {
		symbol := scope.Own(name)
		if scope = nil; symbol != nil {
			for _, binding := range symbol.Bindings {
				if f.Kind(binding) == syntax.ClassDef {
					scope = f.ScopeOf(binding)
				}
			}
		}
		if scope == nil {
			return nil
		}
	}
	return f.ClassAt(scope.Node)
}

// Place is a node of a file.
type Place struct {
	File *File
	Node syntax.ID
}

// Line returns the line on which the node's name stands.
func (p Place) Line() int {
	node := p.Node
	if kind := p.File.Kind(node); kind == syntax.FunctionDef || kind == syntax.ClassDef {
		node = p.File.Kid(node, 0)
	}
	return p.File.Line(p.File.Nodes[node].Start)
}
