package supply

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Openings returns a receiver's openings for a name, less those that the project shows not to give it.
// The file is the one that asks.
func (e Finder) Openings(from *world.File, receiver *types.Type, name string) (found []infer.Opening) {
	for _, opening := range e.modelOpenings(receiver, name) {
		if opening.Kind == schema.OpenSetattr {
			if init := e.Dynamic.KeywordSetter(receiver, name); init != nil && !e.mayBePassed(from, init, name) {
				if receiver.Has(types.Exact) && !receiver.Has(types.Self) {
					continue
				}
				opening.Kind = schema.OpenKeywords
			}
		}
		found = append(found, opening)
	}
	return found
}

// mayBePassed is false only if all the calls of a constructor are in sight, and none has a keyword.
func (e Finder) mayBePassed(from *world.File, init *world.Function, keyword string) bool {
	callers := e.Search.Callers(init)
	if !callers.Complete || len(callers.Calls) == 0 {
		return true
	}
	files := []*world.File{from, init.File}
	for _, call := range callers.Calls {
		if _, spread := call.Passed(init, keyword); spread {
			return true
		}
		files = append(files, call.File)
	}
	// A call that goes through another name is not among the callers, so any keyword that is not known to go elsewhere counts.
	for _, f := range e.World.ProjectFilesWith(python.Keyworded, keyword) {
		for i := range f.Scan() {
			if node := syntax.ID(i); spellsAs(f, node, python.Keyworded, keyword) && e.mayConstruct(f.At(f.Parent(node)), init.Class, keyword) {
				return true
			}
		}
	}
	for _, class := range append([]*world.Class{init.Class}, e.Search.Subclasses(init.Class)...) {
		for _, f := range slices.Concat(files, []*world.File{class.File}, e.World.ProjectFilesWith(python.Inherited, class.Name)) {
			if isHandedOn(f, class.Name) || isRenamed(f, class.Name) || class.File == f && copiesItself(class) {
				return true
			}
		}
	}
	return false
}

// mayConstruct is false for a call that is known to make another class, or to have a parameter for the keyword.
func (e Finder) mayConstruct(call world.Place, class *world.Class, keyword string) bool {
	f := call.File
	return f.Kind(call.Node) == syntax.Call && e.Quick().Value(f, f.Kid(call.Node, 0)).OrUnknown().Some(func(callee *types.Type) bool {
		if callee.Kind == types.ClassObject && callee.Class != nil && callee.Class.File.Origin == schema.InProject {
			return e.Classes.Inherits(callee.Class, class) || !callee.Has(types.Exact)
		}
		return callee.Kind != types.FunctionObject || callee.Func.Name == "__init__" ||
			!slices.ContainsFunc(callee.Func.Params, func(p world.Param) bool { return p.Name == keyword })
	})
}

// isHandedOn reports whether a file uses a class as a value: passes, returns or keeps it.
func isHandedOn(f *world.File, class string) bool {
	return f.File != nil && slices.ContainsFunc(f.Uses(class).Reads, func(node syntax.ID) bool {
		for f.Kind(f.Parent(node)) == syntax.Tuple {
			node = f.Parent(node)
		}
		switch parent := f.Parent(node); f.Kind(parent) {
		case syntax.Call:
			return !slices.Contains([]string{"isinstance", "issubclass", "super"}, python.CalleeName(f.Tree, parent))
		case syntax.Param, syntax.AnnAssign:
			return f.Kid(parent, 1) != node
		case syntax.Assign, syntax.AugAssign, syntax.Keyword, syntax.List, syntax.Set, syntax.Pair, syntax.Return, syntax.Yield, syntax.IfExp, syntax.BoolOp, syntax.For, syntax.CompFor, syntax.Lambda:
			return true
		case syntax.BinOp:
			return f.Op(parent) == syntax.OpAdd
		default:
			return false
		}
	})
}

// isRenamed reports whether a file imports a class under another name.
func isRenamed(f *world.File, class string) bool {
	return f.File != nil && slices.ContainsFunc(f.Inheritors()[class], func(node syntax.ID) bool { return f.Kind(node) == syntax.Alias })
}

// copiesItself reports whether a class is decorated, or may be called by way of one of its instances.
func copiesItself(class *world.Class) bool {
	text := class.File.Text(class.Node)
	return len(python.Decorators(class.File.Tree, class.Node)) > 0 || strings.Contains(text, "type(self)(") || strings.Contains(text, "__class__(")
}
