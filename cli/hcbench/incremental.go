package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/hcbench/internal/incremental"
)

func (b *bench) replayCommand() *cobra.Command {
	var commits int
	command := &cobra.Command{Use: "replay CHECKOUT", Short: "Go through a project's history, and compare warm runs with cold ones", Args: cobra.ExactArgs(1)}
	command.Flags().IntVar(&commits, "commits", 500, "how many of the last commits that change Python")
	return b.onCheckout(command, &commits, func(ctx context.Context, config incremental.Config) error {
		history, err := config.Replay(ctx, commits)
		if err != nil {
			return err
		}
		if err = b.report("replay", history); len(history.Differences) > 0 {
			err = errors.Join(err, errors.New("the cache changed an answer"))
		}
		return err
	})
}

func (b *bench) editCommand() *cobra.Command {
	var runs int
	command := &cobra.Command{Use: "edit CHECKOUT FILE SYMBOL", Short: "Time a cold run, and --since and call-graph after an edit inside a function", Args: cobra.ExactArgs(3)}
	command.Flags().IntVar(&runs, "runs", 5, "timed runs of each job")
	return b.onCheckout(command, &runs, func(ctx context.Context, config incremental.Config) error {
		savings, err := config.Edit(ctx, command.Flags().Arg(1), command.Flags().Arg(2), runs)
		if err != nil {
			return err
		}
		return b.report("edit", savings)
	})
}

// onCheckout completes a command that measures hc on a clone of its first argument, count times.
func (b *bench) onCheckout(command *cobra.Command, count *int, measure func(context.Context, incremental.Config) error) *cobra.Command {
	flags := command.Flags()
	flags.StringVar(&b.format, "format", "text", "text or json")
	flags.StringVar(&b.hc, "hc", "", "the hc `program` to measure (default: build this checkout's)")
	flags.StringVar(&b.envDir, "env", "", "the `folder` of a Python environment with the packages (default: install one)")
	command.RunE = func(command *cobra.Command, arguments []string) (err error) {
		if b.format != "text" && b.format != "json" {
			return fmt.Errorf("--format is text or json, not %q", b.format)
		} else if *count < 1 {
			return errors.New("the number of runs or commits must be at least 1")
		}
		if err = b.openEnv(command.Context()); err != nil {
			return err
		}
		if b.work, err = os.MkdirTemp("", "hcbench-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(b.work)) }()
		config := incremental.Config{Python: b.env.Dir, Checkout: arguments[0], Work: b.work}
		if config.HC, err = b.findHC(command.Context()); err != nil {
			return err
		}
		return errors.Join(measure(command.Context(), config), b.printJSON())
	}
	return command
}
