package framework

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// router adds the routes of `router.urls`, and reports whether it is that. Routers can take over one another's
// views, so each gets all that the project registers.
func (m mount) router(property world.Place) bool {
	data, owner := known().URLs.Router, m.value(kid(property, 0))
	if !m.inherits(owner, data.Class) {
		return false
	}
	if owner.Class == nil || property.File.Origin != schema.InProject || m.override(owner.Class, data.Class, data.Custom).File != nil {
		m.define("*", property)
		return true
	}
	for _, name := range data.Own {
		m.define(name, property)
	}
	callsOf(m.World.ProjectFilesWith, lastPart(data.Views.Calls[0]), func(call world.Place) {
		// A router may also be handed to the code that fills it.
		receiver := kid(kid(call, 0), 0)
		if !m.calls(call, data.Views.Calls...) && (m.value(receiver).IsKnown() || !strings.Contains(strings.ToLower(call.File.Text(receiver.Node)), "router")) {
			return
		}
		views, _ := m.argument(call, data.Views)
		var class *world.Class
		if found := m.Modules.Definitions(views.File, views.Node); len(found) == 1 && kindOf(found[0]) == syntax.ClassDef {
			class = found[0].File.ClassAt(found[0].Node)
		}
		bases := m.names(call, data.Base)
		if len(bases) == 0 {
			bases = []string{m.defaultBase(class)}
		}
		for _, name := range joined(bases, "-", m.suffixes(class)) {
			m.define(name, call)
		}
	})
	return true
}

// defaultBase returns the name, in lower case, of the model that a set of views queries.
func (m mount) defaultBase(views *world.Class) string {
	query := known().URLs.Router.Query
	if views == nil || m.Classes.OwnerIn(m.Classes.Order(views), query) == nil {
		return "*"
	}
	owner := m.Classes.OwnerIn(m.Classes.Order(views), query)
	for at := owner.File.At(owner.Assigned(query)); kindOf(at) == syntax.Call || kindOf(at) == syntax.Attribute; {
		if at = kid(at, 0); m.value(at).Kind == types.ClassObject && m.value(at).Class != nil {
			return strings.ToLower(m.value(at).Class.Name)
		}
	}
	return "*"
}

func (m mount) suffixes(views *world.Class) []string {
	if views == nil || world.HasGap(m.Classes.Order(views)) {
		return []string{"*"}
	}
	data := known().URLs.Router
	suffixes := slices.Clone(data.Suffixes)
	for _, class := range m.Classes.Order(views) {
		f := class.File
		if class.Scope == nil || f.Stub {
			continue
		}
		for _, statement := range f.Kids(f.Kid(class.Node, 4)) {
			if f.Kind(statement) != syntax.FunctionDef {
				continue
			}
			for _, decorator := range python.Decorators(f.Tree, statement) {
				if strings.Contains(python.CalleeName(f.Tree, decorator), data.Action) {
					names := m.names(f.At(decorator), library.Argument{Keyword: data.Named})
					if len(names) == 0 {
						names = []string{strings.ReplaceAll(f.Text(f.Kid(statement, 0)), "_", "-")}
					}
					suffixes = union(suffixes, names...)
				}
			}
		}
	}
	return suffixes
}
