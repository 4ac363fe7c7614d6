package render

import (
	"fmt"
	"strings"

	"github.com/hc/hc/engine"
)

// DeadCode lists dead symbols, one a line, and then their total.
func DeadCode(dead *engine.DeadCode) string {
	if dead.Count == 0 {
		return "no dead code found\n"
	}
	var p page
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
