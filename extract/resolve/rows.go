package resolve

import (
	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/schema"
)

// failure is one failed lookup with all that was seen around it, before it has an id.
type failure struct {
	schema.Miss
	receivers    []schema.Receiver
	openings     []string
	suppliers    []infer.Supplier
	guards       []guard.Guard
	dependencies []schema.Dependency
	signatures   []signatureRows
	keywords     []string
	pairings     []schema.Pairing
	spelling     *schema.Spelling
	// dropped marks one that no wanted finding can come of.
	dropped bool
	crash   string
}

type signatureRows struct {
	schema.Signature
	parameters []schema.Parameter
}

// rows holds the helper tables.
type rows struct {
	misses       []schema.Miss
	receivers    []schema.Receiver
	openings     []schema.Opening
	suppliers    []schema.Supplier
	spellings    []schema.Spelling
	guards       []schema.Guard
	dependencies []schema.Dependency
	signatures   []schema.Signature
	parameters   []schema.Parameter
	keywords     []schema.Keyword
	pairings     []schema.Pairing
	ignores      []schema.Ignore
	syntax       []schema.Syntax
}

func (r *rows) add(f *failure) {
	id := len(r.misses) + 1
	f.ID = id
	r.misses = append(r.misses, f.Miss)
	for _, receiver := range f.receivers {
		receiver.MissID = id
		r.receivers = append(r.receivers, receiver)
	}
	for _, reason := range f.openings {
		r.openings = append(r.openings, schema.Opening{MissID: id, Reason: reason})
	}
	for _, supplier := range f.suppliers {
		r.suppliers = append(r.suppliers, schema.Supplier{MissID: id, How: supplier.How, Source: supplier.Source})
	}
	if f.spelling != nil {
		f.spelling.MissID = id
		r.spellings = append(r.spellings, *f.spelling)
	}
	for _, each := range f.guards {
		r.guards = append(r.guards, schema.Guard{MissID: id, Kind: each.Kind, Detail: each.Detail})
	}
	for _, dependency := range f.dependencies {
		dependency.MissID = id
		r.dependencies = append(r.dependencies, dependency)
	}
	for _, pairing := range f.pairings {
		pairing.MissID = id
		r.pairings = append(r.pairings, pairing)
	}
	for _, keyword := range f.keywords {
		r.keywords = append(r.keywords, schema.Keyword{MissID: id, Name: keyword})
	}
	for _, signature := range f.signatures {
		signature.ID, signature.MissID = len(r.signatures)+1, id
		r.signatures = append(r.signatures, signature.Signature)
		for _, parameter := range signature.parameters {
			parameter.SignatureID = signature.ID
			r.parameters = append(r.parameters, parameter)
		}
	}
}

// of returns a helper table, or nil for any other.
func (r *rows) of(table *schema.Table) schema.Rows {
	switch table {
	case schema.Misses:
		return schema.RowsOf(table, r.misses)
	case schema.Receivers:
		return schema.RowsOf(table, r.receivers)
	case schema.Openings:
		return schema.RowsOf(table, r.openings)
	case schema.Suppliers:
		return schema.RowsOf(table, r.suppliers)
	case schema.Spellings:
		return schema.RowsOf(table, r.spellings)
	case schema.Guards:
		return schema.RowsOf(table, r.guards)
	case schema.Dependencies:
		return schema.RowsOf(table, r.dependencies)
	case schema.Signatures:
		return schema.RowsOf(table, r.signatures)
	case schema.Parameters:
		return schema.RowsOf(table, r.parameters)
	case schema.Keywords:
		return schema.RowsOf(table, r.keywords)
	case schema.Pairings:
		return schema.RowsOf(table, r.pairings)
	case schema.Ignores:
		return schema.RowsOf(table, r.ignores)
	case schema.SyntaxNotes:
		return schema.RowsOf(table, r.syntax)
	default:
		return nil
	}
}
