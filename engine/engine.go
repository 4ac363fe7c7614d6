// Package engine verifies Python projects and answers SQL about them. It is hc's Go API.
//
// Verifying and querying never import or run a project's code, and write nothing into the project.
package engine

import (
	"time"

	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
)

// MaxWorkers is the largest Options.Workers.
const MaxWorkers = workspace.MaxWorkers

// The limits of a query, unless Options sets others: a minute, and 1 GiB.
const (
	DefaultQueryTimeout = catalog.DefaultTimeout
	DefaultQueryMemory  = catalog.DefaultMemory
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
	// Since is a git revision. If it is set, Verify reports only what that revision did not have, and a query
	// sees that revision's tables as before.*.
	Since string
	// Getenv reads environment variables; nil is os.Getenv.
	Getenv func(string) string
	// ForceExclude has Verify pass over what [tool.hc] excludes, even if it is named.
	ForceExclude bool
	// Coverage is a file of test coverage: coverage.py's data or JSON, Cobertura or LCOV. It needs Since, and has
	// Verify fill Report.Unproved.
	Coverage string
}

func (o Options) internal() workspace.Options {
	return workspace.Options{
		Root: o.Root, Python: o.Python, Dir: o.Dir, Workers: o.Workers, MinConfidence: workspace.Confidence(o.MinConfidence),
		QueryTimeout: o.QueryTimeout, QueryMemory: o.QueryMemory, Ledger: o.Ledger, Since: o.Since, Getenv: o.Getenv, ForceExclude: o.ForceExclude,
		Coverage: o.Coverage,
	}
}

// Confidence says how sure a finding is.
type Confidence string

// Levels of confidence, surest first.
const (
	Deterministic Confidence = "deterministic"
	High          Confidence = "high"
	Likely        Confidence = "likely"
)

// Environment is the Python environment that installed packages are read from.
type Environment struct {
	Path string `json:"path"`
	// FoundBy names the flag, setting or variable that led to it.
	FoundBy string `json:"found_by"`
	// Python is a version such as "3.13", or "" if it is unknown.
	Python string `json:"python"`
}

// FindRoot returns the project's root, without walking it. shared says that it is no project, but a folder of
// many unrelated things: the file system's root, the temporary folder, the home folder or one above it.
func FindRoot(opts Options) (root string, shared bool, err error) {
	opened, err := project.Open(opts.internal().ForProject(), nil)
	if err != nil {
		return "", false, err
	}
	return opened.Root, opened.IsShared(), nil
}

// convert turns internal values into public ones, and keeps nil apart from empty.
//
// The public types are declared in this package, not aliased from below: go doc would hide an alias's fields,
// and apidiff takes a type that moves for a new one.
func convert[From, To any](items []From, one func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = one(item)
	}
	return converted
}
