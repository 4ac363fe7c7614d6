package compat

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// HonestCode returns HonestCode's command line.
func HonestCode(hc *cobra.Command, h Host) *cobra.Command {
	root := needsCommand(&cobra.Command{Use: "honestcode", Short: hc.Short})
	root.PersistentFlags().AddFlagSet(hc.PersistentFlags())
	root.AddCommand(h.verify(), h.scan(), h.validate(), h.checkSymbol(), h.checkAPI(), h.deadCode(), h.similar(), h.search(),
		h.callGraph(), h.impact(), h.affected(), h.stats(), h.index(), h.deps(), h.loadPackage(), h.execute())
	root.AddCommand(h.markerCommands()...)
	root.AddCommand(borrow(hc, "install")...)
	root.AddCommand(h.callForPython(),
		unavailable("watch", "every answer comes from the files as they are, so there is nothing to keep fresh"),
		unavailable("choose-tool", "honestcode --help lists the commands"))
	return root
}

// newCommand takes a name and then that of the argument, if there is one. The argument is stored before run is called.
func newCommand(use, short string, argument *string, run func(ctx context.Context) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(strings.Count(use, " ")), RunE: func(command *cobra.Command, positional []string) error {
		if argument != nil {
			*argument = positional[0]
		}
		return run(command.Context())
	}}
}

// listFlags are those that take several values after one name.
var listFlags = []string{"--entrypoints", "--ignore", "--known-names"}

// SpreadLists rewrites `--ignore a b`, which argparse takes for a list, as `--ignore=a --ignore=b`.
func SpreadLists(arguments []string) (spread []string) {
	spread, prefix := []string{}, ""
	for i, argument := range arguments {
		switch {
		case argument == "--":
			return append(spread, arguments[i:]...)
		case slices.Contains(listFlags, argument):
			prefix = argument + "="
		case strings.HasPrefix(argument, "-"):
			spread, prefix = append(spread, argument), ""
		default:
			spread = append(spread, prefix+argument)
		}
	}
	return spread
}
