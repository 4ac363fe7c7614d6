package sqldb

import (
	"cmp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/information_schema"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
)

// informationSchema is the engine's, with the views' descriptions.
type informationSchema struct {
	sql.Database
	described *database
}

func (s informationSchema) GetTableInsensitive(ctx *sql.Context, name string) (sql.Table, bool, error) {
	found, ok, err := s.Database.GetTableInsensitive(ctx, name)
	switch shared := found.(type) {
	case *information_schema.InformationSchemaTable:
		own := *shared // the engine writes to it while it plans
		switch own.TableName {
		case information_schema.SchemaPrivilegesTableName, information_schema.TablePrivilegesTableName,
			information_schema.UserPrivilegesTableName, information_schema.UserAttributesTableName:
			// The engine reads these from its database of accounts, which is not in use.
			own.Reader = func(*sql.Context, sql.Catalog) (sql.RowIter, error) { return sql.RowsToRowIter(), nil }
		case information_schema.TablesTableName:
			own.Reader = func(ctx *sql.Context, catalog sql.Catalog) (sql.RowIter, error) {
				rows, err := shared.Reader(ctx, catalog)
				if err != nil {
					return nil, err
				}
				return s.describeViews(ctx, rows, own.TableSchema, func(view View, row sql.Row) {
					if view.Doc != "" {
						row[own.TableSchema.IndexOfColName("table_comment")] = view.Doc
					}
				})
			}
		}
		found = &own
	case *information_schema.ColumnsTable:
		read, at := shared.RowIter, shared.TableSchema.IndexOfColName
		shared.RowIter = func(ctx *sql.Context, catalog sql.Catalog, columns sql.Schema) (sql.RowIter, error) {
			rows, err := read(ctx, catalog, columns)
			if err != nil {
				return nil, err
			}
			return s.describeViews(ctx, rows, shared.TableSchema, func(view View, row sql.Row) {
				if column := view.declared(textOf(ctx, row[at("column_name")])); column != nil {
					row[at("column_comment")], row[at("column_type")] = column.Comment, column.Type.String()
					row[at("data_type")], _, _ = strings.Cut(column.Type.String(), "(")
				}
			})
		}
	}
	return found, ok, err
}

// declared returns nil if the view does not declare the column.
func (v View) declared(name string) *sql.Column {
	if v.Columns != nil {
		for _, column := range v.Columns() {
			if column.Name == name {
				return sqlColumn(v.Name, column)
			}
		}
	}
	return nil
}

// showDeclared gives DESCRIBE a view's declared columns. One that is always NULL has no type of its own.
func (d *database) showDeclared(ctx *sql.Context, _ *analyzer.Analyzer, node sql.Node, _ *plan.Scope, _ analyzer.RuleSelector, _ *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
	top := node
	if filter, ok := node.(*plan.Filter); ok {
		top = filter.Child
	}
	show, ok := top.(*plan.ShowColumns)
	if !ok {
		return node, transform.SameTree, nil
	}
	views, err := d.viewsFor(ctx)
	for _, view := range views {
		if named, ok := show.Child.(*plan.SubqueryAlias); ok && strings.EqualFold(named.Name(), view.Name) {
			columns := show.TargetSchema()
			for i, column := range columns {
				columns[i] = cmp.Or(view.declared(column.Name), column)
			}
		}
	}
	return node, transform.SameTree, err
}

// describeViews amends each row that is about a view.
func (s informationSchema) describeViews(ctx *sql.Context, iter sql.RowIter, columns sql.Schema, amend func(View, sql.Row)) (sql.RowIter, error) {
	rows, err := sql.RowIterToRows(ctx, iter)
	if err != nil {
		return nil, err
	}
	views, err := s.described.viewsFor(ctx)
	owner, name := columns.IndexOfColName("table_schema"), columns.IndexOfColName("table_name")
	for _, view := range views {
		for _, row := range rows {
			if row[owner] == DatabaseName && row[name] == view.Name {
				amend(view, row)
			}
		}
	}
	return sql.RowsToRowIter(rows...), err
}
