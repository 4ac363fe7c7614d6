package assure

import (
	"context"

	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/observe"
	"github.com/hc/hc/queries"
)

// Resume returns the session of a manifest, which it creates if there is none. It refuses one that was set up otherwise.
func (mgr Manager) Resume(ctx context.Context, m *manifest.Manifest, origin Origin) (*Session, error) {
	s, err := mgr.Load(ctx, m.SessionID)
	if ledger.IsRefusal(err, "no_session") {
		return mgr.Create(ctx, m, origin, nil)
	} else if err != nil {
		return nil, err
	}
	if s.Kind != origin.Kind || s.SourceRoot != observe.Resolved(origin.SourceRoot) || s.TargetRoot != observe.Resolved(origin.TargetRoot) {
		return nil, ledger.Refuse("roots_mismatch", "session %s compares %s with %s; give the manifest another session_id for other folders", s.ID, s.SourceRoot, s.TargetRoot)
	}
	var first Change
	if err := decode(s.Events[0].Payload, &first); err != nil {
		return nil, err
	}
	// After an amendment, the file on disk may still be the one that began the session.
	if original, err := manifest.Parse(first.Manifest); err != nil || m.Digest() != original.Digest() && m.Digest() != s.Manifest.Digest() {
		return nil, ledger.Refuse("manifest_mismatch", "session %s has another manifest; amend that, or give this one another session_id", s.ID)
	}
	return s, nil
}

// Advance does what remains of characterising, freezing and evaluating the target in a folder: each claim
// whose result is absent, void or UNVERIFIABLE. runs is as for Characterize. It tells evaluated of each new result.
func (s *Session) Advance(ctx context.Context, root, unitID string, runs int, evaluated func(*Result)) error {
	if s.IsOver() {
		return nil
	}
	open, err := s.openClaims(ctx, root)
	if err != nil {
		return err
	}
	cost := 0
	if s.Baseline == nil {
		cost = s.CharacterizeCost(runs)
	}
	for _, kind := range open {
		cost += s.Cost(kind, s.Manifest.SearchEffort())
	}
	if err := s.Afford(cost); err != nil {
		return err
	}
	if s.Baseline == nil {
		err = s.Characterize(ctx, runs)
	}
	if s.BaselineDigest == "" && err == nil {
		err = s.Freeze(ctx)
	}
	for i := 0; i < len(open) && err == nil; i++ {
		var result *Result
		if result, err = s.Evaluate(ctx, open[i], root, unitID, s.Manifest.SearchEffort()); err == nil {
			evaluated(result)
		}
	}
	return err
}

func (s *Session) openClaims(ctx context.Context, root string) (kinds []string, err error) {
	subject, err := s.Look(ctx, root)
	if err != nil {
		return nil, err
	}
	v, err := s.VerdictOn(ctx, subject, queries.AssuranceRuleVersion)
	if err != nil {
		return nil, err
	}
	for _, kind := range ClaimKinds() {
		claim, claimed := s.Manifest.Claim(kind)
		if number := v.Counting[claim.ID]; claimed && (number == 0 || s.Results[number-1].Status == Unverifiable) {
			kinds = append(kinds, kind)
		}
	}
	return kinds, nil
}
