package commands

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/compat"
	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

// ExitRefused is the status of the commands that use the ledger for a refusal, bad usage or an error,
// so that none of those can pass for a verdict.
const ExitRefused = 3

// usesLedger marks those commands.
const usesLedger = "uses the ledger"

// outcome is what a ledger command prints in each format.
type outcome struct {
	json any
	text string
}

// onLedger gives a command --db and --format, and prints its outcome or its refusal.
func (a *app) onLedger(command *cobra.Command, work func(ctx context.Context, ledger *engine.Ledger, arguments []string) (outcome, error)) *cobra.Command {
	command.Annotations = map[string]string{usesLedger: "yes"}
	a.ledgerFlag(command)
	format := formatFlag(command, "text", "json")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		// Checks run in sessions of their own, so hc must stop them itself.
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		result, err := work(ctx, engine.OpenLedger(a.options), arguments)
		if refusal, ok := errors.AsType[*engine.Refusal](err); ok {
			a.status, result = ExitRefused, outcome{refusal, render.Escape(refusal.Error()) + "\n"}
		} else if err != nil {
			return err
		}
		if a.personality == "invara" && format.value != "json" {
			if result.text, err = compat.InvaraText(command.Name(), result.json, result.text); err != nil {
				return err
			}
		}
		if format.value == "json" || result.text == "" {
			return a.printJSON(result.json)
		}
		return a.print(result.text)
	}
	return command
}

func (a *app) ledgerFlag(command *cobra.Command) {
	command.Flags().StringVar(&a.options.Ledger, "db", "", "the ledger's `file` (default: "+engine.DefaultLedger+")")
}

func (a *app) seal() *cobra.Command {
	command := &cobra.Command{
		Use:   "seal FILE",
		Short: "Seal a contract before the work begins",
		Long:  "Seal the contract in a task file, or on stdin if FILE is -. hc init proposes one. An id can be sealed once.",
		Args:  cobra.ExactArgs(1),
	}
	a.projectFlags(command)
	return a.onLedger(command, func(ctx context.Context, ledger *engine.Ledger, file []string) (_ outcome, err error) {
		var sealing *engine.Sealing
		if file[0] == "-" {
			sealing, err = ledger.SealFrom(ctx, a.stdin)
		} else {
			sealing, err = ledger.Seal(ctx, file[0])
		}
		if err != nil {
			return outcome{}, err
		}
		a.notify(sealing.Notices...)
		return outcome{sealing, render.Sealing(sealing)}, nil
	})
}

// verdictStatus is the exit status for a verdict, given the value of --require.
func verdictStatus(status, required string) int {
	switch {
	case status == engine.VerdictUnverifiable:
		return ExitError
	case status == engine.VerdictBlock, required != "" && status != required && status != engine.VerdictPass:
		return ExitFindings
	}
	return ExitOK
}

func (a *app) judge() *cobra.Command {
	command := &cobra.Command{
		Use:   "judge ID",
		Short: "Run a sealed contract's checks, and give the verdict",
		Long: `Digest the protected paths, run the checks, and let a SQL query give the verdict.

Exits 0 on PASS and HUMAN_REVIEW, 1 on BLOCK, 2 on UNVERIFIABLE, and 3 on a refusal or an error.`,
		Example: "  hc judge TASK-1 --commit\n  hc judge TASK-1 --require PASS --format json",
		Args:    cobra.ExactArgs(1),
	}
	var opts engine.JudgeOptions
	command.Flags().BoolVar(&opts.Commit, "commit", false, "record the verdict")
	opts.Timeout = engine.DefaultCheckTimeout
	command.Flags().Var((*timeLimit)(&opts.Timeout), "timeout", "how long each check may take, such as 30s or 5m")
	required := &choice{allowed: []string{engine.VerdictPass, engine.VerdictHumanReview}}
	command.Flags().Var(required, "require", "exit 0 only if the verdict is at least this good")
	return a.onLedger(command, func(ctx context.Context, ledger *engine.Ledger, id []string) (outcome, error) {
		if isTerminal(a.stderr) {
			opts.Progress = func(check string) { a.notify("running " + check) }
		}
		judgement, err := ledger.Judge(ctx, id[0], opts)
		if err != nil {
			return outcome{}, err
		}
		a.notify(judgement.Notices...)
		a.status = verdictStatus(judgement.Status, required.value)
		return outcome{judgement, render.Judgement(judgement)}, nil
	})
}

