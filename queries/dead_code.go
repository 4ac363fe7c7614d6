package queries

import "strings"

// deadCode returns the dead_code rule with its settings written in. The view has no entry points,
// ignores no path, and counts tests.
func deadCode(entrypoints []string, ignore any, tests bool) Rule {
	rule := load("rules/dead_code")
	var settings []string
	for name, value := range (Arguments{"has_entrypoints": len(entrypoints) > 0, "entrypoints": entrypoints, "ignore": ignore, "tests": tests}) {
		written, _ := literal(value)
		settings = append(settings, ":"+name, written)
	}
	rule.SQL, rule.OnRequest = strings.NewReplacer(settings...).Replace(rule.SQL), true
	return rule
}

// DeadCode returns the query of hc dead-code: the dead_code rule with these settings, inside
// questions/dead_code.sql. The paths to ignore are regular expressions.
func DeadCode(entrypoints, ignore []string, tests bool) (string, error) {
	var anyIgnored any
	if len(ignore) > 0 {
		anyIgnored = "(?:" + strings.Join(ignore, ")|(?:") + ")"
	}
	text, err := Question("dead_code", nil)
	return strings.Replace(text, "FROM dead_code f", "FROM (\n"+deadCode(entrypoints, anyIgnored, tests).SQL+"\n) f", 1), err
}
