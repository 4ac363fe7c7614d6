// Package catalog declares what SQL can name: the tables, a view for each rule, and a team's own rules.
package catalog

import (
	"sync"
	"time"

	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// The limits of a query, unless its caller sets others.
const (
	DefaultTimeout = time.Minute
	DefaultMemory  = 1 << 30
)

const (
	findingsView = "findings"
	findingsDoc  = "Every finding, of every kind and confidence."
	excusesView  = "excuses"
	excusesDoc   = "Each reference that did not resolve, with each excuse that silences it or lowers its confidence. The search for excuses ends at the first that is sure to silence."
)

var sharedCatalog struct {
	once sync.Once
	*sqldb.Catalog
}

// Shared holds every table, a view for each rule, and the union of those views.
func Shared() *sqldb.Catalog {
	sharedCatalog.once.Do(func() {
		var views []sqldb.View
		for _, rule := range queries.Rules() {
			views = append(views, findingView(rule.Name, rule.Doc, rule.SQL, nil))
		}
		views = append(views, findingView(findingsView, findingsDoc, queries.Union(builtinKinds()), nil))
		for _, helper := range queries.Helpers() {
			views = append(views, sqldb.View{Name: helper.Name, SQL: helper.SQL, Doc: helper.Doc})
		}
		views = append(views, sqldb.View{Name: excusesView, SQL: queries.ExcusesView(), Doc: excusesDoc, Columns: schema.ExcuseColumns})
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
