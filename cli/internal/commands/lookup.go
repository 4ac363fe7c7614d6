package commands

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) lookups() []*cobra.Command {
	return []*cobra.Command{a.search(), a.similar(), a.checkSymbol(), a.checkAPI(), a.deps(), a.loadPackage()}
}

// textOnly adapts the renderer of a question that has no drawings.
func textOnly[Answer any](text func(Answer) string) func(Answer, string) string {
	return func(answer Answer, _ string) string { return text(answer) }
}

func (a *app) search() *cobra.Command {
	command := &cobra.Command{
		Use:   "search PATTERN",
		Short: "Find the source lines that match a regular expression, or the code that has a shape",
		Long: "Find the lines of the project's Python files that match a regular expression (RE2), with the symbol around each.\n" +
			"With --syntax, the pattern is a tree-sitter query, and each node that it captures is listed.",
		Example: "  hc search 'TODO|FIXME'\n  hc search '(?i)password' --glob 'tests/**'\n  hc search --syntax '(except_clause (block . (pass_statement) .)) @swallowed'",
		Args:    cobra.ExactArgs(1),
	}
	glob := command.Flags().String("glob", "", "search only the files that match this `pattern` (default: every Python file)")
	limit := command.Flags().Int("limit", engine.DefaultLimit, "the most lines to print")
	syntax := command.Flags().Bool("syntax", false, "take the pattern for a tree-sitter query")
	options := func(arguments []string) engine.SearchOptions {
		return engine.SearchOptions{Pattern: arguments[0], Glob: *glob, Limit: *limit, Syntax: *syntax}
	}
	return question[*engine.Matches]{
		sql: func(_ context.Context, s *engine.Snapshot, arguments []string) (string, error) {
			return s.SearchSQL(options(arguments))
		},
		ask: func(ctx context.Context, s *engine.Snapshot, arguments []string) (*engine.Matches, error) {
			return s.Search(ctx, options(arguments))
		},
		render: textOnly(render.Matches),
	}.attach(a, command)
}

func (a *app) similar() *cobra.Command {
	command := &cobra.Command{
		Use:   "similar",
		Short: "Find functions that are nearly the same",
		Long:  "Find pairs of functions that are nearly the same, whatever their comments, layout and variable names.\n\nExits 1 when there is a pair.",
		Args:  cobra.NoArgs,
	}
	var options engine.SimilarOptions
	command.Flags().Float64Var(&options.Threshold, "threshold", engine.DefaultThreshold, "the least similarity, above 0 and at most 1")
	command.Flags().IntVar(&options.Limit, "limit", engine.DefaultLimit, "the most pairs to print")
	return question[*engine.SimilarPairs]{
		sql: func(_ context.Context, s *engine.Snapshot, _ []string) (string, error) { return s.SimilarSQL(options) },
		ask: func(ctx context.Context, s *engine.Snapshot, _ []string) (*engine.SimilarPairs, error) {
			return s.Similar(ctx, options)
		},
		render: textOnly(render.SimilarPairs),
		fails:  func(found *engine.SimilarPairs) bool { return found.Count > 0 },
	}.attach(a, command)
}

func (a *app) checkSymbol() *cobra.Command {
	command := &cobra.Command{
		Use:     "check-symbol SYMBOL",
		Short:   "Say where the project defines a name",
		Long:    "Say where the project defines a qualified or short name. Inherited members count.\n\nExits 1 when it is undefined.",
		Example: "  hc check-symbol shop.cart.Cart.total\n  hc check-symbol Cart --file shop/views.py",
		Args:    cobra.ExactArgs(1),
	}
	file := command.Flags().String("file", "", "read the name as the file at this `path` sees it")
	return question[*engine.SymbolCheck]{
		sql: func(_ context.Context, s *engine.Snapshot, arguments []string) (string, error) {
			return s.CheckSymbolSQL(arguments[0], *file)
		},
		ask: func(ctx context.Context, s *engine.Snapshot, arguments []string) (*engine.SymbolCheck, error) {
			return s.CheckSymbol(ctx, arguments[0], *file)
		},
		render: textOnly(render.SymbolCheck),
		fails:  func(check *engine.SymbolCheck) bool { return !check.Defined },
	}.attach(a, command)
}

func (a *app) checkAPI() *cobra.Command {
	command := &cobra.Command{
		Use:   "check-api API",
		Short: "Say whether a dotted name exists, and how to call it",
		Long: `Say whether a name exists in the standard library, an installed package or the project. Nothing is imported.

Exits 1 when it does not, and 0 when it does or when that cannot be known.`,
		Example: "  hc check-api os.path.join\n  hc check-api requests.Session.mount",
		Args:    cobra.ExactArgs(1),
	}
	return question[*engine.APICheck]{
		sql: func(_ context.Context, s *engine.Snapshot, arguments []string) (string, error) {
			return s.CheckAPISQL(arguments[0])
		},
		ask: func(ctx context.Context, s *engine.Snapshot, arguments []string) (*engine.APICheck, error) {
			return s.CheckAPI(ctx, arguments[0])
		},
		render: textOnly(render.APICheck),
		fails:  func(check *engine.APICheck) bool { return !check.Valid },
	}.attach(a, command)
}

func (a *app) deps() *cobra.Command {
	command := &cobra.Command{
		Use:   "deps [PATH]",
		Short: "List the packages that the project declares or imports",
		Long:  "List the packages that the project at PATH declares or imports: their versions, manifests and use.",
		Args:  cobra.MaximumNArgs(1),
		PreRunE: func(_ *cobra.Command, arguments []string) error {
			if len(arguments) == 0 {
				return nil
			}
			if a.options.Root != "" {
				return errors.New("give the project as PATH or as --root, not both")
			}
			if _, err := os.Stat(arguments[0]); errors.Is(err, os.ErrNotExist) {
				return fmt.Errorf("Path does not exist: %s", arguments[0]) //nolint:staticcheck // HonestCode's words
			}
			a.options.Root = arguments[0]
			return nil
		},
	}
	return question[*engine.Dependencies]{
		sql: func(_ context.Context, s *engine.Snapshot, _ []string) (string, error) { return s.DepsSQL() },
		ask: func(ctx context.Context, s *engine.Snapshot, _ []string) (*engine.Dependencies, error) {
			return s.Deps(ctx)
		},
		render: textOnly(render.Dependencies),
	}.attach(a, command)
}

func (a *app) loadPackage() *cobra.Command {
	command := &cobra.Command{
		Use:   "load-package PACKAGE",
		Short: "List the public names of a package",
		Long:  "List the public names of a module or installed distribution, and of the modules directly in it. Nothing is imported.",
		Args:  cobra.ExactArgs(1),
	}
	return question[*engine.PackageAPIs]{
		sql: func(_ context.Context, s *engine.Snapshot, arguments []string) (string, error) {
			return s.LoadPackageSQL(arguments[0])
		},
		ask: func(ctx context.Context, s *engine.Snapshot, arguments []string) (*engine.PackageAPIs, error) {
			return s.LoadPackage(ctx, arguments[0])
		},
		render: textOnly(render.PackageAPIs),
	}.attach(a, command)
}
