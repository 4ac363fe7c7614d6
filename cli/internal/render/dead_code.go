package render

import (
	"fmt"
	"strings"

	"github.com/hc/hc/engine"
)

// DeadCode lists dead symbols, one a line, and then their total.
func DeadCode(dead *engine.DeadCode) string {
	var p page
	for _, name := range dead.UnmatchedEntrypoints {
		p.line("note: the entry point %s matches no function, class, method, variable or module", Escape(name))
	}
	if dead.Count == 0 {
		p.line("no dead code found")
		return p.String()
	}
	lines := 0
	for _, symbol := range dead.Symbols {
		at, why := symbol.Locations[0], "never used"
		if len(symbol.UsedOnlyBy) > 0 {
			why = "used only by " + strings.Join(symbol.UsedOnlyBy, ", ")
		}
		p.line("%s", Escape(fmt.Sprintf("%s:%d: %s %s (%d line(s)): %s", at.File, at.Line, at.Kind, symbol.Symbol, symbol.Lines, why)))
		lines += symbol.Lines
	}
	p.line("\n%d dead symbol(s), %d line(s)", dead.Count, lines)
	return p.String()
}
