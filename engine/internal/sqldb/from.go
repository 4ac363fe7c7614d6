package sqldb

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hc/hc/schema"
)

// table binds one table of a FROM. lateral also has the tables before it.
func (p *planner) table(outer, lateral *scope, written ast.TableExpr) *source {
	switch written := written.(type) {
	case *ast.JSONTableExpr:
		return p.jsonTable(lateral, written)
	case *ast.TableFuncExpr:
		return p.call(lateral, written)
	case *ast.AliasedTableExpr:
		if written.Lateral {
			outer = lateral
		}
		alias := written.As.String()
		switch table := written.Expr.(type) {
		case ast.TableName:
			if written.AsOf == nil {
				return p.namedTable(outer, table, cmp.Or(alias, table.Name.String()))
			}
		case *ast.Subquery:
			return p.derived(outer, alias, &named{columns: table.Columns, bind: func() *query { return p.query(outer, table.Select) }})
		case *ast.ValuesStatement:
			return p.derived(outer, alias, &named{columns: table.Columns, bind: func() *query { return p.values(outer, table.Rows) }})
		}
	}
	panic(failure{sql.ErrUnsupportedSyntax.New(ast.String(written))})
}

func (p *planner) namedTable(outer *scope, written ast.TableName, alias string) *source {
	name, owner := written.Name.String(), written.DbQualifier.String()
	for s := outer; s != nil && owner == ""; s = s.outer {
		if cte := s.ctes[strings.ToLower(name)]; cte != nil {
			return p.derived(outer, alias, cte)
		}
	}
	if owner == "" && strings.EqualFold(name, "dual") {
		return p.dual()
	}
	if owner == "" {
		owner = p.ctx.GetCurrentDatabase()
		for s := outer; s != nil; s = s.outer {
			if s.view {
				owner = DatabaseName
			}
		}
	}
	if strings.EqualFold(owner, DatabaseName) {
		if view := p.view(name); view != nil {
			return p.derived(outer, alias, view)
		}
	}
	found, _, err := p.catalog.Table(p.ctx, owner, name)
	check(err)
	if own, ok := found.(*table); ok {
		return p.stored(alias, own.declared, func() *content { return must(own.content(p.ctx)) })
	}
	return p.engineTable(alias, found)
}

func (p *planner) dual() *source {
	s := p.newSource("")
	one := &content{len: 1}
	s.load, s.explain = func() *content { return one }, func() string { return "dual" }
	return s
}

func (p *planner) stored(alias string, declared *schema.Table, load func() *content) *source {
	s := p.newSource(alias)
	s.stored, s.declared, s.load = true, declared.Columns(), remembered(nil, load)
	s.explain = func() string { return declared.Name + " AS " + alias }
	for _, column := range s.declared {
		s.add(column.Name, &expr{kind: sqlType(column.Type), collating: collating{byBytes, columnCollation}})
	}
	return s
}

// engineTable reads a table of information_schema.
func (p *planner) engineTable(alias string, table sql.Table) *source {
	if described, ok := table.(sql.CatalogTable); ok {
		table = described.AssignCatalog(p.catalog)
	}
	if columns, ok := table.(sql.DynamicColumnsTable); ok {
		must(columns.AllColumns(p.ctx)) // it keeps them, and has no rows without
	}
	s, columns := p.newSource(alias), table.Schema(p.ctx)
	for _, column := range columns {
		kind := widened(column.Type)
		if types.IsEnum(kind) || types.IsSet(kind) {
			kind = types.CreateLongText(sql.Collation_Information_Schema_Default)
		}
		s.addDerived(column.Name, literal(nil, kind))
	}
	s.explain = func() string { return table.Name() + " AS " + alias }
	s.load = remembered(nil, func() *content {
		rows := must(sql.RowIterToRows(p.ctx, sql.NewTableRowIter(p.ctx, table, must(table.Partitions(p.ctx)))))
		return newContent(len(rows), s.declared, func(row, column int) any {
			value := plain(rows[row][column])
			if value != nil && familyOf(s.columns[column].kind) == texts && familyOfValue(value) != texts {
				return must(columns[column].Type.SQL(p.ctx, nil, value)).ToString()
			}
			return value
		})
	})
	return s
}

// named is a CTE, a view or a derived table. It is bound once, and run once, however often it is named.
type named struct {
	columns ast.Columns
	bind    func() *query
	binding bool
	// round, if set, gives a recursive CTE's name for itself.
	round func(alias string) *source

	query *query
	free  []*expr
	uses  int
	load  func() *content
}

// view returns nil if there is none of the name.
func (p *planner) view(name string) *named {
	name = strings.ToLower(name)
	if p.views[name] != nil {
		return p.views[name]
	}
	views := must(must(p.catalog.Database(p.ctx, DatabaseName)).(*database).viewsFor(p.ctx))
	i := slices.IndexFunc(views, func(view View) bool { return strings.EqualFold(view.Name, name) })
	if i < 0 {
		return nil
	}
	check(views[i].Err)
	p.views[name] = &named{bind: func() *query {
		parsed, ok := must(parse(p.ctx, normalize(views[i].SQL), ast.ParserOptions{}, onlyReads)).(ast.SelectStatement)
		if !ok {
			fail("the view %s is not a SELECT", name)
		}
		return p.query(&scope{view: true}, parsed)
	}}
	return p.views[name]
}

func (p *planner) derived(outer *scope, alias string, n *named) *source {
	switch {
	case n.round != nil:
		return n.round(alias)
	case n.binding:
		fail("%s refers to itself, which only a recursive CTE may, after its first SELECT", alias)
	case n.query == nil:
		n.binding = true
		n.free = p.outside(func() { n.query = n.bind() })
		n.binding = false
	}
	n.uses++
	p.read = append(p.read, n.free...)
	s, q := p.newSource(alias), n.query
	for i, name := range renamed(q.names, n.columns) {
		s.addDerived(name, q.outputs[i])
	}
	if n.load == nil {
		n.load = remembered(n.free, func() *content {
			var rows []sql.Row
			for range q.rows {
				rows = append(rows, evalAll(q.outputs))
				p.keep(rowBytes(rows[len(rows)-1]))
			}
			return s.holding(rows)
		})
	}
	s.free, s.load = n.free, n.load
	s.explain = func() string { return outline(alias, q.explain()) }
	repeated := false
	for around := outer; around != nil; around = around.outer {
		repeated = repeated || around.repeats || len(around.columns) > 0
	}
	s.stream = func(yield func() bool) bool {
		if n.uses > 1 || repeated && len(n.free) == 0 {
			return false
		}
		q.rows(func() bool {
			s.move(position{values: evalAll(q.outputs)})
			return yield()
		})
		return true
	}
	return s
}

func renamed(names []string, columns ast.Columns) []string {
	if len(columns) == 0 {
		return names
	}
	if len(columns) != len(names) {
		check(sql.ErrColumnCountMismatch.New())
	}
	return each(columns, ast.ColIdent.String)
}
