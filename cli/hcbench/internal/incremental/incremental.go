// Package incremental measures what hc's cache saves on a real project, and checks that it changes no answer.
package incremental

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/hc/hc/cli/hcbench/internal/child"
)

// Config says what to run.
type Config struct {
	HC, Python string
	// Checkout is a git repository, of which only a clone is touched. Work is an empty folder.
	Checkout, Work string
}

const timeout = 15 * time.Minute

func (c Config) root() string  { return filepath.Join(c.Work, "project") }
func (c Config) cache() string { return filepath.Join(c.Work, "cache") }

func (c Config) clone(ctx context.Context) error {
	_, err := child.Command{Argv: []string{"git", "clone", "--quiet", "--shared", "--", c.Checkout, c.root()}, Timeout: timeout}.Run(ctx)
	return err
}

func (c Config) git(ctx context.Context, arguments ...string) (string, error) {
	result, err := child.Command{Argv: append([]string{"git"}, arguments...), Dir: c.root(), Timeout: timeout}.Run(ctx)
	return string(result.Stdout), err
}

// warm runs hc with the cache of the runs before.
func (c Config) warm(ctx context.Context, arguments ...string) (child.Result, error) {
	return c.hc(ctx, c.cache(), arguments)
}

// cold runs hc with an empty cache.
func (c Config) cold(ctx context.Context, arguments ...string) (child.Result, error) {
	cache := filepath.Join(c.Work, "empty")
	if err := os.RemoveAll(cache); err != nil {
		return child.Result{}, err
	}
	return c.hc(ctx, cache, arguments)
}

func (c Config) hc(ctx context.Context, cache string, arguments []string) (child.Result, error) {
	argv := slices.Concat([]string{c.HC}, arguments, []string{"--python", c.Python})
	return child.Command{Argv: argv, Dir: c.root(), Env: []string{"HC_CACHE_DIR=" + cache}, Timeout: timeout, Allowed: []int{1}}.Run(ctx)
}

func medianMillis(walls []time.Duration) float64 {
	sorted := slices.Sorted(slices.Values(walls))
	return float64(sorted[(len(sorted)-1)/2]+sorted[len(sorted)/2]) / 2 / float64(time.Millisecond)
}
