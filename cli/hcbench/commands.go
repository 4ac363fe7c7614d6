package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
)

// options holds the flags of every command.
type options struct {
	hc, envDir, peersDir, format string
	peers                        []string
	timeout                      time.Duration
	keep                         bool

	packages   []string
	seed, show string

	file         string
	runs, copies int

	baseline string
	update   bool
}

func (b *bench) rootCommand() *cobra.Command {
	root := b.command("hcbench", "Measure hc on real Python packages; with no command, its accuracy and speed", b.accuracy, b.speed)
	root.SilenceErrors, root.SilenceUsage, root.CompletionOptions.DisableDefaultCmd = true, true, true
	accuracy := b.command("accuracy", "Count the planted inventions caught, and the alarms on released code", b.accuracy)
	speed := b.command("speed", "Time the jobs that a user waits for", b.speed)
	scale := b.command("scale", "Compare a project of many copies of a package with one of a single copy", b.scale)
	editor := b.command("lsp", "Time language servers, from an edit to its diagnostics", b.editor)
	gate := b.command("gate", "Fail on a new alarm, or on fewer inventions caught than in the baseline", b.gate)
	samples := b.samplesCommand()
	root.AddCommand(accuracy, samples, speed, scale, editor, gate, b.driftCommand(), b.cheatsCommand(), b.affectedCommand(), b.replayCommand(), b.editCommand(), &cobra.Command{
		Use: "install", Short: "Install the packages, and print their environment's folder", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return b.install(command.Context()) },
	})

	for _, command := range []*cobra.Command{root, accuracy, samples, speed, scale, editor, gate} {
		flags := command.Flags()
		flags.StringVar(&b.hc, "hc", "", "the hc `program` to measure (default: build this checkout's)")
		flags.StringVar(&b.envDir, "env", "", "the `folder` of a Python environment with the packages (default: install one)")
		flags.StringVar(&b.format, "format", "text", "text or json")
		flags.DurationVar(&b.timeout, "timeout", 15*time.Minute, "the limit for one run of a checker")
		flags.BoolVar(&b.keep, "keep", false, "keep the projects that were checked")
	}
	for _, command := range []*cobra.Command{root, accuracy, samples, speed, scale, editor} {
		command.Flags().StringSliceVar(&b.peers, "peers", nil, "any of ty,pyrefly,pyright,mypy,pylint")
		command.Flags().StringVar(&b.peersDir, "peers-dir", "", "a `folder` with the peers in its bin (default: install them)")
	}
	for _, command := range []*cobra.Command{root, accuracy} {
		packages := []string{"requests", "flask", "rich", "httpx", "tornado", "celery", "django"}
		command.Flags().StringSliceVar(&b.packages, "packages", packages, "the packages to score, by import name")
		command.Flags().StringVar(&b.seed, "seed", "1", "decides which inventions are planted")
		command.Flags().StringVar(&b.show, "show", "", "also list the alarms, or hc's misses")
	}
	for _, command := range []*cobra.Command{root, speed, scale, editor} {
		command.Flags().StringVar(&b.file, "file", "django/db/models/query.py", "the file to edit; its package is the project")
		command.Flags().IntVar(&b.runs, "runs", 5, "timed runs of each job")
	}
	scale.Flags().IntVar(&b.copies, "copies", 10, "copies in the large project")
	gate.Flags().StringVar(&b.baseline, "baseline", "", "the baseline's `file` (default: "+baselineFile+")")
	gate.Flags().BoolVar(&b.update, "update", false, "rewrite the baseline from this run")
	return root
}

// command returns a command that sets up the tools, takes the steps and prints what they found.
func (b *bench) command(name, summary string, steps ...func(context.Context) error) *cobra.Command {
	return &cobra.Command{Use: name, Short: summary, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
		err := b.validate()
		for _, step := range append([]func(context.Context) error{b.setUp}, steps...) {
			if err == nil {
				err = step(command.Context())
			}
		}
		return errors.Join(err, b.printJSON())
	}}
}

func (o *options) validate() error {
	switch {
	case o.format != "text" && o.format != "json":
		return fmt.Errorf("--format is text or json, not %q", o.format)
	case !slices.Contains([]string{"", "alarms", "misses"}, o.show):
		return fmt.Errorf("--show is alarms or misses, not %q", o.show)
	case o.runs < 1:
		return errors.New("--runs must be at least 1")
	case o.copies < 2 || o.copies > 100:
		return errors.New("--copies must be from 2 to 100")
	case o.timeout <= 0:
		return errors.New("--timeout must be above 0")
	case len(o.packages) == 0:
		return errors.New("--packages names no package")
	case repeats(o.packages) || repeats(o.peers):
		return errors.New("--packages and --peers take each name once")
	}
	return nil
}

func repeats(names []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
}
