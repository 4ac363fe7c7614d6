package supply

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// A name that more files define than this is too common to look for lookalikes with.
const mostLookalikeFiles = 12

// lookalike finds a class of the project that has a name, and is handed to a library in place of the declared one.
func (e Finder) lookalike(from *world.File, receiver *types.Type, name string) Supplier {
	if receiver.Kind != types.Instance || receiver.Has(types.Exact|types.Self) || receiver.Origin() != schema.Installed ||
		len(e.World.ProjectIndex().Files(python.Defined, name)) > mostLookalikeFiles {
		return Supplier{}
	}
	for _, f := range e.World.ProjectFilesWith(python.Defined, name) {
		for _, scope := range f.Scopes {
			if scope.Kind != python.ClassScope || f.IsTest() && f != from {
				continue
			}
			if class := f.ClassAt(scope.Node); class.Own()[name] != nil && e.isPassedAs(class, receiver.Class) {
				return ByClass(schema.ByOtherValue, class, name)
			}
		}
	}
	return Supplier{}
}

// isPassedAs reports whether a class's own file passes a new instance to a method, of the declared class's library, that asks for that one.
func (e Finder) isPassedAs(class, declared *world.Class) bool {
	f := class.File
	return slices.ContainsFunc(f.Uses(class.Name).Calls, func(construction syntax.ID) bool {
		method := python.CalleeName(f.Tree, f.Parent(construction))
		return method != "" && slices.ContainsFunc(e.World.PackageFilesWith(f.Runtime, declared.File.Name, python.Defined, method), func(home *world.File) bool {
			return e.asksFor(home, method, declared) || e.asksFor(e.World.Twin(home), method, declared)
		})
	})
}

func (e Finder) asksFor(f *world.File, method string, declared *world.Class) bool {
	if f == nil || f.File == nil {
		return false
	}
	return slices.ContainsFunc(f.Scopes, func(scope *python.Scope) bool {
		return scope.Kind == python.FunctionScope && strings.HasSuffix(scope.Qualname, "."+method) && slices.ContainsFunc(f.FunctionAt(scope.Node).Params, func(param world.Param) bool {
			return param.Annotation.File != nil && e.Annotation(f, param.Annotation.Node).Class == declared
		})
	})
}
