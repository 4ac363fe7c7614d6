// Package compat holds the command lines of HonestCode and INVARA, which hc has when it runs under their names.
package compat

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
)

// PersonalityOf returns "honestcode", "invara" or "", and whether the name is that of the tool's MCP server.
func PersonalityOf(program string) (personality string, serves bool) {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	name, serves = strings.CutSuffix(strings.TrimSuffix(name, ".exe"), "-mcp")
	if name != "honestcode" && name != "invara" {
		return "", false
	}
	return name, serves
}

// borrow takes those of the named commands that hc has out of its tree.
func borrow(hc *cobra.Command, names ...string) (commands []*cobra.Command) {
	for _, name := range names {
		if command, _, err := hc.Find([]string{name}); err == nil {
			hc.RemoveCommand(command)
			command.GroupID, command.Example = "", ""
			commands = append(commands, command)
		}
	}
	return commands
}

// Server makes hc mcp the whole program.
func Server(hc *cobra.Command, personality string) *cobra.Command {
	server := borrow(hc, "mcp")[0]
	server.Use = personality + "-mcp"
	server.PersistentFlags().AddFlagSet(hc.PersistentFlags())
	if personality == "honestcode" && server.Flags().Lookup("transport") == nil {
		transport := server.Flags().String("transport", "stdio", "only stdio is served")
		// HonestCode ignores these on stdio too.
		server.Flags().String("host", "", "ignored")
		server.Flags().Int("port", 0, "ignored")
		server.PreRunE = func(*cobra.Command, []string) error {
			if *transport != "stdio" {
				return errors.New("only --transport stdio is available: hc serves MCP on no port")
			}
			return nil
		}
	}
	return server
}

// needsCommand makes a bare call bad usage, as it is for the original programs.
func needsCommand(root *cobra.Command) *cobra.Command {
	root.CompletionOptions.DisableDefaultCmd = true
	root.RunE = func(*cobra.Command, []string) error {
		return errors.New("name a command (see " + root.Name() + " --help)")
	}
	return root
}

// unavailable stands in for a command that hc has no counterpart to.
func unavailable(name, advice string) *cobra.Command {
	return &cobra.Command{Use: name, Hidden: true, DisableFlagParsing: true, RunE: func(*cobra.Command, []string) error {
		return errors.New(name + " is not available: " + advice)
	}}
}
