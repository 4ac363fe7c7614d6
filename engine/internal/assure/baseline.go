package assure

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/hc/hc/engine/internal/assure/compare"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/assure/probe"
	"github.com/hc/hc/engine/internal/canon"
	"github.com/hc/hc/engine/internal/ledger"
)

// hopelessRuns is how many runs may time out before the rest of a step is given up: it cannot succeed
// any more, and each further one would take the whole timeout.
const hopelessRuns = 3

// executor runs the systems for one command.
type executor struct {
	*Session
	runner probe.Runner

	mutex    sync.Mutex
	timeouts int
}

func (s *Session) executorFor(targetRoot string) *executor {
	return &executor{Session: s, runner: probe.Runner{Manifest: s.Manifest, SourceRoot: s.SourceRoot, TargetRoot: targetRoot, Environment: s.manager.Environment}}
}

func (b *executor) workers() int {
	if b.runner.SharesFiles() {
		return 1
	}
	return b.manager.Workers
}

// run returns the digest of one run's record.
func (b *executor) run(ctx context.Context, isTarget bool, input manifest.Input) (string, error) {
	system := b.Manifest.Source
	if isTarget {
		system = b.Manifest.Target
	}
	record := b.runner.Run(ctx, system, isTarget, input)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if record.Status == "timeout" {
		b.mutex.Lock()
		b.timeouts++
		b.mutex.Unlock()
	}
	return b.records.add(record)
}

