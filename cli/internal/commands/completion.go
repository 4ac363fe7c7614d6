package commands

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hc/hc/cli/internal/install"
	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

// offerCompletions teaches the commands the values of their flags, and contracts' ids, if a shell is asking.
func (a *app) offerCompletions(root *cobra.Command, arguments []string) {
	if len(arguments) == 0 || !strings.HasPrefix(arguments[0], cobra.ShellCompRequestCmd) {
		return
	}
	for _, command := range root.Commands() {
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			var complete cobra.CompletionFunc
			if words, ok := flag.Value.(*choice); ok {
				complete = cobra.FixedCompletions(words.allowed, cobra.ShellCompDirectiveNoFileComp)
			} else if flag.Name == "client" {
				complete = completeClients
			} else if flag.Name == "task" {
				complete = a.completeContracts
			} else {
				return
			}
			_ = command.RegisterFlagCompletionFunc(flag.Name, complete) // it fails only if the flag has its own
		})
		if usage := strings.Fields(command.Use); len(usage) > 1 && strings.Trim(usage[1], "[]") == "ID" {
			command.ValidArgsFunction = func(command *cobra.Command, given []string, typed string) ([]string, cobra.ShellCompDirective) {
				if len(given) == 0 {
					return a.completeContracts(command, nil, typed)
				}
				if len(given) == 1 && len(usage) > 2 {
					return strings.Split(usage[2], "|"), cobra.ShellCompDirectiveNoFileComp
				}
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
		}
	}
}

func completeClients(_ *cobra.Command, _ []string, typed string) (lists []string, _ cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndexByte(typed, ',')+1]
	for _, client := range install.Clients() {
		if !slices.Contains(strings.Split(earlier, ","), client) {
			lists = append(lists, earlier+client)
		}
	}
	return lists, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeContracts(command *cobra.Command, _ []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if list, err := engine.OpenLedger(a.options).List(command.Context()); err == nil {
		for _, task := range list.Tasks {
			// Bash's completion expands what it is offered.
			if !strings.ContainsAny(task.TaskID, "$`") {
				ids = append(ids, cobra.CompletionWithDesc(render.Escape(task.TaskID), task.Status))
			}
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
