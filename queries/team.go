package queries

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// TeamRule splits the text of a team's own rule into its opening comment and its one statement.
// A line `-- scope: file` sets OneFile.
func TeamRule(name, text string) Rule {
	rule := Rule{Name: name, SQL: strings.TrimSpace(text)}
	var doc []string
	opening := true
	for line := range strings.Lines(rule.SQL) {
		comment, ok := strings.CutPrefix(strings.TrimSpace(line), "--")
		switch opening = opening && ok; {
		case ok && strings.EqualFold(strings.Join(strings.Fields(comment), ""), "scope:file"):
			rule.OneFile = true
		case opening:
			doc = append(doc, strings.TrimPrefix(comment, " "))
		}
	}
	rule.Doc = strings.TrimRight(strings.Join(doc, "\n"), "\n")
	return rule
}

// AsFindings wraps a team's rule, which has these columns, so that it has those of a finding and honours ignore comments.
func (r Rule) AsFindings(columns []string) (string, error) {
	has := func(column string) bool {
		return slices.ContainsFunc(columns, func(name string) bool { return strings.EqualFold(name, column) })
	}
	for _, column := range []string{"file", "line", "message"} {
		if !has(column) {
			return "", fmt.Errorf("it must return file, line and message, but has no column %s; it returns %s", column, strings.Join(columns, ", "))
		}
	}
	parts := []string{"{kind}", Quote(r.Name), "{rule}", withoutSemicolon(r.SQL)}
	for column, fallback := range map[string]string{
		"col": "1", "symbol": "''", "owner": "NULL", "evidence": "'{}'", "confidence": "'deterministic'", "action": "'revise'", "fingerprint": "r.message",
	} {
		if has(column) {
			fallback = "COALESCE(r.`" + column + "`, " + fallback + ")"
		}
		parts = append(parts, "{"+column+"}", fallback)
	}
	template, err := read("templates/team_rule")
	return strings.NewReplacer(parts...).Replace(template), err
}

// withoutSemicolon cuts a statement at its end, where a comment may follow.
func withoutSemicolon(statement string) string {
	tokens := regexp.MustCompile(`(?s)(?:--|#|//)[^\n]*|/\*.*?\*/|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`|;")
	for _, span := range tokens.FindAllStringIndex(statement, -1) {
		if statement[span[0]] == ';' {
			return statement[:span[0]]
		}
	}
	return statement
}

// Union returns the rows of every view that is named.
func Union(views []string) string {
	branches := make([]string, len(views))
	for i, view := range views {
		branches[i] = "SELECT * FROM `" + view + "`"
	}
	return strings.Join(branches, " UNION ALL ")
}
