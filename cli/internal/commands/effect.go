package commands

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
	"github.com/hc/hc/engine/guard"
)

func (a *app) effect() *cobra.Command {
	command := &cobra.Command{
		Use: "effect", Short: "Run a side effect at most once, even across crashes",
		Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	var named storeFlag
	command.PersistentFlags().Var(&named, "store", "the effect store (default: the project's "+engine.DefaultEffectStore+")")
	stores := func() guard.Stores {
		if named != "" {
			return guard.Stores{Path: string(named)}
		}
		return engine.EffectStores(a.options)
	}
	// A mistyped store must not pass for one with nothing to recover.
	survey := func(filter guard.Filter) ([]guard.Record, error) {
		if _, err := os.Stat(string(named)); named != "" && err != nil {
			return nil, fmt.Errorf("cannot read the effect store: %w", err)
		}
		return stores().Survey(filter)
	}
	command.AddCommand(a.effectRun(stores), a.effectList(survey), a.effectRecover(survey), a.effectResolve(stores), a.effectServe(stores))
	return command
}

// storeFlag refuses the empty path that an unset shell variable gives.
type storeFlag string

func (f *storeFlag) String() string { return string(*f) }
func (f *storeFlag) Type() string   { return "file" }

func (f *storeFlag) Set(path string) error {
	if *f = storeFlag(path); path == "" {
		return errors.New("the path is empty")
	}
	return nil
}

const scopeFilterUsage = "only the scope with this `name`, and those that begin with it and a colon"

func (a *app) effectList(survey func(guard.Filter) ([]guard.Record, error)) *cobra.Command {
	var filter guard.Filter
	command := &cobra.Command{Use: "list", Short: "List the recorded effects", Args: cobra.NoArgs}
	command.Flags().StringVar(&filter.Scope, "scope", "", scopeFilterUsage)
	command.Flags().StringVar((*string)(&filter.Status), "status", "", "only those with this `status`")
	format := formatFlag(command, "text", "json")
	command.RunE = func(*cobra.Command, []string) error {
		records, err := survey(filter)
		switch {
		case err != nil:
			return err
		case format.value == "json":
			return a.printJSON(map[string]any{"effects": records})
		case len(records) == 0:
			return a.print("no effects\n")
		}
		table := &engine.Result{Columns: []string{"effect", "status", "scope", "action", "target", "updated (UTC)"}}
		for _, r := range records {
			table.Rows = append(table.Rows, []any{r.ID, r.Status, r.Scope, r.Action, r.Target, time.UnixMilli(r.UpdatedAt).UTC().Format(time.DateTime)})
		}
		return a.print(render.Table(table))
	}
	return command
}

func (a *app) effectRecover(survey func(guard.Filter) ([]guard.Record, error)) *cobra.Command {
	var filter guard.Filter
	command := &cobra.Command{Use: "recover", Short: "Say what to do about each unfinished or failed effect; exit 1 if there are any", Args: cobra.NoArgs}
	command.Flags().StringVar(&filter.Scope, "scope", "", scopeFilterUsage)
	format := formatFlag(command, "text", "json")
	command.RunE = func(*cobra.Command, []string) error {
		records, err := survey(filter)
		if err != nil {
			return err
		}
		decisions := guard.Recover(records)
		if len(decisions) > 0 {
			a.status = ExitFindings
		}
		if format.value == "json" {
			return a.printJSON(map[string]any{"decisions": decisions})
		}
		return a.print(render.Recovery(decisions))
	}
	return command
}

func (a *app) effectResolve(find func() guard.Stores) *cobra.Command {
	command := &cobra.Command{
		Use: "resolve ID committed|compensated|failed", Short: "Record what became of an effect",
		Long: `Record what became of an effect, once you have looked at the outside system.

  committed    it happened, and will never run again
  compensated  it did not happen, or was undone; the next repeat runs it
  failed       it ended badly; hc effect run replays the failure, and the Python guard
               runs it again unless it is irreversible`,
		Args: func(_ *cobra.Command, arguments []string) error {
			if len(arguments) != 2 {
				return errors.New("give an effect's id, then committed, compensated or failed (see hc effect resolve --help)")
			}
			return nil
		},
	}
	format := formatFlag(command, "text", "json")
	command.RunE = func(_ *cobra.Command, arguments []string) error {
		stores := find()
		if _, err := os.Stat(stores.Path); err != nil && len(stores.Others) == 0 {
			return fmt.Errorf("cannot read the effect store: %w", err)
		}
		store, err := stores.Open()
		if err != nil {
			return err
		}
		defer func() { _ = store.Close() }()
		before, err := store.Get(arguments[0])
		if err != nil {
			return err
		}
		record, err := store.Resolve(before.ID, guard.Status(arguments[1]), guard.Outcome{})
		if err != nil {
			return err
		}
		if before.RunningPID != 0 {
			a.notify(fmt.Sprintf("warning: it seems to be still running in process %d", before.RunningPID))
		}
		if record.Result = ""; format.value == "json" {
			return a.printJSON(record)
		}
		return a.print(fmt.Sprintf("%s is %s\n", render.Escape(record.ID), record.Status))
	}
	return command
}

func (a *app) effectServe(stores func() guard.Stores) *cobra.Command {
	return &cobra.Command{
		Use: "serve", Short: "Serve the state machine to a client, as JSON lines on stdio", Hidden: true, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			// Ctrl-C reaches the client too, which may still have an outcome to record.
			signal.Ignore(os.Interrupt)
			return stores().Serve(a.stdin, a.stdout)
		},
	}
}
