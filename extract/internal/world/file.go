package world

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/reads"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// File is one source file, stub, or module of the standard library.
type File struct {
	// File is nil when Err is set, unless that is a syntax error: then it has what could be read.
	*python.File
	Err     error
	Path    string
	Name    string
	Origin  schema.Origin
	Stub    bool
	Runtime *Runtime
	Context *project.Context
	// Inferred, Supplied, Guarded and Checked hold what those packages have worked out about it.
	Inferred, Supplied, Guarded, Checked memo.Slot

	load      sync.Once
	loaded    atomic.Bool
	classes   memo.Table[syntax.ID, Class]
	functions memo.Table[syntax.ID, Function]
	variables memo.Table[syntax.ID, TypeVar]
	sources   memo.Table[syntax.ID, []*Module]
	exports   atomic.Pointer[exports]
	stubOnly  map[string]bool
	summary   func() []byte

	project *Project
	// content is the digest of its bytes, and held what getting hold of the file rests on.
	content uint64
	held    *reads.Set
	parts   *parts

	inheritorsOnce sync.Once
	inheritors     map[string][]syntax.ID
}

// File returns the file at a path of the project, parsed.
func (w *World) File(path string) *File { return w.fileFor(path, nil) }

// fileFor returns a file that is reached from code that runs on the given runtime.
func (w *World) fileFor(path string, from *Runtime) *File {
	file := w.files.Get(w.fileKey(path, from), func() *File {
		context := w.Project.Context(path)
		f := &File{Path: path, Name: w.Project.ModuleName(path), Origin: schema.Installed, Stub: strings.HasSuffix(path, ".pyi"), Context: context, Runtime: from, project: w.Project}
		if w.inProject(path) {
			f.Origin = schema.InProject
		}
		if f.Origin == schema.InProject || from == nil {
			f.Runtime = w.runtimeOf(path)
		}
		return f
	})
	file.load.Do(func() {
		if file.Err = w.Halted(); file.Err != nil {
			return
		}
		src, err := w.Project.Project.Read(path)
		if file.Err = err; err == nil {
			parsed := w.parses.of(path, src, extractor(path))
			file.File, file.Err = parsed.file()
			file.summary = parsed.summary
		}
		if file.File != nil && file.Origin == schema.InProject && w.Project.IsSealed() {
			w.dropNewExcuses(file)
		}
		if w.Tracked {
			file.content = contentDigest(src, err)
			file.held = file.split()
		}
		file.loaded.Store(true)
	})
	reads.Note(file.held)
	return file
}

// fileKey keeps an installed file apart for each runtime, as its imports differ with it.
func (w *World) fileKey(path string, from *Runtime) string {
	if from == nil || w.inProject(path) {
		return path
	}
	return from.id + path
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

// ClassNamed returns the class that a file defines at a dotted path, or nil.
func (f *File) ClassNamed(path string) *Class {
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

func (f *File) IsTest() bool {
	base := filepath.Base(f.Path)
	return strings.HasPrefix(base, "test_") || base == "test.py" || base == "tests.py" || strings.Contains("."+f.Name, ".tests.") || strings.HasSuffix(base, "_test.py") || base == "conftest.py"
}

// IsUndefined reports whether a node is a name that nothing in its file, nor the builtins, can bind.
func (f *File) IsUndefined(node syntax.ID) bool {
	if f.Kind(node) != syntax.Name || f.Stub {
		return false
	}
	name := f.Spelling(node)
	return f.ScopeAt(node).Lookup(name) == nil && !f.Runtime.HasBuiltin(name) && f.Notebook == nil && len(f.Module.Stars) == 0 &&
		!slices.ContainsFunc(f.Writes().All, func(w python.Write) bool { return w.Object == syntax.None })
}

// Inheritors maps each name to the class statements that have it among their bases, and the bindings that rename it.
func (f *File) Inheritors() map[string][]syntax.ID {
	f.inheritorsOnce.Do(func() {
		f.inheritors = map[string][]syntax.ID{}
		for _, scope := range f.Scopes {
			if scope.Kind == python.ClassScope {
				f.addInheritor(scope.Node, f.Kid(scope.Node, 3))
			}
			for _, symbol := range scope.Symbols {
				for _, binding := range symbol.Bindings {
					if f.Kind(binding) == syntax.Alias && f.Kid(binding, 1) != syntax.None {
						name := f.Text(f.Kid(binding, 0))
						f.inheritors[name] = append(f.inheritors[name], binding)
					} else if value := python.AssignedValue(f.Tree, binding); f.Kind(binding) == syntax.Name && python.IsAlias(f.Tree, value) {
						f.addInheritor(binding, value)
					}
				}
			}
		}
	})
	return f.inheritors
}

func (f *File) addInheritor(subclass, bases syntax.ID) {
	python.Walk(f.Tree, bases, func(node syntax.ID) bool {
		if name := python.LastName(f.Tree, node); name != "" {
			f.inheritors[name] = append(f.inheritors[name], subclass)
		}
		return true
	})
}

// SyntaxError returns the reason why CPython rejects the file, or nil.
func (f *File) SyntaxError() *syntax.Error {
	invalid, _ := errors.AsType[*syntax.Error](f.Err)
	return invalid
}

// Problem words the file's error without its path; it is "" if there is none.
func (f *File) Problem() string {
	if onPath, ok := errors.AsType[*fs.PathError](f.Err); ok {
		return "cannot be read: " + onPath.Err.Error()
	} else if f.Err != nil {
		return f.Err.Error()
	}
	return ""
}

// BinaryBeside returns the extension module of this name in the file's folder, or nil.
func (f *File) BinaryBeside(name string) []byte {
	if name == "" || f.project == nil {
		return nil
	}
	return ask[[]byte](f.project, "binary", filepath.Join(filepath.Dir(f.Path), name+".pyi"))
}

// Binary returns the extension module that a stub describes, or nil.
func (f *File) Binary() []byte { return ask[[]byte](f.project, "binary", f.Path) }

// ParseAll reads some files at once, on all the workers.
func (w *World) ParseAll(files []project.File) {
	w.Workers.Each(len(files), func(i int) {
		if files[i].Problem == "" && !project.IsTemplate(files[i].Path) && !project.HasEntryPoints(files[i].Path) {
			w.File(files[i].Path)
		}
	})
}
