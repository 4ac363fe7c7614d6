package salvage

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/hc/hc/extract/internal/syntax"
)

// This file reads from the tokens of a damaged statement what it could bind.

// surroundings is where a damage stands.
type surroundings struct {
	inClass, inFunction bool
	// misindented says that its lines may belong to other blocks than they seem to.
	misindented bool
}

// header is a def or class within a damage.
type header struct {
	indent  int
	isClass bool
}

type describer struct {
	syntax.Damage
	surroundings
	// headers holds those around the current line; deeper says that it is indented beyond the first.
	headers []header
	deeper  bool
	// importing is set while the lines of an import go on.
	importing bool
	seen      map[[2]string]bool
}

func (f *file) describe(span syntax.Span, around surroundings) syntax.Damage {
	d := &describer{Damage: syntax.Damage{Span: span, MayReturn: around.inFunction}, surroundings: around, seen: map[[2]string]bool{}}
	var line []token
	width := f.indentAt(span.Start)
	flush := func() {
		if len(line) == 0 {
			return
		}
		indent := f.indentAt(line[0].Start)
		for len(d.headers) > 0 && d.headers[len(d.headers)-1].indent >= indent && nesting(line[0].text) == 0 {
			d.headers = d.headers[:len(d.headers)-1]
		}
		d.deeper = indent > width
		d.line(line, indent)
		line = line[:0]
	}
	for t := range f.tokens(span) {
		if t.first {
			flush()
		}
		if !strings.Contains(`'"$?`, t.text) || len(t.text) > 1 {
			line = append(line, t)
		}
	}
	flush()
	d.Exits = !around.misindented && slices.Contains([]string{"return", "raise", "continue", "break"}, wordAt(f.text[span.Start:])) && around.inFunction
	return d.Damage
}

// once reports whether a name is new in a role.
func (d *describer) once(role, name string) bool {
	key := [2]string{role, name}
	seen := d.seen[key]
	d.seen[key] = true
	return !seen
}

func (d *describer) line(line []token, indent int) {
	text := func(i int) string {
		if i < 0 || i >= len(line) {
			return ""
		}
		return line[i].text
	}
	has := func(word string) bool {
		return slices.ContainsFunc(line, func(t token) bool { return t.text == word })
	}
	d.importing = has("import") || text(0) == "from" || d.importing && !has("=") && !has("def") && !has("class") && (d.deeper || !has("("))
	// The line with the error may have lost the very token that made it a binding.
	doubtful := !d.deeper || d.misindented
	defines := ""
	assigned, depth, looping := lastAssignment(line), 0, false
	var opened *header
	for i, t := range line {
		before, after := text(i-1), text(i+1)
		depth += nesting(t.text)
		d.noteFeatures(t.text, before)
		if t.text == "def" || t.text == "class" {
			defines = t.text
		}
		if t.text == "for" || t.text == "in" {
			looping = t.text == "for"
		}
		if !isName(t.text) || strings.HasPrefix(after, `"`) && line[i+1].Start == t.End {
			continue
		}
		whole := after != "." && (after != "(" && after != "[" || line[i+1].Start > t.End || i+2 == assigned)
		isTarget := whole && (i < assigned || looping || before == "as" || after == ":=" || doubtful && depth == 0 && assigned < 0 && startsLine(line, i))
		switch {
		case defines != "":
			d.bind(t)
			opened, defines = &header{indent, defines == "class"}, ""
		case before == "." && !d.importing:
			d.attribute(line, i, isTarget)
		case text(0) == "global":
			d.Globals = append(d.Globals, norm.NFKC.String(t.text))
			d.bind(t)
		case d.importing:
			if text(0) != "from" || !slices.ContainsFunc(line[i:min(len(line), i+20)], func(t token) bool { return t.text == "import" }) {
				d.bind(t)
			}
		case isTarget, i == 0 && after == ":", text(0) == "nonlocal",
			// A misspelt or missing keyword: `fucntion f():`, `f():`, `imprt os`.
			doubtful && (i == 1 && isName(before) && !isPython2Keyword(before) || i == 0 && text(len(line)-1) == ":"),
			// A test of a name may be what makes its later uses right.
			before == "(" && slices.Contains([]string{"isinstance", "issubclass", "hasattr"}, text(i-2)):
			d.bind(t)
		case d.once("read", t.text):
			d.Reads = append(d.Reads, syntax.Access{Name: t.Span})
		}
	}
	if opened != nil {
		d.headers = append(d.headers, *opened)
	}
	for i := range line {
		d.Python2 = d.Python2 || isPython2Keyword(text(i)) && (i == 0 || text(i-1) == ":") && text(i+1) != "" && !strings.Contains("(=.,)", text(i+1)) ||
			text(0) == "raise" && i == 2 && text(i) == "," || text(i) == "<" && text(i+1) == ">"
	}
}

