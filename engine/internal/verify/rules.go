package verify

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// narrowing is a snapshot that may still be in the making.
type narrowing func() *resolve.Narrowed

func (n narrowing) Rows(table *schema.Table) (schema.Rows, error) { return n().Rows(table) }

// ruleSet is what a check runs. The shortcut lets observing skip each miss that is sure to end below the least confidence.
type ruleSet struct {
	rules    []queries.Rule
	shortcut schema.Shortcut
	least    workspace.Confidence
	// isUsual says that its outcomes may be cached.
	isUsual bool
}

func usualRules(w *workspace.Workspace) ruleSet {
	effects := []schema.ExcuseEffect{schema.Silence}
	if w.Options.MinConfidence != workspace.Likely {
		effects = append(effects, schema.Doubt)
	}
	return ruleSet{queries.Verifying(), queries.Shortcut(effects...), w.Options.MinConfidence, true}
}

// ruleStatements returns each rule's statement, by the rule's name.
func ruleStatements(ctx context.Context, source schema.Source, rules []queries.Rule, least workspace.Confidence) map[string]*sqldb.Statement {
	unwanted := sqldb.Unwanted{Column: "confidence"}
	for _, level := range []workspace.Confidence{workspace.Likely, workspace.High} {
		if level.Rank() < least.Rank() {
			unwanted.Values = append(unwanted.Values, string(level))
		}
	}
	db := catalog.Shared().Open(source)
	statements := map[string]*sqldb.Statement{}
	for _, rule := range rules {
		statements[rule.Name] = db.Statement(ctx, rule.SQL, unwanted)
	}
	return statements
}

func runRules(source schema.Source, statements map[string]*sqldb.Statement, workers int) ([]Finding, error) {
	rules, err := rulesWithWork(source)
	if err != nil {
		return nil, err
	}
	found := make([][]Finding, len(rules))
	var group errgroup.Group
	group.SetLimit(workers)
	for i, rule := range rules {
		group.Go(func() error {
			result, err := statements[rule.Name].Run()
			if err == nil {
				found[i], err = findingsOf(result)
			}
			if err != nil {
				return fmt.Errorf("rule %s: %w", rule.Name, err)
			}
			return nil
		})
	}
	err = group.Wait()
	return slices.Concat(found...), err
}

// rulesWithWork leaves out each rule that has no rows to start from, which saves planning it.
func rulesWithWork(source schema.Source) ([]queries.Rule, error) {
	misses, err := source.Rows(schema.Misses)
	if err != nil {
		return nil, err
	}
	kinds, column := map[any]bool{}, slices.IndexFunc(schema.Misses.Columns(), func(c schema.Column) bool { return c.Name == "kind" })
	for row := range misses.Len() {
		kinds[misses.Value(row, column)] = true
	}
	var rules []queries.Rule
	for _, rule := range queries.Verifying() {
		hasWork := slices.ContainsFunc(rule.Misses, func(kind schema.MissKind) bool { return kinds[string(kind)] })
		if i := slices.IndexFunc(schema.Tables(), func(table *schema.Table) bool { return table.Name == rule.Needs }); i >= 0 {
			rows, err := source.Rows(schema.Tables()[i])
			if err != nil {
				return nil, fmt.Errorf("table %s: %w", rule.Needs, err)
			}
			hasWork = rows.Len() > 0
		}
		if hasWork {
			rules = append(rules, rule)
		}
	}
	return rules, nil
}
