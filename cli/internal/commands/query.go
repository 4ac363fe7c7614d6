package commands

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) query() *cobra.Command {
	command := &cobra.Command{
		Use:   "query [SQL]",
		Short: "Run a read-only SQL statement on the project",
		Long: "Run one read-only SQL statement, given as an argument or on stdin. hc schema lists the tables.\n" +
			"With no argument on a terminal, it is a prompt.",
		Example: "  hc query \"select * from findings\"\n  hc query --format csv < question.sql",
	}
	a.projectFlags(command)
	a.limitFlags(command)
	a.ledgerFlag(command)
	command.Flags().StringVar(&a.options.Since, "since", "", "offer this git `revision`'s tables as before.*, and what differs as changes")
	format := formatFlag(command, "table", "json", "csv")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		if terminal, ok := a.stdin.(*os.File); ok && len(arguments) == 0 && isTerminal(terminal) {
			return a.prompt(command.Context(), terminal, format.value)
		}
		statement, err := a.statement(arguments)
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt)
		result, err := engine.Query(ctx, a.options, statement)
		stop()
		if err != nil {
			return err
		}
		a.notify(result.Notices...)
		return a.printResult(result, format.value)
	}
	return command
}

// shieldSQLComments puts a space before a statement that opens with a -- comment, which would
// otherwise be taken for a flag.
func shieldSQLComments(arguments []string) []string {
	shielded := append([]string{}, arguments...)
	for i, argument := range arguments {
		name, _, _ := strings.Cut(argument, "=")
		if strings.HasPrefix(name, "--") && strings.ContainsAny(name, " \t\n") && slices.Contains(arguments[:i], "query") {
			shielded[i] = " " + argument
		}
	}
	return shielded
}

func (a *app) statement(arguments []string) (string, error) {
	switch {
	case len(arguments) > 1:
		return "", errors.New("give the SQL as one argument, in quotes")
	case len(arguments) == 1 && arguments[0] != "-":
		return arguments[0], nil
	}
	const byteOrderMark = "\uFEFF"
	// Reading just past the limit is enough for the engine to refuse the statement.
	text, err := io.ReadAll(io.LimitReader(a.stdin, int64(engine.MaxQueryBytes+len(byteOrderMark)+1)))
	if err != nil {
		return "", fmt.Errorf("reading SQL from stdin: %w", err)
	}
	return strings.TrimPrefix(string(text), byteOrderMark), nil
}

func (a *app) printResult(result *engine.Result, format string) error {
	switch format {
	case "json":
		return a.printJSON(render.Objects(result))
	case "csv":
		text, err := render.CSV(result, isTerminal(a.stdout))
		if err != nil {
			return err
		}
		return a.print(text)
	}
	return a.print(render.Table(result))
}
