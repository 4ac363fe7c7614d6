package commands

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) executeSnippet() *cobra.Command {
	command := &cobra.Command{
		Use:   "execute CODE",
		Short: "Run a Python snippet in a scratch folder, within limits",
		Long: `Run a snippet with the project's Python in a scratch folder, with limits on time, memory and output.
Where the system allows, it has no network and cannot write elsewhere. For -, the code is read from stdin.

Exits 1 when the snippet fails or is stopped, and 2 when it was not run.`,
		Example: "  hc execute 'import shop; print(shop.__name__)'\n  hc execute - --require-confinement --format json < try.py",
		Args:    cobra.ExactArgs(1),
	}
	var snippet engine.Snippet
	flags := command.Flags()
	flags.StringVar(&snippet.Prelude, "prelude", "", "`code` to run first")
	flags.StringSliceVar(&snippet.KnownNames, "known-names", nil, "`names` to suggest after a NameError, between commas")
	flags.Var((*timeLimit)(&snippet.Timeout), "timeout", "stop it after this long (default: HONESTCODE_TIMEOUT, or 10s)")
	flags.Var((*memoryLimit)(&snippet.Memory), "max-memory", "the most memory for each process (default: HONESTCODE_MEMORY_MB, or 256MiB)")
	// Zero stands for the variable, and is no default to show.
	flags.Lookup("timeout").DefValue, flags.Lookup("max-memory").DefValue = "0", "0"
	flags.BoolVar(&snippet.RequireConfinement, "require-confinement", false, "refuse to run if the network or other folders would be open")
	flags.StringVar(&a.options.Python, "python", "", "the `path` of a Python environment or its interpreter (default: found)")
	format := formatFlag(command, "text", "json")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		if snippet.Code = arguments[0]; snippet.Code == "-" {
			code, err := io.ReadAll(io.LimitReader(a.stdin, engine.MaxSnippetBytes+1))
			if err != nil {
				return fmt.Errorf("the code on stdin: %w", err)
			}
			snippet.Code = string(code)
		}
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		ran, err := engine.Execute(ctx, a.options, snippet)
		if err != nil {
			return err
		}
		a.failUnless(ran.Success)
		if format.value == "json" {
			return a.printJSON(ran)
		}
		return a.printExecution(ran)
	}
	return command
}

func (a *app) printExecution(ran *engine.Execution) error {
	err := a.print(snippetText(a.stdout, ran.Stdout))
	if ran.Stderr != "" {
		_, _ = fmt.Fprintln(a.stderr, strings.TrimSuffix(snippetText(a.stderr, ran.Stderr), "\n"))
	}
	if ran.Truncated {
		a.notify("the output was cut short")
	}
	if ran.Error != "" && ran.Error != ran.Stderr {
		a.notify(ran.Error)
	} else if !ran.Success && ran.ErrorType == "" {
		a.notify(fmt.Sprint("the snippet exited with status ", *ran.ReturnCode))
	}
	a.notify(fmt.Sprintf("network: %s, writes: %s", ran.Confinement.Network, ran.Confinement.Writes))
	return err
}

// snippetText keeps a snippet from steering a terminal.
func snippetText(stream io.Writer, text string) string {
	if !isTerminal(stream) {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		cells := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
		for j, cell := range cells {
			cells[j] = render.Escape(cell)
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}
