package wire

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"
	"github.com/dolthub/vitess/go/sqltypes"
	querypb "github.com/dolthub/vitess/go/vt/proto/query"
	"github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hc/hc/engine/internal/sqldb"
)

// MySQL's numbers for these errors, which the protocol's library has no names for.
const (
	queryTimeout     = 3024
	capacityExceeded = 3170
)

// begin lists a statement as running, until end. Its context is done on KILL, or when the client hangs up.
func (s *server) begin(c *mysql.Conn, text string) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancel(connectionOf(c).transport.open)
	s.update(c, func(p *sql.Process) {
		p.Command, p.Query, p.Kill, p.StartedAt = sql.ProcessCommandQuery, text, cancel, time.Now()
	})
	return ctx, func() {
		cancel()
		s.update(c, func(p *sql.Process) {
			p.Command, p.Query, p.Kill, p.StartedAt = sql.ProcessCommandSleep, "", nil, time.Now()
		})
	}
}

func (s *server) run(c *mysql.Conn, text string, values []sqltypes.Value) (*sqltypes.Result, error) {
	ctx, end := s.begin(c, text)
	defer end()
	s.statements.Add(1)
	result, err := connectionOf(c).client.Run(ctx, text, values)
	if err == nil {
		s.fillStatus(c, result)
	}
	return result, numbered(err)
}

// numbered gives an error the number by which MySQL's clients know it.
func numbered(err error) error {
	if err == nil {
		return nil
	}
	limit, limited := errors.AsType[*sqldb.LimitError](err)
	_, misspelt := errors.AsType[*sqldb.SyntaxError](err)
	code, state := 0, mysql.SSUnknownSQLState
	switch {
	case limited && limit.Memory:
		code = capacityExceeded
	case limited:
		code = queryTimeout
	case misspelt:
		code, state = mysql.ERParseError, "42000"
	case errors.Is(err, context.Canceled):
		code, state, err = mysql.ERQueryInterrupted, "70100", errors.New("the query was interrupted")
	case strings.HasPrefix(err.Error(), "SQL is read-only"):
		code = mysql.EROptionPreventsStatement
	default:
		return sql.CastSQLError(err)
	}
	return mysql.NewSQLError(code, state, "%s", err)
}

func (s *server) ComQuery(_ context.Context, c *mysql.Conn, text string, send mysql.ResultSpoolFn) error {
	result, err := s.run(c, text, nil)
	if err != nil {
		return err
	}
	return send(result, false)
}

// ComMultiQuery runs the first statement, and returns the rest. An error ends them all.
func (s *server) ComMultiQuery(_ context.Context, c *mysql.Conn, text string, send mysql.ResultSpoolFn) (string, error) {
	first, rest, _ := sqldb.Cut(text)
	result, err := s.run(c, first, nil)
	if err != nil {
		return "", err
	}
	return rest, send(result, rest != "")
}

func (s *server) ComPrepare(_ context.Context, c *mysql.Conn, text string, prepare *mysql.PrepareData) ([]*querypb.Field, error) {
	ctx, end := s.begin(c, text)
	defer end()
	fields, err := connectionOf(c).client.Columns(ctx, text)
	// The library's count takes in a string that starts with :v, and misses some clauses.
	count := sqldb.Placeholders(text)
	if len(c.PrepareData) > sqldb.MaxPrepared {
		err = sqldb.ErrTooManyPrepared
	} else if count > math.MaxUint16 {
		err = fmt.Errorf("a statement can have %d placeholders", math.MaxUint16)
	}
	if err != nil {
		delete(c.PrepareData, prepare.StatementID)
		return nil, numbered(err)
	}
	prepare.ParamsCount, prepare.ParamsType, prepare.BindVars = uint16(count), make([]int32, count), map[string]*querypb.BindVariable{}
	return fields, nil
}

func (s *server) ComStmtExecute(_ context.Context, c *mysql.Conn, prepare *mysql.PrepareData, send func(*sqltypes.Result) error) error {
	values := make([]sqltypes.Value, prepare.ParamsCount)
	for i := range values {
		if bound := prepare.BindVars[fmt.Sprint("v", i+1)]; bound != nil {
			values[i] = sqltypes.MakeTrusted(bound.Type, bound.Value)
		}
	}
	result, err := s.run(c, prepare.PrepareStmt, values)
	if err != nil {
		return err
	}
	return send(result)
}

func (s *server) ComInitDB(c *mysql.Conn, name string) error {
	return numbered(connectionOf(c).client.Use(name))
}

func (s *server) ComResetConnection(c *mysql.Conn) (err error) {
	own := connectionOf(c)
	own.client, err = s.host.Connect(c.ConnectionID, User, own.process.Host)
	return err
}

func (s *server) WarningCount(c *mysql.Conn) uint16 { return connectionOf(c).client.Warnings() }

func (s *server) ParserOptionsForConnection(*mysql.Conn) (sqlparser.ParserOptions, error) {
	return sqlparser.ParserOptions{}, nil
}
