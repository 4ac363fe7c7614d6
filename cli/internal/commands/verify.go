package commands

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/cli/internal/startup"
	"github.com/hc/hc/engine"
)

func (a *app) verify() *cobra.Command {
	command := &cobra.Command{
		Use:   "verify [PATH...]",
		Short: "Report invented APIs, undefined names, wrong calls and syntax errors",
		Long: `Verify Python files or folders (default: the project). Nothing is imported or run.

Exits 0 when clean, 1 on findings, and 2 when a file could not be checked or on bad usage.`,
		Example: "  hc verify app/login.py\n  hc verify --since origin/main --format github\n  hc verify --format json --min-confidence likely",
	}
	a.projectFlags(command)
	a.limitFlags(command)
	format := formatFlag(command, "text", "json", "sarif", "github")
	command.Flags().StringVar(&a.options.Since, "since", "", "report only findings that this git `revision` did not have")
	command.Flags().StringVar(&a.options.Coverage, "coverage", "", "with --since, list the new references that were neither proved nor run, by this coverage `file`")
	command.Flags().BoolVar(&a.options.ForceExclude, "force-exclude", false, "pass over what [tool.hc] excludes, even if it is named")
	least := confidenceFlag(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		a.options.MinConfidence = engine.Confidence(least.value)
		if a.options.Since == "" && command.Flags().Changed("since") {
			return errors.New("--since needs a git revision, but is empty")
		}
		if a.options.Coverage == "" && command.Flags().Changed("coverage") {
			return errors.New("--coverage needs a file, but is empty")
		}
		startup.ExpectLiveHeap()
		report, err := engine.Verify(command.Context(), a.options, paths...)
		if err != nil {
			return err
		}
		a.status = map[engine.Status]int{engine.Pass: ExitOK, engine.Fail: ExitFindings, engine.Incomplete: ExitError}[report.Status]
		a.notify(report.Summary.Notices...)
		return a.printReport(report, format.value)
	}
	return command
}

func confidenceFlag(command *cobra.Command) *choice {
	least := &choice{value: string(engine.High), allowed: []string{string(engine.Deterministic), string(engine.High), string(engine.Likely)}}
	command.Flags().Var(least, "min-confidence", "the least confidence to report")
	return least
}

func (a *app) printReport(report *engine.Report, format string) error {
	switch format {
	case "json":
		return a.printJSON(report)
	case "sarif":
		return a.printJSON(render.SARIF(report, version()))
	case "github":
		a.summarizeStep(report)
		return a.print(render.Annotations(report))
	}
	return a.print(render.Report(report, a.usesColour()))
}

// summarizeStep adds the findings to a GitHub job's summary, since a step shows only ten annotations of a level.
func (a *app) summarizeStep(report *engine.Report) {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" || report.Status == engine.Pass && len(report.Unproved) == 0 {
		return
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		_, err = file.WriteString(render.StepSummary(report))
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		a.notify("cannot write the job's summary: " + err.Error())
	}
}
