package resolve

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/schema"
)

// trail follows the parts of a dotted name, one member at a time.
type trail struct {
	*Program
	e    *infer.Evaluator
	from *infer.File
	// intoFunctions lets a part name a def or class inside a function, as qualified names do.
	intoFunctions bool

	// reached is the name so far, and these are what it stands for.
	reached, qualname, kind string
	value                   *infer.Type
	place                   infer.Place
	origin                  infer.Origin
	// home is the last place on the way that lies in the project.
	home infer.Place
}

func (q *questions) trail(from *infer.File, start *infer.Type, reached string) *trail {
	if from.File == nil {
		from = q.world.EmptyFile()
	}
	t := &trail{Program: q.Program, e: q.world.NewEvaluator(), from: from, value: start, reached: reached}
	if t.arriveAtModule(start.Alternatives()[0].Module); reached == "" {
		t.home = infer.Place{}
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
		Found: true, Reached: t.reached, Qualname: t.qualname, Kind: t.kind, Origin: string(t.origin),
		DefinedAt: hint.Location(t.world, t.place), Signatures: t.signatures,
		Installed: func() string { return hint.Version(t.from.Runtime, t.origin, t.qualname) },
	}
	if t.home.File != nil {
		rel, _ := filepath.Rel(t.project.Root, t.home.File.Path)
		if row.File, row.Line = filepath.ToSlash(rel), 1; t.home.Node != syntax.None {
			row.Line = t.home.Line()
		}
	}
	return row
}

// receivers returns what the name so far may be. People write Class.name for an instance's members too.
func (t *trail) receivers() []*infer.Type {
	all := slices.Clone(receiversOf(t.e, t.value))
	for _, receiver := range all {
		if receiver.Kind == infer.ClassObject {
			all = append(all, receiver.Class.ExactInstance())
		}
	}
	return all
}

