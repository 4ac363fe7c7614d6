package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/hcbench/internal/samples"
)

func (b *bench) samplesCommand() *cobra.Command {
	var all []samples.Sample
	command := b.command("samples FILE", "Count the real crashes caught, and the working programs flagged", func(ctx context.Context) error {
		return b.scoreSamples(ctx, all)
	})
	command.Args = cobra.ExactArgs(1)
	command.PreRunE = func(_ *cobra.Command, arguments []string) (err error) {
		all, err = samples.Read(arguments[0])
		return err
	}
	return command
}

func (b *bench) scoreSamples(ctx context.Context, all []samples.Sample) error {
	root := filepath.Join(b.work, "samples")
	if err := samples.Write(ctx, b.env.Python(), root, all); err != nil {
		return err
	}
	board := samples.NewScoreboard(all)
	for _, tool := range b.tools {
		reports, err := tool.Reports(ctx, root, filepath.Join(b.work, "cache"), ".")
		if err != nil {
			return err
		}
		board = board.With(tool.Name, all, reports)
	}
	return b.report("samples", board)
}
