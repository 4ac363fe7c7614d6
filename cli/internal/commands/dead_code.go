package commands

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hc/hc/cli/internal/render"
	"github.com/hc/hc/engine"
)

func (a *app) deadCode() *cobra.Command {
	var opts engine.DeadCodeOptions
	command := &cobra.Command{
		Use:   "dead-code",
		Short: "List the functions, classes, methods and variables that nothing alive uses",
		Example: `  hc dead-code
  hc dead-code --entrypoints main shop.jobs:nightly --ignore '^scripts/' --no-tests`,
	}
	flags := command.Flags()
	flags.StringSliceVar(&opts.Entrypoints, "entrypoints", nil, "`names` that are used from outside: main, Class.method, pkg.mod:main or a module")
	flags.StringArrayVar(&opts.Ignore, "ignore", nil, "report nothing in paths that match these regular `expressions`")
	flags.BoolVar(&opts.NoTests, "no-tests", false, "leave the tests out: they are not reported, and keep nothing alive")

	// `--entrypoints a b --ignore c d`: a bare word belongs to the list flag before it.
	var lists []listStart
	for name, list := range map[string]*[]string{"entrypoints": &opts.Entrypoints, "ignore": &opts.Ignore} {
		flag := flags.Lookup(name)
		flag.Value = notedFlag{flag.Value, func() { lists = append(lists, listStart{flags.NArg(), list}) }}
	}
	command.Args = func(_ *cobra.Command, words []string) error {
		for _, start := range slices.Backward(lists) {
			*start.list, words = append(*start.list, words[start.word:]...), words[:start.word]
		}
		if len(words) > 0 {
			return fmt.Errorf("dead-code reads the whole project, and takes no argument such as %q: use --root or --ignore", words[0])
		}
		return nil
	}
	return question[*engine.DeadCode]{
		sql: func(context.Context, *engine.Snapshot, []string) (string, error) { return engine.DeadCodeSQL(opts) },
		ask: func(ctx context.Context, s *engine.Snapshot, _ []string) (*engine.DeadCode, error) {
			return s.DeadCode(ctx, opts)
		},
		render: func(dead *engine.DeadCode, _ string) string { return render.DeadCode(dead) },
		fails:  func(dead *engine.DeadCode) bool { return dead.Count > 0 },
	}.attach(a, command)
}

// listStart is a list flag, with the number of bare words that came before it.
type listStart struct {
	word int
	list *[]string
}

// notedFlag calls note each time that it is set.
type notedFlag struct {
	flagValue
	note func()
}

type flagValue interface {
	String() string
	Set(text string) error
	Type() string
}

func (f notedFlag) Set(text string) error {
	f.note()
	return f.flagValue.Set(text)
}

// String keeps an empty list out of the help.
func (notedFlag) String() string { return "" }
