package verify

import (
	"testing"

	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/queries"
)

// BenchmarkRules times each rule on the demo project, where planning is nearly all of the work.
func BenchmarkRules(b *testing.B) {
	b.Setenv("HC_CACHE_DIR", b.TempDir())
	w, err := workspace.Open(workspace.Options{Root: "../../../testdata/demo"}, nil)
	if err != nil {
		b.Fatal(err)
	}
	defer w.Close()
	source := w.Program.Narrow(w.Project.Targets(), usualRules(w).shortcut, nil)
	for _, rule := range queries.Verifying() {
		b.Run(rule.Name, func(b *testing.B) {
			for b.Loop() {
				if _, err := catalog.Shared().Open(source).Query(b.Context(), rule.SQL); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
