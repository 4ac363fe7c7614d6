package commands

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/install"
	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) install() *cobra.Command {
	command := &cobra.Command{
		Use:   "install [PATH]",
		Short: "Register the MCP server and the hooks with your agents",
		Long: `Register hc with Claude Code, Claude Desktop, Cursor, VS Code, Codex, Gemini CLI, Copilot CLI, OpenCode,
Windsurf and Zed, in the project at PATH (default: the root).
Every other setting is kept. Exits 1 if a file had to be left alone.`,
		Example: "  hc install\n  hc install --client claude,cursor --dry-run\n  hc install --user",
	}
	var opts install.Options
	command.Flags().StringVar(&opts.Task, "task", "", "have each stop judge the contract with this `id`")
	return a.registration(command, &opts, false)
}

func (a *app) uninstall() *cobra.Command {
	command := &cobra.Command{Use: "uninstall [PATH]", Short: "Remove what hc install registered"}
	return a.registration(command, &install.Options{}, true)
}

// registration gives install and uninstall what they share.
func (a *app) registration(command *cobra.Command, opts *install.Options, removing bool) *cobra.Command {
	change, byDefault, formats := install.Machine.Install, "those detected", []string{"text", "json"}
	if removing {
		change, byDefault = install.Machine.Uninstall, "all"
	}
	if opts.HonestCode = a.personality == "honestcode"; opts.HonestCode {
		byDefault, formats = "cursor, vscode and claude", []string{"json", "text"}
	}
	names := command.Flags().StringSlice("client", nil, "`names` among "+strings.Join(install.Clients(), ", ")+" and all (default: "+byDefault+")")
	command.Flags().BoolVar(&opts.User, "user", false, "change the user's settings, for every project")
	command.Flags().BoolVar(&opts.DryRun, "dry-run", false, "say what would change, and change nothing")
	format := formatFlag(command, formats...)
	command.Args = cobra.MaximumNArgs(1)
	command.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	command.RunE = func(command *cobra.Command, arguments []string) (err error) {
		if opts.Clients, err = install.ParseClients(*names); err != nil {
			return err
		}
		if command.Flags().Changed("client") && len(opts.Clients) == 0 {
			return errors.New("--client needs a name")
		}
		if len(arguments) == 0 {
			arguments = []string{engine.ProjectFolder(a.options)}
		}
		if opts.Project, err = filepath.Abs(arguments[0]); err != nil {
			return err
		}
		machine, err := install.ThisMachine(engine.StateDir())
		if err != nil {
			return err
		}
		result, err := change(machine, *opts)
		if err != nil {
			return err
		}
		if !result.Success {
			a.status = ExitFindings
		}
		if format.value == "json" {
			return a.printJSON(result)
		}
		for _, failure := range result.Errors {
			a.notify(failure.Client + ": left " + cmp.Or(failure.Path, "its settings") + " alone: " + failure.Error)
		}
		return a.print(render.Installation(result, removing))
	}
	return command
}
