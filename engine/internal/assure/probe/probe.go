// Package probe runs a system on one input, and records what its probes see.
package probe

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/extract/observe"
)

// Observed is the status of the only runs that can be compared. The others are unrunnable, timeout, unverifiable and malformed.
const Observed = "observed"

const (
	unrunnable   = "unrunnable"
	timeout      = "timeout"
	unverifiable = "unverifiable"
	malformed    = "malformed"
)

// failure is an error that gives a run its status. Any other makes it unverifiable.
type failure struct{ status, detail string }

func (f *failure) Error() string { return f.detail }

func fail(status, format string, values ...any) error {
	return &failure{status, fmt.Sprintf(format, values...)}
}

// Record is one run. It survives encoding/json, read back with UseNumber.
type Record struct {
	Status string `json:"status"`
	// Detail says why it was not observed.
	Detail string `json:"detail,omitempty"`
	// Failure has a status other than 0, with the last line of stderr. It is for people, and is never compared.
	Failure string `json:"failure,omitempty"`
	// Probes has each probe's tree by its id, with secrets redacted.
	Probes map[string]any `json:"probes,omitempty"`
	// Workspace and Root are the paths that normalising turns into $WORKSPACE and $ROOT.
	Workspace string  `json:"workspace"`
	Root      string  `json:"root"`
	Seconds   float64 `json:"seconds"`
}

// Runner runs the two systems of a manifest. It is safe for concurrent use.
type Runner struct {
	Manifest *manifest.Manifest
	// SourceRoot and TargetRoot are absolute, with links resolved.
	SourceRoot, TargetRoot string
	// Environment is hc's own, of which a child gets what its system allows.
	Environment []string
}

// Run leaves no process and no workspace behind. If ctx ends first, the record means nothing.
func (r Runner) Run(ctx context.Context, system manifest.System, isTarget bool, input manifest.Input) *Record {
	const attempts = 5
	for attempt := 1; ; attempt++ {
		run := r.newRun(system, isTarget)
		probes, err := run.perform(ctx, input)
		if errors.Is(err, errPortTaken) && attempt < attempts {
			continue
		}
		record := &Record{Status: Observed, Probes: probes, Workspace: run.workspace, Root: run.root(), Seconds: run.outcome.Elapsed.Seconds(), Failure: run.failure()}
		if err != nil {
			record.Status, record.Detail = unverifiable, run.explain(err)
			if failed, ok := errors.AsType[*failure](err); ok {
				record.Status = failed.status
			}
		}
		return record
	}
}

// SharesFiles reports whether a probe reads outside the workspace, so that runs must take turns.
func (r Runner) SharesFiles() bool {
	return slices.ContainsFunc([]*run{r.plan(r.Manifest.Source, false), r.plan(r.Manifest.Target, true)}, func(run *run) bool {
		return slices.ContainsFunc(r.Manifest.Probes, func(p manifest.Probe) bool {
			written := p.Path + p.Root
			return written != "" && !isInside(run.workspace, run.absolute(written))
		})
	})
}

// ProgramFiles returns the absolute paths that words of a system's command may name.
func (r Runner) ProgramFiles(system manifest.System, isTarget bool) []string {
	run := r.plan(system, isTarget)
	var paths []string
	for _, word := range system.Command {
		if path := run.absolute(word); !isInside(run.workspace, path) {
			paths = append(paths, path)
		}
	}
	if len(system.Command) > 0 {
		if program, err := observe.FindProgram(run.expand(system.Command[0]), run.dir(), observe.Lookup(run.environment(), "PATH")); err == nil && !slices.Contains(paths, program) {
			paths = append(paths, program)
		}
	}
	return paths
}

// plan returns a run that will not happen, to ask where its paths lead.
func (r Runner) plan(system manifest.System, isTarget bool) *run {
	run := r.newRun(system, isTarget)
	run.workspace = filepath.Join(filepath.VolumeName(run.home)+string(filepath.Separator), "hc-no-workspace")
	return run
}
