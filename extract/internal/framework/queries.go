package framework

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file finds the calls and classes that name a model's fields.

// A query is where some paths of fields start.
type query struct {
	model  *world.Class
	raises string
	// doubt is code that may give the model further names, or read a path in its own way.
	doubt world.Place
}

// query finds the paths of fields in a call.
func (u *useFinder) query(call world.Place) {
	f, data := u.file, known().Fields
	name, arguments := python.CalleeName(f.Tree, call.Node), f.Kids(call.Node)[1:]
	isFilter, isMethod := slices.Contains(data.Filters, name), kindOf(kid(call, 0)) == syntax.Attribute
	switch {
	case isMethod && (isFilter && f.Kind(arguments[0]) != syntax.Str || !isFilter && slices.Contains(data.Paths, name)):
		q := u.queryAt(kid(call, 0))
		if q.model == nil {
			return
		}
		for _, argument := range arguments {
			if isFilter {
				u.filter(q, argument)
			} else {
				literals(f.At(argument), func(text string, node syntax.ID) { u.path(q, strings.TrimLeft(text, "-"), node) })
			}
		}
	case slices.ContainsFunc(data.Shortcuts, func(each string) bool { return lastPart(each) == name }) && u.calls(call, data.Shortcuts...):
		if model := u.model(u.Value(f, arguments[0]), types.ClassObject); model != nil {
			for _, argument := range arguments[1:] {
				u.filter(query{model, "FieldError", u.customManager(model)}, argument)
			}
		}
	case isMethod:
		u.fieldList(call, name)
	}
}

// model returns the class of a value, if that is one model or one instance of it.
func (r reader) model(value *types.Type, kind types.Kind) *world.Class {
	if value.Kind == kind && r.inherits(value, known().Fields.Model) {
		return value.Class
	}
	return nil
}

// queryAt returns the query that a method belongs to; it has no model if there is none.
func (u *useFinder) queryAt(method world.Place) query {
	callee := u.value(method)
	if callee.Kind != types.FunctionObject || callee.Inner == nil || callee.Func.Class == nil || callee.Func.Class.Qualname != known().Fields.Query {
		return query{}
	}
	q := query{model: u.model(types.ArgAt(callee.Inner.Args, 0), types.Instance), raises: "FieldError"}
	if q.model == nil {
		return q
	}
	// Only a chain of calls that starts at the model shows every name that has been added to the query.
	at := kid(method, 0)
	for kindOf(at) == syntax.Call && kindOf(kid(at, 0)) == syntax.Attribute && u.value(kid(at, 0)).Origin() == callee.Origin() &&
		!slices.ContainsFunc(u.file.Kids(at.Node), func(node syntax.ID) bool { return u.file.Kind(node) == syntax.DoubleStarred }) {
		at = kid(kid(at, 0), 0)
	}
	if q.doubt = at; kindOf(at) == syntax.Attribute && u.value(kid(at, 0)).Kind == types.ClassObject {
		q.doubt = u.customManager(q.model)
	}
	return q
}

// customManager returns a manager of a model that is not the library's own, or nowhere.
func (r reader) customManager(model *world.Class) world.Place {
	top := world.TopOf(known().Fields.Model)
	for _, class := range r.Classes.Order(model) {
		if class.Scope == nil || world.TopOf(class.File.Name) == top {
			continue
		}
		for _, symbol := range class.Scope.Symbols {
			made := class.File.At(class.Assigned(symbol.Name))
			if kindOf(made) != syntax.Call || !strings.Contains(symbol.Name, "objects") && !strings.Contains(strings.ToLower(class.File.Text(kid(made, 0).Node)), "manager") {
				continue
			}
			if value := r.value(made); value.Kind != types.Instance || world.TopOf(value.Class.File.Name) != top {
				return made
			}
		}
	}
	return world.Place{}
}