// each calls work for the indexes below count, in order of starting, until too many runs have timed out.
func (b *executor) each(ctx context.Context, step string, workers, count int, work func(ctx context.Context, i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	done := 0
	b.timeouts = 0
	for i := 0; i < count && running.Err() == nil; i++ {
		group.Go(func() (err error) {
			defer catch(func(crash error) { err = crash })
			b.mutex.Lock()
			hopeless := b.timeouts >= hopelessRuns
			b.mutex.Unlock()
			if hopeless {
				return nil
			}
			defer b.progress(step, &done, count)
			return work(running, i)
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// catch is deferred in a worker, where a panic would end hc with the exit status of a verdict.
func catch(fail func(error)) {
	if crash := recover(); crash != nil {
		fail(fmt.Errorf("%v", crash))
	}
}

func (b *executor) progress(step string, done *int, total int) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if *done++; b.manager.Progress != nil {
		b.manager.Progress(step, *done, total)
	}
}

// Afford refuses work of more runs than the manifest allows, before any of it starts.
func (s *Session) Afford(runs int) error {
	if most := s.Manifest.Budgets.MaxPlannedRuns; runs > most {
		return ledger.Refuse("budget_exceeded", "this would take %d run(s), and budgets.max_planned_runs is %d", runs, most)
	}
	return nil
}

// CharacterizeCost is the number of runs that Characterize takes.
func (s *Session) CharacterizeCost(runs int) int {
	const most = 1 << 30
	return len(s.inputs()) * min(cmp.Or(runs, s.Manifest.StabilityRuns()), most)
}

// Characterize runs the source on every input, several times; 0 is as often as the manifest says.
func (s *Session) Characterize(ctx context.Context, runs int) error {
	if s.Baseline != nil {
		return ledger.Refuse("already_characterized", "session %s has its record of the source; begin another session for a new one", s.ID)
	}
	if runs < 0 {
		return ledger.Refuse("bad_usage", "runs must be at least 1; got %d", runs)
	}
	if err := cmp.Or(s.Require("characterize", Created), s.Afford(s.CharacterizeCost(runs))); err != nil {
		return err
	}
	b, inputs := s.executorFor(s.TargetRoot), s.inputs()
	baseline := &Baseline{Records: map[string][]string{}, Runs: cmp.Or(runs, s.Manifest.StabilityRuns())}
	before, err := s.filesOf(ctx, b.runner, false)
	if err != nil {
		return err
	}
	// Round by round, so that an input's runs lie apart in time and a clock shows as volatile.
	digests := make([]string, len(inputs)*baseline.Runs)
	if err := b.each(ctx, "characterize", b.workers(), len(digests), func(ctx context.Context, i int) (err error) {
		digests[i], err = b.run(ctx, false, inputs[i%len(inputs)])
		return err
	}); err != nil {
		return err
	}
	for i, digest := range digests {
		if id := inputs[i%len(inputs)].ID; digest != "" {
			baseline.Records[id] = append(baseline.Records[id], digest)
		}
	}
	after, err := s.filesOf(ctx, b.runner, false)
	if err != nil {
		return err
	}
	// What the source writes in its own folder, the target is expected to write too.
	added, altered := changes(before, after)
	written := s.noPrograms(s.TargetRoot, append(added, altered...))
	change := Change{Baseline: baseline, Outputs: s.outputsAt(s.TargetRoot, s.SourceRoot, written).with(Outputs{Target: written})}
	baseline.SourceDigest = before.without(change.Outputs.Source).digest()
	if change.Results, err = s.stability(ctx, s.Manifest, baseline); err != nil {
		return err
	}
	return s.Record(ctx, "characterized", Capturing, change)
}

// runsOf returns the records of each input that has any, with its id.
func (s *Session) runsOf(ctx context.Context, baseline *Baseline) (ids []string, runs [][]*probe.Record, err error) {
	if err := s.records.fetch(ctx, Change{Baseline: baseline}.digests()); err != nil {
		return nil, nil, err
	}
	for _, input := range s.inputs() {
		var records []*probe.Record
		for _, digest := range baseline.Records[input.ID] {
			records = append(records, s.records.get(digest))
		}
		if len(records) > 0 {
			ids, runs = append(ids, input.ID), append(runs, records)
		}
	}
	return ids, runs, nil
}

// stability returns the result that says which paths vary. It is kept even if the manifest makes no such claim.
func (s *Session) stability(ctx context.Context, m *manifest.Manifest, baseline *Baseline) ([]*Result, error) {
	ids, runs, err := s.runsOf(ctx, baseline)
	if err != nil {
		return nil, err
	}
	claim, _ := m.Claim(manifest.Stability)
	r := &Result{ClaimID: claim.ID, Kind: manifest.Stability, ManifestDigest: m.Digest(), Volatile: compare.New(m).Volatility(runs)}
	r.Inputs = len(ids)
	needed := 2
	if claim.ID != "" {
		needed = max(needed, m.StabilityRuns())
	}
	for i, records := range runs {
		observed := 0
		for _, record := range records {
			if record.Status == probe.Observed {
				observed++
			}
		}
		if observed == len(records) && observed >= needed {
			r.Compared++
		} else if r.Obstacle == "" {
			r.Obstacle = fmt.Sprintf("%s: the source was observed in %d of %d run(s), and all of at least %d are needed", ids[i], observed, len(records), needed)
		}
	}
	for _, volatile := range r.Volatile {
		if !volatile.Covered {
			r.Diverging, r.FirstPath = r.Diverging+1, cmp.Or(r.FirstPath, volatile.Path)
		}
	}
	return []*Result{r}, s.settle(ctx, r)
}

// Volatile returns the paths at which the source varies, under the manifest as it is now.
func (s *Session) Volatile() []compare.Volatile {
	var volatile []compare.Volatile
	for _, result := range s.Results {
		if result.Kind == manifest.Stability {
			volatile = result.Volatile
		}
	}
	return volatile
}

func (s *Session) checkBaseline(ctx context.Context, m *manifest.Manifest) error {
	ids, runs, err := s.runsOf(ctx, s.Baseline)
	if err != nil || len(ids) == 0 {
		return err // a domain over budget has no records, and its proof says so
	}
	first := make([]*probe.Record, len(runs))
	for i := range runs {
		first[i] = runs[i][0]
	}
	return compare.New(m).CheckBaseline(ids, first)
}

// Freeze makes the first run of each input the baseline, unless the policies would leave nothing of it to compare.
func (s *Session) Freeze(ctx context.Context) error {
	if s.BaselineDigest != "" {
		return ledger.Refuse("already_frozen", "session %s has its baseline", s.ID)
	}
	if err := s.Require("freeze", Capturing); err != nil {
		return err
	}
	digest, err := canon.Digest(s.Baseline)
	if err = cmp.Or(err, s.checkBaseline(ctx, s.Manifest)); err != nil {
		return err
	}
	return s.Record(ctx, "frozen", Frozen, Change{BaselineDigest: digest})
}
