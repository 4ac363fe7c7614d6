package lookup

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/check"
	"github.com/hc/hc/extract/internal/framework"
	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/signature"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// trail follows the parts of a dotted name, one member at a time.
type trail struct {
	finder
	e    *infer.Evaluator
	from *world.File
	// intoFunctions lets a part name a def or class inside a function, as qualified names do.
	intoFunctions bool

	// reached is the name so far, and these are what it stands for.
	reached, qualname string
	kind              schema.LookupKind
	value             *types.Type
	place             world.Place
	origin            schema.Origin
	// home is the last place on the way that lies in the project.
	home world.Place
}

func (q finder) trail(from *world.File, start *types.Type, reached string) *trail {
	if from.File == nil {
		from = q.world.EmptyFile()
	}
	t := &trail{finder: q, e: infer.New(q.world), from: from, value: start, reached: reached}
	if t.arriveAtModule(start.Alternatives()[0].Module); reached == "" {
		t.home = world.Place{}
	}
	return t
}

func (t *trail) follow(parts []string) schema.Lookup {
	for _, part := range parts {
		if !t.step(part) {
			return t.miss(part)
		}
		t.reached = joinName(t.reached, part)
	}
	row := schema.Lookup{
		Found: true, Reached: t.reached, Qualname: t.qualname, Kind: t.kind, Origin: t.origin,
		DefinedAt: hint.Location(t.world, t.place), Signatures: t.signatures, Fields: t.fields,
		Installed: func() string { return hint.Version(t.from.Runtime, t.origin, t.qualname) },
	}
	if t.home.File != nil {
		rel, _ := filepath.Rel(t.world.Project.Root, t.home.File.Path)
		if row.File, row.Line = filepath.ToSlash(rel), 1; t.home.Node != syntax.None {
			row.Line = t.home.Line()
		}
	}
	return row
}

// receivers returns what the name so far may be. People write Class.name for an instance's members too.
func (t *trail) receivers() []*types.Type {
	all := slices.Clone(t.e.Members.Receivers(t.value))
	for _, receiver := range all {
		if receiver.Kind == types.ClassObject {
			all = append(all, types.ExactInstance(receiver.Class))
		}
	}
	return all
}

func (t *trail) step(name string) bool {
	if t.intoFunctions && t.stepIntoFunction(name) {
		return true
	}
	for _, receiver := range t.receivers() {
		if receiver.Kind == types.ModuleObject && t.e.World.ModuleHas(receiver.Module, name) {
			t.stepIntoModule(receiver.Module, name)
			return true
		}
		spellings := []string{name}
		if receiver.Class != nil && receiver.Class.Scope != nil {
			spellings = append(spellings, receiver.Class.Scope.Mangle(name))
		}
		for _, spelling := range spellings {
			if owner := t.e.Classes.Owner(receiver, spelling); owner != nil {
				t.stepIntoClass(receiver, owner, spelling)
				return true
			}
		}
	}
	return false
}

func (t *trail) stepIntoFunction(name string) bool {
	f := t.place.File
	if f == nil || f.File == nil || f.Kind(t.place.Node) != syntax.FunctionDef {
		return false
	}
	scope := f.ScopeOf(t.place.Node)
	if !slices.Contains(definedIn(f, scope), name) {
		return false
	}
	binding := scope.Own(name).Bindings[0]
	t.value = t.e.Variables.Bound(f, binding)
	t.arrive(world.Place{File: f, Node: binding}, f.Qualname(scope)+"."+name, schema.FoundVariable)
	return true
}

func (t *trail) stepIntoModule(m *world.Module, name string) {
	if f := m.File(); f != nil && f.File != nil && f.Origin == schema.InProject {
		if symbol := f.Module.Own(name); symbol != nil && len(symbol.Bindings) > 0 {
			t.home = world.Place{File: f, Node: symbol.Bindings[0]}
		}
	}
	t.value = t.e.Members.Attribute(types.OfModule(m), name)
	places, first := t.e.World.MemberDefinitions(m, name), t.value.Alternatives()[0]
	if len(places) == 0 {
		t.place, t.qualname, t.kind, t.origin = world.Place{File: m.File()}, joinName(m.Name, name), schema.FoundVariable, m.Origin
	} else {
		place := places[0]
		spelt := name
		if kind := place.File.Kind(place.Node); kind != syntax.Alias {
			spelt = place.File.Text(cmp.Or(place.File.Kid(place.Node, 0), place.Node))
		}
		t.arrive(place, joinName(place.File.Name, spelt), schema.FoundVariable)
	}
	if first.Kind == types.ModuleObject {
		t.arriveAtModule(first.Module)
	}
	// Importing a submodule works even where its package has something else under that name.
	if child := m.Child(name); child != nil && first.Kind != types.ModuleObject {
		t.value = &types.Type{Kind: types.Union, Args: append(slices.Clone(t.value.Alternatives()), types.OfModule(child))}
	}
}

