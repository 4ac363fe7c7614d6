package liveness

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// observeClass records what outside code may do with a class and its methods (rules 9 to 11).
func (s *source) observeClass(class *world.Class) {
	user, order := s.userOf(class.Node), s.e.Classes.Order(class)
	isOwn := s.userAt[class.Node] != nil
	outside := s.outsideOf(class)
	for _, ancestor := range order {
		// Of the inherited methods, only those of a mixin can mean more here than in their own class.
		methods := s.methodsOf(ancestor)
		if len(methods) == 0 || ancestor != class && len(outside) == len(s.outsideOf(ancestor)) {
			continue
		}
		for _, method := range methods {
			if s.isHook(method, outside) || conventionOf(method, order) != "" || ancestor == class && s.registeringDecorator(method) != "" {
				s.use(user, method.ID, schema.UseHook)
			}
		}
	}
	if !isOwn {
		return
	}
	for _, ancestor := range order {
		s.offerMethods(user, ancestor, schema.UsePublicMembers)
	}
	if of := conventionOf(user, order); of != "" {
		s.mark(user, schema.TraitConvention, of)
	}
	if user.InTest && slices.ContainsFunc(order, s.hasTests) {
		s.mark(user, schema.TraitConvention, "test discovery")
	}
	if registrar := s.registrar(class); registrar != nil {
		s.mark(user, schema.TraitRegistered, registrar.Qualname)
	}
}

func (s *source) outsideOf(class *world.Class) []*world.Class {
	return slices.DeleteFunc(slices.Clone(s.e.Classes.Order(class)), func(each *world.Class) bool { return !each.IsGap() && s.byFile[each.File] != nil })
}

func (s *source) methodsOf(class *world.Class) []*definition {
	if class.IsGap() {
		return nil
	}
	if d := s.definitionAt(class.Place); d != nil {
		return d.members
	}
	return nil
}

func (s *source) hasTests(class *world.Class) bool {
	return slices.ContainsFunc(s.methodsOf(class), func(d *definition) bool { return strings.HasPrefix(d.Name, "test") })
}

func (s *source) offerMethods(user *definition, class *world.Class, how schema.UseKind) {
	if methods := s.methodsOf(class); len(methods) > 0 {
		s.use(user, s.interfaceID(methods[0].OwnerID), how)
	}
}

// offerInstance gives a variable the public methods of its value.
func (s *source) offerInstance(d *definition) {
	if d.Kind != schema.DefinesVariable || s.Kind(d.symbol.Bindings[0]) != syntax.Name {
		return
	}
	for _, value := range s.e.Variables.Bound(s.File, d.symbol.Bindings[0]).Alternatives() {
		if value.Class != nil && s.byFile[value.Class.File] != nil {
			for _, ancestor := range s.e.Classes.Order(value.Class) {
				s.offerMethods(d, ancestor, schema.UsePublicMembers)
			}
		}
	}
}

// isHook reports whether a base from outside the project may call a method.
func (s *source) isHook(method *definition, outside []*world.Class) bool {
	return slices.ContainsFunc(outside, func(base *world.Class) bool {
		switch {
		case base.IsGap(), base.Own()[method.Name] != nil:
			return true
		case base.File.Origin == schema.InStdlib:
			// The table of the standard library leaves out most private names.
			return !isPublic(method.Name) && !s.PlainBases.matches(base.Qualname)
		default:
			return base.File.Mentions(method.Name) ||
				isPublic(method.Name) && !s.PlainBases.matches(base.Qualname) && !s.RecordBases.matches(base.Qualname)
		}
	})
}

// registrar returns the base or metaclass that may keep a list of a class, or nil.
func (s *source) registrar(class *world.Class) *world.Class {
	order := s.e.Classes.Order(class)
	isPlain := func(each *world.Class) bool { return s.PlainBases.matches(each.Qualname) }
	for _, base := range order[1:] {
		if base.IsGap() || base.File.Origin != schema.InStdlib && base.Own()["__init_subclass__"] != nil && !isPlain(base) {
			return base
		}
	}
	metaclass := s.e.Classes.Metaclass(class)
	if metaclass == nil || !metaclass.IsGap() && metaclass.File.Origin == schema.InStdlib {
		return nil
	}
	// A plain base brings a metaclass that is plain too.
	if slices.ContainsFunc(order, func(each *world.Class) bool { return isPlain(each) && s.e.Classes.Metaclass(each) == metaclass }) {
		return nil
	}
	return metaclass
}

// registeringDecorator returns the first decorator that may hand a definition to other code, or "" (rule 9).
func (s *source) registeringDecorator(d *definition) string {
	for _, binding := range d.symbol.Bindings {
		for _, decorator := range python.Decorators(s.Tree, binding) {
			named, isFactory := decorator, s.Kind(decorator) == syntax.Call
			if isFactory {
				named = s.Kid(decorator, 0)
			}
			places := s.e.Modules.Definitions(s.File, named)
			inert := s.InertDecorators.matches(python.LastName(s.Tree, named))
			if len(places) == 1 && s.byFile[places[0].File] != nil && places[0].File.Kind(places[0].Node) == syntax.FunctionDef {
				inert = onlyWraps(places[0].File, places[0].Node, isFactory)
			}
			if !inert {
				return s.Text(named)
			}
		}
	}
	return ""
}

// onlyWraps reports whether a decorator does nothing with its function but call it from a wrapper,
// and nothing with the wrapper but return it.
func onlyWraps(f *world.File, decorator syntax.ID, isFactory bool) bool {
	outer, wraps, wrappers := f.ScopeOf(decorator), true, 0
	isFunction := func(symbol *python.Symbol) bool {
		if symbol == nil || symbol.Scope == f.Module || len(symbol.Bindings) == 0 {
			return false
		}
		binding := symbol.Bindings[0]
		receives := symbol.Scope == outer && !isFactory || symbol.Scope.Outer() == outer && isFactory
		return f.Kind(binding) == syntax.FunctionDef || receives && f.Kind(binding) == syntax.Param
	}
	python.Walk(f.Tree, f.Kid(decorator, 5), func(node syntax.ID) bool {
		parent := f.Parent(node)
		switch f.Kind(node) {
		case syntax.FunctionDef:
			wrappers++
			for _, inner := range python.Decorators(f.Tree, node) {
				wraps = wraps && python.CalleeName(f.Tree, inner) == "wraps"
			}
		case syntax.Return:
			// A factory that returns something else, such as a partial of itself, is not understood.
			if value := f.Kid(node, 0); f.ScopeAt(node) == outer {
				wraps = wraps && f.Kind(value) == syntax.Name && isFunction(outer.Lookup(f.Text(value)))
			}
		case syntax.Name:
			if symbol := f.ScopeAt(node).Lookup(f.Text(node)); isFunction(symbol) {
				wraps = wraps && (f.Kind(parent) == syntax.Return || python.CalleeName(f.Tree, parent) == "wraps" ||
					python.IsCallee(f.Tree, node) && f.ScopeAt(node) != symbol.Scope ||
					f.Kind(parent) == syntax.Attribute && strings.HasSuffix(python.LastName(f.Tree, parent), "name__"))
			}
		default:
		}
		return wraps
	})
	return wraps && wrappers > 0
}
