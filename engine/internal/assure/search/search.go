// Package search looks for an input on which two systems diverge, and makes it small. It runs nothing itself.
//
// The order is the seeds, the programs' literals, four tiers of boundary values, more literals, and then seeded
// mutation. If the seeds would take more than half the runs, an even spread of them takes half, corpus first, and
// each tier at most a fifth of what the literals leave.
// Minimising has the same number of seconds again, and bisects numbers, so that it ends on the exact boundary.
package search

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"iter"
	"sync"
	"time"

	"github.com/hc/hc/engine/internal/assure/literals"
	"github.com/hc/hc/engine/internal/assure/manifest"
)

// Outcome is how one candidate went.
type Outcome int

// Outcomes.
const (
	NotCompared Outcome = iota
	Equal
	Diverged
	// Stuck means that only the target failed to give an observation. That ends the search, and is too slow to minimise.
	Stuck
)

// Plan is one search. T is whatever Try returns beside the outcome.
type Plan[T any] struct {
	manifest.Effort
	// Seeds is the corpus, and then the members of the finite domain.
	Seeds       []manifest.Input
	Literals    literals.Found
	ShrinkSteps int
	// Workers is how many candidates may be tried at once. Unless time runs out, the result does not depend on it.
	Workers int
	// Try gets candidates with the ids search-N and shrink-N, and their seed's initial state. It must not change them.
	Try func(ctx context.Context, candidate manifest.Input) (Outcome, T)
}

// Counterexample is an input that diverges.
type Counterexample struct {
	Original struct {
		ID          string `json:"id"`
		Input       any    `json:"input"`
		DerivedFrom string `json:"derived_from"`
		Mutation    string `json:"mutation"`
		Size        int    `json:"size"`
	} `json:"original"`
	Minimized struct {
		Input       any `json:"input"`
		ShrinkSteps int `json:"shrink_steps"`
		Size        int `json:"size"`
	} `json:"minimized"`
	Seed        int64  `json:"seed"`
	TraceDigest string `json:"trace_digest"`
}

// Result is what a search did.
type Result[T any] struct {
	// Tried has what Try returned for each candidate in order, up to the one that diverged, and then for
	// the minimised input if that is another. Candidates that workers tried ahead are not there.
	Tried []T
	// Counterexample is nil if none was found.
	Counterexample *Counterexample
}

// Run fails only if ctx ends.
func Run[T any](ctx context.Context, plan Plan[T]) (*Result[T], error) {
	s := &searcher[T]{Plan: plan, settled: map[identity]bool{}, trace: sha256.New()}
	s.begin("search", plan.Runs)
	result := &Result[T]{}
	found := s.first(ctx, candidates(plan.Seeds, plan.Literals, plan.Runs, plan.Seed), func(a *attempt[T]) bool {
		result.Tried = append(result.Tried, a.detail)
		return a.outcome == Diverged || a.outcome == Stuck
	})
	if found != nil {
		s.begin("shrink", plan.ShrinkSteps)
		smallest := found
		if found.outcome == Diverged {
			smallest = s.minimise(ctx, found)
		}
		if smallest != found {
			result.Tried = append(result.Tried, smallest.detail)
		}
		c := &Counterexample{Seed: plan.Seed, TraceDigest: hex.EncodeToString(s.trace.Sum(nil))}
		c.Original.ID, c.Original.Input, c.Original.Size = found.id, found.value, size(found.value)
		c.Original.DerivedFrom, c.Original.Mutation = found.seed.ID, found.mutation
		c.Minimized.Input, c.Minimized.Size, c.Minimized.ShrinkSteps = smallest.value, size(smallest.value), s.spent
		result.Counterexample = c
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return result, nil
}

type searcher[T any] struct {
	Plan[T]
	// settled and trace never hold a candidate that was only tried ahead.
	settled map[identity]bool
	trace   hash.Hash

	phase         string
	spent, budget int
	began         time.Time
}

type attempt[T any] struct {
	candidate
	id      string
	outcome Outcome
	detail  T
	done    chan struct{}
}

func (s *searcher[T]) begin(phase string, budget int) {
	s.phase, s.spent, s.budget, s.began = phase, 0, budget, time.Now()
}

// mayStart reports whether the phase can afford its nth candidate. There is always time for the first.
func (s *searcher[T]) mayStart(ctx context.Context, n int) bool {
	return ctx.Err() == nil && n <= s.budget && (n == 1 || time.Since(s.began).Seconds() < s.Seconds)
}

// first tries new candidates, several at once, and returns the earliest that accept wants. accept sees them in order.
func (s *searcher[T]) first(ctx context.Context, all iter.Seq[candidate], accept func(*attempt[T]) bool) *attempt[T] {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var queue []*attempt[T]
	settleDownTo := func(length int) *attempt[T] {
		for len(queue) > length {
			a := queue[0]
			<-a.done
			queue, s.spent, s.settled[a.identity] = queue[1:], s.spent+1, true
			_, _ = fmt.Fprintf(s.trace, "%s %x %d\n", a.id, a.identity, a.outcome)
			if accept(a) {
				return a
			}
		}
		return nil
	}
	started := map[identity]bool{}
	for c := range all {
		n := s.spent + len(queue) + 1
		if !s.mayStart(ctx, n) {
			break
		} else if s.settled[c.identity] || started[c.identity] {
			continue
		}
		a := &attempt[T]{candidate: c, id: fmt.Sprintf("%s-%d", s.phase, n), done: make(chan struct{})}
		queue, started[c.identity] = append(queue, a), true
		running.Go(func() {
			defer close(a.done)
			a.outcome, a.detail = s.Try(ctx, manifest.Input{ID: a.id, Value: a.value, State: a.seed.State})
		})
		if found := settleDownTo(max(s.Workers, 1) - 1); found != nil {
			return found
		}
	}
	return settleDownTo(0)
}