func (t *trail) stepIntoClass(receiver *types.Type, owner *world.Class, name string) {
	place, kind, member := owner.Place, schema.FoundAttribute, owner.Own()[name]
	if member != nil {
		place.Node = cmp.Or(member.Node(), owner.Node)
	}
	if receiver.Class != nil && receiver.Class.File.Origin == schema.InProject {
		t.home = receiver.Class.Place
	}
	if receiver.Kind == types.ClassObject && t.e.Classes.ClassHas(receiver.Class, name) {
		receiver = types.ExactInstance(receiver.Class)
	}
	t.value = t.e.Members.Attribute(receiver, name)
	switch t.arrive(place, owner.Qualname+"."+name, kind); {
	case place == owner.Place:
		t.kind = kind
	case member.Symbol != nil && t.e.Members.IsProperty(owner, member):
		t.kind = schema.FoundProperty
	case t.kind == schema.FoundFunction:
		t.kind = schema.FoundMethod
	}
}

// arrive notes a binding. Its kind is that of its statement, or else of its value, or else the one given.
func (t *trail) arrive(place world.Place, name string, otherwise schema.LookupKind) {
	t.place, t.qualname, t.origin = place, name, place.File.Origin
	switch kind, value := place.File.Kind(place.Node), t.value.Alternatives()[0].Kind; {
	case kind == syntax.FunctionDef || kind != syntax.ClassDef && value == types.FunctionObject:
		t.kind = schema.FoundFunction
	case kind == syntax.ClassDef || value == types.ClassObject:
		t.kind = schema.FoundClass
	default:
		t.kind = otherwise
	}
	if t.origin == schema.InProject {
		t.home = place
	}
}

func (t *trail) arriveAtModule(m *world.Module) {
	t.place, t.qualname, t.kind, t.origin = world.Place{File: m.File()}, m.Name, schema.FoundModule, m.Origin
	if m.Origin == schema.InProject && m.File() != nil {
		t.home = t.place
	}
}

func (t *trail) signatures() string {
	found, open := signature.With(infer.New(t.world)).Signatures(t.value)
	if f := t.place.File; (len(found) == 0 || open != "") && f != nil && f.File != nil && f.Kind(t.place.Node) == syntax.FunctionDef {
		// A decorator hides the parameters that it takes; those that are written are still worth seeing.
		found = []signature.Signature{{Func: f.FunctionAt(t.place.Node)}}
	}
	if t.kind != schema.FoundFunction && t.kind != schema.FoundMethod && t.kind != schema.FoundClass {
		found = nil
	}
	var texts []string
	for _, signature := range found {
		// A model takes any member's name for a keyword, and its methods would drown its fields.
		if fields := framework.ModelFields(t.world, t.value); signature.Func == nil && len(fields) > 0 {
			signature.Params = nil
			for _, field := range fields {
				if field.IsKeyword {
					signature.Params = append(signature.Params, world.Param{Name: field.Name, Kind: syntax.ParamKeywordOnly})
				}
			}
		}
		if text := hint.Signature(signature, t.reached[strings.LastIndexByte(t.reached, '.')+1:]); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return hint.JSON(texts)
}

func (t *trail) fields() string {
	var texts []string
	for _, field := range framework.ModelFields(t.world, t.value) {
		texts = append(texts, field.String())
	}
	return hint.JSON(texts)
}

// miss makes the inquiry that verifying would make about a part that was not found.
func (t *trail) miss(name string) schema.Lookup {
	receivers := t.receivers()
	// An attribute may hold other values than the one that its class gives it.
	if len(receivers) == 0 || t.kind != schema.FoundModule && t.kind != schema.FoundClass && receivers[0].IsPlaceholder() {
		receivers = append(receivers, types.Anything)
	}
	in := check.Member(t.world, t.from, receivers, name)
	row := schema.Lookup{Reached: t.reached, MissID: t.add(in)}
	if !slices.ContainsFunc(receivers, (*types.Type).IsKnown) {
		return row
	}
	row.Origin, row.Installed = in.Origin, in.Installed
	row.Advice = func() string {
		if advice := in.Advice(); advice != "" || receivers[0].Module == nil {
			return advice
		}
		return hint.InOtherPythons(t.from.Runtime, receivers[0].Module.Name+"."+name, "")
	}
	row.Suggestions = func() string {
		var names []string
		for _, receiver := range slices.DeleteFunc(slices.Clone(receivers), func(r *types.Type) bool { return !r.IsKnown() }) {
			methods, others := infer.New(t.world).Members.MemberNames(receiver)
			names = slices.Concat(names, methods, others)
		}
		return nearNames(t.reached, name, names)
	}
	return row
}
