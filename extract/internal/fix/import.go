package fix

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
)

// addImport puts an import after the docstring and the imports that open the file.
func (x fixer) addImport(line string) []change {
	f := x.File
	if alias := x.enclosing(x.node, syntax.Alias); alias != syntax.None {
		return x.moveImport(alias, line)
	}
	statements := f.Kids(f.Root)
	next := 0
	for ; next < len(statements)-1 && x.end(statements[next]) <= x.start(x.node); next++ {
		statement := statements[next]
		isDocstring := next == 0 && f.Kind(statement) == syntax.ExprStmt && f.Kind(f.Kid(statement, 0)) == syntax.Str
		if !isDocstring && f.Kind(statement) != syntax.Import && f.Kind(statement) != syntax.ImportFrom {
			break
		}
	}
	if next == 0 {
		return []change{insert(x.LineStart(x.firstLineOf(statements[0])), line+"\n")}
	}
	end := x.end(statements[next-1])
	if rest := strings.TrimLeft(x.Text[end:x.LineEnd(end)], " \t\f);"); rest != "" && rest[0] != '#' {
		return []change{insert(x.start(statements[next]), line+"; ")}
	}
	return []change{insert(x.LineStart(x.Line(end)+1), line+"\n")}
}

// firstLineOf takes in the comments right above a file's first statement, unless they may be the file's own: a `#!`
// line, a coding line or a licence.
func (x fixer) firstLineOf(statement syntax.ID) int {
	own := x.Line(x.start(statement))
	first := own
	for first > 1 && strings.HasPrefix(x.Text[x.LineStart(first-1):], "#") {
		first--
	}
	if first <= 2 {
		return own
	}
	return first
}

// moveImport takes a name from another module than the one that lacks it.
func (x fixer) moveImport(alias syntax.ID, line string) []change {
	f, statement := x.File, x.File.Parent(alias)
	if as := f.Kid(alias, 1); as != syntax.None {
		line, _, _ = strings.Cut(line, " as ")
		line += " as " + f.Text(as)
	}
	aliases := f.Kids(statement)[1:]
	if len(aliases) == 1 {
		return []change{x.replace(statement, line)}
	}
	separator := "; "
	if indent := x.Text[x.LineStart(x.Line(x.start(statement))):x.start(statement)]; strings.TrimSpace(indent) == "" {
		separator = "\n" + indent
	}
	return []change{insert(x.start(statement), line+separator), x.remove(aliases, slices.Index(aliases, alias))}
}

// remove takes an item and one comma out of a list, and keeps the comments.
func (x fixer) remove(items []syntax.ID, i int) change {
	start, end := x.start(items[i]), x.end(items[i])
	lineStart, lineEnd := x.LineStart(x.Line(start)), x.LineEnd(end)
	rest, hasComma := strings.CutPrefix(strings.TrimLeft(x.Text[end:lineEnd], " \t"), ",")
	switch rest = strings.TrimLeft(rest, " \t"); {
	case rest == "" && strings.TrimSpace(x.Text[lineStart:start]) == "":
		return change{lineStart, min(lineEnd+1, len(x.Text)), ""}
	case !hasComma && i > 0 && x.end(items[i-1]) > lineStart:
		return change{x.end(items[i-1]), end, ""}
	}
	return change{start, lineEnd - len(rest), ""}
}
