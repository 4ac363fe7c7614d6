package commands

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) repair() *cobra.Command {
	group := &cobra.Command{
		Use:   "repair",
		Short: "Refactor in git worktrees, keeping only the units that pass",
		Long: `Change a repository one unit at a time. A unit is kept only if its claims pass, it stayed inside its
owned_paths, and it adds no finding of hc verify. Your branch, index and files are not touched.

The order is init, characterize, freeze, analyze and plan; then unit-start, unit-finish and continue for each unit; then finish.

Exits 0 on PASS and HUMAN_REVIEW, 1 on BLOCK, 2 on UNVERIFIABLE, and 3 on a refusal or an error.`,
	}
	commands := []*cobra.Command{
		a.repairInit(), a.repairAnalyze(), a.repairPlan(),
		a.onRepair(onUnit("unit-start", "Make a worktree for a unit, and print where, as JSON"), func(*engine.RepairStep) string { return "" },
			func(ctx context.Context, repairs engine.Repairs, ids []string) (*engine.RepairStep, error) {
				return repairs.StartUnit(ctx, ids[0], ids[1])
			}),
		a.unitVerify(onUnit("unit-verify", "Judge a unit as its worktree stands"), false, render.UnitVerified),
		a.unitVerify(onUnit("unit-finish", "Judge a unit, and accept it if it passes"), true, render.UnitFinished),
		a.unitAccept(), a.unitReject(),
		a.onRepair(onSession("continue", "Return to the plan after a unit"), render.RepairState,
			func(ctx context.Context, repairs engine.Repairs, id []string) (*engine.RepairStep, error) {
				return repairs.Continue(ctx, id[0])
			}),
		a.repairFinish(),
	}
	return sessionGroup(group, append(commands, a.sessionCommands("repair")...)...)
}

func onUnit(name, short string) *cobra.Command {
	return &cobra.Command{Use: name + " SESSION UNIT", Short: short, Args: cobra.ExactArgs(2)}
}

func (a *app) onRepair(command *cobra.Command, text func(*engine.RepairStep) string, work func(context.Context, engine.Repairs, []string) (*engine.RepairStep, error)) *cobra.Command {
	return a.onSessions(command, func(ctx context.Context, sessions *engine.Sessions, arguments []string) (outcome, error) {
		step, err := work(ctx, sessions.Repairs(), arguments)
		if err == nil {
			a.notify(step.Notes...)
		}
		return rendered(step, err, text)
	})
}

func (a *app) repairInit() *cobra.Command {
	command := &cobra.Command{Use: "init", Short: "Begin a repair at the commit that is checked out", Args: cobra.NoArgs}
	var manifest string
	requiredFlag(command, &manifest, "manifest", "the manifest's `file`")
	repository := command.Flags().String("repo", "", "a `folder` of the repository (default: this one)")
	workspace := command.Flags().String("workspace", "", "the `folder` for the worktrees (default: REPOSITORY.invara-repair)")
	return a.onSessions(command, func(ctx context.Context, sessions *engine.Sessions, _ []string) (outcome, error) {
		status, err := sessions.Repairs().Init(ctx, manifest, *repository, *workspace)
		return rendered(status, err, render.RepairCreated)
	})
}

func (a *app) repairAnalyze() *cobra.Command {
	command := onSession("analyze", "Record the dead code, near-duplicates and import cycles")
	a.projectFlags(command)
	findings := command.Flags().String("findings", "", "also record the findings in this `file`")
	return a.onRepair(command, render.RepairAnalysis, func(ctx context.Context, repairs engine.Repairs, id []string) (*engine.RepairStep, error) {
		return repairs.Analyze(ctx, id[0], *findings)
	})
}

func (a *app) repairPlan() *cobra.Command {
	command := onSession("plan", "Record the units, and the paths that each may change")
	var plan string
	requiredFlag(command, &plan, "plan", "the `file` that lists each unit's id, objective and owned_paths")
	return a.onRepair(command, render.RepairState, func(ctx context.Context, repairs engine.Repairs, id []string) (*engine.RepairStep, error) {
		return repairs.Plan(ctx, id[0], plan)
	})
}

func (a *app) unitVerify(command *cobra.Command, acceptPass bool, text func(*engine.RepairStep) string) *cobra.Command {
	a.projectFlags(command)
	command.Flag("workers").Usage = "how many runs or files may be under way at once (default: one a core)"
	return a.onRepair(command, text, func(ctx context.Context, repairs engine.Repairs, ids []string) (*engine.RepairStep, error) {
		step, err := repairs.VerifyUnit(ctx, ids[0], ids[1], acceptPass)
		if err == nil {
			a.status = verdictStatus(step.Unit.Verdict.Status, "")
		}
		return step, err
	})
}

func (a *app) unitAccept() *cobra.Command {
	command := onUnit("unit-accept", "Commit a unit as it was verified")
	reviewer := command.Flags().String("reviewed-by", "", "the `name` of the person who reviewed a HUMAN_REVIEW")
	return a.onRepair(command, render.UnitAccepted, func(ctx context.Context, repairs engine.Repairs, ids []string) (*engine.RepairStep, error) {
		return repairs.AcceptUnit(ctx, ids[0], ids[1], *reviewer)
	})
}

func (a *app) unitReject() *cobra.Command {
	command := onUnit("unit-reject", "Set a unit's work aside, as a ref and a patch")
	var reason string
	requiredFlag(command, &reason, "reason", "the `text` that says why")
	return a.onRepair(command, render.UnitRejected, func(ctx context.Context, repairs engine.Repairs, ids []string) (*engine.RepairStep, error) {
		return repairs.RejectUnit(ctx, ids[0], ids[1], reason)
	})
}

func (a *app) repairFinish() *cobra.Command {
	command := onSession("finish", "Put the accepted units on a branch, and give the verdict")
	return a.onRepair(command, render.RepairFinished, func(ctx context.Context, repairs engine.Repairs, id []string) (*engine.RepairStep, error) {
		step, err := repairs.Finish(ctx, id[0])
		if err == nil {
			a.status = verdictStatus(step.Verdict.Status, "")
		}
		return step, err
	})
}
