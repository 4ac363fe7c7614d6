package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/hcbench/internal/child"
	"github.com/hc/hc/cli/hcbench/internal/drift"
)

func (b *bench) driftCommand() *cobra.Command {
	command := &cobra.Command{Use: "drift", Short: "Count the edits that land on a near twin, with and without the guard", Args: cobra.NoArgs}
	command.Flags().StringVar(&b.format, "format", "text", "text or json")
	command.Flags().StringVar(&b.hc, "hc", "", "the hc `program` to measure (default: build this checkout's)")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if b.format != "text" && b.format != "json" {
			return fmt.Errorf("--format is text or json, not %q", b.format)
		}
		board, err := b.measureDrift(command.Context())
		if err != nil {
			return err
		}
		return errors.Join(b.report("drift", board), b.printJSON(), board.Err())
	}
	return command
}

func (b *bench) measureDrift(ctx context.Context) (_ drift.Scoreboard, err error) {
	if b.work, err = os.MkdirTemp("", "hcbench-"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.work)) }()
	folder := filepath.Join(b.work, "project")
	program, err := b.findHC(ctx)
	if err = errors.Join(err, os.Mkdir(folder, 0o755)); err != nil {
		return nil, err
	}
	return drift.Run(ctx, func(ctx context.Context, arguments ...string) ([]byte, error) {
		result, err := child.Command{
			Argv: append([]string{program}, arguments...), Env: []string{"HC_CACHE_DIR=" + filepath.Join(b.work, "cache")}, Timeout: time.Minute, Allowed: []int{1, 2},
		}.Run(ctx)
		return result.Stdout, err
	}, folder)
}
