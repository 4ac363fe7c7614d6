package notebook

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/lazy"
	"github.com/hc/hc/extract/internal/syntax"
)

// This file turns a cell into Python, going by IPython's rules. Each line and each column of the code stays where it is.

var (
	prompt = lazy.Regexp(`^(>>>|In \[\d+\]:| *\.\.\.+:?)( |$)`)
	// An escape may follow the = of an assignment.
	escape = lazy.Regexp(`^([\pL\pN_.,*()\[\]"' ]+=\s*)?(!!?|%%?)\s*(.*)`)
	help   = lazy.Regexp(`^[?,;/]|^[\pL\pN_.*]+(\[-?\d+\])?\?\??\s*(#.*)?$|^[^#"']*\?\s*$`)
	// A cell of one line may leave out the % of a magic.
	automagic = lazy.Regexp(`^(pip|conda|mamba|micromamba|uv|cd|ls|ll|pwd|cat|cp|mv|rm|mkdir|rmdir|more|less|man|env|set_env|run|load|store|` +
		`matplotlib|pylab|load_ext|reload_ext|autoreload|config|time|timeit|who|whos|history|lsmagic|reset|clear|debug|pdb|precision)(\s+([^\s=(,+*:-]|-[^=]).*)?$`)
	// These magics run the statement after their options.
	statementMagic = lazy.Regexp(`^%(time|timeit|prun|memit)\s+(-[nrplsTD] ?\S+\s+|-[a-z]+\s+|--[a-z-]+\s+)*`)
)

// mask rewrites the lines of a cell that starts at a line, and returns its magics.
func mask(lines []string, first int) (magics []Magic) {
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if start < 0 {
		return nil
	}
	// Colab lets comments, such as a title, stand above a cell magic.
	top := max(start, slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" && line[0] != '#' }))
	if header, ok := cellMagic(lines[top]); ok {
		magic, body := newMagic(first+top, header), lines[top+1:]
		if lines[top] = "pass"; runsItsBody(magic.Name) {
			if magic.Name == "timeit" {
				magic.Body = magic.Arguments // the set-up
			}
			return append(mask(body, first+top+1), magic)
		}
		magic.Body = strings.Join(body, "\n")
		clear(body)
		return []Magic{magic}
	}
	margins := margins(lines[start:])
	isOneLine := strings.TrimSpace(strings.Join(lines[start+1:], "")) == ""
	var open openings
	for i := start; i < len(lines); i++ {
		margin := margins[i-start]
		code := strings.TrimLeft(lines[i][margin:], " \t")
		indent := lines[i][margin : len(lines[i])-len(code)]
		if open.any() {
			lines[i] = strings.Repeat(" ", margin) + indent + code
			open.scan(code)
			continue
		}
		if timed := statementOf(code); timed != "" {
			margin, code = margin+len(code)-len(timed), timed
		} else if isOneLine && automagic().MatchString(code) {
			code = "%" + code
		}
		parts := escape().FindStringSubmatch(code)
		switch {
		case parts != nil && isBalanced(parts[1]):
			at, command := i, parts[3]
			for ; strings.HasSuffix(command, `\`) && i+1 < len(lines); i++ {
				command, lines[i+1] = strings.TrimSuffix(command, `\`)+" "+lines[i+1], ""
			}
			if parts[2][0] == '!' {
				command = "system " + command
			}
			if magics, code = append(magics, newMagic(first+at, command)), "pass"; parts[1] != "" {
				code = parts[1] + "get_ipython()"
			}
			lines[at] = shifted(margin, indent+code)
		case help().MatchString(code):
			lines[i] = shifted(margin, indent+"pass")
		default:
			lines[i] = shifted(margin, indent+code)
			open.scan(code)
		}
	}
	return magics
}

// cellMagic returns what follows the %% of a cell's first line. Databricks writes a cell's language with one %.
func cellMagic(line string) (header string, ok bool) {
	line = strings.TrimSpace(line)
	if word, _, _ := strings.Cut(line, " "); slices.Contains([]string{"%md", "%md-sandbox", "%sh", "%scala", "%r", "%fs"}, word) || line == "%sql" {
		return line[1:], true
	}
	return strings.CutPrefix(line, "%%")
}

// margins returns how much IPython takes off the start of each line: a pasted prompt, or the first line's indentation.
func margins(lines []string) []int {
	widths := make([]int, len(lines))
	code := strings.TrimLeft(lines[0], " \t")
	indent := lines[0][:len(lines[0])-len(code)]
	prompted := strings.HasPrefix(code, ">>>") || strings.HasPrefix(code, "In [")
	for i, line := range lines {
		if strings.HasPrefix(line, indent) {
			widths[i] = len(indent)
		}
		if prompted {
			widths[i] += len(prompt().FindString(line[widths[i]:]))
		}
	}
	return widths
}

// shifted moves a line to the right without indenting it: to Python, indentation starts anew after a form feed.
func shifted(columns int, line string) string {
	if columns == 0 {
		return line
	}
	return strings.Repeat(" ", columns-1) + "\f" + line
}

// statementOf returns the Python that a line such as `%time x = f()` runs, or "".
func statementOf(code string) string {
	parts := statementMagic().FindStringSubmatch(code)
	if parts == nil {
		return ""
	}
	// What %timeit binds is gone afterwards.
	statement := code[len(parts[0]):]
	if _, err := syntax.ParseExpression(statement); err != nil && (parts[1] == "timeit" || strings.Contains(statement, "$")) {
		return ""
	}
	return statement
}

func isBalanced(code string) bool {
	var open openings
	open.scan(code)
	return !open.any()
}

// openings is what keeps a statement going at the end of a line. There a leading % is an operator, or text.
type openings struct {
	brackets  int
	quote     string
	backslash bool
}

func (o *openings) any() bool { return o.brackets > 0 || o.quote != "" || o.backslash }

func (o *openings) scan(line string) {
	o.backslash = false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
			o.backslash = i == len(line)
		case o.quote != "":
			if strings.HasPrefix(line[i:], o.quote) {
				i, o.quote = i+len(o.quote)-1, ""
			}
		case c == '#':
			return
		case c == '"' || c == '\'':
			if o.quote = strings.Repeat(string(c), 3); !strings.HasPrefix(line[i:], o.quote) {
				o.quote = string(c)
			}
			i += len(o.quote) - 1
		case c == '(' || c == '[' || c == '{':
			o.brackets++
		case c == ')' || c == ']' || c == '}':
			o.brackets--
		}
	}
	if len(o.quote) == 1 && !o.backslash {
		o.quote = ""
	}
}
