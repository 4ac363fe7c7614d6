package main

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hc/hc/cli/hcbench/internal/accuracy"
	"github.com/hc/hc/cli/hcbench/internal/speed"
)

func (b *bench) install(ctx context.Context) error {
	if err := b.openEnv(ctx); err != nil {
		return err
	}
	_, err := fmt.Fprintln(b.stdout, b.env.Dir)
	return err
}

func (b *bench) score(ctx context.Context, seed string, packages ...string) (*accuracy.Scoreboard, error) {
	board, err := accuracy.Config{
		Env: b.env, Work: filepath.Join(b.work, "accuracy"), Tools: b.tools, Packages: packages, Seed: seed, Notify: b.notify,
	}.Run(ctx)
	if err != nil {
		return nil, err
	}
	return board, b.report("accuracy", board)
}

func (b *bench) accuracy(ctx context.Context) error {
	board, err := b.score(ctx, b.seed, b.packages...)
	switch {
	case err != nil:
		return err
	case b.show == "alarms":
		return b.report(b.show, board.ListAlarms())
	case b.show == "misses":
		return b.report(b.show, board.ListMisses())
	}
	return nil
}

func (b *bench) speedConfig() speed.Config {
	return speed.Config{Env: b.env, Work: filepath.Join(b.work, "speed"), Tools: b.tools, File: b.file, Runs: b.runs, Notify: b.notify}
}

func (b *bench) speed(ctx context.Context) error {
	timings, err := b.speedConfig().Speed(ctx)
	if err != nil {
		return err
	}
	return b.report("speed", timings)
}

func (b *bench) editor(ctx context.Context) error {
	timings, err := b.speedConfig().Editor(ctx)
	if err != nil {
		return err
	}
	return b.report("lsp", timings)
}

func (b *bench) scale(ctx context.Context) error {
	growth, err := b.speedConfig().Scale(ctx, b.copies)
	if err != nil {
		return err
	}
	return b.report("scale", growth)
}

func (b *bench) gate(ctx context.Context) (err error) {
	path := b.baseline
	if path == "" {
		if path, err = inCheckout(baselineFile); err != nil {
			return err
		}
	}
	baseline, err := accuracy.ReadBaseline(path)
	if err != nil {
		return err
	}
	board, err := b.score(ctx, baseline.Seed, baseline.Package)
	if err != nil {
		return err
	}
	if b.update {
		baseline = baseline.Updated(board)
		if err := baseline.Write(path); err != nil {
			return err
		}
		b.notify("wrote %s", path)
	}
	failures := baseline.Failures(board)
	if err := b.report("failures", lines(failures)); err != nil || len(failures) == 0 {
		return err
	}
	return fmt.Errorf("%w against %s", errGateFailed, path)
}

type lines []string

func (l lines) String() string {
	if len(l) == 0 {
		return ""
	}
	return strings.Join(l, "\n") + "\n"
}

// report prints a result as text now, or keeps it for printJSON.
func (b *bench) report(name string, result fmt.Stringer) error {
	if b.format == "text" {
		_, err := fmt.Fprint(b.stdout, result)
		return err
	}
	if b.sections == nil {
		b.sections = map[string]any{}
	}
	b.sections[name] = result
	return nil
}

func (b *bench) printJSON() error {
	if b.sections == nil {
		return nil
	}
	encoder := json.NewEncoder(b.stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(b.sections)
}
