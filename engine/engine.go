// Package engine verifies Python projects and answers SQL about them. It is hc's Go API.
//
// Verifying and querying never import or run a project's code, and write nothing into the project.
package engine

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/hc/hc/engine/internal/cache"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
)

// MaxWorkers is the largest Options.Workers.
const MaxWorkers = 1024

// The limits of a query, unless Options sets others.
const (
	DefaultQueryTimeout = time.Minute
	DefaultQueryMemory  = 1 << 30
)

// Options says where to look and how. The zero value finds everything from the working directory.
type Options struct {
	// Root is the project's root; "" finds it.
	Root string
	// Python is an environment's folder or interpreter; "" finds it.
	Python string
	// Dir is the folder that relative paths start from; "" is the working directory.
	Dir string
	// Workers is how many files or rules are worked on at once; 0 is one for each core.
	Workers int
	// MinConfidence is the least confidence that Verify reports; "" is High.
	MinConfidence Confidence
	// QueryTimeout and QueryMemory, in bytes, stop a runaway query; 0 is the default. Building the project's
	// tables counts against neither, and Verify's built-in rules have no limit.
	QueryTimeout time.Duration
	QueryMemory  int64
	// Ledger is the file that holds contracts and verdicts; "" finds it.
	Ledger string
	// Since is a git revision. If it is set, Verify reports only what that revision did not have.
	Since string
	// Getenv reads environment variables; nil is os.Getenv.
	Getenv func(string) string

	overlay project.Overlay
	witness *project.Witness
	parses  *resolve.Parses
	seal    *codeSeal

	spareShared bool
}

// Confidence says how sure a finding is.
type Confidence string

// Levels of confidence, surest first.
const (
	Deterministic Confidence = "deterministic"
	High          Confidence = "high"
	Likely        Confidence = "likely"
)

// rank grows with confidence, and is -1 for a word that is no level.
func (c Confidence) rank() int { return slices.Index([]Confidence{Likely, High, Deterministic}, c) }

// complete checks the options and fills in their defaults.
func (o Options) complete() (Options, error) {
	if o.Workers < 0 || o.Workers > MaxWorkers {
		return o, fmt.Errorf("workers must be from 1 to %d, or 0 for one a core; got %d", MaxWorkers, o.Workers)
	}
	if o.Workers == 0 {
		o.Workers = runtime.GOMAXPROCS(0)
	}
	if o.MinConfidence == "" {
		o.MinConfidence = High
	}
	if o.MinConfidence.rank() < 0 {
		return o, fmt.Errorf("unknown confidence %q: use deterministic, high or likely", o.MinConfidence)
	}
	if o.QueryTimeout < 0 || o.QueryMemory < 0 {
		return o, fmt.Errorf("a query's limits cannot be negative; got %s and %d bytes", o.QueryTimeout, o.QueryMemory)
	}
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	return o, nil
}

func (o Options) limits() sqldb.Limits {
	return sqldb.Limits{Time: cmp.Or(o.QueryTimeout, DefaultQueryTimeout), Memory: cmp.Or(o.QueryMemory, DefaultQueryMemory)}
}

func (o Options) project() project.Options {
	return project.Options{Root: o.Root, Python: o.Python, Dir: o.Dir, Getenv: o.Getenv, Overlay: o.overlay, Witness: o.witness, SpareShared: o.spareShared}
}

// workspace is one project, open for one call.
type workspace struct {
	opts    Options
	project *project.Project
	cache   *cache.Cache
	program *resolve.Program
	rules   []teamRule
}

func openWorkspace(opts Options, targets []string) (*workspace, error) {
	opts, err := opts.complete()
	if err != nil {
		return nil, err
	}
	store, where := cache.Open(opts.Getenv), opts.project()
	if opts.seal != nil {
		// The work that is being judged could have written to the cache.
		store, where.Sealed = nil, opts.seal.Sealed
	}
	where.Store = store
	opened, err := project.Open(where, targets)
	if err != nil {
		return nil, err
	}
	rules, err := readTeamRules(opened, opts.seal)
	if err != nil {
		return nil, err
	}
	program := resolve.New(opened, resolve.Options{Workers: opts.Workers, Summaries: store, Parses: opts.parses})
	return &workspace{opts, opened, store, program, rules}, nil
}

func (w *workspace) close() { w.cache.Close() }

// Environment is the Python environment that installed packages are read from.
type Environment struct {
	Path string `json:"path"`
	// FoundBy names the flag, setting or variable that led to it.
	FoundBy string `json:"found_by"`
	// Python is a version such as "3.13", or "" if it is unknown.
	Python string `json:"python"`
}

// environment returns that of the first file, or nil if it has none.
func (w *workspace) environment(files []project.File) *Environment {
	if len(files) == 0 {
		return nil
	}
	found := w.project.Context(files[0].Path).Env
	if found == nil {
		return nil
	}
	environment := &Environment{Path: found.Prefix, FoundBy: found.FoundBy}
	if found.Minor != 0 {
		environment.Python = fmt.Sprint("3.", found.Minor)
	}
	return environment
}

func (w *workspace) notices() []string {
	notices := append([]string{}, w.project.Notices()...)
	for _, rule := range w.rules {
		if rule.err != nil {
			notices = append(notices, rule.err.Error())
		}
	}
	return notices
}
