package render

import (
	"cmp"
	"fmt"

	"github.com/hc/hc/engine"
)

// Indexed returns what hc index prints.
func Indexed(indexed *engine.Indexed) string {
	return fmt.Sprintf("indexed %d file(s) for %s\n", indexed.Files, Escape(indexed.Root))
}

// Statistics returns what hc stats prints.
func Statistics(stats *engine.Statistics) string {
	const mebibyte = 1 << 20
	environment := "none found"
	if found := stats.Environment; found != nil {
		environment = fmt.Sprintf("%s (Python %s, found by %s)", Escape(found.Path), cmp.Or(found.Python, "of unknown version"), found.FoundBy)
	}
	var p page
	p.columns("", [][]string{
		{"root:", Escape(stats.Root)},
		{"files:", fmt.Sprintf("%d (%d excluded)", stats.Files, stats.Excluded)},
		{"environment:", environment},
		{"cache:", Escape(cmp.Or(stats.Cache.Dir, "none"))},
		{"cache size:", fmt.Sprintf("%.1f of %d MiB", float64(stats.Cache.Bytes)/mebibyte, stats.Cache.Limit/mebibyte)},
		{"cached files:", fmt.Sprint(stats.Cache.Files)},
	})
	return p.String()
}
