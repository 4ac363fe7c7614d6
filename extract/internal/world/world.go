// Package world holds the files, modules, classes and functions that a run can see, and follows imports.
// It knows nothing of types.
package world

import (
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/workers"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Summarizer returns the summary of each file of a group, using summarize for those it does not know.
type Summarizer func(group string, paths []string, summarize func(path string, src []byte) []byte) [][]byte

// World is one run's view of all the code. Each file is read once. It is safe for concurrent use.
type World struct {
	Project *Project
	Workers workers.Pool
	// Tracked is set, before any other use, if answers are to be kept for later runs.
	Tracked bool
	// Inferred, Supplied and Frameworks hold what those packages have worked out about the whole.
	Inferred, Supplied, Frameworks memo.Slot

	summarizer   Summarizer
	parses       *Parses
	files        memo.Table[string, File]
	modules      memo.Table[string, Module]
	runtimes     memo.Table[runtimeKey, Runtime]
	topLevel     memo.Table[topLevelKey, []*Module]
	packages     memo.Table[string, lazyGroup]
	projectIndex func() *index.Group
	halted       atomic.Bool
	indexed      atomic.Bool
	importers    func() map[string][]string
	stars        memo.Table[*File, starIndex]
	names        memo.Table[*File, []string]
}

// New returns the world of a project. parses may be nil.
func New(p *project.Project, pool workers.Pool, summarizer Summarizer, parses *Parses) *World {
	parses.beginWorld()
	w := &World{Workers: pool, summarizer: summarizer, parses: parses}
	w.Project = &Project{Project: p, world: w}
	w.Project.folders, w.Project.rels = sync.OnceValue(w.Project.findFolders), sync.OnceValue(w.Project.findRels)
	w.projectIndex, w.importers = sync.OnceValue(w.indexProject), sync.OnceValue(w.findImporters)
	return w
}

// RootRuntime returns the runtime of the files at the project's root.
func (w *World) RootRuntime() *Runtime {
	return w.runtimeOf(w.rootFile())
}

// rootFile is the path of an imaginary module at the project's root.
func (w *World) rootFile() string { return filepath.Join(w.Project.Root, "module.py") }

func (w *World) RootContext() *project.Context { return w.Project.Context(w.rootFile()) }

func (w *World) inProject(path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(w.Project.Root, string(filepath.Separator))+string(filepath.Separator))
	return ok && !strings.Contains(rest, "site-packages") && !strings.Contains(rest, "dist-packages")
}

// Preload reads the parts of the standard library that nearly every file needs.
func (w *World) Preload(path string) {
	r := w.runtimeOf(path)
	for _, module := range []string{"builtins", "typing", "types"} {
		r.StdlibFile(module)
	}
}

// This file serves those who ask about a name that stands in no file.

// EmptyFile returns a module at the project's root that holds no code, from which to import.
func (w *World) EmptyFile() *File { return w.EmptyFileIn(w.Project.Root) }

// EmptyFileIn returns such a module in one of the project's folders.
func (w *World) EmptyFileIn(dir string) *File {
	f := &File{Path: filepath.Join(dir, "module.py"), Origin: schema.InProject}
	f.Context = w.Project.Context(f.Path)
	f.Runtime = w.runtimeOf(f.Path)
	f.File, f.Err = python.Extract(nil)
	return f
}