// filter follows a keyword, or those of a condition such as `Q(a=1) | ~Q(b=2)`.
func (u *useFinder) filter(q query, node syntax.ID) {
	f := u.file
	parts := f.Kids(node)
	switch kind := f.Kind(node); {
	case kind == syntax.Keyword:
		u.path(q, f.Text(parts[0]), node)
		return
	case u.calls(f.At(node), known().Fields.Condition):
		parts = parts[1:]
	case kind != syntax.BinOp && kind != syntax.UnaryOp:
		return
	}
	for _, part := range parts {
		u.filter(q, part)
	}
}

// items visits the strings in a list that is written out.
func items(list world.Place, visit func(text string, node syntax.ID)) {
	for _, item := range displayed(list) {
		literals(item, visit)
	}
}

// fieldList follows the fields in a call such as `save(update_fields=[...])`.
func (u *useFinder) fieldList(call world.Place, method string) {
	data := known().Fields
	for _, list := range data.Lists {
		if !slices.Contains(list.Calls, method) {
			continue
		}
		items(u.file.At(python.KeywordValue(u.file.Tree, u.file.Kids(call.Node), list.Keyword)), func(text string, node syntax.ID) {
			if model := u.model(u.value(kid(kid(call, 0), 0)), types.Instance); model != nil {
				q := query{model: model, raises: "ValueError"}
				if own := u.override(model, data.Model, list.Calls); own.File != nil && strings.Contains(own.File.Text(own.Node), list.Keyword) {
					q.doubt = own
				}
				u.path(q, text, node)
			}
		})
	}
}

// form follows the `Meta.fields` of a form or a serializer.
func (u *useFinder) form(class *world.Class) {
	f := u.file
	if class.Scope.Own("Meta") == nil || kindOf(class.PlaceOf("Meta")) != syntax.ClassDef {
		return
	}
	meta := f.ClassAt(class.PlaceOf("Meta").Node)
	if meta.Assigned("model") == syntax.None {
		return
	}
	model := u.model(u.Value(f, meta.Assigned("model")), types.ClassObject)
	for _, form := range known().Fields.Forms {
		if model == nil || !u.Classes.InheritsNamed(class, form.Class) {
			continue
		}
		q := query{model, form.Raises, u.override(class, form.Class, form.Unless)}
		if made := u.Classes.Metaclass(class); made != nil && world.TopOf(made.File.Name) != world.TopOf(form.Class) {
			q.doubt = made.Place
		}
		items(f.At(meta.Assigned("fields")), func(name string, node syntax.ID) {
			if u.Classes.ClassHas(class, name) && u.declaration(model, name) == nil || slices.Contains(form.Always, name) {
				return
			}
			use := u.field(q, name, true)
			if !use.answer.Found() && form.Attributes {
				// It is read only when an instance is made, which may be of a subclass.
				if u.Classes.ClassHas(model, name) || supply.With(u.Evaluator).Field(types.Of(model, 0), name, true).Kind != "" ||
					slices.ContainsFunc(u.Search.Subclasses(class), func(c *world.Class) bool { return u.Classes.ClassHas(c, name) }) {
					return
				}
			}
			u.add(node, use)
		})
	}
}

// path follows a path of fields through its relations, as far as their models are known.
func (u *useFinder) path(q query, path string, node syntax.ID) {
	data, steps := known().Fields, strings.Split(path, "__")
	// A dot names a table's column, and three underscores or a leading one are a plugin's notation.
	if strings.ContainsAny(path, ". ") || strings.Contains(path, "___") || strings.HasPrefix(path, "_") {
		return
	}
	for i, step := range steps {
		if step == "" || slices.Contains(data.Always, step) || i > 0 && slices.Contains(data.Lookups, step) && u.declaration(q.model, step) == nil {
			return
		}
		use := u.field(q, step, i == 0)
		if !use.answer.Found() && i > 0 {
			if at := u.otherMeaning(step, strings.Join(steps[:i+1], "__")); at.File != nil {
				use.answer.open(schema.OpenComputedName, at)
			}
		}
		if u.add(node, use); i+1 == len(steps) || !use.answer.Found() {
			return
		}
		if q.model = u.related(q.model, use.answer.Target); q.model == nil {
			return
		}
	}
}
