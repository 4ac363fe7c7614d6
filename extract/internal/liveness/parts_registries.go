package liveness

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

// noteClassCreation records what a class statement runs, and who may keep the class.
func (s *source) noteClassCreation(class *world.Class) {
	user, order := s.userOf(class.Node), s.e.Classes.Order(class)
	creator := user
	if python.RunsOnLoad(s.Tree, class.Node) {
		creator = s.top
	}
	if metaclass := s.e.Classes.Metaclass(class); metaclass != nil && !metaclass.IsGap() {
		s.callMethods(creator, metaclass, "__prepare__", "__new__", "__init__")
	}
	for _, base := range order[1:] {
		for _, method := range s.methodsOf(base) {
			if method.Name == "__init_subclass__" {
				s.use(creator, method.ID, schema.UseCall)
			}
		}
	}
	for _, method := range s.methodsOf(class) {
		// Code that is handed a double may call any of it.
		if method.InTest && !slices.ContainsFunc(order, s.hasTests) {
			s.use(user, method.ID, schema.UseHook)
		}
	}
	if creator == s.top && (!user.InTest || !slices.ContainsFunc(order, s.hasTests)) && s.isKept(class) {
		s.use(s.top, user.ID, schema.UseRegistry)
	}
}

// mayKeep reports whether a decorator, or a hook that gets each new class, may store it where other code finds it.
func mayKeep(f *world.File, definition syntax.ID) (keeps bool) {
	symbolOf := func(node syntax.ID) *python.Symbol { return f.ScopeAt(node).Lookup(f.Spelling(node)) }
	isLocal := func(node syntax.ID) bool {
		return f.Kind(node) == syntax.Name && symbolOf(node) != nil && symbolOf(node).Scope.Kind > python.ClassScope
	}
	python.Walk(f.Tree, f.Kid(definition, 5), func(node syntax.ID) bool {
		switch first := f.Kid(node, 0); f.Kind(node) {
		case syntax.Global, syntax.Nonlocal, syntax.AugAssign:
			keeps = true
		case syntax.Subscript, syntax.Attribute:
			keeps = keeps || f.Has(node, syntax.FlagStore) && (f.Kind(node) == syntax.Subscript || !isLocal(first) || f.Text(first) == "self")
		case syntax.Call:
			name := python.LastName(f.Tree, first)
			keeps = keeps || !isLocal(first) && name != "" && !known().KeepNothing.matches(name) && (name != "setattr" || !isLocal(f.Kid(node, 1)) || f.Text(f.Kid(node, 1)) == "self")
		default:
		}
		return !keeps
	})
	return keeps
}

// isKept reports whether a base or metaclass may keep a list of a class.
func (s *source) isKept(class *world.Class) bool {
	anyKeeps := func(order []*world.Class, names ...string) bool {
		return slices.ContainsFunc(order, func(each *world.Class) bool {
			return each.IsGap() || each.File.Origin != schema.InStdlib && slices.ContainsFunc(names, func(name string) bool {
				hook := each.Own()[name]
				return hook != nil && (each.File.Kind(hook.Node()) != syntax.FunctionDef || mayKeep(each.File, hook.Node()))
			})
		})
	}
	if s.registrar(class) == nil {
		return false
	}
	metaclass := s.e.Classes.Metaclass(class)
	return anyKeeps(s.e.Classes.Order(class)[1:], "__init_subclass__") ||
		metaclass != nil && (metaclass.IsGap() || anyKeeps(s.e.Classes.Order(metaclass), "__new__", "__init__"))
}

// onlyMarks reports whether a decorator is known to keep nothing.
func (s *source) onlyMarks(decorator syntax.ID) bool {
	if s.InertDecorators.matches(python.LastName(s.Tree, decorator)) {
		return true
	}
	// An abstract class of the standard library never makes what it is told is one.
	if python.LastName(s.Tree, decorator) == "register" {
		owner := s.e.Value(s.File, s.Kid(decorator, 0))
		return owner.Kind == types.ClassObject && owner.Class != nil && owner.Class.File.Origin == schema.InStdlib
	}
	places := s.e.Modules.Definitions(s.File, decorator)
	return len(places) > 0 && !slices.ContainsFunc(places, func(at world.Place) bool {
		return s.byFile[at.File] == nil || at.File.Kind(at.Node) != syntax.FunctionDef || mayKeep(at.File, at.Node)
	})
}

// noteRegistration records who may keep a decorated definition: the object whose decorator it is, or else anyone.
func (s *source) noteRegistration(d *definition) {
	if s.registeringDecorator(d) == "" || isTest(d) || d.InTest && strings.HasPrefix(d.Name, "Test") {
		return
	}
	for _, binding := range d.symbol.Bindings {
		if infer.FixtureName(s.File, binding) != "" {
			continue
		}
		for _, decorator := range python.Decorators(s.Tree, binding) {
			if s.Kind(decorator) == syntax.Call {
				decorator = s.Kid(decorator, 0)
			}
			if !s.onlyMarks(decorator) {
				s.use(s.objectBehind(decorator), d.ID, schema.UseRegistry)
			}
		}
	}
}

// objectBehind returns the project's definition whose attribute or item a node is, or else the file's own code.
func (s *source) objectBehind(node syntax.ID) *definition {
	root := python.RootName(s.Tree, node)
	if root == syntax.None || root == node || s.Kind(s.Parent(root)) == syntax.Call {
		return s.top
	}
	if places := s.e.Modules.Definitions(s.File, root); len(places) == 1 {
		if d := s.definitionAt(places[0]); d != nil && d.Kind != schema.DefinesImport {
			return d
		}
	}
	return s.top
}

// assignStatements gives `TABLE[key] = value` and `app.add(handler)` to the object that they change.
func (s *source) assignStatements() {
	for _, statement := range s.Kids(s.Root) {
		kind, first := s.Kind(statement), s.Kid(statement, 0)
		switch d, value := s.userAt[statement], s.Kid(statement, len(s.Kids(statement))-1); {
		case d != nil && d.Kind == schema.DefinesVariable && s.Kind(value) == syntax.Call:
			if object := s.objectBehind(value); object != s.top && object.Kind == schema.DefinesVariable {
				s.use(object, d.ID, schema.UseRegistry)
			}
		case d != nil:
		case kind == syntax.Assign && len(s.Kids(statement)) == 2, kind == syntax.ExprStmt:
			s.userAt[statement] = s.objectBehind(first)
		}
	}
}
