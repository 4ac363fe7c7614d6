package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Call is one call that may reach a function.
type Call struct {
	world.Place
	// Arguments pair with the function's own parameters, so a method's begin with its receiver.
	Arguments []Argument
	// Certain is set unless the call was matched only by its name, or through a method that the function overrides.
	Certain bool
}

// Callers is what can be seen of the calls of a function.
type Callers struct {
	Calls []Call
	// Complete is set if there is no sign of a call that is out of sight.
	Complete bool
	// TooMany is set if some files were not searched.
	TooMany bool
}

// A name that more files call than this is followed in the function's own file only, which bounds the cost of a parameter.
const mostCallingFiles = 8

// Callers returns the project's calls of one of its functions. Those of an __init__ include its classes' constructions.
func (e Search) Callers(fn *world.Function) *Callers { return e.callers(fn, false) }

// callers looks, with nearby, in the function's own file only.
func (e Search) callers(fn *world.Function, nearby bool) *Callers {
	e = e.Quick().Search
	cell := &ofFunction(fn).callers
	if nearby {
		cell = &ofFunction(fn).nearCallers
	}
	return memo.Get(e.Stack, cell, &Callers{}, func() *Callers {
		f := fn.File
		special := strings.HasPrefix(fn.Name, "__") && strings.HasSuffix(fn.Name, "__")
		if f.Origin != schema.InProject || f.Kind(fn.Node) != syntax.FunctionDef || special && (fn.Name != "__init__" || fn.Class == nil) {
			return &Callers{}
		}
		found, home := &Callers{Complete: !nearby && !isDecorated(fn) && !e.overridesLibrary(fn)}, []*world.File{f}
		switch {
		case nearby && special:
			for _, name := range []string{fn.Class.Name, "__init__", "cls"} {
				e.addCalls(found, fn, name, home)
			}
		case special:
			e.addConstructions(found, fn)
		case nearby || fn.Outer().Kind == python.FunctionScope:
			e.addCalls(found, fn, fn.Name, home)
		default:
			e.addCalls(found, fn, fn.Name, e.filesCalling(found, f, fn.Name))
		}
		return found
	})
}

// isDecorated reports whether a decorator may call the function, or change what it is given.
func isDecorated(fn *world.Function) bool {
	return slices.ContainsFunc(python.Decorators(fn.File.Tree, fn.Node), func(decorator syntax.ID) bool {
		name := fn.File.Text(decorator)
		return name != "staticmethod" && name != "classmethod"
	})
}

// overridesLibrary reports whether a method may be a hook that code outside the project calls.
func (e Search) overridesLibrary(fn *world.Function) bool {
	return fn.Class != nil && slices.ContainsFunc(e.Classes.Order(fn.Class), func(c *world.Class) bool {
		return c.IsGap() || c.File.Origin != schema.InProject && fn.Name != "__init__" && c.Own()[fn.Name] != nil
	})
}

func (e Search) filesCalling(found *Callers, home *world.File, name string) []*world.File {
	files := []*world.File{home}
	if strings.HasPrefix(name, "__") {
		return files
	}
	paths := e.World.ProjectIndex().Files(python.Called, name)
	if len(paths) > mostCallingFiles {
		found.Complete, found.TooMany = false, true
		return files
	}
	for _, path := range paths {
		if f := e.World.File(path); f != home && f.File != nil {
			files = append(files, f)
		}
	}
	return files
}

func (e Search) addConstructions(found *Callers, init *world.Function) {
	classes := append([]*world.Class{init.Class}, e.Subclasses(init.Class)...)
	if len(classes) > mostCallingFiles {
		found.Complete, found.TooMany, classes = false, true, classes[:1]
	}
	var homes []*world.File
	var names []string
	for _, class := range classes {
		if !slices.Contains(homes, class.File) {
			homes = append(homes, class.File)
		}
		if e.Classes.Method(class, "__init__") == init && !slices.Contains(names, class.Name) {
			names = append(names, class.Name)
			before := len(found.Calls)
			e.addCalls(found, init, class.Name, e.filesCalling(found, class.File, class.Name))
			// A last subclass that nothing calls by name is built out of sight.
			if len(found.Calls) == before && len(e.Subclasses(class)) == 0 {
				found.Complete = false
			}
		}
	}
	e.addCalls(found, init, "__init__", homes)
	e.addCalls(found, init, "cls", homes)
}

// addCalls adds the calls, among those of one name in some files, that may reach a function.
func (e Search) addCalls(found *Callers, fn *world.Function, name string, files []*world.File) {
	for _, f := range files {
		uses := f.Uses(name)
		for _, node := range uses.Calls {
			if call, reaches := e.reach(f, node, fn); reaches {
				found.Calls = append(found.Calls, call)
			}
		}
		// A function that is handed around is called by whoever gets it.
		if found.Complete && fn.Name == name && slices.ContainsFunc(uses.Reads, func(node syntax.ID) bool {
			return e.Value(f, node).Some(func(t *types.Type) bool { return t.Func == fn })
		}) {
			found.Complete = false
		}
	}
}

func (e Search) reach(f *world.File, node syntax.ID, fn *world.Function) (call Call, reaches bool) {
	expression := f.Kid(node, 0)
	bound := fn.Class != nil && !python.HasDecorator(fn.File.Tree, fn.Node, "staticmethod")
	call.Place = f.At(node)
	for _, callee := range e.Concrete(e.Value(f, expression)).OrUnknown().Alternatives() {
		switch {
		case callee.Kind == types.ClassObject && fn.Name == "__init__" && e.Classes.Method(callee.Class, fn.Name) == fn:
			call.Certain, reaches = true, true
		case callee.Func == fn:
			call.Certain, reaches, bound = true, true, callee.Inner != nil
		case fn.Class == nil || fn.Name == "__init__" || f.Kind(expression) != syntax.Attribute:
		case callee.Func != nil && callee.Inner != nil && callee.Inner.Class != nil && f.Kind(f.Kid(expression, 0)) != syntax.Call:
			reaches = reaches || !callee.Inner.Has(types.Exact) && e.Classes.Inherits(fn.Class, callee.Inner.Class)
		case callee.Kind == types.Unknown:
			reaches = true
		}
	}
	if call.Arguments = Arguments(f, node); bound {
		call.Arguments = append([]Argument{{value: types.Anything}}, call.Arguments...)
	}
	return call, reaches && Pair(fn.Params, call.Arguments, nil)
}

// Passed returns the argument that a call gives a parameter. It has no File if the call gives none; spread says
// that * or ** may then give one.
func (c Call) Passed(fn *world.Function, parameter string) (passed world.Place, spread bool) {
	Pair(fn.Params, c.Arguments, func(param world.Param, argument Argument) {
		if param.Name == parameter {
			passed = argument.Place
		}
	})
	return passed, slices.ContainsFunc(c.Arguments, func(a Argument) bool { return a.Star || a.DoubleStar })
}
