package check

import (
	"slices"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// Miss is one failed lookup with all that was seen around it, before it has an id.
type Miss struct {
	schema.Miss
	world *world.World
	file  *world.File

	receivers    []schema.Receiver
	openings     []infer.Opening
	suppliers    supply.Suppliers
	guards       []guard.Guard
	dependencies []schema.Dependency
	signatures   []signatureRows
	keywords     []string
	pairings     []schema.Pairing
	spelling     *schema.Spelling
	// reference describes it for hc why.
	reference Reference
	// settled is set once a row is sure to excuse it.
	settled bool
	crash   string
}

type signatureRows struct {
	schema.Signature
	parameters []schema.Parameter
}

// unjudged returns the reason under which a miss is counted as neither confirmed nor refuted, or "".
func (m *Miss) unjudged() string {
	switch {
	case m.Kind.FollowsName() && m.Kind != schema.MissCall && m.Kind != schema.MissArgument:
		// These are no references.
		return ""
	case len(m.openings) > 0:
		return string(m.openings[0].Kind)
	case slices.ContainsFunc(m.dependencies, func(d schema.Dependency) bool { return d.Trusted && (d.Provides || !d.ImportsKnown) }):
		return schema.NotInstalled
	default:
		return ""
	}
}

// inquiry gathers what bears on one miss. It has an evaluator of its own, so that what it finds does not
// depend on which other misses were looked into.
type inquiry struct {
	*Miss
	e       *infer.Evaluator
	settles schema.Shortcut
	// hasObject is set if the receiver may be something known, other than None.
	hasObject bool
	// receiver is the expression that a member is read from, or None.
	receiver syntax.ID
}

func (q *inquiry) open(openings ...infer.Opening) {
	for _, opening := range openings {
		if opening.Kind != "" && !infer.HasOpening(q.openings, opening.Kind) {
			q.openings = append(q.openings, opening)
			q.settled = q.settled || q.settles.Holds(q.Kind, schema.Openings, string(opening.Kind))
		}
	}
}

func (q *inquiry) openAt(kind schema.OpeningKind, at world.Place) {
	q.open(infer.Opening{Kind: kind, At: at})
}

func (q *inquiry) supply(suppliers ...supply.Supplier) {
	q.suppliers.Add(suppliers...)
	for _, supplier := range q.suppliers {
		q.settled = q.settled || q.settles.Holds(q.Kind, schema.Suppliers, string(supplier.Kind))
	}
}

func (q *inquiry) findGuards(node, receiver syntax.ID, name string) {
	if !q.settled {
		q.guards = append(q.guards, guard.Around(q.e.Quick(), guard.Subject{Place: q.file.At(node), Name: name, Receiver: receiver, Changed: q.Kind == schema.MissBroken})...)
	}
}

// askSpelling lets an excuse ask whether a name is known anywhere, which is too costly to find out unasked.
func (q *inquiry) askSpelling(name string) {
	w, runtime := q.world, q.file.Runtime
	q.spelling = &schema.Spelling{
		SpelledIn: func() string { return string(supply.SpelledIn(w, runtime, name)) },
		JoinedIn:  func() string { return supply.JoinedIn(w, runtime, name) },
	}
}
