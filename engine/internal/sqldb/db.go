// Package sqldb runs read-only SQL over a schema.Source, on go-mysql-server.
package sqldb

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hc/hc/schema"
)

// View is a named SELECT.
type View struct {
	Name string
	SQL  string
	// Doc and Columns, which may be nil, describe it in information_schema.
	Doc     string
	Columns func() []schema.Column
	// Err, if set, fails each statement that reads the view.
	Err error
}

// DB is a set of tables and views. It is safe for concurrent use.
type DB struct {
	source schema.Source
	// views come before the catalog's, and hide those of the same name.
	views  []View
	engine func() *sqle.Engine
	limits Limits

	// building lets the source build one table at a time.
	building sync.Mutex
	mu       sync.Mutex
	contents map[*schema.Table]func() (*content, error)
	// built holds the content of each table that is ready.
	built sync.Map
}

// Catalog names tables and views, and holds no rows: one serves any number of sources.
type Catalog struct {
	engine func() *sqle.Engine
}

// engineState guards go-mysql-server's global variables, which making an engine sets and a query reads.
var engineState sync.RWMutex

// NewCatalog returns at once; the engine is made on first use.
func NewCatalog(tables []*schema.Table, views []View) *Catalog {
	return &Catalog{engine: sync.OnceValue(func() *sqle.Engine {
		engineState.Lock()
		defer engineState.Unlock()
		return sqle.New(newAnalyzer(&database{tables: tables, views: views}), &sqle.Config{IsReadOnly: true})
	})}
}

// Prepare makes the engine now, so that a caller can overlap that with other work.
func (c *Catalog) Prepare() { c.engine() }

// Open returns the catalog's tables, filled from source as queries touch them, and any further views.
func (c *Catalog) Open(source schema.Source, views ...View) *DB {
	return &DB{source: source, views: views, engine: c.engine, contents: map[*schema.Table]func() (*content, error){}}
}

// Limited holds each statement of a DB that was just opened to the limits, and returns the DB.
func (db *DB) Limited(limits Limits) *DB {
	db.limits = limits
	return db
}

// Inherit gives a DB that was just opened the tables, with their indexes, that another has built from the same rows.
func (db *DB) Inherit(from *DB, except []*schema.Table) {
	for key, value := range from.built.Range {
		if table, made := key.(*schema.Table), value.(*content); !slices.Contains(except, table) {
			db.contents[table] = func() (*content, error) { return made, nil }
			db.built.Store(table, made)
		}
	}
}

func (db *DB) content(table *schema.Table) (*content, error) {
	db.mu.Lock()
	load := db.contents[table]
	if load == nil {
		load = sync.OnceValues(func() (*content, error) {
			db.building.Lock()
			defer db.building.Unlock()
			rows, err := db.source.Rows(table)
			if err != nil {
				return nil, fmt.Errorf("table %s: %w", table.Name, err)
			}
			made := contentOf(rows, table.Columns())
			db.built.Store(table, made)
			return made, nil
		})
		db.contents[table] = load
	}
	db.mu.Unlock()
	return load()
}

// Query runs one statement that reads. It returns as soon as ctx is done.
func (db *DB) Query(ctx context.Context, statement string) (*Result, error) {
	if len(statement) > MaxStatementBytes {
		return nil, errTooLong
	}
	return db.Statement(ctx, statement, Unwanted{}).Run()
}

func collect(ctx *sql.Context, columns sql.Schema, rows rowSource) (*Result, error) {
	result := &Result{}
	for _, column := range columns {
		result.Columns = append(result.Columns, column.Name)
	}
	defer func() { result.Unread = sessionOf(ctx).calls.unread }()
	return result, eachRow(ctx, rows, func(row sql.Row) (err error) {
		cells := make([]any, len(columns))
		for i, column := range columns {
			if cells[i], err = export(ctx, column.Type, row[i]); err != nil {
				return err
			}
		}
		result.Rows = append(result.Rows, cells)
		return nil
	})
}

// session is the state of one query.
type session struct {
	*sql.BaseSession
	// db is nil in a client's statement until that names a table, and asks current.
	db         *DB
	current    func() (*DB, error)
	budget     *budget
	viewsNamed atomic.Int32
	unwanted   Unwanted
	calls      calls
}

func sessionOf(ctx *sql.Context) *session { return ctx.Session.(*session) }

// project returns the one DB that the statement sees.
func (s *session) project(ctx context.Context) (_ *DB, err error) {
	if s.db == nil {
		s.db, err = await(ctx, s.budget, s.current)
	}
	return s.db, err
}

// spend charges a size to a statement that has limits, and says if the statement must stop.
func (s *session) spend(ctx context.Context, size int64) error {
	if s.budget == nil {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.budget.charge(size)
}
