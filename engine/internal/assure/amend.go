package assure

import (
	"context"
	"fmt"
	"slices"

	"github.com/hc/hc/engine/internal/assure/compare"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/ledger"
)

// Amended is an amendment that was made.
type Amended struct {
	manifest.Amendment
	OldDigest string `json:"old_digest"`
	NewDigest string `json:"new_digest"`
	// Weakens says how it lowered the bar. If it did, the session can never again do better than HUMAN_REVIEW.
	Weakens []string `json:"weakens"`
}

// Amend replaces sections of the manifest. That voids every result, except a divergence that the new manifest still shows.
func (s *Session) Amend(ctx context.Context, file []byte) (*Amended, error) {
	if s.Baseline == nil || s.IsOver() {
		return nil, ledger.Refuse("invalid_transition", "session %s is %s; a manifest is amended after characterize, and before the end", s.ID, s.State)
	}
	m, amendment, err := s.Manifest.Amend(file)
	if err != nil {
		return nil, err
	}
	if s.BaselineDigest != "" {
		if err := s.checkBaseline(ctx, m); err != nil {
			return nil, err
		}
	}
	change, err := s.amended(ctx, m, *amendment)
	if err != nil {
		return nil, err
	}
	return change.Amendment, s.Record(ctx, "amended", s.State, *change)
}

// amended works out what a new manifest does to the session.
func (s *Session) amended(ctx context.Context, m *manifest.Manifest, amendment manifest.Amendment) (_ *Change, err error) {
	amended := &Amended{amendment, s.Manifest.Digest(), m.Digest(), lowered(s.Manifest, m)}
	change := &Change{Manifest: m.Text(), Amendment: amended}
	if change.Results, err = s.stability(ctx, m, s.Baseline); err != nil {
		return nil, err
	}
	for _, old := range s.Results {
		if old.Status != Diverged || old.ManifestDigest != s.Manifest.Digest() {
			continue
		}
		carried, err := s.carry(ctx, old, m)
		if err != nil {
			return nil, err
		}
		if carried.Status == Diverged {
			change.Results = append(change.Results, carried)
		} else {
			amended.Weakens = append(amended.Weakens, "it excuses the divergence of claim "+old.ClaimID)
		}
		amended.Weakens = append(amended.Weakens, s.covered(old, m)...)
	}
	slices.Sort(amended.Weakens)
	amended.Weakens = slices.Compact(amended.Weakens)
	return change, nil
}

// carry compares a result's trials again, under another manifest.
func (s *Session) carry(ctx context.Context, old *Result, m *manifest.Manifest) (_ *Result, err error) {
	r := *old
	r.ManifestDigest, r.Number, r.RecordedAt = m.Digest(), 0, 0
	if r.Tally, err = s.Recount(ctx, m, &r); err != nil {
		return nil, err
	}
	return &r, s.settle(ctx, &r)
}

func (s *Session) covered(old *Result, m *manifest.Manifest) (weakens []string) {
	before, after := s.rules(), compare.New(m)
	for _, d := range old.Divergences {
		if d.Mandatory && after.Loosened(before, d.Path) {
			return []string{"it covers " + d.Path + ", which had diverged"}
		}
	}
	return nil
}

// lowered lists what a new manifest no longer asks for.
func lowered(before, after *manifest.Manifest) []string {
	weakens := []string{}
	for _, claim := range before.Claims {
		if kept, _ := after.Claim(claim.Kind); claim.Mandatory && !kept.Mandatory {
			weakens = append(weakens, fmt.Sprintf("it drops or demotes the mandatory claim %s", claim.ID))
		}
	}
	for _, item := range before.HumanReview {
		if !slices.ContainsFunc(after.HumanReview, func(kept manifest.ReviewItem) bool { return kept.ID == item.ID }) {
			weakens = append(weakens, fmt.Sprintf("it drops the review item %s", item.ID))
		}
	}
	was, is := before.SearchEffort(), after.SearchEffort()
	if claim, _ := before.Claim(manifest.Search); claim.Mandatory && (is.Runs < was.Runs || is.Seconds < was.Seconds) {
		weakens = append(weakens, "it lowers the effort of the search")
	}
	return weakens
}
