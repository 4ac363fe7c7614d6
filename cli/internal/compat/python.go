package compat

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/mcp"
)

// callForPython serves the Python package, which ships with the program; it is no public interface.
// That package's functions are the MCP tools, by name and with JSON for arguments.
func (h Host) callForPython() *cobra.Command {
	command := &cobra.Command{Use: "call TOOL", Hidden: true, Args: cobra.ExactArgs(1)}
	near := command.Flags().String("near", "", "a `folder` of the project")
	command.RunE = func(command *cobra.Command, positional []string) (err error) {
		var arguments map[string]any
		if err := json.NewDecoder(h.Stdin).Decode(&arguments); err != nil {
			return fmt.Errorf("the arguments on stdin: %w", err)
		}
		ctx, tool, config := command.Context(), positional[0], h.Config()
		if *near != "" {
			if config.Options.Root, _, err = engine.FindRoot(engine.Options{Dir: *near}); err != nil {
				return err
			}
		}
		if tool == "execute_code" {
			var stop func()
			ctx, stop = untilSignal(ctx)
			defer stop()
		}
		config.Options = withDir(config.Options, tool == "check_symbol")
		result, success, err := mcp.Call(ctx, config, tool, arguments)
		if err != nil {
			return err
		}
		h.FailUnless(success)
		return h.printJSON(result)
	}
	return command
}
