package commands

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) assure() *cobra.Command {
	group := &cobra.Command{
		Use:   "assure",
		Short: "Check that a refactor kept a program's behaviour",
		Long: `Run a program as it was (the source) and as it is (the target) on the inputs of a manifest, and compare what they do.

Exits 0 on PASS and HUMAN_REVIEW, 1 on BLOCK or a divergence, 2 on UNVERIFIABLE, and 3 on a refusal or an error.`,
		Example: "  hc assure template > manifest.json\n  hc assure run --manifest manifest.json --against HEAD",
	}
	commands := []*cobra.Command{
		a.assureTemplate(), a.assureRun(), a.assureInit(),
		a.evaluate(onSession("compare", "Compare the target with the baseline on the corpus"), engine.ClaimCorpus, &engine.SearchEffort{}),
		a.evaluate(onSession("prove", "Compare the target with the baseline on the whole finite domain"), engine.ClaimProof, &engine.SearchEffort{}),
		a.assureSearch(),
		a.evaluate(onSession("performance", "Time the target against the source"), engine.ClaimPerformance, &engine.SearchEffort{}),
		a.assureComplete(), a.assureInspect(),
	}
	return sessionGroup(group, append(commands, a.sessionCommands("assure")...)...)
}

func (a *app) assureTemplate() *cobra.Command {
	return &cobra.Command{
		Use: "template", Short: "Print a manifest to start from", Args: cobra.NoArgs, Annotations: map[string]string{usesLedger: "yes"},
		RunE: func(*cobra.Command, []string) error { return a.print(engine.ManifestTemplate()) },
	}
}

func (a *app) comparisonFlags(command *cobra.Command) *engine.Comparison {
	c := &engine.Comparison{Notify: func(line string) { a.notify(line) }}
	requiredFlag(command, &c.Manifest, "manifest", "the manifest's `file`")
	command.Flags().StringVar(&c.SourceRoot, "source-root", "", "the `folder` of the program as it was")
	command.Flags().StringVar(&c.TargetRoot, "target-root", "", "the `folder` of the program as it is (default with --against: --root, or this one)")
	command.Flags().StringVar(&c.Against, "against", "", "take the source from this git `revision`")
	command.Flags().StringVar(&c.Workspace, "workspace", "", "a `folder` that is only recorded: each run gets a temporary one")
	return c
}

func (a *app) assureInit() *cobra.Command {
	command := &cobra.Command{Use: "init", Short: "Begin a session, to be taken step by step", Args: cobra.NoArgs}
	comparison := a.comparisonFlags(command)
	return a.onSessions(command, func(ctx context.Context, sessions *engine.Sessions, _ []string) (outcome, error) {
		status, err := sessions.Init(ctx, *comparison)
		return rendered(status, err, render.Created)
	})
}

func (a *app) assureRun() *cobra.Command {
	command := a.workersFlag(&cobra.Command{
		Use:     "run",
		Short:   "Do all that remains of a session, and give the verdict",
		Example: "  hc assure run --manifest manifest.json --against main\n  hc assure run --manifest manifest.json --source-root old --target-root new --html report.html",
		Args:    cobra.NoArgs,
	})
	comparison, runs, files, required := a.comparisonFlags(command), runsFlag(command), reportFlags(command), requireFlag(command)
	return a.onSessions(command, func(ctx context.Context, sessions *engine.Sessions, _ []string) (outcome, error) {
		report, err := sessions.Run(ctx, *comparison, *runs, *files)
		if err != nil {
			return outcome{}, err
		}
		return outcome{report, render.SessionSummary(report) + render.Written(*files) + a.exitBy(report.Summary.Verdict.Status, required.value)}, nil
	})
}

func (a *app) evaluate(command *cobra.Command, kind string, effort *engine.SearchEffort) *cobra.Command {
	return a.onSessions(a.workersFlag(command), func(ctx context.Context, sessions *engine.Sessions, id []string) (outcome, error) {
		result, err := sessions.Evaluate(ctx, id[0], kind, *effort)
		if err != nil {
			return outcome{}, err
		}
		a.status = map[string]int{"DIVERGED": ExitFindings, engine.VerdictUnverifiable: ExitError}[result.Status]
		return outcome{result, render.ClaimResult(result)}, nil
	})
}

func (a *app) assureSearch() *cobra.Command {
	command, effort := onSession("search", "Look for an input on which source and target differ"), &engine.SearchEffort{}
	seed := command.Flags().Int64("seed", 0, "the seed of the mutations (default: the manifest's)")
	runs := command.Flags().Int("runs", 0, "how many inputs to try (default: the manifest's)")
	seconds := command.Flags().Float64("seconds", 0, "how long to try (default: the manifest's)")
	command.PreRun = func(*cobra.Command, []string) {
		*effort = engine.SearchEffort{Seed: ifGiven(command, "seed", seed), Runs: ifGiven(command, "runs", runs), Seconds: ifGiven(command, "seconds", seconds)}
	}
	return a.evaluate(command, engine.ClaimSearch, effort)
}

func ifGiven[T any](command *cobra.Command, flag string, value *T) *T {
	if !command.Flags().Changed(flag) {
		return nil
	}
	return value
}

func (a *app) assureComplete() *cobra.Command {
	return a.onSessions(onSession("complete", "End a session, and record its verdict"), func(ctx context.Context, sessions *engine.Sessions, id []string) (outcome, error) {
		verdict, err := sessions.Complete(ctx, id[0])
		if err == nil {
			a.status = verdictStatus(verdict.Status, "")
		}
		return rendered(verdict, err, func(verdict *engine.SessionVerdict) string { return render.Completed(id[0], verdict) })
	})
}