func (t *trail) step(name string) bool {
	if t.intoFunctions && t.stepIntoFunction(name) {
		return true
	}
	for _, receiver := range t.receivers() {
		if receiver.Kind == infer.ModuleObject && t.e.World.ModuleHas(receiver.Module, name) {
			t.stepIntoModule(receiver.Module, name)
			return true
		}
		spellings := []string{name}
		if receiver.Class != nil && receiver.Class.Scope != nil {
			spellings = append(spellings, receiver.Class.Scope.Mangle(name))
		}
		for _, spelling := range spellings {
			if owner := t.e.Owner(receiver, spelling); owner != nil {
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
	t.value = t.e.Bound(f, binding)
	t.arrive(infer.Place{File: f, Node: binding}, qualname(f, scope)+"."+name, "variable")
	return true
}

func (t *trail) stepIntoModule(m *infer.Module, name string) {
	if f := m.File(); f != nil && f.File != nil && f.Origin == infer.InProject {
		if symbol := f.Module.Own(name); symbol != nil && len(symbol.Bindings) > 0 {
			t.home = infer.Place{File: f, Node: symbol.Bindings[0]}
		}
	}
	t.value = t.e.Attribute(m.Object(), name)
	places, first := t.e.World.MemberDefinitions(m, name), t.value.Alternatives()[0]
	if len(places) == 0 {
		t.place, t.qualname, t.kind, t.origin = infer.Place{File: m.File()}, joinName(m.Name, name), "variable", m.Origin
	} else {
		place := places[0]
		spelt := name
		if kind := place.File.Kind(place.Node); kind != syntax.Alias {
			spelt = place.File.Text(cmp.Or(place.File.Kid(place.Node, 0), place.Node))
		}
		t.arrive(place, joinName(place.File.Name, spelt), "variable")
	}
	if first.Kind == infer.ModuleObject {
		t.arriveAtModule(first.Module)
	}
	// Importing a submodule works even where its package has something else under that name.
	if child := m.Child(name); child != nil && first.Kind != infer.ModuleObject {
		t.value = &infer.Type{Kind: infer.Union, Args: append(slices.Clone(t.value.Alternatives()), child.Object())}
	}
}

func (t *trail) stepIntoClass(receiver *infer.Type, owner *infer.Class, name string) {
	place, kind, member := owner.Place, "attribute", owner.Own()[name]
	if member != nil {
		place.Node = cmp.Or(member.Node(), owner.Node)
	}
	if receiver.Class != nil && receiver.Class.File.Origin == infer.InProject {
		t.home = receiver.Class.Place
	}
	if receiver.Kind == infer.ClassObject && t.e.ClassHas(receiver.Class, name) {
		receiver = receiver.Class.ExactInstance()
	}
	t.value = t.e.Attribute(receiver, name)
	switch t.arrive(place, owner.Qualname+"."+name, kind); {
	case place == owner.Place:
		t.kind = kind
	case member.Symbol != nil && t.e.IsProperty(owner, member):
		t.kind = "property"
	case t.kind == "function":
		t.kind = "method"
	}
}

// arrive notes a binding. Its kind is that of its statement, or else of its value, or else the one given.
func (t *trail) arrive(place infer.Place, name, otherwise string) {
	t.place, t.qualname, t.origin = place, name, place.File.Origin
	switch kind, value := place.File.Kind(place.Node), t.value.Alternatives()[0].Kind; {
	case kind == syntax.FunctionDef || kind != syntax.ClassDef && value == infer.FunctionObject:
		t.kind = "function"
	case kind == syntax.ClassDef || value == infer.ClassObject:
		t.kind = "class"
	default:
		t.kind = otherwise
	}
	if t.origin == infer.InProject {
		t.home = place
	}
}

func (t *trail) arriveAtModule(m *infer.Module) {
	t.place, t.qualname, t.kind, t.origin = infer.Place{File: m.File()}, m.Name, "module", m.Origin
	if m.Origin == infer.InProject && m.File() != nil {
		t.home = t.place
	}
}

func (t *trail) signatures() string {
	found, open := t.world.NewEvaluator().Signatures(t.value)
	if f := t.place.File; (len(found) == 0 || open != "") && f != nil && f.File != nil && f.Kind(t.place.Node) == syntax.FunctionDef {
		// A decorator hides the parameters that it takes; those that are written are still worth seeing.
		found = []infer.Signature{{Func: f.FunctionAt(t.place.Node)}}
	}
	if t.kind != "function" && t.kind != "method" && t.kind != "class" {
		found = nil
	}
	var texts []string
	for _, signature := range found {
		if text := hint.Signature(signature, t.reached[strings.LastIndexByte(t.reached, '.')+1:]); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return jsonList(texts)
}

func (p *Program) inquire(from *infer.File, name string) *inquiry {
	return &inquiry{failure: &failure{Miss: schema.Miss{Name: name}}, Program: p, file: from, likely: true, e: p.world.NewEvaluator()}
}

// miss makes the inquiry that verifying would make about a part that was not found.
func (t *trail) miss(name string) schema.Lookup {
	receivers, in := t.receivers(), t.inquire(t.from, name)
	if !slices.ContainsFunc(receivers, isKnown) {
		return schema.Lookup{Reached: t.reached, Opening: infer.OpenUnknown}
	}
	in.lookIntoMember(receivers, syntax.None, name)
	// A built-in value takes no store, and one on an unknown object is not meant for the standard library.
	reachable := slices.ContainsFunc(in.receivers, func(r schema.Receiver) bool {
		return r.TakesAttributes && (r.Form != "module" || r.Origin != string(infer.InStdlib))
	})
	for _, receiver := range receivers {
		if receiver.Kind == infer.ModuleObject && len(receiver.Module.Dirs()) > 0 {
			in.addMissingChild(receiver.Module, name)
		}
	}
	row := schema.Lookup{
		Reached: t.reached, Origin: in.Origin, Installed: in.Installed, SpelledIn: in.spelling.SpelledIn,
		OpenIfKnown: strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__"),
	}
	row.Advice = func() string {
		if advice := in.Advice(); advice != "" || receivers[0].Module == nil {
			return advice
		}
		return hint.InOtherPythons(t.from.Runtime, receivers[0].Module.Name+"."+name, "")
	}
	row.Suggestions = func() string {
		var names []string
		for _, receiver := range slices.DeleteFunc(slices.Clone(receivers), func(r *infer.Type) bool { return !isKnown(r) }) {
			methods, others := t.world.NewEvaluator().MemberNames(receiver)
			names = slices.Concat(names, methods, others)
		}
		return nearNames(t.reached, name, names)
	}
	// An attribute may hold other values than the one that its class gives it.
	if t.kind != "module" && t.kind != "class" && receivers[0].IsPlaceholder() {
		in.open(infer.OpenUnknown)
	}
	in.excuse(&row, reachable)
	return row
}

// excuse copies into a row the first of each thing that could explain a missing name.
func (q *inquiry) excuse(row *schema.Lookup, takesStores bool) {
	for _, reason := range q.openings {
		if reason == infer.OpenListed {
			row.OpenIfKnown = true
		} else if row.Opening == "" {
			row.Opening = reason
		}
	}
	for _, supplier := range slices.Backward(q.suppliers) {
		if vague := supplier.How == infer.ByStoreOnUnknown || supplier.How == infer.ByQuoteAndSetattr; takesStores || !vague {
			row.Supplier = supplier.How + " in " + supplier.Source
		}
	}
	for _, dependency := range q.dependencies {
		if dependency.Trusted && (dependency.Provides || !dependency.ImportsKnown && row.Declared == "") {
			row.Declared = dependency.Name
		}
	}
}
