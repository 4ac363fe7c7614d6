package liveness

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// reflection gathers one file's ways of reaching what it does not spell (rule 6).
type reflection struct {
	present bool
	// shapes are strings that may be part of a name.
	shapes []shape
	// lookups are the receivers of a computed name; syntax.None stands for the file's own module.
	lookups []site
	// tested are the classes given to issubclass.
	tested []site
}

type shape struct {
	user           *definition
	prefix, suffix string
}

type site struct {
	user *definition
	node syntax.ID
}

// A shorter shape would fit too many names to mean anything.
const shortestShape = 2

func (r *reflection) noteString(s *source, user *definition, node syntax.ID) {
	parts, parent := s.StringParts(node), s.Parent(node)
	if text, plain := s.StringValue(node); plain {
		call := parent
		if s.Kind(call) == syntax.Tuple {
			call = s.Parent(call)
		}
		joined, callee := s.Kind(parent) == syntax.BinOp && s.Op(parent) == syntax.OpAdd, python.CalleeName(s.Tree, call)
		switch field := strings.IndexAny(text, "%{"); {
		case field >= 0:
			parts = []string{text[:field], text[max(strings.LastIndex(text, "}")+1, min(strings.LastIndex(text, "%")+2, len(text)), field+1):]}
		case joined && s.Kid(parent, 0) == node, callee == "startswith", strings.HasSuffix(text, "_") && isPublic(text):
			parts = []string{text, ""}
		case joined, callee == "endswith":
			parts = []string{"", text}
		}
	}
	if len(parts) < 2 {
		return
	}
	prefix, suffix := parts[0][strings.LastIndexAny(parts[0], ".:")+1:], parts[len(parts)-1]
	if isWord(prefix+suffix) && len(strings.Trim(prefix+suffix, "_")) >= shortestShape {
		r.shapes = append(r.shapes, shape{user, prefix, suffix})
	}
}

func (r *reflection) noteCall(s *source, user *definition, call syntax.ID) {
	callee, first, second := python.CalleeName(s.Tree, call), s.Kid(call, 1), s.Kid(call, 2)
	switch {
	case callee == "issubclass" && second != syntax.None:
		classes := []syntax.ID{second}
		if s.Kind(second) == syntax.Tuple {
			classes = s.Kids(second)
		}
		for _, class := range classes {
			r.tested = append(r.tested, site{user, class})
		}
	case second != syntax.None && s.LookUpOne.matches(callee):
		if s.Kind(second) != syntax.Str {
			r.present, r.lookups = true, append(r.lookups, site{user, first})
		}
	case first != syntax.None && s.LookUpAll.matches(callee):
		r.present, r.lookups = true, append(r.lookups, site{user, first})
	case s.Kind(s.Kid(call, 0)) == syntax.Name && second == syntax.None && s.OwnGlobals.matches(callee):
		if r.present = true; callee != "locals" && callee != "vars" || s.ScopeAt(call) == s.Module {
			r.lookups = append(r.lookups, site{user, syntax.None})
		}
	}
}

func (r *reflection) noteAttribute(s *source, user *definition, node syntax.ID) {
	switch receiver := s.Kid(node, 0); s.Text(s.Kid(node, 1)) {
	case "__dict__", "__getattribute__":
		r.present = true
		if value := s.e.Value(s.File, receiver); value.Kind != types.Instance || python.IsCallee(s.Tree, node) {
			r.lookups = append(r.lookups, site{user, receiver})
		}
	case "__subclasses__":
		s.useSubclasses(user, receiver)
	case "modules":
		if parent := s.Parent(node); s.Kind(parent) == syntax.Subscript && s.Text(s.Kid(parent, 1)) == "__name__" {
			r.present, r.lookups = true, append(r.lookups, site{user, syntax.None})
		}
	}
}

func (r *reflection) record(s *source) {
	if !r.present {
		return
	}
	shaped := map[*definition]bool{}
	for _, each := range r.shapes {
		first, _ := slices.BinarySearch(s.names, each.prefix)
		for _, name := range s.names[first:] {
			if !strings.HasPrefix(name, each.prefix) {
				break
			}
			if strings.HasSuffix(name, each.suffix) {
				shaped[each.user] = true
				s.useName(each.user, name, schema.UseReflection)
			}
		}
	}
	for _, lookup := range r.lookups {
		switch {
		case shaped[lookup.user]:
		case lookup.node == syntax.None:
			s.useModule(lookup.user, s)
		default:
			s.useMembers(lookup.user, lookup.node)
		}
	}
	for _, test := range r.tested {
		s.useSubclasses(test.user, test.node)
	}
}

// useModule records a use of all that a module defines or imports.
func (s *source) useModule(user *definition, module *source) {
	for _, symbol := range module.Module.Symbols {
		s.useSymbol(user, module.File, symbol, schema.UseReflection, 0)
	}
	for _, star := range module.Module.Stars {
		for _, each := range s.world.Sources(module.File, star) {
			if from := s.byFile[each.File()]; from != nil {
				s.usePublic(user, from.top, schema.UseReflection)
			}
		}
	}
}

func (s *source) useMembers(user *definition, receiver syntax.ID) {
	for _, value := range s.e.Value(s.File, receiver).Alternatives() {
		if value.Kind == types.ModuleObject && s.byFile[value.Module.File()] != nil {
			s.useModule(user, s.byFile[value.Module.File()])
		} else if class := s.classOf(value); class != nil {
			for _, relative := range slices.Concat(s.e.Classes.Order(class), s.subclasses[class]) {
				s.offerMethods(user, relative, schema.UseReflection)
			}
		}
	}
}

func (s *source) classOf(value *types.Type) *world.Class {
	if value = s.e.Concrete(value); value.Kind == types.ClassObject && value.Class == nil && value.Inner != nil {
		value = s.e.Concrete(value.Inner)
	}
	return value.Class
}

// useSubclasses records a search for the subclasses of a class.
func (s *source) useSubclasses(user *definition, node syntax.ID) {
	for _, value := range s.e.Value(s.File, node).Alternatives() {
		class := s.classOf(value)
		if class == nil || class.Qualname == "builtins.type" {
			s.plugins.searchers = append(s.plugins.searchers, user)
		}
		s.useHeirs(user, class)
	}
}

func (s *source) useHeirs(user *definition, class *world.Class) {
	for _, subclass := range s.subclasses[class] {
		if d := s.definitionAt(subclass.Place); d != nil {
			s.use(user, d.ID, schema.UseSubclass)
		}
	}
}
