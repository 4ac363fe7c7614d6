package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/framework"
	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/past"
	"github.com/hc/hc/extract/internal/signature"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// This file looks at uses of what a change took away. Whether the receiver is open does not matter: the name was there.

// goneAttribute looks at an attribute whose name some class or module has lost.
func (o *observer) goneAttribute(node syntax.ID, receivers []*types.Type, name string) {
	f := o.file
	expression := f.Kid(node, 0)
	if o.Past.Gone(name) == nil || strings.HasPrefix(name, "__") || slices.ContainsFunc(receivers, func(t *types.Type) bool { return stillHas(o.e, t, name) }) {
		return
	}
	change, owner := o.changeFor(o.Past.Gone(name), receivers)
	if change == nil {
		return
	}
	o.fail(schema.MissBroken, f.Kid(node, 1), f.Text(f.Kid(node, 1)), func(q *inquiry) {
		q.describeChange(change)
		q.Raises, q.IsCall = "AttributeError", python.IsCallee(f.Tree, node)
		for _, each := range q.e.Members.Receivers(q.thoroughValue(expression)) {
			if stillHas(q.e, each, name) {
				q.supply(otherValue(each))
			}
		}
		// A known owner can only get the name from its own family, and anything else from anywhere.
		if owner != nil {
			for _, supplier := range supply.With(q.e).Members(f, owner, name) {
				// A library makes fields, such as those of annotate(), but no method that the project once wrote.
				if slices.Contains([]schema.SupplierKind{schema.BySubclass, schema.ByImplementer, schema.ByStore}, supplier.Kind) || supplier.Kind == schema.ByLibrary && change.Old == nil {
					q.supply(supply.Supplier{Kind: schema.ByNamesake, Source: supplier.Source, At: supplier.At})
				}
			}
			q.findUnknownBase(owner)
		} else {
			q.findNamesakes(change)
			// Code that cannot be read may well have a plain word, but hardly the same compound.
			if unreadable := o.unreadable(node); unreadable != syntax.None && !strings.Contains(name, "_") {
				q.supply(supply.ByCode(schema.ByMention, f.At(unreadable)))
			}
		}
		q.findShim(change)
		q.supply(supply.With(q.e).Mock(f, expression, ""))
		q.findGuards(node, expression, name)
	})
}

// stillHas is false for a slot that nothing in its class sets.
func stillHas(e *infer.Evaluator, receiver *types.Type, name string) bool {
	if !receiver.IsKnown() || !supply.With(e).Has(receiver, name) {
		return false
	}
	if receiver.Kind != types.Instance {
		return true
	}
	isSet := func(c *world.Class) bool {
		member := c.Own()[name]
		return member != nil && (member.Symbol != nil || len(member.Writes) > 0 || c.Scope == nil || c.File.Stub)
	}
	order := e.Classes.Order(receiver.Class)
	return slices.ContainsFunc(order, isSet) || !slices.ContainsFunc(order, func(c *world.Class) bool { return c.Own()[name] != nil })
}

// changeFor picks the change that a member of some receivers is about, and the receiver that shows it; nil if that is unknown.
func (o *observer) changeFor(changes []*past.Change, receivers []*types.Type) (*past.Change, *types.Type) {
	for _, change := range changes {
		for _, t := range receivers {
			if t.Module != nil && t.Module.Name == change.Owner() || t.Class != nil && change.Class != "" && o.e.Classes.InheritsNamed(t.Class, change.Owner()) {
				return change, t
			}
		}
	}
	// A declared class may be any of its subclasses, and a proxy or a mixin anything.
	if slices.ContainsFunc(receivers, func(t *types.Type) bool {
		return !t.IsKnown() || t.Class != nil && t.Class.File.Name != "builtins" && t.Kind != types.Super && (!t.Has(types.Exact) || o.e.Classes.MayHave(t, "__getattr__"))
	}) {
		if i := slices.IndexFunc(changes, func(c *past.Change) bool { return c.Class != "" }); i >= 0 {
			return changes[i], nil
		}
	}
	return nil, nil
}

func (q *inquiry) describeChange(change *past.Change) {
	w := q.world
	q.Owner, q.Origin, q.Expected = cmp.Or(change.Class, change.Module), schema.InProject, string(change.What)
	q.Counterpart, q.Actual = cmp.Or(change.NewName, change.Signature), change.File
	if change.At.File != nil {
		q.Actual = hint.Location(w, change.At)
	}
}

// findNamesakes looks for whatever else goes by a name, in the project, what it imports and the standard library.
func (q *inquiry) findNamesakes(change *past.Change) {
	w, name := q.world, change.Name
	if stdlibDefines(w.RootRuntime(), name) {
		q.supply(supply.Supplier{Kind: schema.ByNamesake, Source: "the standard library"})
		return
	}
	project := []*index.Group{w.ProjectIndex()}
	for _, role := range []python.Role{python.Defined, python.Stranded} {
		for _, f := range w.FilesWith(project, w.RootRuntime(), role, name) {
			q.supply(supply.ByCode(schema.ByNamesake, f.Mention(name)))
			return
		}
	}
	if supply.InstalledSpell(w, w.RootRuntime(), name) {
		q.supply(supply.Supplier{Kind: schema.ByNamesake, Source: "an installed package"})
		return
	}
	// A keyword, or a key of some kwargs, is meant for the changed class if its constructor still takes it. A template reads keys too.
	isParameter := false
	if class := change.Home.ClassNamed(change.Class); class != nil && q.file != nil {
		init := q.e.Classes.Method(class, "__init__")
		isParameter = init != nil && init.Body().Own(name) != nil
	}
	for _, role := range []python.Role{python.Stored, python.Keyworded, python.Quoted} {
		for _, f := range w.ProjectFilesWith(role, name) {
			if at := q.makerIn(f, name, isParameter); at != syntax.None {
				q.supply(supply.ByCode(schema.ByMention, f.At(at)))
				return
			}
		}
	}
}

