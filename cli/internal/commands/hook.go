package commands

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/hooks"
	"github.com/hc/hc/cli/internal/install"
	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

// editTimeout is how long an agent is kept waiting at any moment but its stop.
const editTimeout = 30 * time.Second

func (a *app) hook() *cobra.Command {
	command := &cobra.Command{
		Use:   "hook",
		Short: "Answer an agent's hook: report what it introduced",
		Long: `Read one hook event of Claude Code, Cursor, Gemini CLI, Codex or Copilot on stdin. hc install sets this up.

After an edit, report the findings that the agent introduced in that file. At a stop, check the whole
project. On a failure of its own it prints nothing and exits 0; hc doctor shows such failures.`,
		Args: cobra.ArbitraryArgs,
	}
	a.projectFlags(command)
	a.ledgerFlag(command)
	task := command.Flags().String("task", os.Getenv("HC_TASK"), "judge this sealed contract at a stop, and refuse the stop on BLOCK or UNVERIFIABLE (default: $HC_TASK)")
	deadline := command.Flags().Duration("deadline", engine.DefaultStopLimit, "how long the checks at a stop may take; the user is then told what went unchecked")
	client := &choice{allowed: []string{hooks.Claude, hooks.Cursor, hooks.Gemini, hooks.Codex, hooks.Copilot}}
	command.Flags().Var(client, "client", "whose protocol to answer in (default: told from the event)")
	// Status 2, which bad usage gives elsewhere, would block the agent.
	quietly := func(_ *cobra.Command, err error) error {
		if err == nil || isTerminal(a.stdin) {
			return err
		}
		if a.options.Dir == "" {
			a.options.Dir, _ = os.Getwd()
		}
		engine.LogHookFailure(a.options.Dir, err)
		return nil
	}
	command.SetFlagErrorFunc(quietly)
	command.RunE = func(command *cobra.Command, arguments []string) error {
		if isTerminal(a.stdin) || len(arguments) > 0 {
			return quietly(command, errors.New("hc hook takes no argument, and reads an agent's event on stdin"))
		}
		if *deadline <= 0 {
			return quietly(command, fmt.Errorf("--deadline must be more than 0; got %s", *deadline))
		}
		return quietly(command, a.answerHook(command.Context(), client.value, *task, *deadline))
	}
	return command
}

func (a *app) answerHook(ctx context.Context, client, task string, deadline time.Duration) (err error) {
	// Go's status for a crash is 2 as well. This makes it a signal instead.
	debug.SetTraceback("crash")
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v: %s", cause, debug.Stack())
		}
	}()
	event, err := hooks.Read(a.stdin, client)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	if event.Phase != hooks.Stop {
		// Only leaving is sure to be in time.
		defer time.AfterFunc(editTimeout, func() {
			engine.LogHookFailure(event.Dirs[0], fmt.Errorf("gave up on %s after %s", event.Name, editTimeout))
			os.Exit(ExitOK)
		}).Stop()
	}
	a.options.Dir = event.Dirs[0]
	if client == hooks.Claude && hasOwnHook(event, task) {
		return nil
	}
	feedback, err := follow(ctx, a.options, event, task, deadline)
	if err != nil {
		return err
	}
	switch reply := event.Reply(render.Feedback(feedback), feedback.Blocks); {
	case reply.OneLine:
		return json.NewEncoder(a.stdout).Encode(reply.JSON)
	case reply.JSON != nil:
		return a.printJSON(reply.JSON)
	default:
		a.status = reply.Status
		_, err = io.WriteString(a.stderr, reply.Stderr)
		return err
	}
}

// hasOwnHook reports whether a client that also runs Claude Code's hooks has one of its own that does the same work.
// If both answered, the second would take the first one's refusal for an earlier one, and let the agent go.
func hasOwnHook(event *hooks.Event, task string) bool {
	project := event.Dirs[0]
	switch {
	case event.Client == hooks.Copilot && os.Getenv("COPILOT_CLI") != "": // and so not VS Code
		project = cmp.Or(os.Getenv("COPILOT_PROJECT_DIR"), project)
	case event.Client != hooks.Cursor:
		return false
	}
	machine, _ := install.ThisMachine("")
	return slices.ContainsFunc(machine.HookTasks(event.Client, project, event.Name), func(theirs string) bool {
		return task == "" || task == cmp.Or(theirs, os.Getenv("HC_TASK"))
	})
}

// follow tells the engine what the agent has done.
func follow(ctx context.Context, opts engine.Options, event *hooks.Event, task string, deadline time.Duration) (*engine.Feedback, error) {
	agent := engine.FollowAgent(opts, event.Session, event.Began)
	isRetry := event.MayBeRetry && agent.Refused()
	if event.Subagent {
		task = "" // a contract is about the whole of the work
	}
	switch {
	case event.Phase == hooks.Stop:
		visitOtherRoots(ctx, opts, event)
		return agent.StopWithin(ctx, task, event.Continued || isRetry, deadline), nil
	case event.Phase == hooks.Edit && event.Name != "afterFileEdit": // that has no reply, and advice is given only once
		return agent.Edited(ctx, event.Files, event.Originals)
	case event.Phase == hooks.Begin && !isRetry:
		defer visitOtherRoots(ctx, opts, event)
		return &engine.Feedback{}, agent.Begin(ctx, task)
	case event.Phase == hooks.Work:
		return agent.Edited(ctx, nil, nil)
	}
	return &engine.Feedback{}, nil
}

// visitOtherRoots has the session take in the rest of the workspace, since a stop checks wherever the agent has been.
func visitOtherRoots(ctx context.Context, opts engine.Options, event *hooks.Event) {
	for _, opts.Dir = range event.Dirs[1:] {
		if _, err := engine.FollowAgent(opts, event.Session, event.Began).Edited(ctx, nil, nil); err != nil {
			engine.LogHookFailure(opts.Dir, err)
		}
	}
}
