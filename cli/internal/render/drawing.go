package render

import (
	"fmt"
	"strings"
	"unicode"
)

// Drawings names the formats in which a graph is drawn.
func Drawings() []string { return []string{"dot", "mermaid"} }

// drawing is a graph whose arrows lead from a user to what it uses.
type drawing struct {
	labels []string
	ids    map[string]int
	// subjects is how many of the first labels the question was about.
	subjects int
	arrows   []arrow
	drawn    map[arrow]bool
}

type arrow struct {
	from, to int
	dashed   bool
}

func newDrawing(subjects ...string) *drawing {
	d := &drawing{ids: map[string]int{}, subjects: len(subjects), drawn: map[arrow]bool{}}
	for _, subject := range subjects {
		d.node(subject)
	}
	return d
}

func (d *drawing) node(label string) int {
	id, known := d.ids[label]
	if !known {
		id = len(d.labels)
		d.ids[label], d.labels = id, append(d.labels, label)
	}
	return id
}

func (d *drawing) join(from, to string, dashed bool) {
	if each := (arrow{d.node(from), d.node(to), dashed}); !d.drawn[each] {
		d.drawn[each], d.arrows = true, append(d.arrows, each)
	}
}

func (d *drawing) in(format string) string {
	if format == "dot" {
		return d.dot()
	}
	return d.mermaid()
}

func (d *drawing) dot() string {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	var p page
	p.line("digraph hc {\n  rankdir=LR;\n  node [shape=box];")
	for id, label := range d.labels {
		p.line(`  n%d [label="%s"%s];`, id, quote.Replace(Escape(label)), when(id < d.subjects, ", style=bold"))
	}
	for _, each := range d.arrows {
		p.line("  n%d -> n%d%s;", each.from, each.to, when(each.dashed, " [style=dashed]"))
	}
	p.line("}")
	return p.String()
}

func (d *drawing) mermaid() string {
	var p page
	p.line("flowchart LR")
	for id, label := range d.labels {
		p.line(`  n%d["%s"]`, id, mermaidText(label))
		if id < d.subjects {
			p.line("  style n%d stroke-width:3px", id)
		}
	}
	for _, each := range d.arrows {
		p.line("  n%d -%s-> n%d", each.from, when(each.dashed, "."), each.to)
	}
	return p.String()
}

// mermaidText writes as entities what Mermaid would read as syntax, HTML or Markdown: `__init__` would be bold.
func mermaidText(label string) string {
	var text strings.Builder
	runes := []rune(Escape(label))
	isWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		if isWord(i) || r == '.' || r == '/' || (r == '_' || r == '-' || r == ' ') && isWord(i-1) && isWord(i+1) {
			text.WriteRune(r)
		} else {
			fmt.Fprintf(&text, "#%d;", r)
		}
	}
	return text.String()
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
