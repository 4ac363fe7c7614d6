package sqldb

import (
	"context"
	"errors"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/vitess/go/vt/sqlparser"
)

// MaxStatementBytes is the length of the longest statement that Query takes.
const MaxStatementBytes = 256 << 10

var (
	errNotReadOnly = errors.New("SQL is read-only: only SELECT, SHOW, DESCRIBE and EXPLAIN are allowed")
	errInto        = errors.New("SQL is read-only and reaches no file: SELECT ... INTO is not allowed")
	errLoadFile    = errors.New("SQL is read-only and reaches no file: LOAD_FILE is not allowed")
	errSeveral     = errors.New("give one SQL statement at a time")
	errEmpty       = errors.New("the SQL statement is empty")
)

// parseReadOnly parses exactly one statement, of a kind that is known to change nothing.
func parseReadOnly(ctx context.Context, text string) (sqlparser.Statement, error) {
	statement, end, err := sqlparser.ParseOne(ctx, text)
	switch {
	case errors.Is(err, sqlparser.ErrEmpty):
		return nil, errEmpty
	case err != nil:
		return nil, err
	case !onlyReads(statement):
		return nil, errNotReadOnly
	}
	if end < len(text) && strings.TrimSpace(text[end:]) != "" {
		if _, err := sqlparser.Parse(text[end:]); !errors.Is(err, sqlparser.ErrEmpty) {
			return nil, errSeveral
		}
	}
	return statement, nil
}

func onlyReads(statement sqlparser.Statement) bool {
	switch statement := statement.(type) {
	case sqlparser.SelectStatement, *sqlparser.Show:
		return true
	case *sqlparser.Explain:
		return onlyReads(statement.Statement)
	}
	return false
}

// refuseIntoID is past the ids of the engine's own rules.
const refuseIntoID analyzer.RuleId = 1000

// refuseInto closes what the engine's read-only mode leaves open: it takes INTO OUTFILE for a read.
func refuseInto(ctx *sql.Context, _ *analyzer.Analyzer, root sql.Node, _ *plan.Scope, _ analyzer.RuleSelector, _ *sql.QueryFlags) (_ sql.Node, _ transform.TreeIdentity, err error) {
	walk(ctx, root, func(node sql.Node) {
		if _, ok := node.(*plan.Into); ok {
			err = errInto
		}
	}, func(sql.Expression) {})
	return root, transform.SameTree, err
}
