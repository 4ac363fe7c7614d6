// Package commands maps hc's command line to calls of the engine.
package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

// Exit statuses.
const (
	ExitOK       = 0
	ExitFindings = 1
	// ExitError is for bad usage, a failure, and a file that could not be checked.
	ExitError       = 2
	ExitInterrupted = 130
)

// app is the state of one run.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	options        engine.Options
	status         int
	// personality is "honestcode" or "invara" when hc runs under that name, and otherwise "".
	personality string
	// usageAccepted tells later errors from bad usage, for which INVARA has a status of its own.
	usageAccepted bool
}

// Run carries out a command line, and returns the exit status.
func Run(arguments []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return RunAs("hc", arguments, stdin, stdout, stderr)
}

func (a *app) commandTree() *cobra.Command {
	root := &cobra.Command{Use: "hc", Short: "Verify Python code against the project and packages that it runs with"}
	root.PersistentFlags().StringVar(&a.options.Root, "root", "", "the project's root `folder` (default: found from the paths)")
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Start here", a.verify(), a.why(), a.query(), a.seal(), a.judge())
	group("Contracts", a.initContract(), a.list(), a.log(), a.show(), a.replay(), a.chain(), a.review(), a.contractReport())
	group("Refactoring", a.assure(), a.repair())
	group("Questions about the code", append([]*cobra.Command{a.callGraph(), a.impact(), a.affected(), a.deadCode()}, a.lookups()...)...)
	group("Agents and editors", a.install(), a.uninstall(), a.doctor(), a.mcp(), a.hook(), a.lsp())
	group("Guards", a.effect(), a.edit(), a.executeSnippet())
	group("The database", a.serve(), a.export(), a.schema(), a.explain(), a.index(), a.stats())
	return root
}

func (a *app) execute(root *cobra.Command, arguments []string) int {
	root.Version, root.SilenceErrors, root.SilenceUsage = version(), true, true
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	root.SetArgs(arguments)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, command.CommandPath())
	})
	a.offerCompletions(root, arguments)
	switch command, err := root.ExecuteC(); {
	case errors.Is(err, context.Canceled):
		return ExitInterrupted
	case err != nil:
		a.notify(oneLine(command, err))
		if command.Annotations[usesLedger] != "" && (a.personality != "invara" || a.usageAccepted) {
			return ExitRefused
		}
		return ExitError
	}
	return a.status
}

// oneLine joins the lines of an error, and says what is wanted where cobra only counts or lists.
func oneLine(command *cobra.Command, err error) string {
	text := strings.NewReplacer("?\n\t", "? ", "\n\t", ", ", "\n\n", ". ", "\n", "; ", "\t", " ").Replace(strings.TrimSpace(err.Error()))
	if strings.Contains(text, " arg(s), ") || strings.HasPrefix(text, "required flag(s)") {
		return fmt.Sprintf("%s; usage: %s (see --help)", text, command.UseLine())
	}
	return text
}

// notify writes lines to stderr. If that fails, there is nowhere left to say so.
func (a *app) notify(lines ...string) {
	for _, line := range lines {
		_, _ = fmt.Fprintln(a.stderr, cmp.Or(a.personality, "hc")+":", render.Escape(line))
	}
}

func (a *app) print(text string) error {
	_, err := io.WriteString(a.stdout, text)
	return err
}

func (a *app) printJSON(value any) error {
	text, err := render.JSON(value)
	if err != nil {
		return err
	}
	return a.print(text)
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (a *app) usesColour() bool {
	return isTerminal(a.stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// projectFlags adds the flags of a command that reads a project.
func (a *app) projectFlags(command *cobra.Command) {
	command.Flags().StringVar(&a.options.Python, "python", "", "the `path` of a Python environment or its interpreter (default: found)")
	command.Flags().IntVar(&a.options.Workers, "workers", 0, "how many files to work on at once (default: one a core)")
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

// formatFlag adds --format; the first format is the default.
func formatFlag(command *cobra.Command, formats ...string) *choice {
	format := &choice{value: formats[0], allowed: formats}
	command.Flags().Var(format, "format", "how to print the result")
	return format
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("use one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}
