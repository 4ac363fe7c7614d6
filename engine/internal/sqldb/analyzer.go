package sqldb

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
)

// newAnalyzer returns the engine's analyzer, fitted to tables that never change and have costly cells.
// The engine exports few of its rules' ids, so rules are picked by name.
func newAnalyzer(provider *database) *analyzer.Analyzer {
	// While this list is empty, a simple SELECT skips the analyzer's rules for a fixed set of its own.
	analyzer.AlwaysBeforeDefault = []analyzer.Rule{{Id: refuseIntoID, Apply: refuseInto}, {Id: refuseIntoID, Apply: numberCalls}}
	a := analyzer.NewDefault(provider)
	a.ExecBuilder.PriorityBuilder = meter{a.ExecBuilder}
	a.Catalog.InfoSchema = informationSchema{a.Catalog.InfoSchema, provider}
	for _, batch := range a.Batches {
		var rules []analyzer.Rule
		for _, rule := range batch.Rules {
			if rule.Apply = adapt(rule.Id.String(), rule.Apply); rule.Apply != nil {
				rules = append(rules, analyzer.Rule{Id: rule.Id, Apply: metered(rule.Apply)})
			}
		}
		// The engine runs this rule only once, on the whole plan, and knows it by its id.
		if i := slices.IndexFunc(rules, func(rule analyzer.Rule) bool { return rule.Id.String() == "assignExecIndexes" }); i >= 0 {
			rules = append(rules, analyzer.Rule{Id: rules[i].Id, Apply: provider.showDeclared}, analyzer.Rule{Id: rules[i].Id, Apply: finish})
		}
		batch.Rules = rules
	}
	return a
}

// adapt returns what runs in place of one of the engine's rules; nil drops it.
func adapt(name string, apply analyzer.RuleFunc) analyzer.RuleFunc {
	switch name {
	case "unnestExistsSubqueries", "unnestInSubqueries", "hoistOutOfScopeFilters":
		// A subquery stays one: as a join it costs more to plan than its index lookups cost to run.
		return nil
	case "pushdownSubqueryAliasFilters":
		// A condition on the enclosing row, once inside a derived table, makes it run again for each such row.
		return nil
	case "simplifyFilters":
		return withEscapes(apply)
	case "pruneTables", "eraseProjection":
		// The session picks the columns to read, from those that the plan names.
		return nil
	case "validateCreateTable", "validateAlterTable", "resolveDropConstraint", "ResolveAlterColumn", "validateDropTables",
		"resolveCreateSelect", "validateDropConstraint", "validateCreateTrigger", "validateColumnDefaults",
		"validateDeleteFrom", "validateCheckConstraints", "processTruncate", "stripTableNamesFromColumnDefaults",
		"modifyUpdateExprsForJoin", "applyForeignKeys", "validateIndexCreation", "resolveInsertRows", "applyTriggers",
		"applyProcedures", "quoteDefaultColumnValueNames", "trackProcess":
		// These serve statements that are refused before they are planned.
		return nil
	case "validateNoHiddenSystemColumns":
		// No table has one.
		return nil
	case "pushFilters", "applyIndexesFromOuterScope", "replaceCrossJoins":
		return unless(isSearched, apply)
	case "optimizeJoins":
		return unless(isSearched, unless(reordersWrongly, apply))
	}
	return apply
}

func unless(skip func(*sql.Context, sql.Node) bool, apply analyzer.RuleFunc) analyzer.RuleFunc {
	return func(ctx *sql.Context, a *analyzer.Analyzer, node sql.Node, scope *plan.Scope, rules analyzer.RuleSelector, flags *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
		if skip(ctx, node) {
			return node, transform.SameTree, nil
		}
		return apply(ctx, a, node, scope, rules, flags)
	}
}

func withEscapes(apply analyzer.RuleFunc) analyzer.RuleFunc {
	return func(ctx *sql.Context, a *analyzer.Analyzer, node sql.Node, scope *plan.Scope, rules analyzer.RuleSelector, flags *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
		walk(ctx, node, func(sql.Node) {}, spellOutEscape)
		return apply(ctx, a, node, scope, rules, flags)
	}
}

// isSearched says whether a search will run the query block, so that the engine's planner must leave it.
func isSearched(ctx *sql.Context, block sql.Node) bool {
	if sql.IsOpaque(block) {
		return false
	}
	children := block.Children()
	return searchable(block) || len(children) == 1 && isSearched(ctx, children[0])
}

// reordersWrongly finds an inner join above an outer one. The engine's planner can swap them, and lose rows.
func reordersWrongly(_ *sql.Context, block sql.Node) bool {
	return hasJoin(block, func(above *plan.JoinNode) bool {
		return above.Op.IsInner() && hasJoin(above, func(below *plan.JoinNode) bool {
			return below.Op.IsLeftOuter() || below.Op.IsFullOuter()
		})
	})
}

