package commands

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

// question describes a command that runs canned queries.
type question[Answer any] struct {
	// sql returns the queries as they would run.
	sql func(ctx context.Context, s *engine.Snapshot, arguments []string) (string, error)
	ask func(ctx context.Context, s *engine.Snapshot, arguments []string) (Answer, error)
	// drawings names the formats that render offers besides text.
	drawings []string
	render   func(answer Answer, format string) string
	// fails says whether the answer gives exit status 1. It may be nil.
	fails func(answer Answer) bool
}

// attach gives the command its --format and --sql, and its work.
func (q question[Answer]) attach(a *app, command *cobra.Command) *cobra.Command {
	a.projectFlags(command)
	a.limitFlags(command)
	format := formatFlag(command, append([]string{"text", "json"}, q.drawings...)...)
	showSQL := command.Flags().Bool("sql", false, "print the query instead of running it")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt)
		defer stop()
		snapshot, err := engine.Open(a.options)
		if err != nil {
			return err
		}
		defer snapshot.Close()
		if *showSQL {
			text, err := q.sql(ctx, snapshot, arguments)
			if err != nil {
				return err
			}
			return a.print(fmt.Sprintln(text))
		}
		answer, err := q.ask(ctx, snapshot, arguments)
		if err != nil {
			return err
		}
		a.notify(snapshot.Notices()...)
		if q.fails != nil && q.fails(answer) {
			a.status = ExitFindings
		}
		if format.value == "json" {
			return a.printJSON(render.Successful{Answer: answer})
		}
		return a.print(q.render(answer, format.value))
	}
	return command
}
