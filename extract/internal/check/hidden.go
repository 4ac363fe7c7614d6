package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file looks at names that hide in strings and keywords.

// patchTarget follows what a test replaces, by `patch("a.b.c")` or `patch.object(a, "b")` or the like.
func (o *observer) patchTarget(call syntax.ID) {
	f := o.file
	callee, arguments := f.Kid(call, 0), f.Kids(call)[1:]
	name := python.LastName(f.Tree, callee)
	switch {
	case name == "patch" && o.isPatch(callee), name == "object" && o.isPatch(f.Kid(callee, 0)), f.Text(callee) == "monkeypatch.setattr":
	default:
		return
	}
	if python.KeywordValue(f.Tree, arguments, "create") != syntax.None || python.KeywordValue(f.Tree, arguments, "raising") != syntax.None {
		return
	}
	first := cmp.Or(python.KeywordValue(f.Tree, arguments, "target"), f.Kid(call, 1))
	if target, ok := f.StringValue(first); ok {
		parts := strings.Split(target, ".")
		if modules, reached := o.world.Import(f, nil, parts[:len(parts)-1]); reached > 0 {
			o.patchedPath(first, types.OfModules(modules), parts[reached:])
		}
	} else if attribute, ok := f.StringValue(f.Kid(call, 2)); ok && name != "patch" {
		o.patchedPath(f.Kid(call, 2), o.e.Thorough().Value(f, first), []string{attribute})
	}
}

// isPatch reports whether an expression is the patch of unittest.mock, its backport, or pytest-mock's fixture.
func (o *observer) isPatch(node syntax.ID) bool {
	f := o.file
	return f.Text(node) == "mocker.patch" || python.LastName(f.Tree, node) == "patch" && slices.ContainsFunc(o.e.Modules.Definitions(f, node), func(p world.Place) bool {
		return p.File.Name == "unittest.mock" || p.File.Name == "mock.mock"
	})
}

func (o *observer) patchedPath(at syntax.ID, value *types.Type, path []string) {
	for i, name := range path {
		receivers := o.e.Members.Receivers(value)
		if !slices.ContainsFunc(receivers, (*types.Type).IsKnown) {
			return
		}
		// On a module, a patch may shadow a built-in.
		found := func(r *types.Type) bool {
			return o.e.Members.Has(r, name) || r.Kind == types.ModuleObject && o.file.Runtime.HasBuiltin(name)
		}
		if !slices.ContainsFunc(receivers, found) {
			o.fail(schema.MissPatch, at, name, func(q *inquiry) {
				q.lookIntoMember(receivers, syntax.None, name)
				q.findGuards(at, syntax.None, name)
			})
			return
		}
		if has := slices.IndexFunc(receivers, func(r *types.Type) bool { return o.e.Members.Has(r, name) }); has >= 0 && i == len(path)-1 {
			o.traceMember(schema.MissPatch, at, receivers[has], name)
		}
		value = o.e.Thorough().Members.Attribute(value, name)
	}
}

// fieldKeywords looks at keywords that must name fields: those of a query, or of a model that drops the rest.
func (o *observer) fieldKeywords(call syntax.ID, callee *types.Type) {
	f := o.file
	if !o.wanted.fields {
		return
	}
	owner, lookup := o.e.Libraries.FieldOwner(callee)
	if owner == nil {
		return
	}
	for _, argument := range f.Kids(call)[1:] {
		if f.Kind(argument) != syntax.Keyword {
			continue
		}
		name := f.Text(f.Kid(argument, 0))
		if lookup {
			name, _, _ = strings.Cut(name, "__")
		}
		if name == "" || supply.With(o.e).Has(owner, name) {
			continue
		}
		o.fail(schema.MissField, argument, name, func(q *inquiry) {
			q.describeOwner([]*types.Type{owner}, name)
			q.Methods = nil
			q.addReceiver(owner)
			q.supply(supply.With(q.e).Field(owner, name, lookup))
			q.findGuards(call, syntax.None, name)
		})
	}
}
