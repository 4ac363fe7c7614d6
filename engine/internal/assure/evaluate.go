package assure

import (
	"cmp"
	"context"
	"strings"

	"github.com/hc/hc/engine/internal/assure/literals"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/assure/search"
	"github.com/hc/hc/engine/internal/ledger"
)

// Subject is what a verdict is about.
type Subject struct {
	// Root is where the target is. Digest is of its files, as Look gives it.
	Root   string `json:"root"`
	Digest string `json:"digest"`
	UnitID string `json:"unit_id,omitempty"`
	// Concerns is what else the workflow noticed about it.
	Concerns []Concern `json:"concerns,omitempty"`
}

// Look returns the target in a folder, as it is now.
func (s *Session) Look(ctx context.Context, root string) (Subject, error) {
	state, err := s.filesOf(ctx, s.executorFor(root).runner, true)
	return Subject{Root: root, Digest: state.digest()}, err
}

// ClaimKinds returns the kinds of claim that run the target, cheapest first.
func ClaimKinds() []string {
	return []string{manifest.Corpus, manifest.Proof, manifest.Search, manifest.Performance}
}

// Cost is the most runs that evaluating a claim takes; 0 if the manifest has none of that kind.
func (s *Session) Cost(kind string, effort manifest.Effort) int {
	const most = 1 << 30
	if _, claimed := s.Manifest.Claim(kind); !claimed {
		return 0
	}
	switch kind {
	case manifest.Search:
		return 2 * (min(effort.Runs, most) + s.Manifest.Budgets.ShrinkSteps)
	case manifest.Performance:
		return 2 * len(s.inputsOf(kind)) * s.Manifest.Envelope().Runs
	}
	return len(s.inputsOf(kind))
}

func (s *Session) inputsOf(kind string) []manifest.Input {
	corpus := s.Manifest.Domain.Corpus
	if kind == manifest.Proof {
		return s.Manifest.Members()
	} else if kind == manifest.Corpus || len(corpus) > 0 {
		return corpus
	}
	// With no corpus, time a spread of the domain: timing nothing would always pass.
	const spread = 20
	members := s.Manifest.Members()
	var sample []manifest.Input
	for i := range min(spread, len(members)) {
		sample = append(sample, members[i*len(members)/min(spread, len(members))])
	}
	return sample
}

// Evaluate runs one claim on the target in a folder, and records the result. effort is for a search alone.
func (s *Session) Evaluate(ctx context.Context, kind, root, unitID string, effort manifest.Effort) (*Result, error) {
	claim, claimed := s.Manifest.Claim(kind)
	switch {
	case s.BaselineDigest == "" || s.IsOver():
		return nil, ledger.Refuse("not_frozen", "session %s is %s; claims are evaluated on a frozen baseline", s.ID, s.State)
	case !claimed:
		short := map[string]string{manifest.Corpus: "corpus", manifest.Search: "search", manifest.Proof: "proof", manifest.Performance: "performance"}[kind]
		return nil, ledger.Refuse("no_"+short+"_claim", "the manifest has no %s claim", kind)
	case kind == manifest.Search && (effort.Runs < 1 || !(effort.Seconds > 0)):
		return nil, ledger.Refuse("bad_usage", "a search needs at least 1 run and some time; got %d and %g s", effort.Runs, effort.Seconds)
	}
	if err := s.Afford(s.Cost(kind, effort)); err != nil {
		return nil, err
	}
	b, r := s.executorFor(root), &Result{ClaimID: claim.ID, Kind: kind, UnitID: unitID, ManifestDigest: s.Manifest.Digest()}
	outputs, err := b.watched(ctx, r, func(source, target files) error {
		switch kind {
		case manifest.Search:
			return b.search(ctx, r, effort, literals.Find(literals.Tree{Root: s.SourceRoot, Files: source}, literals.Tree{Root: b.runner.TargetRoot, Files: target}))
		case manifest.Performance:
			return b.time(ctx, r)
		}
		return b.replayInputs(ctx, r)
	})
	if err == nil {
		r.Tally, err = s.Recount(ctx, s.Manifest, r)
	}
	if err = cmp.Or(err, s.settle(ctx, r)); err != nil {
		return nil, err
	}
	if err := s.Record(ctx, "claim_evaluated", s.State, Change{Results: []*Result{r}, Outputs: outputs}); err != nil {
		return nil, err
	}
	return s.Results[len(s.Results)-1], nil
}

