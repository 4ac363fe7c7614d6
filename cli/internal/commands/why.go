package commands

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) why() *cobra.Command {
	command := &cobra.Command{
		Use:   "why FILE:LINE",
		Short: "Say why each reference on a line is, or is not, reported",
		Long: `For each name, attribute, import and call on a line, say what it resolved to; or its finding; or the excuse
that silenced it, with the code that the excuse rests on; or that its receiver is unknown, and where inference lost it.
In a notebook, give FILE:CELL:LINE, or the place as hc verify prints it.`,
		Example: "  hc why shop/cart.py:42\n  hc why plots.ipynb:3:2   # cell 3, line 2\n  hc explain mixin   # one of the excuses that it names",
		Args:    cobra.ExactArgs(1),
	}
	a.projectFlags(command)
	format := formatFlag(command, "text", "json")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		// A column may follow, as in the places that hc verify prints.
		parts := regexp.MustCompile(`(?s)^(.+?):(\d{1,9})(?::\d+)?:?$`).FindStringSubmatch(arguments[0])
		if parts == nil {
			return fmt.Errorf("give the place as FILE:LINE, such as app/main.py:12; got %q", arguments[0])
		}
		line, _ := strconv.Atoi(parts[2])
		cell := -1
		if inCell := regexp.MustCompile(`(?s)^(.+\.ipynb):(?:cell ?)?(\d{1,9}):(\d{1,9})(?::\d+)?:?$`).FindStringSubmatch(arguments[0]); inCell != nil {
			parts[1] = inCell[1]
			cell, _ = strconv.Atoi(inCell[2])
			line, _ = strconv.Atoi(inCell[3])
		}
		snapshot, err := engine.OpenAround(a.options, parts[1])
		if err != nil {
			return err
		}
		defer snapshot.Close()
		var explanation *engine.Explanation
		if cell < 0 {
			explanation, err = snapshot.Why(command.Context(), parts[1], line)
		} else {
			explanation, err = snapshot.WhyInCell(command.Context(), parts[1], cell, line)
		}
		if err != nil {
			return err
		}
		if a.notify(snapshot.Notices()...); format.value == "json" {
			return a.printJSON(render.Successful{Answer: explanation})
		}
		return a.print(render.Explanation(explanation))
	}
	return command
}
