package engine

import (
	"context"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/assure/evidence"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/assure/report"
	"github.com/hc/hc/engine/internal/sessions"
)

// What the functions on sessions return.
type (
	SessionStatus  = assure.Status
	SessionVerdict = assure.Verdict
	ClaimResult    = assure.Result
	Amendment      = assure.Amended
)

// What the functions on packages return.
type (
	PackageReceipt    = evidence.Receipt
	PackageInspection = evidence.Inspection
)

// SessionReport is a session's verdict and evidence, ready to be written as JSON.
type SessionReport = report.Report

// Kinds of claim that Sessions.Evaluate takes.
const (
	ClaimCorpus      = manifest.Corpus
	ClaimSearch      = manifest.Search
	ClaimProof       = manifest.Proof
	ClaimPerformance = manifest.Performance
)

// Comparison says what a session compares.
type Comparison struct {
	// Manifest is a file.
	Manifest               string
	SourceRoot, TargetRoot string
	// Against is a git revision whose copy of TargetRoot is the source. TargetRoot is then Options.Root, or Options.Dir, if it is "".
	Against string
	// Workspace is only recorded: each run has a fresh temporary folder.
	Workspace string
	// Notify, if set, is told of what may surprise: another id than the manifest's, or a target that names the source's files.
	Notify func(string)
}

// SearchEffort overrides the manifest's, in each field that is set.
type SearchEffort struct {
	Seed    *int64
	Runs    *int
	Seconds *float64
}

// ReportFiles names the files to write a report to. Any may be "".
type ReportFiles struct{ JSON, Markdown, HTML string }

// ManifestTemplate returns a manifest to start from.
func ManifestTemplate() string { return string(manifest.Template()) }

// Sessions compares rewritten systems with their originals. It writes to the ledger, and runs the
// commands that a manifest names, up to Options.Workers at once.
type Sessions struct {
	// Progress, if set, is told of each run, by one goroutine at a time.
	Progress func(step string, done, total int)

	ledger *Ledger
}

// Sessions touches no file.
func (l *Ledger) Sessions() *Sessions { return &Sessions{ledger: l} }

func (s *Sessions) steps() sessions.Steps {
	return sessions.Steps{Options: s.ledger.opts, Progress: s.Progress}
}

// Init begins a session. It runs nothing.
func (s *Sessions) Init(ctx context.Context, c Comparison) (*SessionStatus, error) {
	return s.steps().Init(ctx, sessions.Comparison(c))
}

// Run does what remains of a session, from Init to the report. runs is as for Characterize.
func (s *Sessions) Run(ctx context.Context, c Comparison, runs int, files ReportFiles) (*SessionReport, error) {
	return s.steps().Run(ctx, sessions.Comparison(c), runs, sessions.ReportFiles(files))
}

// Status says how far a session has come.
func (s *Sessions) Status(ctx context.Context, id string) (*SessionStatus, error) {
	return s.steps().Status(ctx, id)
}

// List returns every session, oldest first.
func (s *Sessions) List(ctx context.Context) ([]*SessionStatus, error) { return s.steps().List(ctx) }

// Resume says what a session needs next. In a repair it first finishes any interrupted step, and looks for drift.
func (s *Sessions) Resume(ctx context.Context, id string) (*SessionStatus, error) {
	return s.steps().Resume(ctx, id)
}

// Characterize runs the source on each input several times; 0 is as often as the manifest says.
func (s *Sessions) Characterize(ctx context.Context, id string, runs int) (*SessionStatus, error) {
	return s.steps().Characterize(ctx, id, runs)
}

// Freeze makes the first run of each input the baseline.
func (s *Sessions) Freeze(ctx context.Context, id string) (*SessionStatus, error) {
	return s.steps().Freeze(ctx, id)
}

// Amend replaces sections of a session's manifest with those in a file.
func (s *Sessions) Amend(ctx context.Context, id, file string) (*Amendment, error) {
	return s.steps().Amend(ctx, id, file)
}

// Evaluate runs the claim of a kind on the target as it is now, and records the result.
func (s *Sessions) Evaluate(ctx context.Context, id, kind string, effort SearchEffort) (*ClaimResult, error) {
	return s.steps().Evaluate(ctx, id, kind, sessions.SearchEffort(effort))
}

// Verify gives the verdict on a session as it stands. It runs and records nothing. On a damaged ledger that is BLOCK.
func (s *Sessions) Verify(ctx context.Context, id string) (*SessionVerdict, error) {
	return s.steps().Verify(ctx, id)
}

// Complete ends a session, and records its verdict.
func (s *Sessions) Complete(ctx context.Context, id string) (*SessionVerdict, error) {
	return s.steps().Complete(ctx, id)
}

// Report describes a session as it stands, and runs nothing.
func (s *Sessions) Report(ctx context.Context, id string, files ReportFiles) (*SessionReport, error) {
	return s.steps().Report(ctx, id, sessions.ReportFiles(files))
}

// Export writes a session, with its verdict as it stands, to a zip that Inspect can recheck anywhere. It is not signed.
func (s *Sessions) Export(ctx context.Context, id, file string) (*PackageReceipt, error) {
	return s.steps().Export(ctx, id, file)
}

// Inspect rechecks a package, and writes the report of one that is consistent. It reads no ledger and runs nothing.
func (s *Sessions) Inspect(ctx context.Context, file string, files ReportFiles) (*PackageInspection, error) {
	return s.steps().Inspect(ctx, file, sessions.ReportFiles(files))
}