func isPython2Keyword(word string) bool { return word == "print" || word == "exec" }

// startsLine reports whether only names, dots and commas stand before a token.
func startsLine(line []token, i int) bool {
	const longest = 20
	return i < longest && !isPython2Keyword(line[0].text) && !slices.ContainsFunc(line[:i], func(t token) bool { return t.text != "." && t.text != "," && !isName(t.text) })
}

// lastAssignment returns the index of the last `=` outside brackets, or -1.
func lastAssignment(line []token) int {
	last, depth := -1, 0
	for i, t := range line {
		if depth += nesting(t.text); depth <= 0 && t.text == "=" {
			last = i
		}
	}
	// After a bracket that is not closed, only its spaces tell it from a keyword argument's.
	for i := 1; last < 0 && depth > 0 && i < len(line); i++ {
		if line[i].text == "=" && line[i-1].End < line[i].Start {
			last = i
		}
	}
	return last
}

// noteFeatures looks for the ways to bind names without spelling them as targets.
func (d *describer) noteFeatures(text, before string) {
	switch {
	case text == "setattr" || text == "__dict__" || text == "__slots__" || text == "__setattr__":
		d.OpensClass = true
	case text == "*" && before == "import", text == "globals" && before != ".", text == "exec" && len(d.headers) == 0 && !d.inFunction:
		d.Globals = append(d.Globals, "*")
	case d.OpensClass && before == "," && len(text) > 2 && isName(text[1:len(text)-1]) && (text[0] == '"' || text[0] == '\''):
		d.member(text[1 : len(text)-1])
	}
}

func (d *describer) member(name string) {
	if d.once("member", name) {
		d.Members = append(d.Members, norm.NFKC.String(name))
	}
}

func (d *describer) bindHere(t token) {
	if d.once("bind", t.text) {
		d.Binds = append(d.Binds, t.Span)
	}
}

func (d *describer) bind(t token) {
	isLocal := len(d.headers) > 0 && !d.headers[len(d.headers)-1].isClass
	if len(d.headers) == 0 || d.misindented {
		d.bindHere(t)
	}
	if d.misindented || d.deeper && !isLocal && !d.importing {
		d.member(t.text)
	}
	if d.misindented && (d.inClass || d.inFunction) && d.once("global", t.text) {
		d.Globals = append(d.Globals, norm.NFKC.String(t.text))
	}
}

func (d *describer) attribute(line []token, i int, isTarget bool) {
	t, object := line[i], ""
	access := syntax.Access{Name: t.Span, IsAttribute: true}
	if i >= 2 && isName(line[i-2].text) && (i == 2 || line[i-3].text != ".") {
		object = line[i-2].text
	}
	changesImports := object == "sys" && (t.text == "path" || t.text == "modules" || t.text == "meta_path")
	switch {
	case changesImports || isTarget && object != "" && len(d.headers) == 0 && !d.misindented:
		if access.Object = line[i-2].Span; d.once("store "+object, t.text) {
			d.Stores = append(d.Stores, access)
		}
	case isTarget && d.inClass && (object == "self" || object == "cls") && !d.misindented:
		d.bindHere(t)
	case isTarget:
		d.member(t.text)
	case d.once("attribute", t.text):
		d.Reads = append(d.Reads, access)
	}
}
