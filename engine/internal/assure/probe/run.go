package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/extract/observe"
)

// tree is an object in an observation.
type tree = map[string]any

// run is one system on one input.
type run struct {
	Runner
	redactor
	system manifest.System
	// home is the source root or the target root.
	home      string
	inherited []string
	workspace string
	port      int

	// existing has the files that each filesystem probe saw before the start, and responses what each http probe got.
	existing  map[string][]string
	responses map[string]tree
	outcome   observe.Outcome
}

func (r Runner) newRun(system manifest.System, isTarget bool) *run {
	run := &run{Runner: r, system: system, home: r.SourceRoot, existing: map[string][]string{}, responses: map[string]tree{}}
	if isTarget {
		run.home = r.TargetRoot
	}
	for _, name := range system.Env.Allow {
		if value := observe.Lookup(r.Environment, name); value != "" || slices.Contains(r.Environment, name+"=") {
			run.inherited = append(run.inherited, name+"="+value)
		}
	}
	run.redactor = newRedactor(run.inherited)
	return run
}

func (r *run) perform(ctx context.Context, input manifest.Input) (_ tree, err error) {
	if r.workspace, err = newWorkspace(); err != nil {
		return nil, fail(unrunnable, "cannot make a workspace: %v", err)
	}
	defer removeWorkspace(r.workspace)
	if r.system.Service != nil {
		if r.port, err = reservePort(); err != nil {
			return nil, fail(unrunnable, "cannot find a free port: %v", err)
		}
		defer releasePort(r.port)
	}
	command, err := r.prepare(ctx, input)
	if err != nil {
		return nil, err
	}
	if r.system.Service != nil {
		err = r.serve(ctx, command, input)
	} else {
		err = r.execute(ctx, command)
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return r.look(ctx)
}

// prepare fills the workspace, and returns the command that delivers the input.
func (r *run) prepare(ctx context.Context, input manifest.Input) (observe.Command, error) {
	ctx, cancel := context.WithTimeout(ctx, max(r.limit(), leastFileTime))
	defer cancel()
	command := observe.Command{Dir: r.dir(), Env: r.environment(), Keep: r.system.CaptureLimitBytes + cutMargin, Mark: "INVARA_WORKSPACE=" + r.workspace}
	for _, word := range r.system.Command {
		command.Argv = append(command.Argv, r.expand(word))
	}
	if err := seed(ctx, r.workspace, input.State); err != nil {
		return command, fail(unrunnable, "initial_state: %v", err)
	}
	switch r.Manifest.Domain.Delivery {
	case "stdin_json":
		command.Stdin = exact.Delivered(input.Value)
	case "argv_json":
		command.Argv = append(command.Argv, string(exact.Delivered(input.Value)))
	case "file_json":
		path := filepath.Join(r.workspace, "input.json")
		command.Env = append(command.Env, "INVARA_INPUT="+path)
		if err := os.WriteFile(path, exact.Delivered(input.Value), 0o644); err != nil {
			return command, fail(unrunnable, "cannot deliver the input: %v", err)
		}
	}
	for _, p := range r.Manifest.Probes {
		if p.Adapter == "filesystem" {
			_, r.existing[p.ID], _ = r.list(ctx, p) // what is wrong with the folder shows after the run
		}
	}
	return command, nil
}

func (r *run) execute(ctx context.Context, command observe.Command) error {
	process, err := start(command)
	if err != nil {
		return err
	}
	defer process.Stop()
	if r.outcome = process.Wait(ctx, r.limit()); r.outcome.TimedOut {
		return fail(timeout, "still running after %v", r.limit())
	}
	return nil
}

func (r *run) failure() string {
	if r.outcome.ExitCode == 0 {
		return ""
	}
	stderr := strings.TrimSpace(observe.Redact(strings.ToValidUTF8(string(r.outcome.Stderr.Tail), "\uFFFD"), r.Environment))
	return strings.TrimSuffix(fmt.Sprintf("the program exited with %d: %.300s", r.outcome.ExitCode, stderr[strings.LastIndexByte(stderr, '\n')+1:]), ": ")
}

func start(command observe.Command) (*observe.Process, error) {
	process, err := observe.Start(command)
	if err == nil {
		return process, nil
	}
	if info, missing := os.Stat(command.Dir); missing != nil || !info.IsDir() {
		return nil, fail(unrunnable, "the root %s is not a folder", command.Dir)
	}
	return nil, fail(unrunnable, "%v", err)
}

// leastFileTime is what hc allows itself for writing and reading files, however short the system's timeout.
const leastFileTime = 10 * time.Second

// look reads every probe, once all of the system's processes have ended.
func (r *run) look(ctx context.Context) (tree, error) {
	ctx, cancel := context.WithTimeout(ctx, max(r.limit(), leastFileTime))
	defer cancel()
	probes := make(tree, len(r.Manifest.Probes))
	for _, p := range r.Manifest.Probes {
		seen, err := r.read(ctx, p)
		if err != nil && ctx.Err() != nil {
			err = errors.New("there was too much to read within the timeout")
		}
		if err != nil && p.Mandatory {
			return nil, fmt.Errorf("probe %s: %w", p.ID, err)
		} else if err != nil {
			seen = tree{"error": r.explain(err)}
		}
		probes[p.ID] = seen
	}
	return probes, nil
}

func (r *run) read(ctx context.Context, p manifest.Probe) (tree, error) {
	switch p.Adapter {
	case "process":
		return r.readProcess(p), nil
	case "json":
		return r.readJSON(p)
	case "filesystem":
		return r.readFiles(ctx, p)
	case "sqlite":
		return r.readDatabase(ctx, p)
	}
	if responses, sent := r.responses[p.ID]; sent {
		return responses, nil
	}
	return nil, errors.New("the system is not a service")
}

// explain leaves out the workspace's name, so that one cause always reads the same.
func (r *run) explain(err error) string {
	if r.workspace == "" {
		return r.text(err.Error())
	}
	return r.text(strings.ReplaceAll(err.Error(), r.workspace, "$WORKSPACE"))
}

func (r *run) limit() time.Duration {
	return duration(cmp.Or(r.system.TimeoutS, r.Manifest.Timeouts.RunSeconds))
}

func duration(seconds float64) time.Duration {
	const year = 366 * 24 * 3600
	return time.Duration(min(seconds, year) * float64(time.Second))
}

// environment is the child's. Of two entries with one name, the later counts.
func (r *run) environment() []string {
	environment := append(slices.Clip(r.inherited), "TZ=UTC", "LC_ALL=C.UTF-8", "LANG=C.UTF-8",
		"PYTHONHASHSEED=0", "PYTHONIOENCODING=utf-8", "PYTHONUTF8=1", "PYTHONDONTWRITEBYTECODE=1")
	for _, name := range slices.Sorted(maps.Keys(r.system.Env.Set)) {
		environment = append(environment, name+"="+r.system.Env.Set[name])
	}
	if r.system.Service != nil {
		environment = append(environment, r.system.Service.PortEnv+"="+strconv.Itoa(r.port))
	}
	return append(environment, "INVARA_WORKSPACE="+r.workspace, "INVARA_SEED=0")
}
