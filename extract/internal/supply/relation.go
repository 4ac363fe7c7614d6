package supply

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// This file follows the fields by which one model points at another, such as a ForeignKey.

// defaultAccessor returns the code through which a model has a name made from another's, as `book_set` is from Book; or nowhere.
func (n namer) defaultAccessor(model *world.Class, name string, groups []*index.Group) world.Place {
	for _, suffix := range n.Accessors {
		stem, ok := strings.CutSuffix(name, suffix)
		if !ok {
			continue
		}
		for _, other := range n.modelsNamed(stem, groups) {
			if suffix == "" && other != model && n.Classes.Inherits(other, model) || len(n.Dynamic.Openings(types.Of(other, types.Exact), "")) > 0 {
				return other.Place
			}
			if at := n.unnamedRelation(other, model, groups); at.File != nil {
				return at
			}
		}
	}
	return world.Place{}
}

// modelsNamed returns the classes that may be models, and whose name in lower case is this one.
func (n namer) modelsNamed(lower string, groups []*index.Group) (models []*world.Class) {
	for _, f := range n.World.FilesWith(groups, n.base.File.Runtime, python.ClassNamed, lower) {
		for _, scope := range f.Scopes {
			if scope.Kind != python.ClassScope || strings.ToLower(f.Text(f.Kid(scope.Node, 0))) != lower {
				continue
			}
			if class := f.ClassAt(scope.Node); n.Classes.Inherits(class, n.base) || world.HasGap(n.Classes.Order(class)) {
				models = append(models, class)
			}
		}
	}
	return models
}

// unnamedRelation returns a field of one model that may point at another without naming the way back; or nowhere.
func (n namer) unnamedRelation(from, to *world.Class, groups []*index.Group) (found world.Place) {
	for _, c := range n.Classes.Order(from) {
		if c.Scope == nil || n.Classes.Inherits(n.base, c) {
			continue
		}
		f := c.File
		for _, symbol := range c.Scope.Symbols {
			for _, binding := range symbol.Bindings {
				call := f.At(python.AssignedValue(f.Tree, binding))
				if f.Kind(call.Node) != syntax.Call || !n.mayBeRelation(n.Value(f, call.Node)) {
					continue
				}
				back, _ := f.StringValue(python.KeywordValue(f.Tree, f.Kids(call.Node), n.Keywords[0]))
				if back == "" && n.mayPointAt(call, to, groups) {
					return call
				}
			}
		}
		// A field may also be added from outside the class.
		if i := slices.IndexFunc(f.Writes().All, func(w python.Write) bool { return slices.Contains(n.Calls, python.CalleeName(f.Tree, w.Node)) }); i >= 0 {
			return f.At(f.Writes().All[i].Node)
		}
	}
	return world.Place{}
}

func (n namer) mayBeRelation(field *types.Type) bool {
	return field.Some(func(t *types.Type) bool {
		return !t.IsKnown() || t.Kind == types.Instance && (n.Classes.InheritsNamed(t.Class, n.Relation) || world.HasGap(n.Classes.Order(t.Class)))
	})
}

// isRelation reports whether a call makes a relation with the library's own parameters, so that the first is its target.
func (n namer) isRelation(call world.Place) bool {
	if n.Relation == "" || call.File.Kind(call.Node) != syntax.Call {
		return false
	}
	callee := n.Value(call.File, call.File.Kid(call.Node, 0))
	return callee.Kind == types.ClassObject && callee.Class != nil && n.Classes.InheritsNamed(callee.Class, n.Relation) &&
		world.TopOf(callee.Class.File.Name) == world.TopOf(n.Relation)
}

// mayPointAt is false only for a relation whose target is known to be another model.
func (n namer) mayPointAt(call world.Place, model *world.Class, groups []*index.Group) bool {
	f := call.File
	if !n.isRelation(call) {
		return true
	}
	target := python.KeywordValue(f.Tree, f.Kids(call.Node), "to")
	if target == syntax.None {
		target = f.Kid(call.Node, 1)
	}
	var targets []*world.Class
	switch text, quoted := f.StringValue(target); {
	case text == "self" && f.ScopeAt(call.Node).Kind == python.ClassScope:
		targets = append(targets, f.ClassAt(f.ScopeAt(call.Node).Node))
	case quoted:
		targets = n.modelsNamed(strings.ToLower(text[strings.LastIndexByte(text, '.')+1:]), groups)
	case python.LastName(f.Tree, target) != "":
		if value := n.Value(f, target); value.Kind == types.ClassObject && value.Has(types.Exact) {
			targets = append(targets, value.Class)
		}
	}
	return len(targets) == 0 || slices.ContainsFunc(targets, func(target *world.Class) bool { return n.sharesAccessors(target, model) })
}

// sharesAccessors allows for proxies: the accessor of a relation to one goes on the model that it stands for.
func (n namer) sharesAccessors(target, model *world.Class) bool {
	order := n.Classes.Order(target)
	if n.Classes.Inherits(model, target) || n.Classes.Inherits(target, model) || world.HasGap(order) {
		return true
	}
	return target.Scope != nil && strings.Contains(target.File.Text(target.Node), "proxy") &&
		slices.ContainsFunc(order, func(c *world.Class) bool { return !n.Classes.Inherits(n.base, c) && n.Classes.Inherits(model, c) })
}
