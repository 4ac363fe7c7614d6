package sessions

import (
	"cmp"
	"context"
	"strings"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/assure/report"
	"github.com/hc/hc/engine/internal/ledger"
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

func (s Steps) setUp(ctx context.Context, c Comparison) (*manifest.Manifest, assure.Origin, error) {
	o := s.Options
	origin := assure.Origin{Kind: assure.KindAssure, SourceRoot: o.Absolute(c.SourceRoot), TargetRoot: o.Absolute(c.TargetRoot), Workspace: c.Workspace}
	if (c.Against == "") == (c.SourceRoot == "") || c.Against == "" && c.TargetRoot == "" {
		return nil, origin, ledger.Refuse("bad_usage", "give --source-root and --target-root, or else --against")
	}
	m, err := s.readManifest(c.Manifest)
	if err == nil && c.Notify != nil && strings.Contains(strings.Join(m.Target.Command, " "), "$SOURCE_ROOT") {
		c.Notify("the target's command names $SOURCE_ROOT; unless that is only a harness or data, both sides run the old code")
	}
	if err != nil || c.Against == "" {
		return m, origin, err
	}
	origin.TargetRoot = o.Absolute(cmp.Or(c.TargetRoot, o.Root))
	own, origin, err := s.manager().Against(ctx, m, origin, c.Against)
	if err == nil && own.SessionID != m.SessionID && c.Notify != nil {
		c.Notify("session " + m.SessionID + " has another source, so this is session " + own.SessionID)
	}
	return own, origin, err
}

// Init begins a session. It runs nothing.
func (s Steps) Init(ctx context.Context, c Comparison) (*assure.Status, error) {
	m, origin, err := s.setUp(ctx, c)
	if err != nil {
		return nil, err
	}
	session, err := s.manager().Create(ctx, m, origin, nil)
	if err != nil {
		return nil, err
	}
	return statusOf(session), nil
}

// Run does what remains of a session, from Init to the report. runs is as for Characterize.
func (s Steps) Run(ctx context.Context, c Comparison, runs int, files ReportFiles) (*report.Report, error) {
	m, origin, err := s.setUp(ctx, c)
	if err != nil {
		return nil, err
	}
	session, err := s.manager().Resume(ctx, m, origin)
	if err != nil {
		return nil, err
	}
	// Before the claims, as an earlier report may lie in the target.
	if err := s.willWrite(ctx, session, files.JSON, files.Markdown, files.HTML); err != nil {
		return nil, err
	}
	if err := session.Advance(ctx, session.TargetRoot, "", runs, func(*assure.Result) {}); err != nil {
		return nil, err
	}
	return s.report(ctx, session, files)
}
