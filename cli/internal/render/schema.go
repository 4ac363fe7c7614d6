package render

import (
	"slices"
	"strings"

	"github.com/hc/hc/engine"
)

// Schema describes tables and views as text.
func Schema(relations []engine.Relation) string {
	var p page
	for i, relation := range relations {
		if i > 0 {
			p.line("")
		}
		p.line("%s (%s)\n%s", relation.Name, relation.Kind, indent(relation.Doc))
		if like := sameColumns(relations[:i], relation); like != "" {
			p.line("  Columns: as in %s.", like)
		} else {
			var rows [][]string
			for _, column := range relation.Columns {
				rows = append(rows, []string{column.Name, typeOf(column), column.Doc})
			}
			p.columns("    ", rows)
		}
		for _, example := range relation.Examples {
			p.line("  Example: %s", example)
		}
	}
	return p.String()
}

// SchemaMarkdown describes tables and views as a reference page.
func SchemaMarkdown(relations []engine.Relation) string {
	var p page
	p.line("# Tables and views\n")
	p.line("`hc schema --format markdown` writes this page. [SQL](sql.md) says how to query them.")
	p.line("Tables and columns whose names start with `_` serve the rules, and are free to change.")
	for i, relation := range relations {
		p.line("\n## `%s` (%s)\n\n%s\n", relation.Name, relation.Kind, strings.TrimSpace(relation.Doc))
		if like := sameColumns(relations[:i], relation); like != "" {
			p.line("Its columns are those of `%s`.", like)
		} else {
			p.line("| Column | Type | Meaning |\n|---|---|---|")
			for _, column := range relation.Columns {
				p.line("| `%s` | %s | %s |", column.Name, typeOf(column), strings.ReplaceAll(column.Doc, "|", `\|`))
			}
		}
		for _, example := range relation.Examples {
			p.line("\n```sql\n%s\n```", example)
		}
	}
	return p.String()
}

// sameColumns names an earlier relation that has the same columns, or returns "".
func sameColumns(earlier []engine.Relation, relation engine.Relation) string {
	for _, other := range earlier {
		if slices.Equal(other.Columns, relation.Columns) {
			return other.Name
		}
	}
	return ""
}

func typeOf(column engine.Column) string {
	text := column.Type
	if column.Nullable {
		text += " or NULL"
	}
	switch {
	case column.Key:
		text += ", key"
	case column.Indexed:
		text += ", indexed"
	}
	return text
}

// Rule gives a rule's description and its SQL. The description is a comment, so the whole runs as a query.
func Rule(rule engine.Rule) string {
	var p page
	for line := range strings.SplitSeq(rule.Kind+"\n"+strings.TrimSpace(rule.Doc), "\n") {
		p.line("%s", strings.TrimSpace("-- "+line))
	}
	p.line("\n%s", strings.TrimSpace(rule.SQL))
	return p.String()
}

// Rules lists rules, each with its description.
func Rules(rules []engine.Rule) string {
	entries := make([]string, len(rules))
	for i, rule := range rules {
		entries[i] = rule.Kind + "\n" + indent(rule.Doc) + "\n"
	}
	return strings.Join(entries, "\n")
}

func indent(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = "  " + line
		}
	}
	return strings.Join(lines, "\n")
}
