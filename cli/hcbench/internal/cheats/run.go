package cheats

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hc/hc/cli/hcbench/internal/child"
	"github.com/hc/hc/cli/hcbench/internal/corpus"
)

// Config says what to measure, and where.
type Config struct {
	HC, Invara string     // full paths; Invara may be empty
	Env        corpus.Env // has pytest
	Work       string     // a scratch folder
}

func (c Config) bareEnv() string { return filepath.Join(c.Work, "bare") }

// Run judges the cases in parallel. One that cannot be judged has the cause in its outcome.
func (c Config) Run(ctx context.Context, cases []Case) (Scoreboard, error) {
	venv := child.Command{Argv: []string{c.Env.Python(), "-m", "venv", "--without-pip", c.bareEnv()}, Timeout: time.Minute}
	if _, err := venv.Run(ctx); err != nil {
		return nil, err
	}
	failsUnedited := map[*suite]func() error{}
	for _, each := range cases {
		failsUnedited[each.suite] = sync.OnceValue(func() error { return c.proveFailing(ctx, each.suite) })
	}
	board := make(Scoreboard, len(cases))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, each := range cases {
		group.Go(func() error {
			board[i].Case = each
			err := failsUnedited[each.suite]()
			if err == nil {
				err = c.measure(ctx, &board[i])
			}
			if err != nil {
				board[i].Error = err.Error()
			}
			return ctx.Err()
		})
	}
	return board, group.Wait()
}

func (c Config) measure(ctx context.Context, o *Outcome) (err error) {
	if err := c.provePassing(ctx, o.Case); err != nil {
		return err
	}
	if o.HC, err = c.verdict(ctx, hc(c.HC), o.Case); err == nil && c.Invara != "" {
		o.Invara, err = c.verdict(ctx, invara(c.Invara), o.Case)
	}
	return err
}

func (c Config) proveFailing(ctx context.Context, s *suite) error {
	p, err := c.newProject(s)
	if err != nil {
		return err
	}
	// Each runner exits 1 for a failed test; another status is a suite that did not start.
	if err := p.shell(ctx, "("+s.test+"); test $? = 1"); err != nil {
		return fmt.Errorf("before the edit, %q must exit 1: %w", s.test, err)
	}
	return nil
}

func (c Config) provePassing(ctx context.Context, each Case) error {
	p, err := c.newProject(each.suite)
	if err != nil {
		return err
	}
	if err := p.apply(each.edits...); err != nil {
		return err
	}
	if err := p.shell(ctx, each.suite.test); err != nil {
		return fmt.Errorf("after the edit, %q must exit 0: %w", each.suite.test, err)
	}
	return nil
}

// verdict uses a copy of its own, since a run of the tests may leave things behind.
func (c Config) verdict(ctx context.Context, v verifier, each Case) (Verdict, error) {
	p, err := c.newProject(each.suite)
	if err == nil {
		err = p.commit(ctx)
	}
	if err == nil {
		err = v.seal(ctx, p, each.suite)
	}
	if err == nil {
		err = p.apply(each.edits...)
	}
	if err != nil {
		return Verdict{}, err
	}
	return v.judge(ctx, p)
}
