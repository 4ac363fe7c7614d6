package engine

import (
	"context"
	"sync"

	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// MaxQueryBytes is the length of the longest statement that Query takes.
const MaxQueryBytes = sqldb.MaxStatementBytes

const (
	findingsView = "findings"
	findingsDoc  = "Every finding, of every kind and confidence."
)

var sharedCatalog struct {
	once sync.Once
	*sqldb.Catalog
}

// catalog holds every table, a view for each rule, and the union of those views.
func catalog() *sqldb.Catalog {
	sharedCatalog.once.Do(func() {
		var views []sqldb.View
		for _, rule := range queries.Rules() {
			views = append(views, findingView(rule.Name, rule.Doc, rule.SQL, nil))
		}
		views = append(views, findingView(findingsView, findingsDoc, queries.Union(builtinKinds()), nil))
		sharedCatalog.Catalog = sqldb.NewCatalog(schema.Tables(), views)
	})
	return sharedCatalog.Catalog
}

// findingView describes a view that has the columns of findings.
func findingView(name, doc, text string, broken error) sqldb.View {
	return sqldb.View{Name: name, SQL: text, Err: broken, Doc: doc, Columns: schema.FindingColumns}
}

func builtinKinds() []string {
	var kinds []string
	for _, rule := range queries.Rules() {
		kinds = append(kinds, rule.Name)
	}
	return kinds
}

// Result is the answer to a query.
type Result struct {
	Columns []string
	// A cell is nil, a string, a bool, an int64, a json.Number (any other number) or a json.RawMessage.
	Rows    [][]any
	Notices []string
}

// Query runs one SQL statement on the whole project. SQL is read-only and reaches no file.
func Query(ctx context.Context, opts Options, statement string) (*Result, error) {
	snapshot, err := Open(opts)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	return snapshot.Query(ctx, statement)
}
