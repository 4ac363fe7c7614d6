package engine_test

import (
	"context"
	"testing"
	"time"

	"github.com/hc/hc/engine"
)

// Each call is cancelled later than the one before, until one is done in time.
func TestCancelledCallsLeaveNoHalfAnswer(t *testing.T) {
	p := newSwitchable(t)
	const statement = "SELECT source, target FROM edges UNION ALL SELECT file, name FROM _misses ORDER BY 1, 2"
	for name, prepare := range map[string]func(engine.Options) func(context.Context) (any, error){
		"verify": func(opts engine.Options) func(context.Context) (any, error) {
			return func(ctx context.Context) (any, error) { return engine.Verify(ctx, opts) }
		},
		"query": func(opts engine.Options) func(context.Context) (any, error) {
			watcher, err := engine.Watch(opts)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(watcher.Close)
			snapshot, _ := watcher.Snapshot()
			return func(ctx context.Context) (any, error) { return snapshot.Query(ctx, statement) }
		},
	} {
		want, err := prepare(p.options(t, engine.Likely))(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		call := prepare(p.options(t, engine.Likely))
		for patience := 100 * time.Microsecond; ; patience += patience / 2 {
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			got, err := call(ctx)
			late := ctx.Err() != nil
			if cancel(); err == nil {
				if got, want := asJSON(t, got), asJSON(t, want); got != want {
					t.Errorf("%s\ngot:  %s\nwant: %s", name, got, want)
				}
				break
			} else if !late {
				t.Fatalf("%s: %v", name, err)
			}
		}
	}
}
