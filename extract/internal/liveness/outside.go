package liveness

import (
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// handOver records the objects that a call gives to outside code, which may use any public member (rule 11).
func (s *source) handOver(user *definition, call syntax.ID) {
	kids := s.Kids(call)
	if len(kids) < 2 || !s.callsOutside(kids[0]) {
		return
	}
	for _, argument := range kids[1:] {
		if s.Kind(argument) == syntax.Keyword {
			argument = s.Kid(argument, 1)
		}
		objects := []syntax.ID{argument}
		if kind := s.Kind(argument); kind == syntax.List || kind == syntax.Tuple {
			objects = s.Kids(argument)
		}
		for _, object := range objects {
			if kind := s.Kind(object); kind == syntax.Name || kind == syntax.Attribute || kind == syntax.Call {
				s.offerValue(user, s.e.Value(s.File, object))
			}
		}
	}
}

func (s *source) offerValue(user *definition, value *types.Type) {
	for _, each := range value.Alternatives() {
		if each.Kind == types.ModuleObject && s.byFile[each.Module.File()] != nil {
			s.usePublic(user, s.byFile[each.Module.File()].top, schema.UseReflection)
		} else if class := s.classOf(each); class != nil && s.byFile[class.File] != nil {
			for _, ancestor := range s.e.Classes.Order(class) {
				for _, method := range s.methodsOf(ancestor) {
					if isPublic(method.Name) {
						s.use(user, method.ID, schema.UseHook)
					}
				}
			}
		}
	}
}

// callsOutside reports whether a callee is imported from outside, or is a method that the project does not define.
func (s *source) callsOutside(callee syntax.ID) bool {
	name, imported := python.LastName(s.Tree, callee), s.isImported(callee)
	switch {
	case s.Kind(callee) == syntax.Attribute && s.byName[name] == nil, s.buildsOnOutside(callee):
	case !imported:
		return false
	case slices.ContainsFunc(s.e.Modules.Definitions(s.File, callee), func(place world.Place) bool { return s.definitionAt(place) != nil }):
		return false
	case s.Kind(callee) == syntax.Attribute && s.e.Value(s.File, s.Kid(callee, 0)).Class != nil:
		return false
	}
	return !s.InertCallees.matches(name)
}

// buildsOnOutside reports whether a callee is a class whose constructor may be an outside base's.
func (s *source) buildsOnOutside(callee syntax.ID) bool {
	if named := s.byName[python.LastName(s.Tree, callee)]; named == nil || len(named.globals) == 0 {
		return false
	}
	value := s.e.Value(s.File, callee)
	return value.Kind == types.ClassObject && value.Class != nil &&
		slices.ContainsFunc(s.outsideOf(value.Class), func(base *world.Class) bool { return base.IsGap() || !s.PlainBases.matches(base.Qualname) })
}

// deprecated records a definition that warns its callers, and so is kept for callers outside (rule 8).
func (s *source) deprecated(d *definition, category syntax.ID) {
	call := s.Parent(category)
	if s.Kind(call) == syntax.Keyword {
		call = s.Parent(call)
	}
	if python.CalleeName(s.Tree, call) == "warn" && d.Kind != schema.DefinesClass {
		if owner := s.all[d.OwnerID-1]; owner != s.top {
			s.use(owner, d.ID, schema.UseHook)
		} else {
			s.mark(d, schema.TraitConvention, "deprecation")
		}
	}
}
