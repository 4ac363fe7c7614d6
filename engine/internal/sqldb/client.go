package sqldb

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
	querypb "github.com/dolthub/vitess/go/vt/proto/query"
	"github.com/dolthub/vitess/go/vt/sqlparser"
)

// MaxPrepared is how many prepared statements a client may keep.
const MaxPrepared = 1024

// ErrTooManyPrepared is returned past MaxPrepared.
var ErrTooManyPrepared = errors.New("a connection can keep 1024 prepared statements: close some")

// Host is what a client's statements run on.
type Host struct {
	Catalog *Catalog
	Limits  Limits
	// Current returns the project as it is now. A statement calls it once, or never if it names no table.
	Current func() (*DB, error)
	// Processes answers SHOW PROCESSLIST.
	Processes func() []sql.Process
	// Kill stops a connection's statement, and the connection too if whole is set.
	Kill func(id uint32, whole bool) error
}

type processList struct {
	sql.EmptyProcessList
	list func() []sql.Process
}

func (p processList) Processes() []sql.Process { return p.list() }

// Client is the session of one connection: its variables and prepared statements. It runs one statement at a time.
type Client struct {
	host     *Host
	base     *sql.BaseSession
	prepared map[string]string
	// idle is closed once the last statement, which may have been given up on, has let go of base.
	idle chan struct{}
}

// Connect starts a session.
func (h *Host) Connect(id uint32, user, address string) (*Client, error) {
	h.Catalog.Prepare()
	engineState.RLock()
	defer engineState.RUnlock()
	base, err := newBaseSession(id, sql.Client{User: user, Address: address}, h.Limits)
	c := &Client{host: h, base: base, prepared: map[string]string{}, idle: make(chan struct{})}
	close(c.idle)
	return c, err
}

// Use refuses any database but the project's and information_schema.
func (c *Client) Use(name string) error {
	name = strings.ToLower(name)
	if name != DatabaseName && name != sql.InformationSchemaDatabaseName {
		return sql.ErrDatabaseNotFound.New(name)
	}
	<-c.idle
	c.base.SetCurrentDatabase(name)
	return nil
}

// parse waits for the session, and returns a statement that a client may run.
func (c *Client) parse(ctx context.Context, text string) (*sql.Context, sqlparser.Statement, error) {
	if len(text) > MaxStatementBytes {
		return nil, nil, errTooLong
	}
	select {
	case <-c.idle:
	case <-ctx.Done():
		return nil, nil, context.Cause(ctx)
	}
	own := sql.NewContext(ctx, sql.WithSession(c.base))
	parsed, err := parse(ctx, normalize(text), sql.LoadSqlMode(own).ParserOptions(), staysInSession)
	if err == nil {
		err = checkShape(parsed)
	}
	return own, parsed, err
}

func (c *Client) statement(ctx context.Context, text string, parsed sqlparser.Statement) *Statement {
	s := newStatement(ctx, c.host.Catalog.engine, c.host.Limits, &session{BaseSession: c.base, current: c.host.Current}, text)
	s.parsed, s.processes = parsed, processList{list: c.host.Processes}
	return s
}

// Columns checks a statement that has placeholders, and returns the columns of its result.
func (c *Client) Columns(ctx context.Context, text string) ([]*querypb.Field, error) {
	_, parsed, err := c.parse(ctx, text)
	if _, selects := parsed.(sqlparser.SelectStatement); err != nil || !selects {
		return nil, err
	}
	// Only a view of the project's own needs a look at the project.
	fields, err := c.columns(ctx, text, parsed, c.host.Catalog.Open(nil))
	if sql.ErrTableNotFound.Is(err) {
		return c.columns(ctx, text, parsed, nil)
	}
	return fields, err
}

func (c *Client) columns(ctx context.Context, text string, parsed sqlparser.Statement, db *DB) (_ []*querypb.Field, err error) {
	defer survive(&err)
	s := c.statement(ctx, text, parsed)
	s.session.db = db
	s.session.budget.resume()
	defer s.session.budget.release(false)
	engineState.RLock()
	defer engineState.RUnlock()
	p, err := s.bind(s.engine())
	if err != nil {
		return nil, err
	}
	return fieldsFor(p.ctx, p.columns), nil
}

