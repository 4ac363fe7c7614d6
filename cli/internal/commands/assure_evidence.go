package commands

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hc/hc/engine"
)

func (a *app) exportSession() *cobra.Command {
	command := onSession("export", "Write a session as an unsigned package, which hc assure inspect rechecks")
	var file string
	requiredFlag(command, &file, "out", "the zip `file` to write")
	return a.onSessions(command, func(ctx context.Context, sessions *engine.Sessions, id []string) (outcome, error) {
		receipt, err := sessions.Export(ctx, id[0], file)
		return outcome{json: receipt}, err
	})
}

func (a *app) assureInspect() *cobra.Command {
	command := &cobra.Command{
		Use:   "inspect PACKAGE",
		Short: "Recheck an exported package, without a ledger",
		Long: `Check a package's digests and hashes, and work its results and verdict out again from its records. Nothing is run.
Packages are unsigned: this shows that one is consistent, and not who made it.

Exits 1 if it is not consistent, and otherwise by its verdict.`,
		Args: cobra.ExactArgs(1),
	}
	files := reportFlags(command)
	a.onSessions(command, func(ctx context.Context, sessions *engine.Sessions, file []string) (outcome, error) {
		inspection, err := sessions.Inspect(ctx, file[0], *files)
		if err != nil {
			return outcome{}, err
		}
		if a.status = ExitFindings; inspection.OK {
			a.status = verdictStatus(inspection.Verdict.Status, "")
		}
		return outcome{json: inspection}, nil
	})
	command.Flag("db").Hidden = true
	return command
}
