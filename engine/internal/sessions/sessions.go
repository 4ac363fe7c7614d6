// Package sessions takes each step of an assure or repair session, from the files that a user names to the reports.
package sessions

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/workspace"
)

// Steps works on the sessions of one ledger.
type Steps struct {
	Options workspace.Options
	// Progress, if set, is told of each run, by one goroutine at a time.
	Progress func(step string, done, total int)
}

func (s Steps) manager() assure.Manager {
	manager := s.Options.Sessions()
	manager.Progress = s.Progress
	return manager
}

// read returns a file that a person wrote.
func (s Steps) read(path string) ([]byte, error) {
	const largest = 64 << 20
	file, err := os.Open(s.Options.Absolute(path))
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

func (s Steps) readManifest(path string) (*manifest.Manifest, error) {
	text, err := s.read(path)
	if err != nil {
		return nil, err
	}
	return manifest.Parse(text)
}

// after loads a session, takes a step, and says where that leaves it.
func (s Steps) after(ctx context.Context, id string, step func(*assure.Session) error) (*assure.Status, error) {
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
func (s Steps) Status(ctx context.Context, id string) (*assure.Status, error) {
	return s.after(ctx, id, func(*assure.Session) error { return nil })
}

// List returns every session, oldest first.
func (s Steps) List(ctx context.Context) ([]*assure.Status, error) {
	all, err := s.manager().All(ctx)
	list := []*assure.Status{}
	for _, session := range all {
		list = append(list, statusOf(session))
	}
	return list, err
}

// Characterize runs the source on each input several times; 0 is as often as the manifest says.
func (s Steps) Characterize(ctx context.Context, id string, runs int) (*assure.Status, error) {
	return s.after(ctx, id, func(session *assure.Session) error { return session.Characterize(ctx, runs) })
}

// Freeze makes the first run of each input the baseline.
func (s Steps) Freeze(ctx context.Context, id string) (*assure.Status, error) {
	return s.after(ctx, id, func(session *assure.Session) error { return session.Freeze(ctx) })
}

// Amend replaces sections of a session's manifest with those in a file.
func (s Steps) Amend(ctx context.Context, id, file string) (*assure.Amended, error) {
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
func (s Steps) Evaluate(ctx context.Context, id, kind string, effort SearchEffort) (*assure.Result, error) {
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
func (s Steps) Verify(ctx context.Context, id string) (*assure.Verdict, error) {
	session, err := s.manager().Load(ctx, id)
	if err != nil {
		return s.manager().VerdictOnDamage(ctx, err)
	}
	return session.Verdict(ctx)
}

// Complete ends a session, and records its verdict.
func (s Steps) Complete(ctx context.Context, id string) (*assure.Verdict, error) {
	session, err := s.manager().Load(ctx, id)
	if err != nil {
		return nil, err
	}
	return session.Complete(ctx)
}