// watched binds a result to the target's files, and returns those that the runs created.
func (b *executor) watched(ctx context.Context, r *Result, runs func(source, target files) error) (outputs Outputs, err error) {
	before, err := b.filesOf(ctx, b.runner, true)
	if err != nil {
		return outputs, err
	}
	r.TargetDigest = before.digest()
	var source files
	// These run the source afresh, which says nothing unless it is still the one that was frozen.
	if r.Kind == manifest.Search || r.Kind == manifest.Performance {
		if source, err = b.filesOf(ctx, b.runner, false); err != nil {
			return outputs, err
		} else if source.digest() != b.Baseline.SourceDigest {
			r.Unsound = "the source's files have changed since it was characterized"
			return outputs, nil
		}
	}
	if err := runs(source, before); err != nil {
		return outputs, err
	}
	for isTarget, earlier := range map[bool]files{true: before, false: source} {
		if earlier == nil {
			continue
		}
		after, err := b.filesOf(ctx, b.runner, isTarget)
		if err != nil {
			return outputs, err
		}
		added, altered := changes(earlier, after)
		target := b.runner.TargetRoot
		root := map[bool]string{true: target, false: b.SourceRoot}[isTarget]
		if outputs = outputs.with(b.outputsAt(target, root, b.noPrograms(target, added))); len(altered) > 0 {
			r.Unsound = "files changed while it ran: " + strings.Join(altered[:min(len(altered), 3)], ", ")
		}
	}
	return outputs, nil
}

// replayInputs runs only the target, beside the frozen records.
func (b *executor) replayInputs(ctx context.Context, r *Result) error {
	inputs := b.inputsOf(r.Kind)
	r.Trials = make([]Trial, len(inputs))
	for i, input := range inputs {
		frozen := b.Baseline.Records[input.ID]
		r.Trials[i] = Trial{InputID: input.ID, Source: frozen[:min(1, len(frozen))]}
	}
	return b.each(ctx, r.ClaimID, b.workers(), len(inputs), func(ctx context.Context, i int) error {
		digest, err := b.run(ctx, true, inputs[i])
		r.Trials[i].Target = []string{digest}
		return err
	})
}

// time runs one system at a time, in turns.
func (b *executor) time(ctx context.Context, r *Result) error {
	inputs, rounds := b.inputsOf(r.Kind), b.Manifest.Envelope().Runs
	for _, input := range inputs {
		r.Trials = append(r.Trials, Trial{InputID: input.ID})
	}
	return b.each(ctx, r.ClaimID, 1, rounds*len(inputs), func(ctx context.Context, i int) error {
		trial, input := &r.Trials[i%len(inputs)], inputs[i%len(inputs)]
		source, sourceErr := b.run(ctx, false, input)
		target, targetErr := b.run(ctx, true, input)
		trial.Source, trial.Target = append(trial.Source, source), append(trial.Target, target)
		return cmp.Or(sourceErr, targetErr)
	})
}

func (b *executor) search(ctx context.Context, r *Result, effort manifest.Effort, spelled literals.Found) error {
	asked, rules, done := b.Manifest.SearchEffort(), b.rules(), 0
	r.Effort, r.Partial = &effort, effort.Runs < asked.Runs || effort.Seconds < asked.Seconds
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	found, err := search.Run(ctx, search.Plan[Trial]{
		Effort: effort, Seeds: b.inputs(), Literals: spelled, ShrinkSteps: b.Manifest.Budgets.ShrinkSteps, Workers: b.workers(),
		Try: func(trying context.Context, candidate manifest.Input) (search.Outcome, Trial) {
			defer catch(fail)
			defer b.progress(r.ClaimID, &done, effort.Runs)
			source, sourceErr := b.run(trying, false, candidate)
			target, targetErr := b.run(trying, true, candidate)
			trial := Trial{candidate.ID, &candidate, []string{source}, []string{target}}
			if err := cmp.Or(sourceErr, targetErr); err != nil && trying.Err() == nil {
				fail(err)
			}
			switch c := b.compareTrial(rules, r.Kind, trial); {
			case trying.Err() != nil:
				return search.NotCompared, Trial{InputID: candidate.ID, Input: &candidate}
			case isStuck(b.records.get(source), b.records.get(target)):
				return search.Stuck, trial
			case c.Mandatory > 0:
				return search.Diverged, trial
			case c.Unverifiable != "":
				return search.NotCompared, trial
			}
			return search.Equal, trial
		},
	})
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	r.Trials, r.Found = found.Tried, found.Counterexample
	return nil
}
