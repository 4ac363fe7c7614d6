package sqldb

import (
	"fmt"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/hc/hc/schema"
)

var _ sql.TableFunctionProvider = (*database)(nil)

func (d *database) TableFunction(_ *sql.Context, name string) (sql.TableFunction, bool) {
	for _, function := range schema.Functions() {
		if strings.EqualFold(function.Name, name) {
			return tableFunction{function: function}, true
		}
	}
	return nil, false
}

func (d *database) WithTableFunctions(...sql.TableFunction) (sql.TableFunctionProvider, error) {
	return nil, errNotReadOnly
}

// tableFunction is only asked for an instance, so it never serves as the node that the interface makes it.
type tableFunction struct {
	sql.TableFunction
	function *schema.Function
}

func (f tableFunction) NewInstance(ctx *sql.Context, db sql.Database, arguments []sql.Expression) (sql.Node, error) {
	usage := fmt.Errorf("%s takes constants for: %s", f.function.Name, strings.Join(f.function.Parameters, ", "))
	if len(arguments) != len(f.function.Parameters) {
		return nil, usage
	}
	call := &calledTable{function: f.function, schema: newTable(f.function.Table).schema}
	for _, argument := range arguments {
		if fields, hasSubquery := fieldsOf(ctx, argument); len(fields) > 0 || hasSubquery {
			return nil, usage
		}
		if _, unbound := argument.(*expression.BindVar); unbound {
			continue // a statement that is being prepared is not run
		}
		value, err := argument.Eval(ctx, nil)
		if err == nil {
			value, err = export(ctx, argument.Type(ctx), value)
		}
		if err != nil {
			return nil, err
		}
		if value == nil {
			value = ""
		}
		call.arguments = append(call.arguments, fmt.Sprint(value))
	}
	sessionOf(ctx).calls.any = true
	return plan.NewResolvedTable(call, db, nil), nil
}

// calledTable is one call of a function. Its rows last as long as the statement.
type calledTable struct {
	function  *schema.Function
	arguments []string
	schema    sql.Schema
}

func (t *calledTable) Name() string                   { return t.function.Name }
func (t *calledTable) String() string                 { return fmt.Sprintf("%s%q", t.Name(), t.arguments) }
func (t *calledTable) Schema(*sql.Context) sql.Schema { return t.schema }
func (t *calledTable) Collation() sql.CollationID     { return sql.Collation_utf8mb4_0900_bin }

func (t *calledTable) declaration() *schema.Table { return t.function.Table }

func (t *calledTable) Partitions(ctx *sql.Context) (sql.PartitionIter, error) {
	rows, err := t.content(ctx)
	if err != nil {
		return nil, err
	}
	return sql.PartitionsToPartitionIter(&rowSet{end: rows.len}), nil
}

func (t *calledTable) PartitionRows(ctx *sql.Context, partition sql.Partition) (sql.RowIter, error) {
	rows, err := t.content(ctx)
	return &tableIter{content: rows, wanted: sessionOf(ctx).wanted(t.function.Table), rows: *partition.(*rowSet)}, err
}
