package render

import (
	"fmt"
	"strings"

	"github.com/hc/hc/engine/guard"
)

// Recovery returns the advice on each unfinished or failed effect.
func Recovery(decisions []guard.Decision) string {
	if len(decisions) == 0 {
		return "nothing to recover\n"
	}
	var text strings.Builder
	for _, d := range decisions {
		r, within := d.Record, "scope "+d.Record.Scope
		if r.Scope == "" {
			within = "session " + r.Session
		}
		fmt.Fprintf(&text, "%s\n  %s\n\n", Escape(fmt.Sprintf("%s  %s  %s(%s) in %s, %s", r.ID, r.Status, r.Action, r.Target, within, r.Class)), d.Detail)
	}
	fmt.Fprintf(&text, "%d to resolve: hc effect resolve ID STATUS, which is committed if it happened and compensated if not\n", len(decisions))
	return text.String()
}
