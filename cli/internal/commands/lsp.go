package commands

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/lsp"
	"github.com/hc/hc/engine"
)

func (a *app) lsp() *cobra.Command {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve findings to an editor over LSP, on stdin and stdout",
		Long: `Serve the findings of hc verify over the Language Server Protocol, with quick fixes, and hc why on hover.
It runs beside your own language server. It checks the editor's workspace folders, or else --root.`,
		Example: "  hc lsp\n  hc lsp --min-confidence likely --python .venv",
		Args:    cobra.NoArgs,
	}
	a.projectFlags(command)
	a.limitFlags(command)
	least := confidenceFlag(command)
	command.Flags().Bool("stdio", true, "has no effect; some clients pass it")
	command.RunE = func(command *cobra.Command, _ []string) error {
		a.options.MinConfidence = engine.Confidence(least.value)
		// Each check starts from a folder of its own. --python may also be the name of a program.
		if _, err := os.Stat(a.options.Python); err == nil {
			a.options.Python, _ = filepath.Abs(a.options.Python)
		}
		if a.options.Root != "" {
			a.options.Root, _ = filepath.Abs(a.options.Root)
		}
		if !lsp.Serve(command.Context(), lsp.Config{Options: a.options, Version: version(), Log: a.stderr}, a.stdin, a.stdout) {
			a.status = 1 // as the protocol asks
		}
		return nil
	}
	return command
}
