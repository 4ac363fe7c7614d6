package check

import (
	"fmt"
	"reflect"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/schema"
)

// Tables holds the helper tables from which the rules and excuses decide.
type Tables struct {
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

// Add gives a miss its id, and adds its rows.
func (t *Tables) Add(m *Miss) {
	id := len(t.misses) + 1
	m.ID = id
	t.misses = append(t.misses, m.Miss)
	for _, row := range m.receivers {
		row.MissID = id
		t.receivers = append(t.receivers, row)
	}
	for _, opening := range m.openings {
		row := schema.Opening{MissID: id, Kind: opening.Kind}
		row.File, row.Line = hint.Position(m.world, opening.At)
		t.openings = append(t.openings, row)
	}
	for _, supplier := range m.suppliers {
		row := schema.Supplier{MissID: id, Kind: supplier.Kind, Source: supplier.Source}
		row.File, row.Line = hint.Position(m.world, supplier.At)
		t.suppliers = append(t.suppliers, row)
	}
	if m.spelling != nil {
		m.spelling.MissID = id
		t.spellings = append(t.spellings, *m.spelling)
	}
	for _, each := range m.guards {
		t.guards = append(t.guards, schema.Guard{MissID: id, Kind: each.Kind, Detail: each.Detail, File: m.File, Line: each.Line})
	}
	for _, row := range m.dependencies {
		row.MissID = id
		t.dependencies = append(t.dependencies, row)
	}
	for _, row := range m.pairings {
		row.MissID = id
		t.pairings = append(t.pairings, row)
	}
	for _, keyword := range m.keywords {
		t.keywords = append(t.keywords, schema.Keyword{MissID: id, Name: keyword})
	}
	for _, row := range m.signatures {
		row.ID, row.MissID = len(t.signatures)+1, id
		t.signatures = append(t.signatures, row.Signature)
		for _, parameter := range row.parameters {
			parameter.SignatureID = row.ID
			t.parameters = append(t.parameters, parameter)
		}
	}
}

// trackCells counts the cells that are worked out late, in the rows that are added until it is done, as work on a file.
func (t *Tables) trackCells(file *Observed) (done func()) {
	var tables []reflect.Value
	var lengths []int
	for _, rows := range []any{&t.misses, &t.receivers, &t.openings, &t.suppliers, &t.spellings, &t.guards, &t.dependencies, &t.signatures, &t.parameters, &t.pairings} {
		table := reflect.ValueOf(rows).Elem()
		tables, lengths = append(tables, table), append(lengths, table.Len())
	}
	return func() {
		for i, table := range tables {
			for row := lengths[i]; row < table.Len(); row++ {
				for _, field := range table.Index(row).Fields() {
					if cell, ok := field.Addr().Interface().(*func() string); ok && *cell != nil {
						compute := *cell
						*cell = func() (text string) {
							file.track(func() { text = compute() })
							return text
						}
					}
				}
			}
		}
	}
}

// Rows returns a helper table.
func (t *Tables) Rows(table *schema.Table) (schema.Rows, error) {
	switch table {
	case schema.Misses:
		return schema.RowsOf(table, t.misses), nil
	case schema.Receivers:
		return schema.RowsOf(table, t.receivers), nil
	case schema.Openings:
		return schema.RowsOf(table, t.openings), nil
	case schema.Suppliers:
		return schema.RowsOf(table, t.suppliers), nil
	case schema.Spellings:
		return schema.RowsOf(table, t.spellings), nil
	case schema.Guards:
		return schema.RowsOf(table, t.guards), nil
	case schema.Dependencies:
		return schema.RowsOf(table, t.dependencies), nil
	case schema.Signatures:
		return schema.RowsOf(table, t.signatures), nil
	case schema.Parameters:
		return schema.RowsOf(table, t.parameters), nil
	case schema.Keywords:
		return schema.RowsOf(table, t.keywords), nil
	case schema.Pairings:
		return schema.RowsOf(table, t.pairings), nil
	case schema.Ignores:
		return schema.RowsOf(table, t.ignores), nil
	case schema.SyntaxNotes:
		return schema.RowsOf(table, t.syntax), nil
	default:
		return nil, fmt.Errorf("table %s is not part of a narrowed snapshot", table.Name)
	}
}
