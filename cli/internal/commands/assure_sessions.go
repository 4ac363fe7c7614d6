package commands

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

// sessionGroup is hc assure or hc repair. A missing or mistyped subcommand must not exit as a verdict would.
func sessionGroup(group *cobra.Command, commands ...*cobra.Command) *cobra.Command {
	group.Annotations, group.Args, group.SuggestionsMinimumDistance = map[string]string{usesLedger: "yes"}, cobra.ArbitraryArgs, 2
	group.RunE = func(_ *cobra.Command, arguments []string) error {
		if len(arguments) == 0 {
			return fmt.Errorf("name a command (see %s --help)", group.CommandPath())
		} else if near := group.SuggestionsFor(arguments[0]); len(near) > 0 {
			return fmt.Errorf("unknown command %q for %s; did you mean %s?", arguments[0], group.CommandPath(), strings.Join(near, " or "))
		}
		return fmt.Errorf("unknown command %q (see %s --help)", arguments[0], group.CommandPath())
	}
	group.AddCommand(commands...)
	return group
}

// onSessions is onLedger for a command on sessions, whose every failure is a refusal.
func (a *app) onSessions(command *cobra.Command, work func(ctx context.Context, sessions *engine.Sessions, arguments []string) (outcome, error)) *cobra.Command {
	return a.onLedger(command, func(ctx context.Context, ledger *engine.Ledger, arguments []string) (result outcome, err error) {
		if a.personality == "invara" && a.options.Ledger == "" {
			a.options.Ledger = engine.DefaultLedger
			ledger = engine.OpenLedger(a.options)
		}
		if a.options.Workers < 0 || a.options.Workers > engine.MaxWorkers {
			return outcome{}, &engine.Refusal{Code: "bad_usage", Detail: fmt.Sprint("--workers takes 1 to ", engine.MaxWorkers)}
		}
		sessions := ledger.Sessions()
		if isTerminal(a.stderr) {
			const clearLine = "\r\x1b[K"
			sessions.Progress = func(step string, done, total int) {
				_, _ = fmt.Fprintf(a.stderr, "%s%s %d/%d", clearLine, render.Escape(step), done, max(done, total))
			}
			defer func() { _, _ = fmt.Fprint(a.stderr, clearLine) }()
		}
		defer func() {
			if crash := recover(); crash != nil {
				err = fmt.Errorf("%v", crash)
			}
			if _, refused := errors.AsType[*engine.Refusal](err); err != nil && ctx.Err() != nil {
				err = ctx.Err()
			} else if err != nil && !refused {
				err = &engine.Refusal{Code: "internal_error", Detail: err.Error()}
			}
		}()
		return work(ctx, sessions, arguments)
	})
}

// workersFlag is for a command that runs the systems.
func (a *app) workersFlag(command *cobra.Command) *cobra.Command {
	command.Flags().IntVar(&a.options.Workers, "workers", 0, "how many runs may be under way at once (default: one a core)")
	return command
}

func onSession(name, short string) *cobra.Command {
	return &cobra.Command{Use: name + " SESSION", Short: short, Args: cobra.ExactArgs(1)}
}

func requiredFlag(command *cobra.Command, value *string, name, usage string) {
	command.Flags().StringVar(value, name, "", usage)
	_ = command.MarkFlagRequired(name) // it was just added
}

func runsFlag(command *cobra.Command) *int {
	return command.Flags().Int("runs", 0, "how often to run the source on each input (default: as the manifest says)")
}

func reportFlags(command *cobra.Command) *engine.ReportFiles {
	files := &engine.ReportFiles{}
	command.Flags().StringVar(&files.JSON, "json", "", "write the report as JSON to this `file`")
	command.Flags().StringVar(&files.Markdown, "md", "", "write the report as Markdown to this `file`")
	command.Flags().StringVar(&files.HTML, "html", "", "write the report as a page to this `file`")
	return files
}