// stdlibDefines reports whether a class or module of this Python's standard library has a name.
func stdlibDefines(r *world.Runtime, name string) bool {
	return len(stdlib.Exporters(name, r.Minor)) > 0 || slices.ContainsFunc(stdlib.Definers(name), func(definer string) bool {
		module, path, _ := strings.Cut(definer, ":")
		return r.StdlibFile(module).ClassNamed(path) != nil
	})
}

// makerIn returns a store, a keyword or a string by which a file may give some object a name; or None. Those that only
// use the name may be left behind themselves.
func (q *inquiry) makerIn(f *world.File, name string, isParameter bool) syntax.ID {
	for i := range f.Scan() {
		node := syntax.ID(i)
		switch parent := f.Parent(node); f.Kind(node) {
		case syntax.Attribute:
			if f.Has(node, syntax.FlagStore) && f.Kind(parent) != syntax.AugAssign && f.Text(f.Kid(node, 1)) == name {
				return node
			}
		case syntax.Keyword:
			if !isParameter && f.Text(f.Kid(node, 0)) == name && f.Kind(parent) == syntax.Call && !q.hasParameter(f.At(parent), name) {
				return node
			}
		case syntax.Str:
			callee := python.CalleeName(f.Tree, parent)
			if isParameter && (f.Kind(parent) == syntax.Subscript || callee == "setdefault") {
				continue
			}
			if text, _ := f.StringValue(node); text == name && callee != "getattr" && callee != "hasattr" && callee != "object" && python.LastName(f.Tree, f.Kid(f.Parent(parent), 0)) != "__slots__" {
				return node
			}
		default:
		}
	}
	return syntax.None
}

// hasParameter reports whether a call's callee is known to take no keywords but its own.
func (q *inquiry) hasParameter(call world.Place, name string) bool {
	signatures, open := signature.With(q.e).Signatures(q.e.Value(call.File, call.File.Kid(call.Node, 0)))
	return open == "" && !slices.ContainsFunc(signatures, func(s signature.Signature) bool {
		i := infer.KeywordTarget(s.Params, name)
		return i >= 0 && s.Params[i].Kind == syntax.ParamVarKeywords
	})
}

// findShim looks for a sign that the change meant to keep the name working: it now quotes it, or has a __getattr__ or a star import.
func (q *inquiry) findShim(change *past.Change) {
	if change.Home == nil {
		return
	}
	for _, text := range []string{`"` + change.Name + `"`, `'` + change.Name + `'`, "def __getattr__", "import *", "setattr("} {
		if strings.Count(change.Home.Source(), text) > strings.Count(change.OldHome.Source(), text) {
			q.supply(supply.ByCode(schema.ByNamesake, change.Home.Mention(strings.Trim(text, `"'`))))
		}
	}
}

// findUnknownBase notes a base from code that cannot be read: what the class lost may have been an override.
func (q *inquiry) findUnknownBase(owner *types.Type) {
	if owner.Class == nil {
		return
	}
	for _, c := range q.e.Classes.Order(owner.Class) {
		if c.IsGap() && (c.File.Origin != schema.InProject || q.world.UnreadableIn(c.File).At(c.Node) != syntax.None) {
			q.supply(supply.ByCode(schema.ByMention, c.Place))
		}
	}
}

// goneName adds what became of a name that another lookup has missed: an import, a global, a patch's target, a setting or a fixture.
func (o *observer) goneName(kind schema.MissKind, at syntax.ID, name string) {
	raises := map[schema.MissKind]string{
		schema.MissImport: "ImportError", schema.MissName: "NameError", schema.MissPatch: "AttributeError", schema.MissFrameworkName: "AttributeError", schema.MissFixture: "LookupError",
	}[kind]
	changes := o.Past.Gone(name)
	i := slices.IndexFunc(changes, func(c *past.Change) bool {
		return kind == schema.MissPatch || c.Class == "" && (kind != schema.MissName || c.Home == o.file)
	})
	if raises == "" || i < 0 || kind == schema.MissFrameworkName && name != strings.ToUpper(name) || kind == schema.MissImport && !o.importsFrom(at, changes[i]) {
		return
	}
	o.fail(schema.MissBroken, at, name, func(q *inquiry) {
		q.describeChange(changes[i])
		q.Raises = raises
		if q.findShim(changes[i]); kind != schema.MissImport {
			q.findNamesakes(changes[i])
		}
		q.findGuards(at, syntax.None, name)
	})
}

func (o *observer) importsFrom(node syntax.ID, change *past.Change) bool {
	f := o.file
	for node != syntax.None && f.Kind(node) != syntax.ImportFrom {
		node = f.Parent(node)
	}
	return node != syntax.None && slices.ContainsFunc(o.world.Sources(f, node), func(m *world.Module) bool { return m.Name == change.Module })
}

// goneInTemplate looks at the attributes that a template reads.
func (o *observer) goneInTemplate(text string) {
	if o.Past == nil {
		return
	}
	for _, use := range framework.TemplateAttributes(text, func(name string) bool { return o.Past.Gone(name) != nil }) {
		change, _ := o.changeFor(o.Past.Gone(use.Name), []*types.Type{types.Anything})
		if change == nil {
			continue
		}
		q := o.failInText(schema.MissBroken, use.Name, use.Line, use.Col)
		q.describeChange(change)
		q.findNamesakes(change)
		q.findShim(change)
	}
}
