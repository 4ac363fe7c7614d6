package commands

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/mcp"
)

func (a *app) mcp() *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve tools to an agent over MCP, on stdin and stdout",
		Long: "Serve tools to an agent over the Model Context Protocol, until stdin closes.\n" +
			"The project is --root, else CLAUDE_PROJECT_DIR, else the working directory.",
		Example: "  hc mcp\n  hc mcp --tools verify_file,query\n  hc mcp --tools all",
		Args:    cobra.NoArgs,
	}
	a.projectFlags(command)
	a.limitFlags(command)
	a.ledgerFlag(command)
	tools := command.Flags().String("tools", "", "the tools' `names` between commas, or all (default: HONESTCODE_TOOLS, else the usual ones)")
	command.RunE = func(command *cobra.Command, _ []string) error {
		// Checks run in sessions of their own, so hc must outlive a signal, or a client that has gone, to stop them.
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		config := a.mcpConfig()
		config.Tools = *tools
		return mcp.Serve(ctx, config, a.stdin, a.stdout)
	}
	return command
}

func (a *app) mcpConfig() mcp.Config {
	text := render.Report
	if mcp.Personality(a.personality) == mcp.HonestCode {
		text = render.FullReport
	}
	return mcp.Config{
		Personality: mcp.Personality(a.personality), Version: version(), Options: a.options, Render: text, Notify: a.notify,
	}
}
