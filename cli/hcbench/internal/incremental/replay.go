package incremental

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// History is the result of Replay.
type History struct {
	Commits int `json:"commits"`
	// Differences names each commit and command for which the cache changed the output.
	Differences []string `json:"differences"`
	// WarmMillis and ColdMillis are the medians for hc verify.
	WarmMillis float64 `json:"warm_ms"`
	ColdMillis float64 `json:"cold_ms"`
}

func (h *History) String() string {
	return fmt.Sprintf("%d commits, %d differences; verify takes %.0f ms warm and %.0f ms cold\n%s",
		h.Commits, len(h.Differences), h.WarmMillis, h.ColdMillis, strings.Join(append(h.Differences, ""), "\n"))
}

// Replay checks out the last commits that change Python, oldest first, and compares warm runs with cold ones.
func (c Config) Replay(ctx context.Context, count int) (*History, error) {
	if err := c.clone(ctx); err != nil {
		return nil, err
	}
	log, err := c.git(ctx, "rev-list", "--first-parent", "--reverse", "--max-count", strconv.Itoa(count), "HEAD", "--", "*.py")
	commits := strings.Fields(log)
	if err != nil {
		return nil, err
	} else if len(commits) == 0 {
		return nil, fmt.Errorf("%s has no commit that changes Python", c.Checkout)
	}
	history := &History{Commits: len(commits), Differences: []string{}}
	var warmWalls, coldWalls []time.Duration
	for i, commit := range commits {
		if _, err := c.git(ctx, "checkout", "--quiet", "--force", commit); err != nil {
			return nil, err
		}
		for job, arguments := range [][]string{
			{"verify", "--format", "json", "--min-confidence", "likely"},
			{"verify", "--format", "json", "--since", commits[max(0, i-1)]},
			{"query", "--format", "csv", "SELECT * FROM edges"},
		} {
			warm, err := c.warm(ctx, arguments...)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", commit, err)
			}
			cold, err := c.cold(ctx, arguments...)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", commit, err)
			}
			if !bytes.Equal(warm.Stdout, cold.Stdout) {
				history.Differences = append(history.Differences, commit+": hc "+strings.Join(arguments, " "))
			}
			if job == 0 {
				warmWalls, coldWalls = append(warmWalls, warm.Wall), append(coldWalls, cold.Wall)
			}
		}
	}
	history.WarmMillis, history.ColdMillis = medianMillis(warmWalls), medianMillis(coldWalls)
	return history, nil
}
