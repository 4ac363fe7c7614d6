package sqldb

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hc/hc/schema"
)

// source is one table of a search: a base table, or a derived one that is run once and kept.
type source struct {
	table   stored
	derived sql.Node
	name    string
	columns []schema.Column
	ids     sql.ColSet
	offset  int  // of its first column, after the enclosing row
	outer   bool // the right side of a LEFT JOIN
	// These are set by load.
	content *content
	wanted  []int
}

// stored is a table whose cells are read on demand: a base table, or a call of a table function.
type stored interface {
	sql.Table
	declaration() *schema.Table
	content(ctx *sql.Context) (*content, error)
}

// readable returns the base table or uncorrelated derived table that a node of a FROM stands for, or nil.
func readable(node sql.Node) sql.Node {
	node = uncached(node)
	if alias, ok := node.(*plan.TableAlias); ok {
		node = alias.Child
	}
	switch node := node.(type) {
	case *plan.ResolvedTable:
		if _, ok := node.Table.(stored); ok {
			return node
		}
	case *plan.SubqueryAlias:
		if node.CanCacheResults() && !node.IsLateral {
			return node
		}
	}
	return nil
}

func uncached(node sql.Node) sql.Node {
	if cached, ok := node.(*plan.CachedResults); ok {
		return cached.Child
	}
	return node
}

// newSource takes a node that is readable.
func newSource(ctx *sql.Context, node sql.Node) source {
	named := uncached(node).(plan.TableIdNode)
	made := source{name: named.Name(), ids: named.Columns()}
	node = readable(node)
	if base, ok := node.(*plan.ResolvedTable); ok {
		made.table = base.Table.(stored)
		made.columns = made.table.declaration().Columns()
		return made
	}
	made.derived = node
	for _, column := range node.Schema(ctx) {
		made.columns = append(made.columns, schema.Column{Name: column.Name, Type: indexType(column.Type)})
	}
	return made
}

// indexType is the kind of index that a derived column could have; JSON stands for none.
func indexType(columnType sql.Type) schema.Type {
	switch {
	case types.IsSigned(columnType):
		return schema.Integer
	case types.IsTextOnly(columnType):
		return schema.Text
	}
	return schema.JSON
}

func (s *source) load(ctx *sql.Context, enclosing sql.Row) (err error) {
	if s.table != nil {
		s.wanted = sessionOf(ctx).wanted(s.table.declaration())
		s.content, err = s.table.content(ctx)
		return err
	}
	node, _, err := transform.Node(ctx, s.derived, plan.PrependRowInPlan(enclosing, false))
	if err != nil {
		return err
	}
	iter, err := sessionOf(ctx).builder.Build(ctx, node, enclosing)
	if err != nil {
		return err
	}
	rows, err := sql.RowIterToRows(ctx, iter)
	if err != nil {
		return err
	}
	for i, row := range rows {
		rows[i] = row[len(row)-len(s.columns):]
	}
	for i := range s.columns {
		s.wanted = append(s.wanted, i)
	}
	s.content = newContent(len(rows), s.columns, func(row, column int) any { return rows[row][column] })
	return nil
}
