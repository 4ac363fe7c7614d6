// Package checker runs hc and its peers, and reads their reports.
package checker

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/hc/hc/cli/hcbench/internal/child"
	"github.com/hc/hc/cli/hcbench/internal/corpus"
	"github.com/hc/hc/cli/hcbench/internal/plant"
)

// The rows that hc is scored in.
const (
	HC       = "hc"
	HCLikely = "hc+likely"
)

// Report is one thing that a tool said.
type Report struct {
	plant.Place
	Message string `json:"message"`
	Alarm   bool   `json:"-"` // it claims that something does not exist, or that a call's arguments do not fit
	Likely  bool   `json:"-"` // hc lists it only on request
	Syntax  bool   `json:"-"` // it is a syntax error, although its message may not say so
}

// Checker is a tool that is set up to check projects against one environment.
type Checker struct {
	Name    string
	Timeout time.Duration // of one run
	program string
	env     corpus.Env
	driver
}

// driver holds what differs between tools.
type driver struct {
	args     func(corpus.Env) []string // how a user would run it
	scoring  []string                  // further arguments, when the reports are to be read
	reported int                       // the exit status that means that there are reports
	read     func(root string, output []byte) ([]Report, error)
	server   func(root string, env corpus.Env) (args []string, err error) // may be nil
}

// NewHC returns the checker for an hc binary.
func NewHC(program string, env corpus.Env) Checker {
	return Checker{Name: HC, program: program, env: env, driver: driver{
		args:     func(env corpus.Env) []string { return []string{"verify", "--python", env.Dir} },
		scoring:  []string{"--format", "json", "--min-confidence", "likely"},
		reported: 1,
		read:     readHC,
		server:   func(_ string, env corpus.Env) ([]string, error) { return []string{"lsp", "--python", env.Dir}, nil },
	}}
}

// Run checks a file or folder of the project at root, as a user would. Only hc uses the cache folder.
func (c Checker) Run(ctx context.Context, root, cache, target string) (child.Result, error) {
	return c.run(ctx, root, cache, append(c.args(c.env), target))
}

// Reports is like Run, and reads the output.
func (c Checker) Reports(ctx context.Context, root, cache, target string) ([]Report, error) {
	result, err := c.run(ctx, root, cache, slices.Concat(c.args(c.env), c.scoring, []string{target}))
	if err != nil {
		return nil, err
	}
	reports, err := c.read(root, result.Stdout)
	if err != nil {
		return nil, fmt.Errorf("reading the output of %s: %w", c.Name, err)
	}
	return reports, nil
}

// Version returns the version that the tool prints.
func (c Checker) Version(ctx context.Context) (string, error) {
	result, err := c.run(ctx, "", "", []string{"--version"})
	return string(regexp.MustCompile(`v?\d+\.\d+\S*|\(devel\)`).Find(result.Stdout)), err
}

func (c Checker) run(ctx context.Context, root, cache string, args []string) (child.Result, error) {
	return child.Command{
		Argv:    append([]string{c.program}, args...),
		Dir:     root,
		Timeout: c.Timeout,
		Allowed: []int{c.reported},
		Env:     c.variables(cache),
	}.Run(ctx)
}

func (c Checker) variables(cache string) []string {
	return []string{
		"PATH=" + filepath.Dir(c.env.Python()) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"VIRTUAL_ENV=", "CONDA_PREFIX=", "PYTHONPATH=", "NO_COLOR=1",
		"HC_CACHE_DIR=" + cache,
		"PYRIGHT_PYTHON_IGNORE_WARNINGS=1", // or its launcher asks the network for a newer version
	}
}

// Server returns the command that starts the tool's language server, and sets the project at root up for it.
func (c Checker) Server(ctx context.Context, root, cache string) (*exec.Cmd, error) {
	if c.server == nil {
		return nil, fmt.Errorf("hcbench cannot drive a language server of %s", c.Name)
	}
	args, err := c.server(root, c.env)
	command := exec.CommandContext(ctx, c.program, args...)
	command.Dir, command.Env = root, append(os.Environ(), c.variables(cache)...)
	return command, err
}

func readHC(_ string, output []byte) ([]Report, error) {
	var parsed struct {
		Findings []struct {
			plant.Place
			Message, Confidence string
		}
	}
	if err := json.Unmarshal(output, &parsed); err != nil {
		return nil, err
	}
	var reports []Report
	for _, f := range parsed.Findings {
		reports = append(reports, Report{Place: f.Place, Message: f.Message, Alarm: true, Likely: f.Confidence == "likely"})
	}
	return reports, nil
}
