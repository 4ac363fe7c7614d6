package assure

import (
	"context"
	"fmt"
	"slices"

	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/canon"
)

// Recheck works out again, event by event, all that the session concluded from its records, and returns
// what comes out otherwise. It runs nothing.
func (s *Session) Recheck(ctx context.Context) (problems []string, err error) {
	past := &Session{ID: s.ID, manager: s.manager, records: s.records}
	for i, event := range s.Events {
		faults, err := past.recheckEvent(ctx, event)
		if err != nil {
			return nil, err
		}
		for _, fault := range faults {
			problems = append(problems, fmt.Sprintf("event %d: %s", i+1, fault))
		}
	}
	return problems, nil
}

// recheckEvent also applies it.
func (s *Session) recheckEvent(ctx context.Context, event Event) (faults []string, err error) {
	var change Change
	if err := decode(event.Payload, &change); err != nil {
		return nil, err
	}
	unless := func(holds bool, fault string) {
		if !holds {
			faults = append(faults, fault)
		}
	}
	unless(change.Baseline == nil || s.Baseline == nil, "it replaces the baseline")
	before := *s
	if err := s.apply(event); err != nil {
		return nil, err
	}
	if change.Manifest != nil && before.Manifest != nil {
		if change.Amendment == nil || before.Baseline == nil {
			return []string{"it replaces the manifest without an amendment"}, nil
		}
		again, err := before.amended(ctx, s.Manifest, change.Amendment.Amendment)
		if err != nil {
			return nil, err
		}
		unless(slices.Equal(again.Amendment.Weakens, change.Amendment.Weakens) && len(again.Results) == len(change.Results), "the amendment has other effects than it records")
	}
	if change.BaselineDigest != "" {
		digest, _ := canon.Digest(s.Baseline)
		unless(digest == change.BaselineDigest, "the baseline has another digest")
	}
	for _, r := range change.Results {
		again, err := s.again(ctx, r)
		if err != nil {
			return nil, err
		}
		unless(r.ManifestDigest == s.Manifest.Digest() && s.hasItsTrials(r), r.Kind+" is not about the session's manifest, inputs and baseline")
		unless(asJSON(again.Tally) == asJSON(r.Tally) && asJSON(again.Volatile) == asJSON(r.Volatile), r.Kind+": the records give another tally")
		unless(again.Status == r.Status, r.Kind+" is "+again.Status+", and is recorded as "+r.Status)
	}
	return faults, nil
}

func (s *Session) again(ctx context.Context, r *Result) (*Result, error) {
	if r.Kind != manifest.Stability {
		return s.carry(ctx, r, s.Manifest)
	}
	results, err := s.stability(ctx, s.Manifest, s.Baseline)
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// hasItsTrials reports whether a comparison with the baseline covers every input, each beside its frozen record.
func (s *Session) hasItsTrials(r *Result) bool {
	if r.Kind != manifest.Corpus && r.Kind != manifest.Proof {
		return true
	}
	return slices.EqualFunc(r.Trials, s.inputsOf(r.Kind), func(trial Trial, input manifest.Input) bool {
		frozen := s.Baseline.Records[input.ID]
		return trial.InputID == input.ID && slices.Equal(trial.Source, frozen[:min(1, len(frozen))])
	})
}
