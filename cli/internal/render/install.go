package render

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/cli/internal/install"
	"github.com/hc/hc/engine"
)

// Installation returns what hc install prints, or hc uninstall if removing. Errors are left to the caller.
func Installation(result *install.Result, removing bool) string {
	var p page
	var rows [][]string
	list := func(outcomes []install.Outcome, changed, removed string) {
		for _, o := range outcomes {
			verb := changed
			if o.Removed {
				verb = removed
			}
			rows = append(rows, []string{verb, o.Client, strings.Join(o.Holds, ", "), Escape(o.Path)})
		}
	}
	list(result.Written, "wrote", "removed")
	list(result.Skipped, "would write", "would remove")
	list(result.Unchanged, "up to date", "")
	if result.Copy != nil {
		rows = append(rows, []string{describeCopy(*result.Copy, result.DryRun), "hc", "program", Escape(result.Copy.Path)})
	}
	p.columns("", rows)
	if removing && len(rows) == 0 && result.Success {
		p.line("hc is not registered here. --user looks in the user's own settings.")
	}
	if removing || result.DryRun || len(result.Written) == 0 && (result.Copy == nil || !result.Copy.Written) {
		return p.String()
	}
	p.line("\nRestart each client, and approve the server and hooks if it asks. hc doctor checks the set-up.")
	if slices.ContainsFunc(result.Written, func(o install.Outcome) bool { return o.Client == install.Codex }) {
		p.line("Codex runs the hooks only once you trust them in /hooks.")
	}
	if result.Copy != nil && !result.Copy.Removed {
		p.line("This hc runs from a cache, so the files name a copy that outlasts it. To upgrade the copy, install again.")
		p.line("Before you commit them, put hc on PATH for good, as uv tool install does, and install again.")
	} else if filepath.IsAbs(result.Command[0]) {
		p.line("This hc is not on PATH, or only in an activated environment, so the files name its full path.")
		p.line("Before you commit them, put it on PATH for good, as pipx does, and install again.")
	}
	return p.String()
}

func describeCopy(c install.Copy, dryRun bool) string {
	switch {
	case c.Removed && dryRun:
		return "would remove"
	case c.Removed:
		return "removed"
	case c.Written && dryRun:
		return "would write"
	case c.Written:
		return "wrote"
	}
	return "up to date"
}

// DoctorReport is what hc doctor reports.
type DoctorReport struct {
	OK      bool   `json:"ok"`
	Version string `json:"version"`
	Program string `json:"program"`
	OnPath  bool   `json:"on_path"`
	*engine.Diagnosis
	Clients []install.SetUp `json:"clients"`
}

// Doctor returns what hc doctor prints.
func Doctor(c DoctorReport) string {
	program, environment, git, ledger := c.Version+" at "+c.Program, "none found", "not on PATH", "none"
	if !c.OnPath {
		program += " (not the hc on PATH)"
	}
	if found := c.Environment; found != nil {
		environment = fmt.Sprintf("%s (Python %s, found by %s)", found.Path, cmp.Or(found.Python, "of unknown version"), found.FoundBy)
	}
	if c.Repository == "" {
		git = "no repository, so the hook counts every finding as the agent's"
	} else if c.Git != "" {
		git = c.Git + ", repository " + c.Repository
	}
	if c.Ledger != "" {
		ledger = fmt.Sprintf("%s (%d contract(s))", c.Ledger, c.Contracts)
	}
	rows := [][]string{
		{"hc:", program}, {"root:", c.Root}, {"environment:", environment},
		{"cache:", fmt.Sprintf("%s (%d of %d MiB)", cmp.Or(c.Cache.Dir, "none"), c.Cache.Bytes>>20, c.Cache.Limit>>20)},
		{"git:", git}, {"ledger:", ledger}, {"team rules:", cmp.Or(strings.Join(c.Rules, ", "), "none")},
	}
	for _, setUp := range c.Clients {
		rows = append(rows, []string{setUp.Client + ":", describeSetUp(setUp, c.Root)})
	}
	for _, row := range rows {
		row[1] = Escape(row[1])
	}
	var p page
	if p.columns("", rows); len(c.HookFailures) > 0 {
		p.line("\nThe hook's last failures:")
	}
	for _, failure := range c.HookFailures {
		p.line("  %s", Escape(failure))
	}
	for _, problem := range c.Problems {
		p.line("\nproblem (%s): %s\n  fix: %s", problem.Part, Escape(problem.Problem), Escape(problem.Fix))
	}
	if c.OK {
		p.line("\nNo problems found.")
	}
	return p.String()
}

func describeSetUp(setUp install.SetUp, root string) string {
	var parts []string
	list := func(what string, paths []string) {
		for _, path := range paths {
			parts = append(parts, what+" in "+strings.TrimPrefix(path, root+string(filepath.Separator)))
		}
	}
	list("server", setUp.Server)
	list("hooks", setUp.Hooks)
	if setUp.Plugin {
		parts = append(parts, "plugin enabled")
	}
	if len(parts) == 0 && setUp.Detected {
		return "not registered; run hc install --client " + setUp.Client
	}
	return cmp.Or(strings.Join(parts, ", "), "not detected")
}
