package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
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
			o.patchedPath(first, infer.ModulesType(modules), parts[reached:])
		}
	} else if attribute, ok := f.StringValue(f.Kid(call, 2)); ok && name != "patch" {
		o.patchedPath(f.Kid(call, 2), o.e.Thorough().Value(f, first), []string{attribute})
	}
}

// isPatch reports whether an expression is the patch of unittest.mock, its backport, or pytest-mock's fixture.
func (o *observer) isPatch(node syntax.ID) bool {
	f := o.file
	return f.Text(node) == "mocker.patch" || python.LastName(f.Tree, node) == "patch" && slices.ContainsFunc(o.e.Definitions(f, node), func(p infer.Place) bool {
		return p.File.Name == "unittest.mock" || p.File.Name == "mock.mock"
	})
}

func (o *observer) patchedPath(at syntax.ID, value *infer.Type, path []string) {
	for _, name := range path {
		receivers := receiversOf(o.e, value)
		if !slices.ContainsFunc(receivers, isKnown) {
			return
		}
		// On a module, a patch may shadow a built-in.
		found := func(r *infer.Type) bool {
			return has(o.e, r, name) || r.Kind == infer.ModuleObject && o.file.Runtime.HasBuiltin(name)
		}
		if !slices.ContainsFunc(receivers, found) {
			o.fail("patch", at, name, func(q *inquiry) {
				if q.lookIntoMember(receivers, syntax.None, name) {
					q.findGuards(at, syntax.None, name)
				}
			})
			return
		}
		value = o.e.Thorough().Attribute(value, name)
	}
}

// fieldKeywords looks at keywords that must name fields: those of a query, or of a model that drops the rest.
func (o *observer) fieldKeywords(call syntax.ID, callee *infer.Type) {
	f := o.file
	owner, lookup := o.e.FieldOwner(callee)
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
		if name == "" || has(o.e, owner, name) {
			continue
		}
		o.fail("field", argument, name, func(q *inquiry) {
			q.describeOwner([]*infer.Type{owner}, name)
			q.Methods = nil
			q.receivers = append(q.receivers, q.receiverRow(owner))
			if reasons := q.e.Openings(owner, name); len(reasons) > 0 {
				q.suppliers = append(q.suppliers, infer.Supplier{How: infer.ByLibrary, Source: reasons[0]})
			} else if source := q.e.FieldSupplier(owner.Class, name, lookup); source != "" {
				q.suppliers = append(q.suppliers, infer.Supplier{How: infer.ByLibrary, Source: source})
			}
			q.findGuards(call, syntax.None, name)
		})
	}
}
