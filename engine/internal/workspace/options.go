package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
)

// MaxWorkers is the largest Options.Workers.
const MaxWorkers = 1024

// Options is engine.Options, which documents its fields, with the means of reading that only hc itself chooses.
type Options struct {
	Root, Python, Dir string
	Workers           int
	MinConfidence     Confidence
	QueryTimeout      time.Duration
	QueryMemory       int64
	Ledger, Since     string
	Getenv            func(string) string
	ForceExclude      bool
	Coverage          string

	// Overlay is laid over the disk.
	Overlay project.Overlay
	// Parses, if set, keeps parsed files from one workspace to the next.
	Parses *resolve.Parses
	// SpareShared keeps a folder such as the home folder from being walked.
	SpareShared bool
	// Lenient goes on, with a notice, without settings or team rules that cannot be read.
	Lenient bool

	witness      *project.Witness
	keepsResults bool
	seal         *codeSeal
}

// Confidence says how sure a finding is.
type Confidence string

// Levels of confidence, surest first.
const (
	Deterministic Confidence = "deterministic"
	High          Confidence = "high"
	Likely        Confidence = "likely"
)

// Rank grows with confidence, and is -1 for a word that is no level.
func (c Confidence) Rank() int { return slices.Index([]Confidence{Likely, High, Deterministic}, c) }

// Complete checks the options and fills in their defaults.
func (o Options) Complete() (Options, error) {
	if o.Workers < 0 || o.Workers > MaxWorkers {
		return o, fmt.Errorf("workers must be from 1 to %d, or 0 for one a core; got %d", MaxWorkers, o.Workers)
	}
	if o.Workers == 0 {
		o.Workers = runtime.GOMAXPROCS(0)
	}
	if o.MinConfidence == "" {
		o.MinConfidence = High
	}
	if o.MinConfidence.Rank() < 0 {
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

// Limits returns those of a user's query.
func (o Options) Limits() sqldb.Limits {
	return sqldb.Limits{Time: cmp.Or(o.QueryTimeout, catalog.DefaultTimeout), Memory: cmp.Or(o.QueryMemory, catalog.DefaultMemory)}
}

// ForProject returns the options that say where the project is and how it is read.
func (o Options) ForProject() project.Options {
	return project.Options{Root: o.Root, Python: o.Python, Dir: o.Dir, Getenv: o.Getenv, Overlay: o.Overlay, Witness: o.witness, SpareShared: o.SpareShared, Lenient: o.Lenient}
}

// Absolute returns a path that may be relative to Dir.
func (o Options) Absolute(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(o.Dir, path)
	}
	absolute, _ := filepath.Abs(path)
	return absolute
}
