package commands

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hc/hc/engine/guard"
)

// The statuses of hc effect run that are not the command's, as env has them.
const (
	exitGuardRefused = 125
	exitCannotStart  = 126
	exitNotFound     = 127
)

func (a *app) effectRun(stores func() guard.Stores) *cobra.Command {
	var call guard.Call
	command := &cobra.Command{
		Use:   "run --scope S --action A --target T [--approve] -- COMMAND...",
		Short: "Run a command at most once, and replay its stdout and exit status on a repeat",
		Long: `Run a command at most once, and replay its stdout and exit status on a repeat.

The scope, action, target and command together name the effect.
It exits with the command's status; with 125 if hc refuses or fails;
and with 126 or 127 if the command cannot start.`,
		Example:               "  hc effect run --scope order-17 --action charge --target cus_123 --approve -- ./charge.sh 4200",
		DisableFlagsInUseLine: true,
	}
	flags := command.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&call.Scope, "scope", "", "the `name` of the job or order within which it runs once")
	flags.StringVar(&call.Action, "action", "", "the `name` of what it does; an unknown one is irreversible")
	flags.StringVar(&call.Target, "target", "", "the `name` of what it acts on")
	flags.BoolVar(&call.Approve, "approve", false, "allow an irreversible action")
	refuse := func(err error) error {
		a.notify(err.Error())
		switch a.status = exitGuardRefused; {
		case errors.Is(err, guard.ErrNotStarted) && (errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist)):
			a.status = exitNotFound
		case errors.Is(err, guard.ErrNotStarted):
			a.status = exitCannotStart
		}
		return nil
	}
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return refuse(fmt.Errorf("%w (see hc effect run --help)", err))
	})
	command.RunE = func(command *cobra.Command, words []string) error {
		switch {
		case len(words) == 0 || command.ArgsLenAtDash() != 0:
			return refuse(errors.New("put the flags first, then --, then the command (see hc effect run --help)"))
		case call.Scope == "" || call.Action == "":
			return refuse(errors.New("--scope and --action are needed, and cannot be empty (see hc effect run --help)"))
		}
		if err := a.runEffect(stores(), call, words); err != nil {
			return refuse(err)
		}
		return nil
	}
	return command
}

func (a *app) runEffect(stores guard.Stores, call guard.Call, words []string) error {
	if stores.Path == guard.Memory {
		return errors.New("a store in memory would forget the effect; name a file")
	}
	// A refusal does not even create the store.
	if _, err := os.Stat(stores.Path); errors.Is(err, fs.ErrNotExist) && !call.Approve && guard.Classify(call.Action) == guard.Irreversible {
		stores.Path = guard.Memory
	}
	store, err := stores.Open()
	if err != nil {
		return err
	}
	defer func() { _ = store.Close() }()
	signals, brokenPipes := make(chan os.Signal, 4), make(chan os.Signal, 1)
	for _, stop := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(stop) {
			signal.Notify(signals, stop)
		}
	}
	defer signal.Stop(signals)
	// Uncaught, a closed stdout would kill hc between the claim and the record.
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	defer signal.Stop(brokenPipes)

	exit, err := store.Run(call, guard.Command{Words: words, Stdin: a.stdin, Stdout: a.stdout, Stderr: a.stderr, Signals: signals})
	switch {
	case errors.Is(err, guard.ErrNeedsApproval):
		return fmt.Errorf("not run: %w; pass --approve", err)
	case errors.Is(err, guard.ErrNotRunnable) && exit.Record.RunningPID == 0:
		return fmt.Errorf("%w: %s", err, howToResolve(exit.Record.ID))
	case err != nil:
		return err
	}
	a.status = exit.Status
	a.notify(exitNotices(exit)...)
	return nil
}

func howToResolve(id string) string {
	return "hc effect resolve " + id + " STATUS, which is committed if it happened and compensated if not"
}

func exitNotices(exit guard.Exit) (lines []string) {
	id := exit.Record.ID
	switch {
	case exit.Record.Status == guard.Executing:
		return []string{"outcome unknown: the command was interrupted, and will not run again until you resolve it: " + howToResolve(id)}
	case exit.Replayed && exit.Status != 0:
		lines = append(lines, fmt.Sprintf("not run again: replayed the stdout and exit status %d of effect %s; to allow another try: hc effect resolve %s compensated", exit.Status, id, id))
	case exit.Replayed:
		lines = append(lines, "not run again: replayed the stdout and exit status of effect "+id)
	case exit.Repeat && exit.Record.ResponseHash != "":
		lines = append(lines, "not run again: effect "+id+" is committed, with no output to replay; the hash of its result is "+exit.Record.ResponseHash)
	case exit.Repeat:
		lines = append(lines, "not run again: effect "+id+" is committed, with no output to replay")
	}
	if exit.Cut {
		lines = append(lines, fmt.Sprintf("the recorded stdout is cut short: it holds only the start, at most %d MiB", guard.MaxStdout>>20))
	}
	return lines
}
