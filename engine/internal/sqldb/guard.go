package sqldb

import (
	"context"
	"errors"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/vt/sqlparser"
)

// MaxStatementBytes is the length of the longest statement that Query takes.
const MaxStatementBytes = 256 << 10

var (
	errTooLong     = errors.New("the SQL statement is longer than 256 KiB")
	errGetLock     = errors.New("SQL is read-only: GET_LOCK is not allowed")
	errGlobal      = errors.New("SQL is read-only: SET may change only the session's own variables")
	errNotReadOnly = errors.New("SQL is read-only: only SELECT, SHOW, DESCRIBE and EXPLAIN are allowed")
	errInto        = errors.New("SQL is read-only and reaches no file: SELECT ... INTO is not allowed")
	errLoadFile    = errors.New("SQL is read-only and reaches no file: LOAD_FILE is not allowed")
	errSeveral     = errors.New("give one SQL statement at a time")
	errEmpty       = errors.New("the SQL statement is empty")
)

// normalize rewrites what the engine's parser would read otherwise than MySQL does.
func normalize(text string) string {
	return quoteBefore(quoteUsingColumns(keepWildcardEscapes(separateMinuses(sql.RemoveSpaceAndDelimiter(text, ';')))))
}

// parse parses exactly one statement, of a kind that is allowed.
func parse(ctx context.Context, text string, options sqlparser.ParserOptions, allowed func(sqlparser.Statement) bool) (sqlparser.Statement, error) {
	statement, end, err := sqlparser.ParseOneWithOptions(ctx, text, options)
	switch {
	case errors.Is(err, sqlparser.ErrEmpty):
		return nil, errEmpty
	case err != nil:
		return nil, syntaxError(text, err)
	case !allowed(statement):
		if _, sets := statement.(*sqlparser.Set); sets && allowed(&sqlparser.Set{}) {
			return nil, errGlobal
		}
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

// staysInSession allows what only reads, and what changes no more than a client's session.
func staysInSession(statement sqlparser.Statement) bool {
	switch statement := statement.(type) {
	case *sqlparser.Begin, *sqlparser.Commit, *sqlparser.Rollback, *sqlparser.Savepoint, *sqlparser.RollbackSavepoint,
		*sqlparser.ReleaseSavepoint, *sqlparser.Use, *sqlparser.Kill, *sqlparser.Prepare, *sqlparser.Execute,
		*sqlparser.Deallocate, *sqlparser.ShowGrants, *sqlparser.ShowPrivileges:
		return true
	case *sqlparser.Set:
		for _, assignment := range statement.Exprs {
			scope := assignment.Scope
			// The engine looks for a scope in the name again, however it was quoted.
			if name := assignment.Name; !name.Qualifier.IsEmpty() || strings.Contains(name.Name.String(), "@") ||
				scope != sqlparser.SetScope_None && scope != sqlparser.SetScope_Session && scope != sqlparser.SetScope_User {
				return false
			}
		}
		return true
	}
	return onlyReads(statement)
}
