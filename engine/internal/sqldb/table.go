package sqldb

import (
	"errors"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hc/hc/schema"
)

// table presents a declared table to the engine, for SHOW. Its rows come from the query's session.
type table struct {
	declared *schema.Table
	schema   sql.Schema
}

var (
	_ sql.IndexAddressableTable = (*table)(nil)
	_ sql.IndexedTable          = (*table)(nil)
	_ sql.CommentedTable        = (*table)(nil)
)

func newTable(declared *schema.Table) *table {
	t, database := &table{declared: declared}, databaseOf(declared)
	for _, column := range declared.Columns() {
		t.schema = append(t.schema, sqlColumn(declared.Name, column))
		t.schema[len(t.schema)-1].DatabaseSource = database
	}
	return t
}

func sqlColumn(owner string, column schema.Column) *sql.Column {
	return &sql.Column{
		Name: column.Name, Type: sqlType(column.Type), Nullable: column.Nullable, Comment: column.Doc,
		Source: owner, DatabaseSource: DatabaseName,
	}
}

func sqlType(declared schema.Type) sql.Type {
	switch declared {
	case schema.Integer:
		return types.Int64
	case schema.Boolean:
		return types.Boolean
	case schema.JSON:
		return types.JSON
	default:
		return types.LongText // its collation is binary, so names compare case-sensitively
	}
}

func (t *table) Name() string                   { return t.declared.Name }
func (t *table) String() string                 { return t.declared.Name }
func (t *table) Comment() string                { return t.declared.Doc }
func (t *table) Schema(*sql.Context) sql.Schema { return t.schema }
func (t *table) Collation() sql.CollationID     { return sql.Collation_utf8mb4_0900_bin }
func (t *table) PreciseMatch() bool             { return false }

func (t *table) IndexedAccess(*sql.Context, sql.IndexLookup) sql.IndexedTable { return t }

func (t *table) content(ctx *sql.Context) (*content, error) {
	s := sessionOf(ctx)
	db, err := s.project(ctx)
	if err != nil {
		return nil, err
	}
	if built, ok := db.built.Load(t.declared); ok {
		return built.(*content), nil
	}
	return await(ctx, s.budget, func() (*content, error) { return db.content(t.declared) })
}

func (t *table) GetIndexes(*sql.Context) ([]sql.Index, error) {
	var indexes []sql.Index
	for i, column := range t.declared.Columns() {
		if column.Indexed {
			indexes = append(indexes, index{table: t, column: i})
		}
	}
	return indexes, nil
}

// The engine would read a table only for a subquery of SHOW.
var errShowSubquery = errors.New("SHOW takes no subquery: select from information_schema")

func (t *table) Partitions(*sql.Context) (sql.PartitionIter, error) { return nil, errShowSubquery }

func (t *table) PartitionRows(*sql.Context, sql.Partition) (sql.RowIter, error) {
	return nil, errShowSubquery
}

func (t *table) LookupPartitions(*sql.Context, sql.IndexLookup) (sql.PartitionIter, error) {
	return nil, errShowSubquery
}

// index describes one column's index to the engine.
type index struct {
	table  *table
	column int
}

func (x index) ID() string                                 { return x.table.schema[x.column].Name }
func (x index) Database() string                           { return databaseOf(x.table.declared) }
func (x index) Table() string                              { return x.table.Name() }
func (x index) Expressions() []string                      { return []string{x.Table() + "." + x.ID()} }
func (x index) IsUnique() bool                             { return x.table.declared.Columns()[x.column].Key }
func (x index) IsSpatial() bool                            { return false }
func (x index) IsFullText() bool                           { return false }
func (x index) IsVector() bool                             { return false }
func (x index) IsGenerated() bool                          { return false }
func (x index) Comment() string                            { return "" }
func (x index) IndexType() string                          { return "BTREE" }
func (x index) PrefixLengths() []uint16                    { return nil }
func (x index) CanSupport(*sql.Context, ...sql.Range) bool { return true }
func (x index) CanSupportOrderBy(sql.Expression) bool      { return false }

func (x index) CoversColumns(columns []string) bool {
	return len(columns) == 1 && strings.EqualFold(columns[0], x.ID())
}

func (x index) ColumnExpressionTypes(*sql.Context) []sql.ColumnExpressionType {
	return []sql.ColumnExpressionType{{Type: x.table.schema[x.column].Type, Expression: x.Expressions()[0]}}
}
