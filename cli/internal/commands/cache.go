package commands

import (
	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) index() *cobra.Command {
	command := &cobra.Command{Use: "index", Short: "Warm the cache for the project", Args: cobra.NoArgs}
	a.projectFlags(command)
	format := formatFlag(command, "text", "json")
	command.RunE = func(*cobra.Command, []string) error {
		indexed, err := engine.Index(a.options)
		if err != nil {
			return err
		}
		a.notify(indexed.Notices...)
		if format.value == "json" {
			return a.printJSON(indexed)
		}
		return a.print(render.Indexed(indexed))
	}
	return command
}

func (a *app) stats() *cobra.Command {
	command := &cobra.Command{Use: "stats", Short: "Report on the project and the cache", Args: cobra.NoArgs}
	a.projectFlags(command)
	format := formatFlag(command, "text", "json")
	command.RunE = func(*cobra.Command, []string) error {
		stats, err := engine.Stats(a.options)
		if err != nil {
			return err
		}
		a.notify(stats.Notices...)
		if format.value == "json" {
			return a.printJSON(stats)
		}
		return a.print(render.Statistics(stats))
	}
	return command
}
