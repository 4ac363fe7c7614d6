package sqldb

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// jsonRows is the top of a JSON_TABLE, or a NESTED PATH.
type jsonRows struct {
	path jsonPath
	// cells fill their columns of a row, from a part of the document and its number.
	cells  []func(row sql.Row, part any, number int)
	nested []jsonRows
}

func (p *planner) jsonTable(lateral *scope, written *ast.JSONTableExpr) *source {
	var data *expr
	free := p.outside(func() { data = p.scalar(lateral, written.Data) })
	s := p.newSource(written.Alias.String())
	top := p.jsonRows(s, written.Spec)
	s.free, s.explain = free, func() string { return "JSON_TABLE AS " + s.name }
	s.load = remembered(free, func() *content {
		if value := data.eval(); value != nil {
			return s.holding(p.expand(top, p.document(value), make(sql.Row, len(s.columns))))
		}
		return s.holding(nil)
	})
	return s
}

func (p *planner) jsonRows(s *source, spec *ast.JSONTableSpec) jsonRows {
	level := jsonRows{path: parsePath(spec.Path)}
	for _, column := range spec.Columns {
		if column.Spec != nil {
			level.nested = append(level.nested, p.jsonRows(s, column.Spec))
			continue
		}
		kind := must(types.ColumnTypeToType(&column.Type))
		shown := widened(kind)
		if text, ok := kind.(sql.StringType); ok && text.Collation() == sql.Collation_Unspecified {
			shown = types.LongText
		}
		place := s.addDerived(column.Name.String(), literal(nil, shown)).column
		cell := func(_ any, number int) any { return int64(number) }
		if !column.Type.Autoincrement {
			cell = p.jsonCell(column, kind)
		}
		level.cells = append(level.cells, func(row sql.Row, part any, number int) { row[place] = cell(part, number) })
	}
	return level
}

func (p *planner) jsonCell(column *ast.JSONTableColDef, kind sql.Type) func(part any, _ int) any {
	path, options := parsePath(column.Opts.Path), column.Opts
	otherwise := func(written ast.Expr, refuse bool, fault string) any {
		if refuse {
			fail("column %s of JSON_TABLE has %s", column.Name.String(), fault)
		} else if written == nil {
			return nil
		}
		value := p.scalar(nil, written).eval()
		if text, ok := value.(string); ok {
			value = p.document(text)
		}
		value, _ = p.fromJSON(value, kind)
		return value
	}
	return func(part any, _ int) any {
		found := p.follow(path, part)
		if options.Exists {
			found = []any{int64(min(len(found), 1))}
		}
		switch {
		case len(found) == 0:
			return otherwise(options.ValOnEmpty, options.ErrorOnEmpty, "no value")
		case len(found) > 1 && types.IsJSON(kind):
			return types.JSONDocument{Val: found}
		case len(found) == 1:
			if value, ok := p.fromJSON(found[0], kind); ok {
				return value
			}
		}
		return otherwise(options.ValOnError, options.ErrorOnError, "a value that does not fit its type")
	}
}

// fromJSON returns false if the part does not fit the type.
func (p *planner) fromJSON(part any, kind sql.Type) (any, bool) {
	if types.IsJSON(kind) && part != nil {
		return types.JSONDocument{Val: part}, true
	}
	switch value := part.(type) {
	case nil:
		return nil, true
	case []any, map[string]any:
		return nil, false
	case bool:
		if familyOf(kind) != texts {
			part = p.toInteger(value)
		}
	}
	if text, ok := kind.(sql.StringType); ok {
		if value := p.unquoted(part); int64(len([]rune(value))) <= text.MaxCharacterLength() {
			return value, true
		}
		return nil, false
	}
	value, fit, err := kind.Convert(p.ctx, part)
	if err != nil || fit != sql.InRange {
		return nil, false
	}
	return plain(value), true
}

// expand returns a row for each part that the path finds, or one for each of that part's nested rows.
func (p *planner) expand(level jsonRows, document any, outer sql.Row) (rows []sql.Row) {
	for i, part := range p.follow(level.path, document) {
		row, before := slices.Clone(outer), len(rows)
		for _, fill := range level.cells {
			fill(row, part, i+1)
		}
		p.keep(rowBytes(row))
		for _, nested := range level.nested {
			rows = append(rows, p.expand(nested, part, row)...)
		}
		if len(rows) == before {
			rows = append(rows, row)
		}
	}
	return rows
}
