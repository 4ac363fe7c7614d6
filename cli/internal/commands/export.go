package commands

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) export() *cobra.Command {
	command := &cobra.Command{
		Use:   "export DIR",
		Short: "Write the tables as Parquet, to query many repositories together",
		Long: "Write each table that describes the code to DIR/TABLE/repository=NAME/commit=HASH/data.parquet, for DuckDB, Spark or Trino.\n" +
			"The table source_lines holds all of the source. The ledger is never exported.",
		Example: "  hc export ~/lake\n  hc export ~/lake --prune --tables call_sites,imports",
		Args:    cobra.ExactArgs(1),
	}
	a.projectFlags(command)
	format, flags := formatFlag(command, "text", "json"), command.Flags()
	var options engine.ExportOptions
	flags.StringVar(&options.Repository, "repository", "", "the repository's `name` (default: the path of git's origin, or else the folder's name)")
	flags.StringVar(&options.Commit, "commit", "", "the `label` under which the files, as they are now, are exported (default: HEAD's hash)")
	flags.StringSliceVar(&options.Tables, "tables", nil, "export only the tables of these `names`")
	flags.BoolVar(&options.Prune, "prune", false, "then remove the repository's other commits from DIR")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		// An unset variable in a script must not export more than was meant, or under another name.
		for _, name := range []string{"repository", "commit", "tables"} {
			if value := flags.Lookup(name).Value.String(); flags.Changed(name) && (value == "" || value == "[]") {
				return fmt.Errorf("--%s is empty", name)
			}
		}
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		options.Dir, options.Version = arguments[0], version()
		done, err := engine.Export(ctx, a.options, options)
		if err != nil {
			return err
		}
		a.notify(done.Notices...)
		if format.value == "json" {
			return a.printJSON(done)
		}
		return a.print(render.Exported(done))
	}
	return command
}
