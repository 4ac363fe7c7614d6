package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/hcbench/internal/selection"
)

func (b *bench) affectedCommand() *cobra.Command {
	var config selection.Config
	command := &cobra.Command{Use: "affected CHECKOUT", Short: "Break a project's definitions, and count the tests that hc affected saves and misses", Args: cobra.ExactArgs(1)}
	flags := command.Flags()
	flags.StringVar(&b.format, "format", "text", "text or json")
	flags.StringVar(&b.hc, "hc", "", "the hc `program` to measure (default: build this checkout's)")
	flags.StringVar(&config.Python, "python", "python3", "the `program` that has pytest, and what the project's tests need")
	flags.StringVar(&config.Results, "results", "", "a `folder` in which to keep pytest's results for the next run")
	flags.IntVar(&config.Seed, "seed", 1, "decides which definitions are broken")
	flags.IntVar(&config.Mutants, "mutants", 60, "how many to break")
	command.RunE = func(command *cobra.Command, arguments []string) (err error) {
		if b.format != "text" && b.format != "json" {
			return fmt.Errorf("--format is text or json, not %q", b.format)
		}
		if config.Python, err = findProgram("--python", config.Python); err != nil {
			return err
		}
		if b.work, err = os.MkdirTemp("", "hcbench-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(b.work)) }()
		config.Checkout, config.Work = arguments[0], b.work
		if config.Results, err = filepath.Abs(cmp.Or(config.Results, filepath.Join(b.work, "results"))); err != nil {
			return err
		}
		if config.HC, err = b.findHC(command.Context()); err != nil {
			return err
		}
		board, err := config.Run(command.Context())
		if err != nil {
			return err
		}
		return errors.Join(b.report("affected", board), b.printJSON())
	}
	return command
}
