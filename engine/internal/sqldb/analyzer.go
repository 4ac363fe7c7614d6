package sqldb

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql/analyzer"
)

// showRules are all of the engine's rules that SHOW and SET need. It exports few of their ids, so they go by name.
var showRules = []string{"loadTriggers", "assignRoutines", "assignExecIndexes"}

func newAnalyzer(provider *database) *analyzer.Analyzer {
	a := analyzer.NewDefault(provider)
	a.Catalog.InfoSchema = informationSchema{a.Catalog.InfoSchema, provider}
	for _, batch := range a.Batches {
		batch.Rules = slices.DeleteFunc(slices.Clone(batch.Rules), func(rule analyzer.Rule) bool { return !slices.Contains(showRules, rule.Id.String()) })
	}
	last := a.Batches[len(a.Batches)-1]
	last.Rules = append(last.Rules, analyzer.Rule{Id: last.Rules[0].Id, Apply: provider.showDeclared})
	return a
}
