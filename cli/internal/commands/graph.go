package commands

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/cli/internal/startup"
	"github.com/hc/hc/engine"
)

const symbolHelp = `SYMBOL is a qualified name or the end of one (Cart.total), a module, or something outside
the project (os.path.join). A class or module stands for its members too.`

// graphCommand sets up what the graph questions share.
func graphCommand(command *cobra.Command, opts *engine.GraphOptions) {
	command.PersistentPreRun = func(*cobra.Command, []string) { startup.ExpectLiveHeap() }
	command.Flags().BoolVar(&opts.NameMatches, "name-matches", false, "where a receiver is unknown, follow every symbol of the attribute's name")
}

func depthFlag(command *cobra.Command, opts *engine.GraphOptions, depth int) {
	command.Flags().IntVar(&opts.Depth, "depth", depth, "how many edges to follow; 1 gives direct neighbours")
	// The engine would take 0 for its default.
	command.PreRunE = func(*cobra.Command, []string) error {
		if opts.Depth == 0 {
			return fmt.Errorf("depth must be from 1 to %d; got 0", engine.MaxDepth)
		}
		return nil
	}
}

func (a *app) callGraph() *cobra.Command {
	var opts engine.GraphOptions
	command := &cobra.Command{
		Use:   "call-graph SYMBOL",
		Short: "List what uses a symbol, and what it uses",
		Long:  "List what uses a symbol, and what it uses.\n\n" + symbolHelp,
		Args:  cobra.ExactArgs(1),
	}
	graphCommand(command, &opts)
	return question[*engine.CallGraph]{
		sql: func(ctx context.Context, s *engine.Snapshot, arguments []string) (string, error) {
			return s.CallGraphSQL(ctx, arguments[0], opts)
		},
		ask: func(ctx context.Context, s *engine.Snapshot, arguments []string) (*engine.CallGraph, error) {
			return s.CallGraph(ctx, arguments[0], opts)
		},
		drawings: render.Drawings(),
		render:   render.CallGraph,
	}.attach(a, command)
}

func (a *app) impact() *cobra.Command {
	var opts engine.GraphOptions
	command := &cobra.Command{
		Use:   "impact SYMBOL",
		Short: "List a symbol's dependents and dependencies, several edges deep",
		Long:  "List a symbol's dependents and dependencies, several edges deep.\n\n" + symbolHelp,
		Args:  cobra.ExactArgs(1),
	}
	depthFlag(command, &opts, engine.DefaultImpactDepth)
	graphCommand(command, &opts)
	return question[*engine.Impact]{
		sql: func(ctx context.Context, s *engine.Snapshot, arguments []string) (string, error) {
			return s.ImpactSQL(ctx, arguments[0], opts)
		},
		ask: func(ctx context.Context, s *engine.Snapshot, arguments []string) (*engine.Impact, error) {
			return s.Impact(ctx, arguments[0], opts)
		},
		drawings: render.Drawings(),
		render:   render.Impact,
	}.attach(a, command)
}

func (a *app) affected() *cobra.Command {
	var opts engine.AffectedOptions
	command := &cobra.Command{
		Use:   "affected",
		Short: "List the files and tests that a git diff reaches",
		Args:  cobra.NoArgs,
	}
	command.Flags().StringVar(&opts.Base, "base", "HEAD", "the `revision` that the diff starts from")
	command.Flags().StringVar(&opts.Head, "head", "", "the `revision` that it ends at (default: the work tree, with untracked files)")
	depthFlag(command, &opts.GraphOptions, engine.DefaultAffectedDepth)
	graphCommand(command, &opts.GraphOptions)
	command.Flags().StringVar(&opts.By, "by", "file", "the `unit` to follow: file, or symbol for single tests from the changed definitions")
	ignore := command.Flags().StringArray("ignore", nil, "leave the changed files that match a `glob` out of the diff")
	checkDepth := command.PreRunE
	command.PreRunE = func(command *cobra.Command, arguments []string) error {
		opts.Ignore = strings.Join(*ignore, "\n")
		format := command.Flag("format").Value.String()
		switch {
		case opts.By != "symbol":
		case command.Flags().Changed("depth") || opts.NameMatches:
			return errors.New("--by symbol takes no --depth or --name-matches: it follows every use to its end")
		case slices.Contains(render.Drawings(), format):
			return fmt.Errorf("--by symbol has no drawing: use --format text, json or tests, not %s", format)
		}
		return checkDepth(command, arguments)
	}
	return question[*engine.Affected]{
		sql: func(ctx context.Context, s *engine.Snapshot, _ []string) (string, error) {
			return s.AffectedSQL(ctx, opts)
		},
		ask: func(ctx context.Context, s *engine.Snapshot, _ []string) (*engine.Affected, error) {
			return s.Affected(ctx, opts)
		},
		drawings: append(render.Drawings(), "tests"),
		render:   render.Affected,
	}.attach(a, command)
}
