package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/hcbench/internal/cheats"
)

const cheatsFolder = "testdata/cheats"

func (b *bench) cheatsCommand() *cobra.Command {
	var invara, folder, only string
	var cases []cheats.Case
	command := b.command("cheats", "Judge cheats and honest solutions under the contract that hc init proposes", func(ctx context.Context) error {
		return b.scoreCheats(ctx, invara, cases)
	})
	command.PreRunE = func(*cobra.Command, []string) (err error) {
		cases, err = selectCases(folder, only)
		return err
	}
	flags := command.Flags()
	flags.StringVar(&b.hc, "hc", "", "the hc `program` to measure (default: build this checkout's)")
	flags.StringVar(&b.envDir, "env", "", "the `folder` of a Python environment with pytest (default: install one)")
	flags.StringVar(&invara, "invara", "", "INVARA's `program`, to score beside hc")
	flags.StringVar(&folder, "cases", "", "the `folder` of cases (default: "+cheatsFolder+")")
	flags.StringVar(&only, "run", "", "judge only the cases whose names match this `regexp`")
	flags.StringVar(&b.format, "format", "text", "text or json")
	flags.BoolVar(&b.keep, "keep", false, "keep the projects that were judged")
	return command
}

func selectCases(folder, only string) ([]cheats.Case, error) {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return nil, fmt.Errorf("--run: %w", err)
	}
	if folder == "" {
		if folder, err = inCheckout(cheatsFolder); err != nil {
			return nil, err
		}
	}
	cases, err := cheats.Read(folder)
	if err != nil {
		return nil, err
	}
	if cases = slices.DeleteFunc(cases, func(c cheats.Case) bool { return !pattern.MatchString(c.Name) }); len(cases) == 0 {
		return nil, errors.New("--run matches no case")
	}
	return cases, nil
}

func (b *bench) scoreCheats(ctx context.Context, invara string, cases []cheats.Case) (err error) {
	config := cheats.Config{HC: b.hc, Env: b.env, Work: b.work}
	if invara != "" {
		if config.Invara, err = findProgram("--invara", invara); err != nil {
			return err
		}
	}
	board, err := config.Run(ctx, cases)
	if err != nil {
		return err
	}
	if err := errors.Join(b.report("cheats", board), board.Err()); err != nil {
		return err
	}
	if wrong := board.Misjudged(); len(wrong) > 0 {
		return fmt.Errorf("%w on %s", errGateFailed, strings.Join(wrong, ", "))
	}
	return nil
}
