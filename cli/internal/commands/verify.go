package commands

import (
	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) verify() *cobra.Command {
	command := &cobra.Command{
		Use:   "verify [PATH...]",
		Short: "Report invented APIs, undefined names, wrong calls and syntax errors",
		Long: `Verify Python files or folders (default: the project). Nothing is imported or run.

Exits 0 when clean, 1 on findings, and 2 when a file could not be checked or on bad usage.`,
		Example: "  hc verify app/login.py\n  hc verify --format json --min-confidence likely",
	}
	a.projectFlags(command)
	format := formatFlag(command, "text", "json")
	least := &choice{value: string(engine.High), allowed: []string{string(engine.Deterministic), string(engine.High), string(engine.Likely)}}
	command.Flags().Var(least, "min-confidence", "the least confidence to report")
	command.RunE = func(command *cobra.Command, paths []string) error {
		a.options.MinConfidence = engine.Confidence(least.value)
		report, err := engine.Verify(command.Context(), a.options, paths...)
		if err != nil {
			return err
		}
		a.status = map[engine.Status]int{engine.Pass: ExitOK, engine.Fail: ExitFindings, engine.Incomplete: ExitError}[report.Status]
		a.notify(report.Summary.Notices...)
		if format.value == "json" {
			return a.printJSON(report)
		}
		return a.print(render.Report(report, a.usesColour()))
	}
	return command
}
