package world

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// Runtime is a version of Python together with an environment.
type Runtime struct {
	// Minor is the x of Python 3.x, or 0 when any version may run the code.
	Minor int
	Env   *Env
	// Signatures and Supplied hold what those packages have worked out about it.
	Signatures, Supplied memo.Slot

	id         string
	parses     *Parses
	stdlib     memo.Table[string, File]
	classes    memo.Table[string, *Class]
	importable memo.Table[string, []string]
	reach      memo.Table[string, []*index.Group]
}

type runtimeKey struct {
	env   *project.Environment
	minor int
}

// runtimeOf returns the runtime of a file.
func (w *World) runtimeOf(path string) *Runtime {
	context := w.Project.Context(path)
	key, prefix := runtimeKey{env: context.Env}, ""
	if env := context.Env; env != nil {
		prefix = env.Prefix
		// An interpreter too old for the project is not the one that will run it.
		if env.Minor >= context.MinMinor {
			key.minor = env.Minor
		}
	}
	return w.runtimes.Get(key, func() *Runtime {
		r := &Runtime{Minor: key.minor, parses: w.parses, id: prefix + "\x00" + string(rune(key.minor)) + "\x00"}
		if key.env != nil {
			r.Env = &Env{key.env, w.Project, anyFileIn(filepath.Dir(path))}
		}
		return r
	})
}

// StdlibFile returns the declarations of a module of the standard library, or nil.
func (r *Runtime) StdlibFile(name string) *File {
	file := r.stdlib.Get(name, func() *File { return &File{Name: name, Origin: schema.InStdlib, Stub: true, Runtime: r} })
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

// StdlibClass returns a top-level class of the standard library by its dotted name, or nil.
func (r *Runtime) StdlibClass(qualname string) *Class {
	return *r.classes.Get(qualname, func() **Class {
		dot := strings.LastIndexByte(qualname, '.')
		class := r.StdlibFile(qualname[:dot]).ClassNamed(qualname[dot+1:])
		if class == nil && qualname == "types.NoneType" {
			// Before 3.10 the class has no public name.
			class = (&Runtime{Env: r.Env}).StdlibClass(qualname)
		}
		return &class
	})
}

// HasBuiltin reports whether a name is built in.
func (r *Runtime) HasBuiltin(name string) bool {
	f := r.StdlibFile("builtins")
	return f.Module.Own(name) != nil && !f.stubOnly[name]
}

// modulesHave reports whether the class of modules has a member.
func (r *Runtime) modulesHave(name string) bool {
	return r.StdlibClass("types.ModuleType").Own()[name] != nil || r.StdlibClass("builtins.object").Own()[name] != nil
}