// Run carries out one statement, with a value for each placeholder.
func (c *Client) Run(ctx context.Context, text string, values []sqltypes.Value) (*sqltypes.Result, error) {
	own, parsed, err := c.parse(ctx, text)
	if err != nil {
		return nil, err
	}
	done := &sqltypes.Result{}
	switch parsed := parsed.(type) {
	case *sqlparser.Begin, *sqlparser.Commit, *sqlparser.Rollback, *sqlparser.Savepoint, *sqlparser.RollbackSavepoint, *sqlparser.ReleaseSavepoint:
		return done, nil
	case *sqlparser.Use:
		return done, c.Use(parsed.DBName.String())
	case *sqlparser.Kill:
		var id uint32
		if _, err := fmt.Sscan(sqlparser.String(parsed.ConnID), &id); err != nil {
			return nil, errors.New("KILL takes the number of a connection")
		}
		return done, c.host.Kill(id, parsed.Connection)
	case *sqlparser.Prepare:
		return done, c.prepare(own, parsed)
	case *sqlparser.Execute:
		return c.execute(own, parsed)
	case *sqlparser.Deallocate:
		_, err := c.preparedText(parsed.Name)
		delete(c.prepared, strings.ToLower(parsed.Name))
		return done, err
	case *sqlparser.Show:
		if selection := c.diagnostics(parsed); selection != "" {
			return c.Run(ctx, selection, nil)
		}
	case *sqlparser.ShowGrants:
		return c.Run(ctx, "SELECT 'GRANT SELECT, SHOW VIEW ON *.* TO `hc`@`%`' AS `Grants for hc@%`", nil)
	}
	return c.query(own, text, parsed, values)
}

// diagnostics returns a SELECT for the forms of SHOW ERRORS and SHOW WARNINGS that the engine lacks, or "".
// An error is sent with the statement that fails, and is not kept.
func (c *Client) diagnostics(show *sqlparser.Show) string {
	switch kind := strings.ToLower(show.Type); {
	case kind == "warnings" && show.CountStar:
		return fmt.Sprintf("SELECT %d AS warning_count", c.base.WarningCount())
	case kind == "errors" && show.CountStar:
		return "SELECT 0 AS error_count"
	case kind == "errors":
		return "SELECT '' AS Level, 0 AS Code, '' AS Message FROM DUAL WHERE FALSE"
	}
	return ""
}

func (c *Client) query(own *sql.Context, text string, parsed sqlparser.Statement, values []sqltypes.Value) (*sqltypes.Result, error) {
	if wanted := Placeholders(text); wanted != len(values) {
		return nil, fmt.Errorf("the statement has %d placeholders, and got %d values", wanted, len(values))
	}
	bindings := map[string]sqlparser.Expr{}
	for i, value := range values {
		literal, err := sqlparser.ExprFromValue(value)
		if err != nil {
			return nil, err
		}
		bindings[fmt.Sprint("v", i+1)] = literal
	}
	if show, ok := parsed.(*sqlparser.Show); !ok || !strings.EqualFold(show.Type, "warnings") {
		c.base.ClearWarnings()
	}
	// A session may lower this, but cannot raise it past the memory limit.
	length, _ := c.base.GetSessionVariable(own, groupConcatVariable)
	if most := c.host.Limits.groupConcatLength(); numberOf(own, length) > float64(most) {
		if err := c.base.SetSessionVariable(own, groupConcatVariable, most); err != nil {
			return nil, err
		}
	}
	s := c.statement(own.Context, text, parsed)
	s.bindings, c.idle = bindings, s.finished
	return run(s, encode)
}

func (c *Client) prepare(own *sql.Context, prepare *sqlparser.Prepare) error {
	text, name := prepare.Expr, strings.ToLower(prepare.Name)
	if strings.HasPrefix(text, "@") {
		value, err := userVariable(own, text)
		if err != nil {
			return err
		}
		text = value.ToString()
	}
	delete(c.prepared, name)
	if len(c.prepared) >= MaxPrepared {
		return ErrTooManyPrepared
	}
	_, parsed, err := c.parse(own.Context, text)
	if err != nil {
		return err
	}
	if !onlyReads(parsed) {
		return errNotReadOnly
	}
	if _, err := c.Columns(own.Context, text); err != nil {
		return err
	}
	c.prepared[name] = text
	return nil
}

func (c *Client) preparedText(name string) (string, error) {
	text, ok := c.prepared[strings.ToLower(name)]
	if !ok {
		return "", sql.ErrUnknownPreparedStatement.New(name)
	}
	return text, nil
}

func (c *Client) execute(own *sql.Context, execute *sqlparser.Execute) (*sqltypes.Result, error) {
	text, err := c.preparedText(execute.Name)
	if err != nil {
		return nil, err
	}
	values := make([]sqltypes.Value, len(execute.VarList))
	for i, name := range execute.VarList {
		if values[i], err = userVariable(own, name); err != nil {
			return nil, err
		}
	}
	return c.Run(own.Context, text, values)
}

func userVariable(ctx *sql.Context, name string) (sqltypes.Value, error) {
	kind, value, err := ctx.GetUserVariable(ctx, strings.TrimPrefix(name, "@"))
	if err != nil || value == nil || kind == types.Null {
		return sqltypes.NULL, err
	}
	return kind.SQL(ctx, nil, value)
}
