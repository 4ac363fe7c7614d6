package commands

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/hooks"
	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

// editTimeout is how long an agent is kept waiting at any moment but its stop.
const editTimeout = 30 * time.Second

func (a *app) hook() *cobra.Command {
	command := &cobra.Command{
		Use:   "hook",
		Short: "Answer an agent's hook: report what it introduced",
		Long: `Read one hook event of Claude Code, Cursor, Gemini CLI or Codex on stdin. hc install sets this up.

After an edit, report the findings that the agent introduced in that file. At a stop, check the whole
project. On a failure of its own it prints nothing and exits 0; hc doctor shows such failures.`,
		Args: cobra.ArbitraryArgs,
	}
	a.projectFlags(command)
	a.ledgerFlag(command)
	task := command.Flags().String("task", os.Getenv("HC_TASK"), "judge this sealed contract at a stop, and refuse the stop on BLOCK or UNVERIFIABLE (default: $HC_TASK)")
	client := &choice{allowed: []string{hooks.Claude, hooks.Cursor, hooks.Gemini, hooks.Codex}}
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
		return quietly(command, a.answerHook(command.Context(), client.value, *task))
	}
	return command
}

func (a *app) answerHook(ctx context.Context, client, task string) (err error) {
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
		// Resolution cannot be interrupted, so only leaving is sure to be in time.
		defer time.AfterFunc(editTimeout, func() {
			engine.LogHookFailure(event.Dir, fmt.Errorf("gave up on %s after %s", event.Name, editTimeout))
			os.Exit(ExitOK)
		}).Stop()
	}
	a.options.Dir = event.Dir
	agent, feedback := engine.FollowAgent(a.options, event.Session, event.Began), &engine.Feedback{}
	switch event.Phase {
	case hooks.Begin:
		err = agent.Begin(ctx, task)
	case hooks.Edit:
		if event.Name == "afterFileEdit" {
			return nil // it has no reply, and advice is given only once
		}
		feedback, err = agent.Edited(ctx, event.Files, event.Originals)
	case hooks.Stop:
		feedback = agent.Stop(ctx, task, event.Continued)
	case hooks.Other:
	}
	if err != nil {
		return err
	}
	reply := event.Reply(render.Feedback(feedback), feedback.Blocks)
	if reply.JSON != nil {
		return a.printJSON(reply.JSON)
	}
	a.status = reply.Status
	_, err = io.WriteString(a.stderr, reply.Stderr)
	return err
}
