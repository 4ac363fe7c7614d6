// Package doctor examines what hc finds around it, and says what is amiss.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hc/hc/engine/internal/agent"
	"github.com/hc/hc/engine/internal/cache"
	"github.com/hc/hc/engine/internal/contract"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
)

// Diagnosis is engine.Diagnosis, which documents its fields.
type Diagnosis struct {
	Root                    string
	Environment             *workspace.Environment
	Cache                   cache.Stats
	Git, Repository, Ledger string
	Contracts               int
	Rules, HookFailures     []string
	Problems                []Problem
}

// Problem is something amiss in one part of the set-up, and what to do about it.
type Problem struct {
	Part    string
	Problem string
	Fix     string
}

// ProjectFolder returns the project's root, even if its settings are broken.
func ProjectFolder(opts workspace.Options) string {
	if opts.Root != "" {
		return opts.Absolute(opts.Root)
	}
	if opened, err := project.Open(opts.ForProject(), nil); err == nil {
		return opened.Root
	}
	return cmp.Or(project.GitRoot(opts.Absolute("")), opts.Absolute(""))
}

// Diagnose looks at each part on its own, so that one that is broken hides no other.
func Diagnose(ctx context.Context, opts workspace.Options) *Diagnosis {
	d := &Diagnosis{Root: ProjectFolder(opts), Rules: []string{}, HookFailures: []string{}, Problems: []Problem{}}
	d.examineProject(opts)
	store := cache.Open(opts.Getenv)
	d.Cache = store.Stats()
	store.Close()
	if err := checkWritable(d.Cache.Dir); err != nil {
		d.add("cache", "nothing can be cached, so every run is slow: "+err.Error(), "set HC_CACHE_DIR to a folder that you can write to")
	}
	d.Git, _ = exec.LookPath("git")
	if d.Repository = project.GitRoot(d.Root); d.Repository != "" && d.Git == "" {
		d.add("git", "git is not on PATH, so new findings cannot be told from old ones", "install git")
	}
	d.examineLedger(ctx, opts.Contracts())
	d.examineHook()
	return d
}

func (d *Diagnosis) add(part, problem, fix string) {
	d.Problems = append(d.Problems, Problem{part, problem, fix})
}

func (d *Diagnosis) examineProject(opts workspace.Options) {
	w, err := workspace.Open(opts, nil)
	if err != nil {
		d.add("project", err.Error(), "mend it: hc can check nothing here until then")
		return
	}
	defer w.Close()
	// A project with no file yet has an environment all the same.
	if d.Environment = w.Environment([]project.File{{Path: filepath.Join(d.Root, "__main__.py")}}); d.Environment == nil {
		d.add("environment", "no Python environment was found, so the use of installed packages is not checked",
			"make a .venv in the root, or set python under [tool.hc] in pyproject.toml")
	} else {
		for _, notice := range w.Project.Notices() {
			d.add("project", notice, "mend it, or name another environment with python under [tool.hc] in pyproject.toml")
		}
	}
	for _, rule := range w.TeamRules {
		if d.Rules = append(d.Rules, rule.File); rule.Err() != nil {
			d.add("rules", rule.Err().Error(), "mend or remove "+rule.File)
		}
	}
}

func (d *Diagnosis) examineLedger(ctx context.Context, contracts contract.Manager) {
	if _, err := os.Stat(string(contracts.Ledger)); err != nil {
		return
	}
	d.Ledger = string(contracts.Ledger)
	if list, err := contracts.List(ctx); err != nil {
		d.add("ledger", err.Error(), "see hc chain; restore the file from a copy, or move it away to start afresh")
	} else {
		d.Contracts = len(list.Tasks)
	}
}

func (d *Diagnosis) examineHook() {
	if err := checkWritable(agent.StateDir()); err != nil {
		d.add("hook", "it cannot remember a session or log a failure: "+err.Error(), "set HC_STATE_DIR to a folder that you can write to")
	}
	const shown, recent = 5, 7 * 24 * time.Hour
	log, _ := os.ReadFile(agent.FailureLog())
	for line := range strings.Lines(string(log)) {
		stamp, _, _ := strings.Cut(line, " ")
		if at, err := time.Parse(time.RFC3339, stamp); err == nil && time.Since(at) < recent {
			d.HookFailures = append(d.HookFailures, strings.TrimSpace(line))
		}
	}
	if count := len(d.HookFailures); count > 0 {
		d.HookFailures = d.HookFailures[max(0, count-shown):]
		d.add("hook", fmt.Sprintf("it failed %d time(s) in the past week, and told the agent nothing", count), "mend the cause, then delete "+agent.FailureLog())
	}
}

// checkWritable tries the folder, or the nearest one above it that exists, and leaves nothing behind.
func checkWritable(dir string) error {
	if dir == "" {
		return errors.New("there is no home folder")
	}
	for _, err := os.Stat(dir); errors.Is(err, os.ErrNotExist) && dir != filepath.Dir(dir); _, err = os.Stat(dir) {
		dir = filepath.Dir(dir)
	}
	probe, err := os.CreateTemp(dir, ".hc-probe-")
	if err != nil {
		return fmt.Errorf("%s: %w", dir, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}
