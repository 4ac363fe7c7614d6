package commands

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hc/hc/engine"
)

func (a *app) initContract() *cobra.Command {
	command := &cobra.Command{
		Use:     "init",
		Short:   "Propose a contract for this project",
		Long:    "Print a task file that runs the project's own tests, and protects them and their settings. No test is run and no file written.",
		Example: "  hc init --intent 'Add CSV export' > task.json\n  hc seal task.json",
		Args:    cobra.NoArgs,
	}
	id := command.Flags().String("id", "", "the contract's `id` (default: TASK-branch-time)")
	intent := command.Flags().String("intent", "", "`text` that says what the work is for")
	exitCodes := command.Flags().Bool("exit-codes", false, "judge the tests by their exit code alone, and freeze their files")
	return a.onLedger(command, func(ctx context.Context, ledger *engine.Ledger, _ []string) (outcome, error) {
		propose := ledger.ProposeWithEvidence
		if *exitCodes || a.personality == "invara" {
			propose = ledger.Propose
		}
		proposal, err := propose(ctx, *id, *intent)
		if err != nil {
			return outcome{}, err
		}
		a.notify(proposal.Notices...)
		return outcome{json: proposal}, nil
	})
}
