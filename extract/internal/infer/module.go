package infer

import (
	"slices"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// Modules gives the values of the names in modules.
type Modules struct{ *Evaluator }

// moduleMember returns the value of a module's attribute, or nil when it spells out none.
func (e Modules) moduleMember(m *world.Module, name string) *types.Type {
	var value *types.Type
	f := m.File()
	if f != nil && f.File != nil && (f.Module.Own(name) != nil || e.World.FileHas(f, name)) {
		value = e.Global(f, name)
		if e.mode == quick {
			return value
		}
		value = types.Join(value, e.Search.storedOnModule(f, name))
	}
	switch child := m.Child(name); {
	case child != nil && value != nil:
		return types.Join(value, types.OfModule(child))
	case child != nil:
		return types.OfModule(child)
	case value == nil && e.World.ModuleHas(m, name):
		return types.Anything
	default:
		return value
	}
}

// Global returns the value that a file's top-level name has once the file has run.
func (e Modules) Global(f *world.File, name string) *types.Type {
	e = e.within(f).Modules
	return memo.Get(e.Stack, ofFile(f).globals.Get(name, nil).For(e.Evaluator), types.Anything, func() *types.Type {
		if symbol := f.Module.Own(name); symbol != nil {
			return e.Variables.finalValue(f, symbol).OrUnknown()
		}
		return e.starred(f, name).OrUnknown()
	})
}

// starred returns what a file's star imports give a name, or never.
func (e Modules) starred(f *world.File, name string) *types.Type {
	result := types.Nothing
	if e.World.StarSource(f, name) == nil {
		return result
	}
	for _, star := range e.World.StarsFor(f, name) {
		result = types.Join(result, e.starValue(f, star, name))
	}
	return result
}

func (e Modules) starValue(f *world.File, star syntax.ID, name string) *types.Type {
	source := e.World.SourceOfStar(f, star, name)
	if source == nil {
		return types.Nothing
	}
	if value := e.moduleMember(source, name); value != nil {
		return value
	}
	return types.Anything
}

// builtin returns the value of a built-in name, or nil.
func (e Modules) builtin(r *world.Runtime, name string) *types.Type {
	if !r.HasBuiltin(name) {
		return nil
	}
	return e.Global(r.StdlibFile("builtins"), name)
}

// unboundGlobal returns the value of a name that the file itself does not bind, or nil.
func (e Modules) unboundGlobal(f *world.File, name string) *types.Type {
	if len(f.Module.Stars) > 0 {
		if value := e.starred(f, name); value.Kind != types.Never {
			return value
		}
		// A star import that cannot be read may hide a built-in.
		if !f.Stub && e.Dynamic.openStar(f, name, world.VisitedOnly(f)) != syntax.None {
			return types.Anything
		}
	}
	switch name {
	case "__name__", "__file__":
		return types.Standard(f.Runtime, "builtins.str", types.Exact)
	case "__doc__", "__spec__", "__loader__", "__package__":
		return types.Anything
	}
	return e.builtin(f.Runtime, name)
}

// Definitions follows a name, or an attribute of a module, through imports to the bindings behind it.
func (e Modules) Definitions(f *world.File, node syntax.ID) []world.Place {
	switch f.Kind(node) {
	case syntax.Name:
		name := f.Spelling(node)
		if symbol := f.ScopeAt(node).Lookup(name); symbol != nil {
			return e.World.BindingsOf(f, symbol, 0)
		}
		return e.World.GlobalDefinitions(f, name, 0)
	case syntax.Attribute:
		var places []world.Place
		for _, owner := range e.Quick().Value(f, f.Kid(node, 0)).Alternatives() {
			if owner.Kind == types.ModuleObject {
				places = append(places, e.World.GlobalDefinitions(owner.Module.File(), f.Text(f.Kid(node, 1)), 0)...)
			}
		}
		return places
	default:
		return nil
	}
}

// imported returns the value that an Alias binds.
func (e Modules) imported(f *world.File, alias syntax.ID) *types.Type {
	statement := f.Parent(alias)
	if f.Kind(statement) == syntax.Import {
		if f.Kid(alias, 1) == syntax.None {
			return types.OfModules(e.World.TopLevel(f, python.BoundName(f.Tree, alias)))
		}
		return types.OfModules(e.World.Sources(f, alias))
	}
	name, result := f.Text(f.Kid(alias, 0)), types.Nothing
	if f.Op(statement) == 0 && f.Text(f.Kid(statement, 0)) == "typing_extensions" {
		if value := e.typingExtension(f.Runtime, name); value != nil {
			return value
		}
	}
	for _, source := range e.World.Sources(f, statement) {
		if child := source.Child(name); child != nil && source.File() == f {
			result = types.Join(result, types.OfModule(child))
		} else if value := e.moduleMember(source, name); value != nil {
			result = types.Join(result, value)
		}
	}
	if result.Kind == types.Never {
		return types.Anything
	}
	return result
}

// typingExtension prefers typing's own form, which the rest of inference knows by name, unless the backport takes more arguments.
func (e Modules) typingExtension(r *world.Runtime, name string) *types.Type {
	modules := []string{"typing", "typing_extensions"}
	if slices.Contains([]string{"TypeVar", "ParamSpec", "TypeVarTuple", "TypeAliasType", "get_type_hints", "dataclass_transform"}, name) {
		slices.Reverse(modules)
	}
	for _, module := range modules {
		if f := r.StdlibFile(module); f != nil && f.Module.Own(name) != nil {
			return e.Global(f, name)
		}
	}
	return nil
}
