package sqldb

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
)

// Statement is one run of a statement that reads. It can be planned ahead of that run.
type Statement struct {
	db       *DB
	ctx      context.Context
	text     string
	unwanted Unwanted
	plan     func() (*planned, error)
}

type planned struct {
	ctx   *sql.Context
	root  sql.Node
	flags *sql.QueryFlags
}

// Statement returns at once; the text is not looked at until Plan or Run.
func (db *DB) Statement(ctx context.Context, text string, unwanted Unwanted) *Statement {
	s := &Statement{db: db, ctx: ctx, text: text, unwanted: unwanted}
	s.plan = sync.OnceValues(s.makePlan)
	return s
}

// Plan does the part of Run that needs no rows, so that a caller can overlap it with other work.
// Only a join that is left to the engine's planner asks the source for a table. Run reports any error.
func (s *Statement) Plan() { _, _ = s.plan() }

// Run may be called once. It returns as soon as the statement's context is done.
func (s *Statement) Run() (*Result, error) {
	type outcome struct {
		result *Result
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		result, err := s.execute()
		done <- outcome{result, err}
	}()
	select {
	case out := <-done:
		if s.ctx.Err() == nil {
			return out.result, out.err
		}
	case <-s.ctx.Done():
	}
	return nil, s.ctx.Err()
}

func (s *Statement) makePlan() (_ *planned, err error) {
	defer survive(&err)
	text := quoteUsingColumns(keepWildcardEscapes(sql.RemoveSpaceAndDelimiter(s.text, ';')))
	parsed, err := parseReadOnly(s.ctx, text)
	if err != nil {
		return nil, err
	}
	analyzer := s.db.engine().Analyzer
	engineState.RLock()
	defer engineState.RUnlock()
	ctx := sql.NewContext(s.ctx, sql.WithSession(&session{BaseSession: sql.NewBaseSession(), db: s.db, builder: analyzer.ExecBuilder, unwanted: s.unwanted}))
	ctx.SetCurrentDatabase(databaseName)
	if err := ctx.SetSessionVariable(ctx, "group_concat_max_len", uint64(math.MaxInt32)); err != nil {
		return nil, err
	}
	bound, flags, err := planbuilder.New(ctx, analyzer.Catalog, nil).BindOnly(parsed, text, nil)
	if err != nil {
		return nil, err
	}
	root, err := analyzer.Analyze(ctx, bound, nil, flags)
	return &planned{ctx, root, flags}, err
}

func (s *Statement) execute() (result *Result, err error) {
	defer survive(&err)
	p, err := s.plan()
	if err != nil {
		return nil, err
	}
	engineState.RLock()
	defer engineState.RUnlock()
	columns, rows, _, err := s.db.engine().PrepQueryPlanForExecution(p.ctx, s.text, p.root, p.flags)
	if err != nil {
		return nil, err
	}
	result, err = collect(p.ctx, columns, rows)
	return result, errors.Join(err, rows.Close(p.ctx))
}

// survive turns a panic of the engine into an error.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the SQL engine failed: %v", cause)
	}
}
