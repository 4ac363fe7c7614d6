package sqldb

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hc/hc/schema"
)

// call binds a table function.
func (p *planner) call(s *scope, written *ast.TableFuncExpr) *source {
	function := tableFunctionNamed(written.Name)
	if function == nil {
		panic(failure{sql.ErrTableFunctionNotFound.New(written.Name)})
	}
	arguments := p.arguments(s, written.Exprs)
	if len(arguments) != len(function.Parameters) || slices.ContainsFunc(arguments, func(e *expr) bool { return !e.constant }) {
		fail("%s takes constants for: %s", function.Name, strings.Join(function.Parameters, ", "))
	}
	values := each(arguments, func(e *expr) string {
		if value := must(export(p.ctx, e.kind, e.eval())); value != nil {
			return fmt.Sprint(value)
		}
		return ""
	})
	return p.stored(cmp.Or(written.Alias.String(), function.Name), function.Table, func() *content { return must(called(p.ctx, function, values)) })
}

func tableFunctionNamed(name string) *schema.Function {
	for _, function := range schema.Functions() {
		if strings.EqualFold(function.Name, name) {
			return function
		}
	}
	return nil
}

// TableFunction serves DESCRIBE, for which the engine binds a view that may have a call.
func (d *database) TableFunction(_ *sql.Context, name string) (sql.TableFunction, bool) {
	function := tableFunctionNamed(name)
	return tableFunction{function: function}, function != nil
}

func (d *database) WithTableFunctions(...sql.TableFunction) (sql.TableFunctionProvider, error) {
	return nil, errNotReadOnly
}

// tableFunction is only asked for an instance, so it never serves as the node that the interface makes it.
type tableFunction struct {
	sql.TableFunction
	function *schema.Function
}

func (f tableFunction) NewInstance(_ *sql.Context, db sql.Database, _ []sql.Expression) (sql.Node, error) {
	return plan.NewResolvedTable(newTable(f.function.Table), db, nil), nil
}
