package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/hcbench/internal/drift"
)

func (b *bench) driftCommand() *cobra.Command {
	command := &cobra.Command{Use: "drift", Short: "Count the edits that land on a near twin, with and without the guard", Args: cobra.NoArgs}
	command.Flags().StringVar(&b.format, "format", "text", "text or json")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if b.format != "text" && b.format != "json" {
			return fmt.Errorf("--format is text or json, not %q", b.format)
		}
		folder, err := os.MkdirTemp("", "hcbench-drift-")
		if err != nil {
			return err
		}
		board, err := drift.Run(command.Context(), folder)
		if err = errors.Join(err, os.RemoveAll(folder)); err != nil {
			return err
		}
		return errors.Join(b.report("drift", board), b.printJSON(), board.Err())
	}
	return command
}
