package sqldb

import (
	"fmt"
	"io"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hc/hc/schema"
)

// table presents a declared table to the engine. Its rows come from the query's session.
type table struct {
	declared *schema.Table
	schema   sql.Schema
}

var (
	_ sql.IndexAddressableTable = (*table)(nil)
	_ sql.IndexedTable          = (*table)(nil)
	_ sql.StatisticsTable       = (*table)(nil)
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

func (t *table) DataLength(*sql.Context) (uint64, error) { return 0, nil }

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

func (t *table) RowCount(ctx *sql.Context) (uint64, bool, error) {
	if sessionOf(ctx).planned {
		return 0, false, nil // a list of the tables asks, and must not build them all
	}
	content, err := t.content(ctx)
	if err != nil {
		return 0, false, err
	}
	return uint64(content.len), true, nil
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

func (t *table) Partitions(ctx *sql.Context) (sql.PartitionIter, error) {
	content, err := t.content(ctx)
	if err != nil {
		return nil, err
	}
	return sql.PartitionsToPartitionIter(&rowSet{end: content.len}), nil
}

func (t *table) LookupPartitions(ctx *sql.Context, lookup sql.IndexLookup) (sql.PartitionIter, error) {
	content, err := t.content(ctx)
	if err != nil {
		return nil, err
	}
	column := lookup.Index.(index).column
	sorted := content.indexes[column]()
	var partitions []sql.Partition
	for _, ranges := range lookup.Ranges.(sql.MySQLRangeCollection) {
		start, err := position(ctx, sorted, t.schema[column].Type, ranges[0].LowerBound)
		if err != nil {
			return nil, err
		}
		end, err := position(ctx, sorted, t.schema[column].Type, ranges[0].UpperBound)
		if err != nil {
			return nil, err
		}
		partitions = append(partitions, &rowSet{order: sorted.order, next: start, end: end})
	}
	return sql.PartitionsToPartitionIter(partitions...), nil
}

// position returns where a range's bound cuts an index. A NULL key, which equals nothing, cuts after the last row.
func position(ctx *sql.Context, sorted *columnIndex, columnType sql.Type, cut sql.MySQLRangeCut) (int, error) {
	switch cut.(type) {
	case sql.BelowNull:
		return 0, nil
	case sql.AboveNull:
		return sorted.nulls, nil
	case sql.AboveAll:
		return len(sorted.order), nil
	}
	key, _, err := columnType.Convert(ctx, sql.GetMySQLRangeCutKey(cut))
	if err != nil && !sql.ErrTruncatedIncorrect.Is(err) {
		return 0, err
	}
	if key == nil {
		return len(sorted.order), nil
	}
	start, end, ok := sorted.span(key)
	if !ok {
		return 0, fmt.Errorf("cannot look up %v in a column of type %s", key, columnType)
	}
	if _, above := cut.(sql.Above); above {
		return end, nil
	}
	return start, nil
}

func (t *table) PartitionRows(ctx *sql.Context, partition sql.Partition) (sql.RowIter, error) {
	content, err := t.content(ctx)
	if err != nil {
		return nil, err
	}
	return &tableIter{content: content, wanted: sessionOf(ctx).wanted(t.declared), rows: *partition.(*rowSet)}, nil
}

// rowSet steps through order[next:end], or through the rows from next to end when order is nil.
type rowSet struct {
	order     []int32
	next, end int
}

func (s *rowSet) Key() []byte { return nil }

func (s *rowSet) len() int { return s.end - s.next }

func (s *rowSet) take() (row int, ok bool) {
	if s.next >= s.end {
		return 0, false
	}
	row = s.next
	s.next++
	if s.order != nil {
		row = int(s.order[row])
	}
	return row, true
}

type tableIter struct {
	content *content
	wanted  []int
	rows    rowSet
}

func (it *tableIter) Next(*sql.Context) (sql.Row, error) {
	number, ok := it.rows.take()
	if !ok {
		return nil, io.EOF
	}
	row := make(sql.Row, len(it.content.indexes))
	for _, column := range it.wanted {
		row[column] = it.content.cell(number, column)
	}
	return row, nil
}

func (it *tableIter) Close(*sql.Context) error { return nil }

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

func (t *table) declaration() *schema.Table { return t.declared }