func (a *app) replay() *cobra.Command {
	command := &cobra.Command{
		Use:   "replay [ID]",
		Short: "Decide a recorded verdict again, from its stored observations",
		Long:  "Run the verdict's query on stored observations. No file is read and no command run. Exits 1 on a mismatch.",
		Args:  cobra.MaximumNArgs(1),
	}
	all := command.Flags().Bool("all", false, "replay every verdict on ID, or in the whole ledger, and not only the latest")
	return a.onLedger(command, func(ctx context.Context, ledger *engine.Ledger, id []string) (outcome, error) {
		if *all {
			replays, err := ledger.ReplayAll(ctx, strings.Join(id, ""))
			if err != nil {
				return outcome{}, err
			}
			a.failUnless(replays.Matches)
			return outcome{replays, render.Replays(replays)}, nil
		} else if len(id) == 0 {
			return outcome{}, errors.New("name a contract, or pass --all")
		}
		replay, err := ledger.Replay(ctx, id[0])
		if err != nil {
			return outcome{}, err
		}
		a.failUnless(replay.Matches)
		return outcome{replay, render.Replay(replay)}, nil
	})
}

func (a *app) failUnless(good bool) {
	if !good {
		a.status = ExitFindings
	}
}

func (a *app) list() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List the sealed contracts", Args: cobra.NoArgs}
	return a.onLedger(command, func(ctx context.Context, ledger *engine.Ledger, _ []string) (outcome, error) {
		list, err := ledger.List(ctx)
		if err != nil {
			return outcome{}, err
		}
		return outcome{list, render.TaskList(list)}, nil
	})
}

func (a *app) log() *cobra.Command {
	command := &cobra.Command{Use: "log ID", Short: "List a contract's verdicts", Args: cobra.ExactArgs(1)}
	return a.onLedger(command, func(ctx context.Context, ledger *engine.Ledger, id []string) (outcome, error) {
		log, err := ledger.Log(ctx, id[0])
		if err != nil {
			return outcome{}, err
		}
		return outcome{log, render.Log(log)}, nil
	})
}

func (a *app) show() *cobra.Command {
	command := &cobra.Command{Use: "show ID", Short: "Print a sealed contract as JSON", Args: cobra.ExactArgs(1)}
	all := command.Flags().Bool("all", false, "include every digest, row and setting that was sealed")
	return a.onLedger(command, func(ctx context.Context, ledger *engine.Ledger, id []string) (outcome, error) {
		contract, err := ledger.Show(ctx, id[0], *all)
		return outcome{json: contract}, err
	})
}

func (a *app) chain() *cobra.Command {
	command := &cobra.Command{Use: "chain", Short: "Verify the ledger's hash chains", Long: "Verify the ledger, and print the result as JSON. Exits 1 on damage.", Args: cobra.NoArgs}
	heads := command.Flags().StringArray("head", nil, "also prove that this `hash`, noted earlier, is still in the ledger")
	return a.onLedger(command, func(ctx context.Context, ledger *engine.Ledger, _ []string) (outcome, error) {
		report, err := ledger.Chain(ctx, *heads...)
		if err != nil {
			return outcome{}, err
		}
		if _, err := os.Stat(ledger.Path()); err != nil {
			a.notify("there is no ledger at " + ledger.Path())
		}
		a.failUnless(report.OK)
		return outcome{json: report}, nil
	})
}

func (a *app) review() *cobra.Command {
	command := &cobra.Command{
		Use:   "review ID approve|reject",
		Short: "Record a person's decision on a HUMAN_REVIEW verdict",
		Long:  "Record who approved or rejected a check that deferred to a person. The verdict stays HUMAN_REVIEW.",
		Args:  cobra.ExactArgs(2),
	}
	var review engine.Review
	command.Flags().StringVar(&review.Reviewer, "by", "", "the reviewer's `name`")
	command.Flags().StringVar(&review.CheckID, "check", "", "the check's `id`, if several need a person")
	command.Flags().StringVar(&review.Note, "note", "", "a remark to keep with it")
	return a.onLedger(command, func(ctx context.Context, ledger *engine.Ledger, arguments []string) (outcome, error) {
		choice := slices.Index([]string{"approve", "reject"}, arguments[1])
		if choice < 0 || review.Reviewer == "" {
			return outcome{}, errors.New("use: hc review ID approve|reject --by NAME")
		}
		review.TaskID, review.Decision = arguments[0], []string{"approved", "rejected"}[choice]
		recorded, err := ledger.Review(ctx, review)
		if err != nil {
			return outcome{}, err
		}
		return outcome{recorded, render.Review(*recorded)}, nil
	})
}
