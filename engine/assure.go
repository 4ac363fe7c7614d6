package engine

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/ledger"
)

// What the functions on sessions return.
type (
	SessionStatus  = assure.Status
	SessionVerdict = assure.Verdict
	ClaimResult    = assure.Result
	Amendment      = assure.Amended
)

// Kinds of claim that Sessions.Evaluate takes.
const (
	ClaimCorpus      = manifest.Corpus
	ClaimSearch      = manifest.Search
	ClaimProof       = manifest.Proof
	ClaimPerformance = manifest.Performance
)

// Sessions compares rewritten systems with their originals. It writes to the ledger, and runs the
// commands that a manifest names, up to Options.Workers at once.
type Sessions struct {
	// Progress, if set, is told of each run, by one goroutine at a time.
	Progress func(step string, done, total int)

	ledger *Ledger
}

// Sessions touches no file.
func (l *Ledger) Sessions() *Sessions { return &Sessions{ledger: l} }

func (s *Sessions) manager() assure.Manager {
	manager := s.ledger.opts.Sessions()
	manager.Progress = s.Progress
	return manager
}

// read returns a file that a person wrote.
func (s *Sessions) read(path string) ([]byte, error) {
	const largest = 64 << 20
	file, err := os.Open(s.ledger.opts.Absolute(path))
	if err != nil {
		return nil, ledger.Refuse("file_missing", "%v", err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, largest+1))
	if err != nil {
		return nil, ledger.Refuse("file_missing", "%v", err)
	} else if len(text) > largest {
		return nil, ledger.Refuse("bad_json", "%s is over %d MiB", path, largest>>20)
	}
	return text, nil
}

func (s *Sessions) readManifest(path string) (*manifest.Manifest, error) {
	text, err := s.read(path)
	if err != nil {
		return nil, err
	}
	return manifest.Parse(text)
}

// after loads a session, takes a step, and says where that leaves it.
func (s *Sessions) after(ctx context.Context, id string, step func(*assure.Session) error) (*SessionStatus, error) {
	session, err := s.manager().Load(ctx, id)
	if err == nil {
		err = step(session)
	}
	if err != nil {
		return nil, err
	}
	return statusOf(session), nil
}

// Status says how far a session has come.
func (s *Sessions) Status(ctx context.Context, id string) (*SessionStatus, error) {
	return s.after(ctx, id, func(*assure.Session) error { return nil })
}

// List returns every session, oldest first.
func (s *Sessions) List(ctx context.Context) ([]*SessionStatus, error) {
	sessions, err := s.manager().All(ctx)
	list := []*SessionStatus{}
	for _, session := range sessions {
		list = append(list, statusOf(session))
	}
	return list, err
}

// Characterize runs the source on each input several times; 0 is as often as the manifest says.
func (s *Sessions) Characterize(ctx context.Context, id string, runs int) (*SessionStatus, error) {
	return s.after(ctx, id, func(session *assure.Session) error { return session.Characterize(ctx, runs) })
}

// Freeze makes the first run of each input the baseline.
func (s *Sessions) Freeze(ctx context.Context, id string) (*SessionStatus, error) {
	return s.after(ctx, id, func(session *assure.Session) error { return session.Freeze(ctx) })
}

// Amend replaces sections of a session's manifest with those in a file.
func (s *Sessions) Amend(ctx context.Context, id, file string) (*Amendment, error) {
	text, err := s.read(file)
	if err != nil {
		return nil, err
	}
	session, err := s.manager().Load(ctx, id)
	if err != nil {
		return nil, err
	}
	return session.Amend(ctx, text)
}

// SearchEffort overrides the manifest's, in each field that is set.
type SearchEffort struct {
	Seed    *int64
	Runs    *int
	Seconds *float64
}

// Evaluate runs the claim of a kind on the target as it is now, and records the result.
func (s *Sessions) Evaluate(ctx context.Context, id, kind string, effort SearchEffort) (*ClaimResult, error) {
	session, err := s.manager().Load(ctx, id)
	if err != nil {
		return nil, err
	} else if session.Kind != assure.KindAssure {
		return nil, ledger.Refuse("invalid_transition", "session %s is a repair, whose claims are evaluated by hc repair unit-verify", id)
	}
	asked := session.Manifest.SearchEffort()
	return session.Evaluate(ctx, kind, session.TargetRoot, "", manifest.Effort{
		Seed: *cmp.Or(effort.Seed, &asked.Seed), Runs: *cmp.Or(effort.Runs, &asked.Runs), Seconds: *cmp.Or(effort.Seconds, &asked.Seconds),
	})
}

// Verify gives the verdict on a session as it stands. It runs and records nothing. On a damaged ledger that is BLOCK.
func (s *Sessions) Verify(ctx context.Context, id string) (*SessionVerdict, error) {
	session, err := s.manager().Load(ctx, id)
	if err != nil {
		return s.manager().VerdictOnDamage(ctx, err)
	}
	return session.Verdict(ctx)
}

// Complete ends a session, and records its verdict.
func (s *Sessions) Complete(ctx context.Context, id string) (*SessionVerdict, error) {
	session, err := s.manager().Load(ctx, id)
	if err != nil {
		return nil, err
	}
	return session.Complete(ctx)
}
