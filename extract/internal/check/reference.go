package check

import (
	"cmp"
	"strings"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Site is where a reference stands.
type Site struct {
	File      string
	Line, Col int
}

// Reference is what became of one lookup: it was found, it failed, or it could not be made.
type Reference struct {
	Site   Site
	Kind   schema.MissKind
	Symbol string
	// Target is what it resolved to.
	Target string
	// MissID is its row of _misses, if it failed.
	MissID int
	// Unknown says why it could not be made.
	Unknown string
	// File and Line are those of the target, or of the place where the trail was lost.
	File string
	Line int
}

// traces reports whether a node starts on a line whose references are wanted.
func (o *observer) traces(node syntax.ID) bool {
	return o.Lines != nil && o.Lines[o.rel][o.file.Line(o.file.Nodes[node].Start)]
}

func (o *observer) trace(kind schema.MissKind, node syntax.ID, symbol string, at world.Place, r Reference) {
	r.Kind, r.Symbol, r.Site.File = kind, symbol, o.rel
	r.Site.Line, r.Site.Col = o.file.Position(o.file.Nodes[node].Start)
	r.File, r.Line = hint.Position(o.world, at)
	o.references = append(o.references, r)
}

// traceUnknown records a lookup on an expression whose value is unknown.
func (o *observer) traceUnknown(kind schema.MissKind, node syntax.ID, symbol string, expression syntax.ID) {
	if o.traces(node) {
		at, why := trail{e: o.e}.explain(o.file.At(expression))
		o.trace(kind, node, symbol, at, Reference{Unknown: why})
	}
}

// traceLoss records where the receiver of a miss became unknown.
func (q *inquiry) traceLoss(expression syntax.ID) {
	at, why := trail{e: infer.New(q.world)}.explain(q.file.At(expression))
	q.reference.Unknown = why
	q.reference.File, q.reference.Line = hint.Position(q.world, at)
}

// traceMember records the member that a receiver has.
func (o *observer) traceMember(kind schema.MissKind, node syntax.ID, receiver *types.Type, name string) {
	if !o.traces(node) {
		return
	}
	if m := receiver.Module; m == nil {
		owner := o.e.Classes.Owner(receiver, name)
		o.trace(kind, node, name, owner.PlaceOf(name), Reference{Target: owner.Qualname + "." + name})
	} else {
		at := cmp.Or(m.Child(name), m).File().At(syntax.None)
		if places := o.world.MemberDefinitions(m, name); len(places) > 0 {
			at = places[0]
		}
		o.trace(kind, node, name, at, Reference{Target: m.Name + "." + name})
	}
}

// traceName records what binds a name. provided names it, where the file itself does not bind it.
func (o *observer) traceName(node syntax.ID, provided string) {
	if !o.traces(node) {
		return
	}
	var at world.Place
	if places := o.e.Modules.Definitions(o.file, node); len(places) > 0 && !strings.HasPrefix(provided, "builtins.") {
		at = places[0]
		name := o.file.Text(node)
		if world.IsDefinition(at) {
			name = at.File.Text(at.File.Kid(at.Node, 0))
		}
		if scope := at.File.ScopeAt(at.Node); scope.Kind >= python.FunctionScope && !world.IsDefinition(at) {
			provided = "a local variable"
		} else {
			provided = at.File.Qualname(scope) + "." + name
		}
	}
	if module := o.e.Value(o.file, node).Module; module != nil {
		provided, at = module.Name, module.File().At(syntax.None)
	}
	o.trace(schema.MissName, node, o.file.Text(node), at, Reference{Target: provided})
}
