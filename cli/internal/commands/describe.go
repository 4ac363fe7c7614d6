package commands

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) schema() *cobra.Command {
	command := &cobra.Command{Use: "schema [NAME]", Short: "Describe the tables and views", Args: cobra.MaximumNArgs(1)}
	format := formatFlag(command, "text", "json", "markdown")
	command.RunE = func(_ *cobra.Command, name []string) error {
		relations, err := engine.Schema(a.options, strings.Join(name, ""))
		switch {
		case err != nil:
			return err
		case format.value == "json":
			return a.printJSON(relations)
		case format.value == "markdown":
			return a.print(render.SchemaMarkdown(relations))
		}
		return a.print(render.Schema(relations))
	}
	return command
}

func (a *app) explain() *cobra.Command {
	command := &cobra.Command{Use: "explain [NAME]", Short: "Print the description and SQL of a rule or an excuse, or list the rules", Args: cobra.MaximumNArgs(1)}
	format := formatFlag(command, "text", "json")
	command.RunE = func(_ *cobra.Command, arguments []string) error {
		kind := strings.Join(arguments, "")
		rules, err := engine.Explain(a.options, kind)
		switch {
		case err != nil:
			return err
		case format.value == "json":
			return a.printJSON(rules)
		case kind == "":
			return a.print(render.Rules(rules))
		}
		return a.print(render.Rule(rules[0]))
	}
	return command
}
