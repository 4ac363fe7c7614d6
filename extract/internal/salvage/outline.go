package salvage

import (
	"strings"
	"time"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/hc/hc/extract/internal/grammar"
	"github.com/hc/hc/extract/internal/syntax"
)

// outline is what tree-sitter, which reads on past an error, makes of a file's statements.
type outline struct {
	// ends has, by its start, the end of each statement that tree-sitter could delimit.
	ends map[uint32]uint32
	// python2 holds the print and exec statements, in order.
	python2 []syntax.Span
}

// The limits count work before time, so that a file always gets the same outline.
const (
	largestOutlined = 1 << 20
	// mostSteps is in hundreds of the parser's operations.
	mostSteps = 20_000
	chunk     = 1 << 10
	// longest is the last resort: in one endless error, each step costs more than the one before.
	longest = 5 * time.Second
)

// outlineOf returns an empty outline for a text that is past a limit.
func outlineOf(text string) outline {
	o := outline{ends: map[uint32]uint32{}}
	if len(text) > largestOutlined {
		return o
	}
	began := time.Now()
	tree := grammar.Parse(text, grammar.Limits{
		Chunk: chunk, Reads: 1000 + 16*len(text)/chunk, Steps: mostSteps, Stop: func() bool { return time.Since(began) > longest },
	})
	if tree != nil {
		defer tree.Close()
		o.walk(text, tree)
	}
	return o
}

// walk visits the statements, and stays out of expressions.
func (o *outline) walk(text string, tree *sitter.Tree) {
	cursor := tree.Walk()
	defer cursor.Close()
	for {
		node := cursor.Node()
		kind, span := node.Kind(), syntax.Span{Start: uint32(node.StartByte()), End: uint32(node.EndByte())}
		isStatement := strings.HasSuffix(kind, "_statement") || strings.HasSuffix(kind, "_definition")
		if isStatement && !node.HasError() {
			o.ends[span.Start] = max(o.ends[span.Start], span.End)
			if (kind == "print_statement" || kind == "exec_statement") && isPython2Line(text, span) {
				o.python2 = append(o.python2, span)
			}
		}
		holdsStatements := isStatement || kind == "module" || kind == "block" || kind == "ERROR" || strings.HasSuffix(kind, "_clause")
		if holdsStatements && cursor.GotoFirstChild() {
			continue
		}
		for !cursor.GotoNextSibling() {
			if !cursor.GotoParent() {
				return
			}
		}
	}
}

// isPython2Line reports whether a print or exec statement has its lines to itself, and is no call.
func isPython2Line(text string, span syntax.Span) bool {
	before := strings.TrimRight(text[:span.Start], " \t")
	after := strings.TrimLeft(text[span.End:], " \t")
	operand := strings.TrimLeft(text[span.Start:span.End], "printexc")
	return (before == "" || strings.HasSuffix(before, "\n")) && (after == "" || after[0] == '\n' || after[0] == '#') &&
		!strings.HasPrefix(strings.TrimLeft(operand, " \t"), "(") && !strings.HasPrefix(strings.TrimLeft(operand, " \t"), "\n")
}
