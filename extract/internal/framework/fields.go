package framework

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file looks up one field of a model, and follows it to another model.

func naming() *library.Naming { return library.Known().Class[known().Fields.Model].Naming }

// declaration returns the class whose body gives a model something that may be a field, as a method is not; or nil.
func (r reader) declaration(model *world.Class, name string) *world.Class {
	for _, class := range r.Classes.Order(model) {
		if member := class.Own()[name]; member != nil && member.Symbol != nil &&
			slices.ContainsFunc(member.Symbol.Bindings, func(binding syntax.ID) bool { return !world.IsDefinition(class.File.At(binding)) }) {
			return class
		}
	}
	return nil
}

// fieldsOf returns the fields that a class declares itself.
func (r reader) fieldsOf(class *world.Class) (names []string) {
	if class.Scope == nil || class.Qualname == known().Fields.Model {
		return nil
	}
	for _, symbol := range class.Scope.Symbols {
		if made := class.File.At(class.Assigned(symbol.Name)); kindOf(made) == syntax.Call && r.inherits(r.value(made), known().Fields.Field) {
			names = append(names, symbol.Name)
		}
	}
	return names
}

func (r reader) fieldNames(model *world.Class) (names []string) {
	for _, class := range r.Classes.Order(model) {
		names = union(names, r.fieldsOf(class)...)
	}
	return names
}

// field looks up one step of a path.
func (u *useFinder) field(q query, name string, isFirst bool) Use {
	use := Use{Kind: kindField, Name: name, Raises: q.raises, Model: q.model}
	if class := u.declaration(q.model, name); class != nil {
		use.Model, use.answer.Target = class, class.PlaceOf(name)
		return use
	}
	finder, base := supply.With(u.Evaluator), known().Fields.Model
	by := finder.Field(types.Of(q.model, 0), name, true)
	// Installed applications can point at a library's model, or at one that takes its place, as a user model does.
	if by.Kind == "" && slices.ContainsFunc(u.Classes.Order(q.model), func(c *world.Class) bool {
		return c.File.Origin == schema.Installed && c.Qualname != base && u.Classes.InheritsNamed(c, base)
	}) {
		s := u.project.settings()
		var apps []*world.File
		for _, app := range s.apps {
			apps = append(apps, app.File())
		}
		if by = finder.Field(types.Of(q.model, 0), name, true, apps...); s.lostApp.File != nil {
			use.answer.open(s.lostAppOpening(), s.lostApp)
		}
	}
	switch {
	case by.Kind == "" || isAccessor(by.At, name):
	// Source is then the way in which the model is open, and At no definition of this name.
	case by.At.File == nil || by.Kind == schema.ByLibrary && by.Source != by.At.File.Name && by.Source != base:
		use.answer.open(schema.OpenComputedName, by.At)
	default:
		use.answer.Target = by.At
	}
	if q.doubt.File != nil && isFirst {
		use.answer.open(schema.OpenUnused, q.doubt)
	}
	return use
}

// isAccessor reports whether a relation gives a name only as an attribute: a query says `book`, not `book_set`.
func isAccessor(relation world.Place, name string) bool {
	return relation.File != nil && kindOf(relation) == syntax.Call && !relation.File.Mentions("default_"+naming().Keywords[0]) &&
		!relation.File.Mentions(name+`"`) && !relation.File.Mentions(name+"'") &&
		slices.ContainsFunc(naming().Accessors, func(suffix string) bool { return suffix != "" && strings.HasSuffix(name, suffix) })
}

// related returns the model that a field leads to, given the code that defines it; or nil.
func (r reader) related(model *world.Class, field world.Place) *world.Class {
	f := field.File
	if kindOf(field) == syntax.Name {
		return r.target(f.At(python.AssignedValue(f.Tree, field.Node)), model)
	}
	// The way back is defined by the other model's field, or by its keyword that names it.
	if keyword := f.Parent(field.Node); f.Kind(keyword) == syntax.Keyword {
		field = f.At(f.Parent(keyword))
	}
	if scope := f.ScopeAt(field.Node); scope.Kind == python.ClassScope {
		if other := f.ClassAt(scope.Node); r.target(field, other) == model {
			return r.model(types.OfClass(other), types.ClassObject)
		}
	}
	return nil
}

// target returns the model at which a relation points, or nil.
func (r reader) target(relation world.Place, self *world.Class) *world.Class {
	if kindOf(relation) != syntax.Call || !r.inherits(r.value(relation), naming().Relation) {
		return nil
	}
	to, _ := r.argument(relation, library.Argument{Keyword: "to"})
	label, isString := to.File.StringValue(to.Node)
	switch {
	case to.Node == syntax.None:
		return nil
	case !isString:
		return r.model(r.value(to), types.ClassObject)
	case label == "self":
		return self
	}
	// A label is an application's and a model's name. It is followed only if just one model fits.
	name := strings.ToLower(lastPart(label))
	app := strings.TrimSuffix(label[:len(label)-len(name)], ".")
	var found []*world.Class
	for _, f := range r.World.ProjectFilesWith(python.ClassNamed, name) {
		for _, symbol := range f.Module.Symbols {
			if class := f.ClassNamed(symbol.Name); class != nil && strings.ToLower(class.Name) == name && r.model(types.OfClass(class), types.ClassObject) != nil &&
				(app == "" && relation.File.Origin == schema.InProject || slices.Contains(strings.Split(f.Name, "."), app)) {
				found = append(found, class)
			}
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// otherMeaning returns the code that makes a step after a relation a lookup, or the path so far the label of an
// annotation; or nowhere.
func (r reader) otherMeaning(step, path string) world.Place {
	for _, value := range valuesOf(r.World.ProjectFilesWith(python.Defined, known().Fields.Lookup), known().Fields.Lookup) {
		if slices.Contains(r.texts(value), step) {
			return value
		}
	}
	for _, value := range valuesOf(r.World.ProjectFilesWith(python.Keyworded, path), path) {
		if f := value.File; slices.Contains(naming().Labels, python.CalleeName(f.Tree, f.Parent(f.Parent(value.Node)))) {
			return value
		}
	}
	return world.Place{}
}
