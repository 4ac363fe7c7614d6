package queries

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hc/hc/schema"
)

// witness is a table whose rows can excuse a miss.
type witness struct {
	table string
	// join ties w to m. line is where the witness stands, and reason words it.
	join, line, reason string
}

const ofMiss = "w.miss_id = m.id"

// witnesses are in the order in which a rule tries them: those that read costly columns come last.
var witnesses = []witness{
	{"_dependencies", ofMiss, "NULL", "CONCAT('declared but not installed: ', w.name)"},
	{"_fits", ofMiss, "w.line", "NULL"},
	{"_pairings", ofMiss, "w.line", "w.given"},
	{"_suppliers", ofMiss, "w.line", "CONCAT(w.kind, ' in ', w.source)"},
	{"_guards", ofMiss, "w.line", "CONCAT_WS(' ', w.kind, w.detail)"},
	{"_ignores", "w.file = m.file", "w.line", "NULL"},
	{"_openings", ofMiss, "w.line", "w.kind"},
	{"_receivers", ofMiss, "w.line", "w.qualname"},
	{"_misses", "w.id = m.id", "w.line", "NULL"},
}

// matching returns `FROM ... WHERE ...` for the rows of a table that meet any of some excuses; "" if none is for that table.
// One subquery serves them all, because planning a subquery costs more than running it.
func (w witness) matching(excuses []Excuse, keep func(Excuse) bool) string {
	var conditions []string
	for _, e := range excuses {
		if e.Witness == w.table && keep(e) {
			conditions = append(conditions, "-- "+e.Name+"\n("+e.Condition+")")
		}
	}
	if conditions == nil {
		return ""
	}
	return fmt.Sprintf("FROM %s w WHERE %s AND (\n%s)", w.table, w.join, indent(strings.Join(conditions, " OR\n"), "  "))
}

func indent(text, by string) string { return by + strings.ReplaceAll(text, "\n", "\n"+by) }

// compose fills in a rule's {unexcused}, which holds for the misses that it reports, and {doubted}.
func compose(rule Rule, excuses []Excuse) string {
	unexcused, doubted := []string{"m.kind IN (" + quoteAll(rule.Misses) + ")"}, []string{}
	for _, w := range witnesses {
		with := func(effect schema.ExcuseEffect) string {
			return w.matching(excuses, func(e Excuse) bool { return e.Effect == effect && slices.Contains(e.Rules, rule.Name) })
		}
		if rows := with(schema.Silence); rows != "" {
			unexcused = append(unexcused, indent("AND NOT EXISTS (SELECT 1 "+rows+")", "  "))
		}
		if rows := with(schema.Doubt); rows != "" {
			doubted = append(doubted, "EXISTS (SELECT 1 "+rows+")")
		}
	}
	anyDoubt := strings.TrimSpace(indent(strings.Join(doubted, "\nOR "), "           "))
	text := strings.NewReplacer("{unexcused}", strings.Join(unexcused, "\n"), "{doubted}", cmp.Or(anyDoubt, "FALSE")).Replace(rule.SQL)
	return strings.ReplaceAll(text, "{rule}", Quote(rule.Name))
}

func quoteAll(kinds []schema.MissKind) string {
	quoted := make([]string, len(kinds))
	for i, kind := range kinds {
		quoted[i] = "'" + string(kind) + "'"
	}
	return strings.Join(quoted, ", ")
}

// withRuleOfMiss fills in {rule} where misses of several rules are read at once.
func withRuleOfMiss(text string, rules []string) string {
	expression := "CASE"
	for _, rule := range templates() {
		if slices.Contains(rules, rule.Name) {
			expression += fmt.Sprintf(" WHEN m.kind IN (%s) THEN '%s'", quoteAll(rule.Misses), rule.Name)
		}
	}
	return strings.ReplaceAll(text, "{rule}", expression+" END")
}

func witnessNamed(table string) witness {
	return witnesses[slices.IndexFunc(witnesses, func(w witness) bool { return w.table == table })]
}

// SQL returns the query for the excuse's rows: those of the excuses view, each with its miss's id and a reason in words.
func (e Excuse) SQL() string {
	w := witnessNamed(e.Witness)
	return withRuleOfMiss(fmt.Sprintf(`SELECT m.file, m.line, m.col, m.name AS symbol, '%s' AS excuse, '%s' AS effect,
       w.file AS witness_file, CAST(%s AS SIGNED) AS witness_line, m.id AS miss_id, CONCAT(%s) AS reason
FROM _misses m JOIN %s w ON %s
WHERE m.kind IN (%s) AND (
%s)`, e.Name, e.Effect, w.line, w.reason, w.table, w.join, quoteAll(e.misses()), indent(e.Condition, "  ")), e.Rules)
}

// ExcuseRows returns the query for the rows of all the excuses.
func ExcuseRows() string {
	var branches []string
	for _, e := range Excuses() {
		branches = append(branches, e.SQL())
	}
	return strings.Join(branches, "\nUNION ALL\n")
}

// ExcusesView returns the query of the public view.
func ExcusesView() string {
	var columns []string
	for _, column := range schema.ExcuseColumns() {
		columns = append(columns, column.Name)
	}
	return "SELECT DISTINCT " + strings.Join(columns, ", ") + " FROM (\n" + ExcuseRows() + ") every_excuse"
}

// withLookupExcuses fills in {reason(ARGUMENTS)} in a question about a name. It words the first excuse for the miss m,
// with the rows of that look-up in place of the helper tables.
func withLookupExcuses(text string) string {
	before, rest, ok := strings.Cut(text, "{reason(")
	if !ok {
		return text
	}
	arguments, after, _ := strings.Cut(rest, ")}")
	var calls, reasons []string
	for function, table := range schema.LookupHelpers {
		calls = append(calls, "FROM "+table.Name+" ", "FROM "+function.Name+"("+arguments+") ")
	}
	rules := []string{RuleFor(schema.MissAttribute), RuleFor(schema.MissImport)}
	applies := func(e Excuse) bool {
		return slices.ContainsFunc(e.Rules, func(rule string) bool { return slices.Contains(rules, rule) })
	}
	// The first reason is the one that is given, so the most telling tables come first.
	for _, table := range []string{"_dependencies", "_openings", "_suppliers", "_receivers", "_misses"} {
		w := witnessNamed(table)
		if table == "_receivers" || table == "_misses" {
			w.reason = "'may be added at run time'"
		}
		if rows := w.matching(Excuses(), applies); rows != "" {
			reasons = append(reasons, "(SELECT "+w.reason+" "+rows+" LIMIT 1)")
		}
	}
	reason := "COALESCE(\n" + indent(strings.Join(reasons, ",\n"), "           ") + ")"
	return before + strings.NewReplacer(calls...).Replace(withRuleOfMiss(reason, rules)) + after
}
