package incremental

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/hc/hc/cli/hcbench/internal/child"
)

// settling is how long hc distrusts the stamp of a changed file.
const settling = 3 * time.Second

// Savings is the result of Edit.
type Savings struct {
	ColdMillis  float64 `json:"cold_ms"`
	ColdPeakMiB float64 `json:"cold_peak_mib"`
	SinceMillis float64 `json:"since_ms"`
	GraphMillis float64 `json:"call_graph_ms"`
}

func (s *Savings) String() string {
	return fmt.Sprintf("verify, cold        %6.0f ms %5.0f MiB\nverify --since HEAD %6.0f ms %5.2f of that\ncall-graph          %6.0f ms %5.2f of that\n",
		s.ColdMillis, s.ColdPeakMiB, s.SinceMillis, s.SinceMillis/s.ColdMillis, s.GraphMillis, s.GraphMillis/s.ColdMillis)
}

// Edit times a cold run, and warm ones that each follow a new statement before the first `return` of a file.
func (c Config) Edit(ctx context.Context, file, symbol string, runs int) (*Savings, error) {
	if err := c.clone(ctx); err != nil {
		return nil, err
	}
	path := filepath.Join(c.root(), file)
	original, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s is not committed in %s", file, c.Checkout)
	}
	at := regexp.MustCompile(`(?m)^([ \t]+)return\b`).FindSubmatchIndex(original)
	if at == nil {
		return nil, fmt.Errorf("%s has no return statement", file)
	}
	time.Sleep(settling)
	savings := &Savings{}
	var walls [3][]time.Duration
	// The first turn fills the cache.
	for turn := range runs + 1 {
		edited := slices.Concat(original[:at[3]], fmt.Appendf(nil, "print(%d)\n", turn), original[at[2]:])
		if err := os.WriteFile(path, edited, 0o644); err != nil {
			return nil, err
		}
		for job, run := range []func() (child.Result, error){
			func() (child.Result, error) { return c.cold(ctx, "verify") },
			func() (child.Result, error) { return c.warm(ctx, "verify", "--since", "HEAD") },
			func() (child.Result, error) { return c.warm(ctx, "call-graph", symbol) },
		} {
			result, err := run()
			if err != nil {
				return nil, err
			}
			if walls[job] = append(walls[job], result.Wall); job == 0 {
				savings.ColdPeakMiB = max(savings.ColdPeakMiB, float64(result.PeakBytes)/(1<<20))
			}
		}
	}
	savings.ColdMillis, savings.SinceMillis, savings.GraphMillis = medianMillis(walls[0][1:]), medianMillis(walls[1][1:]), medianMillis(walls[2][1:])
	return savings, nil
}
