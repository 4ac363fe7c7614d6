// Package speed times tools as whole processes, on the jobs that a user waits for.
package speed

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hc/hc/cli/hcbench/internal/checker"
	"github.com/hc/hc/cli/hcbench/internal/child"
	"github.com/hc/hc/cli/hcbench/internal/corpus"
)

// settling is how long hc distrusts the stamp of a changed file. A user's files are older than that.
const settling = 3 * time.Second

// Config says what to time.
type Config struct {
	Env    corpus.Env
	Work   string // an empty folder
	Tools  []checker.Checker
	File   string // the file to edit, such as django/db/models/query.py; its first folder is the package
	Runs   int
	Notify func(format string, args ...any)
}

// Cost is what one tool took for one job.
type Cost struct {
	Tool    string  `json:"tool"`
	Millis  float64 `json:"ms"`       // the median of the timed runs
	PeakMiB float64 `json:"peak_mib"` // the most of any run
}

// job is a situation to time, named for its scope and then for the state of the cache or the edit.
type job string

func (j job) isWholeProject() bool { return strings.HasPrefix(string(j), "project-") }
func (j job) isCold() bool         { return strings.HasSuffix(string(j), "-cold") }
func (j job) isWrong() bool        { return strings.HasSuffix(string(j), "-wrong") }

// project is a folder to run jobs in.
type project struct {
	root, cache string
	whole, file string // the targets, relative to root
	original    []byte // the file's content before any edit
}

// Speed times the jobs on one package.
func (t Config) Speed(ctx context.Context) (*Timings, error) {
	pkg, _, err := t.splitFile()
	if err != nil {
		return nil, err
	}
	p := project{root: filepath.Join(t.Work, "project"), whole: pkg, file: t.File}
	if err := t.Env.Project(p.root, pkg); err != nil {
		return nil, err
	}
	jobs, err := t.timeJobs(ctx, p, "project-cold", "project-warm", "file-cold", "file-warm", "file-wrong", "file-rules")
	return &Timings{File: t.File, Runs: t.Runs, Jobs: jobs}, err
}

// Scale times a project of one copy of the package, and one of many.
func (t Config) Scale(ctx context.Context, copies int) (*Growth, error) {
	pkg, inner, err := t.splitFile()
	if err != nil {
		return nil, err
	}
	var sizes [2][]JobCosts
	for i, count := range []int{1, copies} {
		root := filepath.Join(t.Work, fmt.Sprintf("copies-%d", count))
		if err := t.Env.Copies(root, pkg, count); err != nil {
			return nil, err
		}
		p := project{root: root, whole: ".", file: path.Join(corpus.CopyName(pkg, 0), inner)}
		if sizes[i], err = t.timeJobs(ctx, p, "project-cold", "file-warm"); err != nil {
			return nil, err
		}
	}
	return &Growth{File: t.File, Runs: t.Runs, Copies: copies, Jobs: ratios(sizes[0], sizes[1])}, nil
}

// splitFile returns the package, and the file's path within it.
func (t Config) splitFile() (pkg, inner string, err error) {
	pkg, inner, _ = strings.Cut(t.File, "/")
	info, err := os.Stat(filepath.Join(t.Env.Site(), t.File))
	if err != nil || info.IsDir() || !filepath.IsLocal(inner) || path.Ext(inner) != ".py" {
		return "", "", fmt.Errorf("%q is not a Python file of a package in %s", t.File, t.Env.Site())
	}
	return pkg, inner, nil
}

func (t Config) timeJobs(ctx context.Context, p project, jobs ...job) (costs []JobCosts, err error) {
	p.cache = p.root + "-cache"
	if p.original, err = os.ReadFile(filepath.Join(p.root, p.file)); err != nil {
		return nil, err
	}
	time.Sleep(settling)
	for _, j := range jobs {
		if j == "file-rules" {
			if err := p.turnRulesOn(); err != nil {
				return nil, err
			}
		}
		t.Notify("timing %s in %s", j, filepath.Base(p.root))
		results := make([][]child.Result, len(t.Tools))
		// The tools take turns, so that a change in the machine's load reaches them all.
		for turn := range t.Runs + 1 {
			for i, tool := range t.Tools {
				result, err := p.editAndCheck(ctx, tool, j, turn)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", j, err)
				}
				results[i] = append(results[i], result)
			}
		}
		row := JobCosts{Job: string(j)}
		for i, tool := range t.Tools {
			row.Costs = append(row.Costs, summarise(tool.Name, results[i]))
		}
		row.Lead = lead(row.Costs)
		costs = append(costs, row)
	}
	return costs, nil
}

// turnRulesOn adds five one-file rules, which read five tables, for the jobs that follow.
func (p project) turnRulesOn() error {
	const rules = `rules = ["blocking_call_in_async", "request_without_timeout", "computed_shell_command", "swallowed_exception", "raise_without_cause"]`
	path := filepath.Join(p.root, "pyproject.toml")
	manifest, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, fmt.Appendf(manifest, "[tool.hc]\n%s\n", rules), 0o644)
}

// addition takes the file's content, the job, the turn and the method to call.
const addition = "%s\n\nclass Probe:  # %s %d\n    def ping(self):\n        return 1\n\n\n" +
	"def send(probe: Probe):\n    return probe.%s()\n"

// editAndCheck gives the file a content that it never had before, and runs the tool once.
func (p project) editAndCheck(ctx context.Context, tool checker.Checker, j job, turn int) (child.Result, error) {
	method, target := "ping", p.file
	if j.isWrong() {
		method = fmt.Sprintf("invented_%d", turn)
	}
	if j.isWholeProject() {
		target = p.whole
	}
	if j.isCold() && tool.Name == checker.HC {
		if err := os.RemoveAll(p.cache); err != nil {
			return child.Result{}, err
		}
	}
	if err := os.WriteFile(filepath.Join(p.root, p.file), fmt.Appendf(nil, addition, p.original, j, turn, method), 0o644); err != nil {
		return child.Result{}, err
	}
	result, err := tool.Run(ctx, p.root, p.cache, target)
	if err == nil && j.isWrong() && !bytes.Contains(result.Stdout, []byte(method)) {
		err = fmt.Errorf("%s did not report the call of %s()", tool.Name, method)
	}
	result.Stdout = nil // a child's peak memory is never measured below this process's own
	return result, err
}

// summarise leaves the first run's time out: that run fills the caches.
func summarise(tool string, results []child.Result) Cost {
	var walls []time.Duration
	var peak int64
	for _, result := range results {
		walls, peak = append(walls, result.Wall), max(peak, result.PeakBytes)
	}
	walls = walls[1:]
	slices.Sort(walls)
	median := (walls[(len(walls)-1)/2] + walls[len(walls)/2]) / 2
	return Cost{Tool: tool, Millis: float64(median) / float64(time.Millisecond), PeakMiB: float64(peak) / (1 << 20)}
}
