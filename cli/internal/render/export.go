package render

import "github.com/hc/hc/engine"

// Exported returns what hc export prints.
func Exported(done *engine.Exported) string {
	rows := 0
	for _, count := range done.Rows {
		rows += count
	}
	var p page
	p.line("exported %s at %s to %s: %d row(s) in %d table(s)", Escape(done.Repository), Escape(done.Commit), Escape(done.Dir), rows, len(done.Rows))
	if done.Pruned > 0 {
		p.line("removed %d other commit(s)", done.Pruned)
	}
	return p.String()
}
