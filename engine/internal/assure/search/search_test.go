package search

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/big"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/manifest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func parse(text string) any {
	value, err := exact.Parse([]byte(text))
	if err != nil {
		panic(err)
	}
	return value
}

func show(value any) string { return string(exact.Marshal(value)) }

// planFor returns a plan with the default budgets, whose Try gives back the candidate.
func planFor(diverges func(any) bool, seeds ...any) Plan[manifest.Input] {
	plan := Plan[manifest.Input]{Effort: manifest.Effort{Runs: 200, Seconds: 600}, ShrinkSteps: 500, Workers: 1}
	for i, value := range seeds {
		plan.Seeds = append(plan.Seeds, manifest.Input{ID: fmt.Sprint("seed-", i), Value: value})
	}
	plan.Try = func(_ context.Context, candidate manifest.Input) (Outcome, manifest.Input) {
		if diverges(candidate.Value) {
			return Diverged, candidate
		}
		return Equal, candidate
	}
	return plan
}

func run(t rapid.TB, plan Plan[manifest.Input]) *Result[manifest.Input] {
	result, err := Run(context.Background(), plan)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func field(input any, key string) any {
	object, _ := input.(map[string]any)
	return object[key]
}

// nIs holds for inputs whose n compares to a bound in one of some ways.
func nIs(bound string, signs ...int) func(any) bool {
	return func(input any) bool {
		n, isNumber := field(input, "n").(json.Number)
		return isNumber && slices.Contains(signs, exact.Rat(n).Cmp(exact.Rat(json.Number(bound))))
	}
}

func never(any) bool { return false }

func TestOrderIsSeedsThenTiers(t *testing.T) {
	var got []string
	for _, tried := range run(t, planFor(never, parse(`[5]`), parse(`[6]`))).Tried[:19] {
		got = append(got, show(tried.Value))
	}
	want := `[5] [6] [4] [7] [0] [1] [-1] [-5] [-6] [10] [2147483647] [2147483648] [9223372036854775807] [-9223372036854775808] [12] null [] [null]`
	if text := strings.Join(got[:18], " "); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func TestMinimisingEndsOnTheBoundary(t *testing.T) {
	for _, c := range []struct {
		seed, want string
		diverges   func(any) bool
	}{
		{`{"n":3,"note":"x","tags":[1,2]}`, `{"n":1000}`, nIs("1000", 0, 1)},
		{`{"n":3}`, `{"n":-77778}`, nIs("-77777", -1)},
		{`{"n":3}`, `{"n":1234567890123456789}`, nIs("1234567890123456789", 0, 1)},
		{`{"n":2.5}`, `{"n":1000}`, nIs("1000", 0, 1)},
		{`{"s":"aa"}`, `{"s":"` + strings.Repeat("a", 100) + `"}`, func(input any) bool {
			s, _ := field(input, "s").(string)
			return strings.Count(s, "a") >= 100
		}},
		{`[1,"x",[true,7],4]`, `[[true]]`, func(input any) bool { return strings.Contains(show(input), "true") }},
	} {
		found := run(t, planFor(c.diverges, parse(c.seed))).Counterexample
		if found == nil || show(found.Minimized.Input) != c.want {
			t.Errorf("from %s: got %+v, want %s", c.seed, found, c.want)
		}
	}
}

func TestALargeDomainLeavesRunsForItsEdges(t *testing.T) {
	for bound, mutation := range map[string]string{"10000": "boundary 10000 at /n", "1000000": "boundary 2147483647 at /n"} {
		plan := planFor(nIs(bound, 0, 1), parse(`{"n":17,"from":"corpus"}`))
		for i := range 10000 {
			plan.Seeds = append(plan.Seeds, manifest.Input{ID: fmt.Sprintf("f-%04d", i+1), Value: map[string]any{"n": integer(big.NewInt(int64(i)))}})
		}
		result := run(t, plan)
		if found := result.Counterexample; found == nil || found.Original.Mutation != mutation || show(found.Minimized.Input) != `{"n":`+bound+`}` {
			t.Fatalf("bound %s: got %+v", bound, found)
		}
		if got := show([]any{result.Tried[0].Value, result.Tried[1].Value, result.Tried[99].Value}); got != `[{"from":"corpus","n":17},{"n":0},{"n":9999}]` {
			t.Errorf("the spread of seeds has %s", got)
		}
	}
}

func TestBudgets(t *testing.T) {
	plan := planFor(never, parse(`{"n":1,"s":"x"}`))
	if tried := run(t, plan).Tried; len(tried) != plan.Runs || tried[199].ID != "search-200" {
		t.Errorf("tried %d of %d", len(tried), plan.Runs)
	}
	plan.Seconds = 1e-12
	if tried := run(t, plan).Tried; len(tried) != 1 {
		t.Errorf("tried %d with no time", len(tried))
	}
	plan = planFor(nIs("1000", 1), parse(`{"n":1}`))
	plan.ShrinkSteps = 4
	if steps := run(t, plan).Counterexample.Minimized.ShrinkSteps; steps != 4 {
		t.Errorf("took %d of 4 steps", steps)
	}
	if result := run(t, planFor(never)); result.Tried != nil {
		t.Errorf("tried %v with no seeds", result.Tried)
	}
}

func TestAStuckTargetIsNotMinimisedAndKeepsItsSeedsState(t *testing.T) {
	plan := planFor(never, parse(`{"n":5}`), parse(`{"n":5}`))
	plan.Seeds[1].State = &manifest.State{}
	plan.Try = func(_ context.Context, candidate manifest.Input) (Outcome, manifest.Input) {
		if candidate.State != nil && nIs("5", 1)(candidate.Value) {
			return Stuck, candidate
		}
		return NotCompared, candidate
	}
	found := run(t, plan).Counterexample
	if found == nil || found.Original.DerivedFrom != "seed-1" || found.Minimized.ShrinkSteps != 0 || show(found.Minimized.Input) != `{"n":6}` {
		t.Errorf("got %+v", found)
	}
}

func TestWorkersThatRanAheadAreStopped(t *testing.T) {
	plan := planFor(never, parse(`1`))
	plan.Workers, plan.ShrinkSteps = 4, 0
	plan.Try = func(ctx context.Context, candidate manifest.Input) (Outcome, manifest.Input) {
		if candidate.ID != "search-1" {
			<-ctx.Done()
		}
		return Diverged, candidate
	}
	if result := run(t, plan); len(result.Tried) != 1 {
		t.Errorf("tried %v", result.Tried)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, plan); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSplitmixGivesTheReferenceValues(t *testing.T) {
	if random := new(splitmix(0)); random.next() != 0xe220a8397b1dcdaf || random.next() != 0x6e789e6aa1b965f4 {
		t.Error("the sequence is another")
	}
}

func values(depth int) *rapid.Generator[any] {
	leaves := rapid.OneOf(
		rapid.Map(rapid.Int64(), func(n int64) any { return integer(big.NewInt(n)) }),
		rapid.Map(rapid.Float64(), func(f float64) any { return fractional(f) }),
		rapid.StringN(0, 6, -1).AsAny(), rapid.SampledFrom([]any{nil, true, parse("1e400")}))
	if depth == 0 {
		return leaves
	}
	return rapid.OneOf(leaves, rapid.SliceOfN(values(depth-1), 1, 3).AsAny(), rapid.MapOfN(rapid.SampledFrom([]string{"n", "a/b", ""}), values(depth-1), 1, 3).AsAny())
}

// drawPlan gives systems that diverge on an arbitrary share of all inputs.
func drawPlan(t *rapid.T) (Plan[manifest.Input], func(any) bool) {
	share := rapid.SampledFrom([]string{"", "04", "1", "8"}).Draw(t, "share")
	diverges := func(input any) bool { return exact.Digest(input) < share }
	plan := planFor(diverges, rapid.SliceOfN(values(2), 1, 3).Draw(t, "seeds")...)
	plan.Runs, plan.Seed, plan.ShrinkSteps = rapid.IntRange(1, 120).Draw(t, "runs"), rapid.Int64().Draw(t, "seed"), rapid.IntRange(0, 80).Draw(t, "steps")
	return plan, diverges
}

// weight orders inputs by their length with every number as 0, and then by the size of their numbers.
func weight(input any) (length int, magnitude *big.Rat) {
	length, magnitude = size(input), new(big.Rat)
	for _, at := range sitesOf(input) {
		if n, isNumber := at.value.(json.Number); isNumber {
			length -= len(n) - 1
			magnitude.Add(magnitude, new(big.Rat).Abs(exact.Rat(n)))
		}
	}
	return length, magnitude
}

func TestAMinimisedCounterexampleStillDivergesAndIsNoLarger(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plan, diverges := drawPlan(t)
		try, seen, seeds := plan.Try, map[string]bool{}, show(plan.Seeds)
		plan.Try = func(ctx context.Context, candidate manifest.Input) (Outcome, manifest.Input) {
			text := show(candidate.Value)
			if seen[text] || !reflect.DeepEqual(parse(text), candidate.Value) {
				t.Errorf("%s is tried twice, or is not in normal spelling", text)
			}
			seen[text] = true
			return try(ctx, candidate)
		}
		result := run(t, plan)
		if show(plan.Seeds) != seeds {
			t.Fatal("the seeds were changed")
		}
		if found := result.Counterexample; found != nil {
			length, magnitude := weight(found.Minimized.Input)
			wasLength, wasMagnitude := weight(found.Original.Input)
			isNoLarger := length < wasLength || length == wasLength && (magnitude.Cmp(wasMagnitude) <= 0 || found.Minimized.Size < found.Original.Size)
			if !isNoLarger || !diverges(found.Minimized.Input) || show(result.Tried[len(result.Tried)-1].Value) != show(found.Minimized.Input) {
				t.Fatalf("got %+v", found)
			}
		}
	})
}

func TestAnyNumberOfWorkersAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		plan, _ := drawPlan(t)
		alone, try := run(t, plan), plan.Try
		plan.Try = func(ctx context.Context, candidate manifest.Input) (Outcome, manifest.Input) {
			if exact.Digest(candidate.ID) < "1" {
				time.Sleep(50 * time.Microsecond) // so that they finish out of order
			}
			return try(ctx, candidate)
		}
		for _, plan.Workers = range []int{2, 8} {
			if together := run(t, plan); !reflect.DeepEqual(alone, together) {
				t.Fatalf("%d workers: %s\n1 worker: %s", plan.Workers, show(together), show(alone))
			}
		}
	})
}