func hasJoin(block sql.Node, test func(*plan.JoinNode) bool) bool {
	if join, ok := block.(*plan.JoinNode); ok && test(join) {
		return true
	}
	return !sql.IsOpaque(block) && slices.ContainsFunc(block.Children(), func(child sql.Node) bool { return hasJoin(child, test) })
}

// finish runs last, when each column has its place in the row.
func finish(ctx *sql.Context, _ *analyzer.Analyzer, node sql.Node, _ *plan.Scope, _ analyzer.RuleSelector, _ *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
	sessionOf(ctx).mentioned = mentionedColumns(ctx, node)
	node, err := sessionOf(ctx).unwanted.filter(ctx, node)
	if err == nil {
		node, err = placeSearches(ctx, node, true)
	}
	return node, transform.NewTree, err
}

// mentionedColumns returns the lower-case name of each column that the plan uses.
// To give a select list its aliases, the engine puts a projection of every column below it; that is no use.
func mentionedColumns(ctx *sql.Context, root sql.Node) map[string]bool {
	uses := map[string]int{}
	count := func(e sql.Expression, change int) {
		if field, ok := e.(*expression.GetField); ok {
			uses[strings.ToLower(field.Name())] += change
		}
	}
	walk(ctx, root, func(node sql.Node) {
		if project, ok := node.(*plan.Project); ok {
			for _, e := range projectionsOf(project.Child) {
				count(e, -1)
			}
		}
	}, func(e sql.Expression) { count(e, 1) })
	mentioned := map[string]bool{}
	for name, n := range uses {
		mentioned[name] = n > 0
	}
	return mentioned
}

// projectionsOf looks through the nodes that name each column that they use.
func projectionsOf(node sql.Node) []sql.Expression {
	switch node := node.(type) {
	case *plan.Project:
		return node.Projections
	case *plan.Sort, *plan.TopN, *plan.Limit, *plan.Offset:
		return projectionsOf(node.Children()[0])
	}
	return nil
}

// placeSearches puts a search in place of each FROM and WHERE that it can run.
// Below a join that the engine runs, rows have another layout, until the next query block starts.
func placeSearches(ctx *sql.Context, node sql.Node, wholeBlock bool) (sql.Node, error) {
	if wholeBlock {
		if search := newSearch(ctx, node); search != nil {
			return search, search.placeBelow(ctx)
		}
	}
	switch node.(type) {
	case *plan.ShowColumns, *plan.ShowCreateTable, *plan.ShowIndexes:
		return node, nil // these describe their child, and do not run it
	}
	_, isJoin := node.(*plan.JoinNode)
	var children []sql.Node
	for _, child := range node.Children() {
		placed, err := placeSearches(ctx, child, sql.IsOpaque(node) || wholeBlock && !isJoin)
		if err != nil {
			return nil, err
		}
		children = append(children, placed)
	}
	if len(children) > 0 {
		var err error
		if node, err = node.WithChildren(ctx, children...); err != nil {
			return nil, err
		}
	}
	node, _, err := transform.OneNodeExpressions(ctx, node, placeInSubquery)
	if err != nil || sessionOf(ctx).budget == nil {
		return node, err
	}
	return makeStoppable(ctx, node)
}

func placeInSubquery(ctx *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
	switch e := e.(type) {
	case *plan.Subquery:
		query, err := placeSearches(ctx, e.Query, true)
		return e.WithQuery(query), transform.NewTree, err
	case *plan.ExistsSubquery:
		if probe := newProbe(e); probe != nil {
			return probe, transform.NewTree, nil
		}
	}
	return e, transform.SameTree, nil
}

// walk visits every node and expression of a plan, those of subqueries included.
func walk(ctx *sql.Context, node sql.Node, visitNode func(sql.Node), visit func(sql.Expression)) {
	visitNode(node)
	if owner, ok := node.(sql.Expressioner); ok {
		for _, e := range owner.Expressions() {
			walkExpression(ctx, e, visitNode, visit)
		}
	}
	for _, child := range node.Children() {
		walk(ctx, child, visitNode, visit)
	}
}

func walkExpression(ctx *sql.Context, e sql.Expression, visitNode func(sql.Node), visit func(sql.Expression)) {
	if e == nil {
		return
	}
	visit(e)
	if subquery, ok := e.(*plan.Subquery); ok {
		walk(ctx, subquery.Query, visitNode, visit)
	}
	for _, child := range e.Children() {
		walkExpression(ctx, child, visitNode, visit)
	}
}
