package sqldb

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/mysql_db"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	"github.com/dolthub/vitess/go/vt/sqlparser"
)

// unwindTime is how long a statement that reached a limit is given to let go of what it holds.
const unwindTime = time.Second

// Statement is one run of a statement that reads. It can be planned ahead of that run.
type Statement struct {
	ctx     context.Context
	engine  func() *sqle.Engine
	session *session
	text    string
	// These are set for a client's statement, which is parsed already.
	parsed    sqlparser.Statement
	bindings  map[string]sqlparser.Expr
	processes sql.ProcessList

	plan func() (*planned, error)
	// finished is closed once a statement that was run has stopped working.
	finished chan struct{}
}

// Unwanted names rows that the caller will drop: those whose result column holds one of the values.
// It is a hint. A query may leave such rows out, and so never work out their other cells.
type Unwanted struct {
	Column string
	Values []string
}

type planned struct {
	ctx     *sql.Context
	columns sql.Schema
	rows    rowSource
}

// Statement returns at once; the text is not looked at until Plan or Run.
func (db *DB) Statement(ctx context.Context, text string, unwanted Unwanted) *Statement {
	return newStatement(ctx, db.engine, db.limits, &session{db: db, unwanted: unwanted}, text)
}

func newStatement(ctx context.Context, engine func() *sqle.Engine, limits Limits, session *session, text string) *Statement {
	s := &Statement{engine: engine, session: session, text: text, finished: make(chan struct{})}
	s.ctx, session.budget = newBudget(ctx, limits)
	s.plan = sync.OnceValues(s.makePlan)
	return s
}

// Plan does the part of Run that needs no rows, so that a caller can overlap it with other work.
// Run reports any error.
func (s *Statement) Plan() { _, _ = s.plan() }

// Run may be called once. It returns as soon as the statement's context is done, or with a *LimitError.
func (s *Statement) Run() (*Result, error) { return run(s, collect) }

// gatherer turns a statement's rows into an answer.
type gatherer[Answer any] func(*sql.Context, sql.Schema, rowSource) (*Answer, error)

func run[Answer any](s *Statement, gather gatherer[Answer]) (*Answer, error) {
	type outcome struct {
		answer *Answer
		err    error
	}
	done := make(chan outcome, 1)
	s.session.budget.resume()
	go func() {
		defer close(s.finished)
		answer, err := execute(s, gather)
		if s.ctx.Err() != nil {
			answer, err = nil, context.Cause(s.ctx)
		}
		done <- outcome{answer, err}
		s.session.budget.release(err != nil)
	}()
	select {
	case out := <-done:
		return out.answer, out.err
	case <-s.ctx.Done():
	}
	var patience time.Duration
	if _, limited := errors.AsType[*LimitError](context.Cause(s.ctx)); limited {
		patience = unwindTime
	}
	select {
	case <-s.finished:
	case <-time.After(patience):
	}
	select {
	case out := <-done:
		return out.answer, out.err
	default:
		return nil, context.Cause(s.ctx)
	}
}

// newBaseSession must be called after the engine is made.
func newBaseSession(id uint32, client sql.Client, limits Limits) (*sql.BaseSession, error) {
	base := sql.NewBaseSessionWithClientServer("", client, id)
	base.SetCurrentDatabase(DatabaseName)
	// Without these, information_schema lists no view.
	privileges := mysql_db.NewPrivilegeSet()
	privileges.AddGlobalStatic(sql.PrivilegeType_Select, sql.PrivilegeType_ShowView)
	base.SetPrivilegeSet(privileges, 1)
	return base, base.SetSessionVariable(sql.NewContext(context.Background(), sql.WithSession(base)), groupConcatVariable, limits.groupConcatLength())
}

const groupConcatVariable = "group_concat_max_len"

// groupConcatLength is just past the memory limit, so that GROUP_CONCAT fails before it would cut its text short.
func (l Limits) groupConcatLength() uint64 {
	if l.Memory == 0 {
		return math.MaxInt32
	}
	return uint64(l.Memory) + 4
}

// bind resolves the statement's names. The caller holds engineState.
func (s *Statement) bind(engine *sqle.Engine) (_ *planned, err error) {
	text := normalize(s.text)
	if s.parsed == nil {
		if s.parsed, err = parse(s.ctx, text, sqlparser.ParserOptions{}, onlyReads); err != nil {
			return nil, err
		}
		if s.session.budget != nil {
			if err := checkShape(s.parsed); err != nil {
				return nil, err
			}
		}
		if s.session.BaseSession, err = newBaseSession(0, sql.Client{}, s.session.db.limits); err != nil {
			return nil, err
		}
	}
	ctx := sql.NewContext(s.ctx, sql.WithSession(s.session), sql.WithProcessList(s.processes))
	catalog := engine.Analyzer.Catalog
	p := &planner{
		ctx: ctx, session: s.session, catalog: catalog, engine: planbuilder.New(ctx, catalog, nil),
		bindings: s.bindings, views: map[string]*named{},
	}
	return p.statement(engine, s.parsed, text), nil
}

func (s *Statement) makePlan() (_ *planned, err error) {
	defer survive(&err)
	engine := s.engine()
	engineState.RLock()
	defer engineState.RUnlock()
	return s.bind(engine)
}

func execute[Answer any](s *Statement, gather gatherer[Answer]) (answer *Answer, err error) {
	defer survive(&err)
	p, err := s.plan()
	if err != nil {
		return nil, err
	}
	engineState.RLock()
	defer engineState.RUnlock()
	rows := p.rows
	p.rows = nil // a plan keeps the rows of its derived tables
	return gather(p.ctx, p.columns, rows)
}

// survive turns a failure, or a panic of the engine, into an error.
func survive(err *error) {
	switch cause := recover().(type) {
	case nil:
	case failure:
		*err = cause.error
	default:
		*err = fmt.Errorf("the SQL engine failed: %v", cause)
	}
}
