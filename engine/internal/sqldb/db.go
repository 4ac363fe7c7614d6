// Package sqldb runs read-only SQL over a schema.Source, on go-mysql-server.
package sqldb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hc/hc/schema"
)

// View is a named SELECT.
type View struct {
	Name string
	SQL  string
}

// DB is a set of tables and views. It is safe for concurrent use.
type DB struct {
	source schema.Source
	// views come before the catalog's, and hide those of the same name.
	views  []View
	engine func() *sqle.Engine

	// building lets the source build one table at a time.
	building sync.Mutex
	mu       sync.Mutex
	contents map[*schema.Table]func() (*content, error)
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
			return contentOf(rows, table.Columns()), nil
		})
		db.contents[table] = load
	}
	db.mu.Unlock()
	return load()
}

// Query runs one statement that reads. It returns as soon as ctx is done.
func (db *DB) Query(ctx context.Context, statement string) (*Result, error) {
	if len(statement) > MaxStatementBytes {
		return nil, fmt.Errorf("the SQL statement is longer than %d KiB", MaxStatementBytes>>10)
	}
	return db.Statement(ctx, statement, Unwanted{}).Run()
}

func collect(ctx *sql.Context, columns sql.Schema, rows sql.RowIter) (*Result, error) {
	result := &Result{}
	for _, column := range columns {
		result.Columns = append(result.Columns, column.Name)
	}
	for {
		row, err := rows.Next(ctx)
		if errors.Is(err, io.EOF) {
			return result, nil
		} else if err != nil {
			return nil, err
		}
		cells := make([]any, len(columns))
		for i, column := range columns {
			if cells[i], err = export(ctx, column.Type, row[i]); err != nil {
				return nil, err
			}
		}
		result.Rows = append(result.Rows, cells)
	}
}

// session is the state of one query.
type session struct {
	*sql.BaseSession
	db       *DB
	builder  sql.NodeExecBuilder
	unwanted Unwanted
	// mentioned holds the lower-case name of each column that the plan reads; nil means all.
	mentioned map[string]bool
}

func sessionOf(ctx *sql.Context) *session { return ctx.Session.(*session) }

// wanted lists the columns that the query reads. The others stay NULL, so their cells are never worked out.
func (s *session) wanted(table *schema.Table) []int {
	var wanted []int
	for i, column := range table.Columns() {
		if s.mentioned == nil || s.mentioned[strings.ToLower(column.Name)] {
			wanted = append(wanted, i)
		}
	}
	return wanted
}