// sessionCommands returns the commands that hc assure and hc repair share. kind is one of those two words.
func (a *app) sessionCommands(kind string) []*cobra.Command {
	return []*cobra.Command{
		a.characterize(),
		a.onSessions(onSession("freeze", "Make the source's first runs the baseline"), func(ctx context.Context, sessions *engine.Sessions, id []string) (outcome, error) {
			status, err := sessions.Freeze(ctx, id[0])
			return rendered(status, err, render.Frozen)
		}),
		a.amend(), a.verifySession(kind), a.sessionReport(), a.exportSession(),
		a.onSessions(onSession("status", "Print how far a session has come, as JSON"), func(ctx context.Context, sessions *engine.Sessions, id []string) (outcome, error) {
			status, err := sessions.Status(ctx, id[0])
			return outcome{json: status}, err
		}),
		a.onSessions(onSession("coverage", "Print what each claim compared, as JSON; there is no coverage map"), func(ctx context.Context, sessions *engine.Sessions, id []string) (outcome, error) {
			report, err := sessions.Report(ctx, id[0], engine.ReportFiles{})
			if err != nil {
				return outcome{}, err
			}
			return outcome{json: report.Technical.Coverage}, nil
		}),
		a.onSessions(onSession("resume", "Pick a session up, and print what it needs next, as JSON"), func(ctx context.Context, sessions *engine.Sessions, id []string) (outcome, error) {
			status, err := sessions.Resume(ctx, id[0])
			if err == nil && len(status.Problems) > 0 {
				a.status = ExitFindings
			} else if err == nil && len(status.Transient) > 0 {
				a.status = ExitError
			}
			return outcome{json: status}, err
		}),
		a.onSessions(&cobra.Command{Use: "list", Short: "List the sessions", Args: cobra.NoArgs}, func(ctx context.Context, sessions *engine.Sessions, _ []string) (outcome, error) {
			list, err := sessions.List(ctx)
			return rendered(list, err, render.Sessions)
		}),
	}
}

func rendered[T any](value T, err error, text func(T) string) (outcome, error) {
	if err != nil {
		return outcome{}, err
	}
	return outcome{value, text(value)}, nil
}

func (a *app) characterize() *cobra.Command {
	command := a.workersFlag(onSession("characterize", "Record what the source does, and where it varies"))
	runs := runsFlag(command)
	return a.onSessions(command, func(ctx context.Context, sessions *engine.Sessions, id []string) (outcome, error) {
		status, err := sessions.Characterize(ctx, id[0], *runs)
		return rendered(status, err, render.Characterized)
	})
}

func (a *app) amend() *cobra.Command {
	command := onSession("amend", "Replace sections of a session's manifest")
	var file string
	requiredFlag(command, &file, "amendment", "the `file` with requested_by, reason and changes")
	return a.onSessions(command, func(ctx context.Context, sessions *engine.Sessions, id []string) (outcome, error) {
		amendment, err := sessions.Amend(ctx, id[0], file)
		return rendered(amendment, err, func(amendment *engine.Amendment) string { return render.Amendment(id[0], amendment) })
	})
}

func (a *app) verifySession(kind string) *cobra.Command {
	command := onSession("verify", "Give the verdict from the recorded results")
	command.Long = "Give the verdict. Nothing is run.\n\nExits 0 on PASS and HUMAN_REVIEW, 1 on BLOCK, 2 on UNVERIFIABLE, and 3 on a refusal or an error."
	command.Example = "  hc " + kind + " verify fares --require PASS"
	required := requireFlag(command)
	return a.onSessions(command, func(ctx context.Context, sessions *engine.Sessions, id []string) (outcome, error) {
		verdict, err := sessions.Verify(ctx, id[0])
		if err != nil {
			return outcome{}, err
		}
		return outcome{verdict, render.SessionVerdict(verdict) + a.exitBy(verdict.Status, required.value)}, nil
	})
}

func requireFlag(command *cobra.Command) *choice {
	required := &choice{allowed: []string{engine.VerdictPass, engine.VerdictHumanReview}}
	command.Flags().Var(required, "require", "exit 0 only if the verdict is exactly this")
	return required
}

// exitBy sets the exit status for a session's verdict, and returns a line if that is not the required one.
// Unlike judge's, this --require means that very verdict.
func (a *app) exitBy(status, required string) string {
	if a.status = verdictStatus(status, ""); required == "" || status == required {
		return ""
	}
	a.status = ExitFindings
	return "required " + required + ", got " + status + "\n"
}

func (a *app) sessionReport() *cobra.Command {
	command := onSession("report", "Print a session's report as Markdown, or write it to files")
	files := reportFlags(command)
	return a.onSessions(command, func(ctx context.Context, sessions *engine.Sessions, id []string) (outcome, error) {
		report, err := sessions.Report(ctx, id[0], *files)
		if *files == (engine.ReportFiles{}) {
			return rendered(report, err, (*engine.SessionReport).Markdown)
		}
		return outcome{report, render.Written(*files)}, err
	})
}
