package search

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/hc/hc/engine/internal/assure/literals"
	"github.com/hc/hc/engine/internal/assure/manifest"
)

// noise is more literals than any budget here can try.
func noise() (lines []literals.Line) {
	for i := range 1000 {
		lines = append(lines, literals.Line{integer(big.NewInt(int64(100_000 + 10*i)))})
	}
	return lines
}

func TestALiteralReachesItsBranch(t *testing.T) {
	for _, c := range []struct{ seed, line, diverges string }{
		{`{"a":1,"b":2,"n":3}`, `[4711]`, `"n":4711}`},
		{`{"n":3}`, `[4711]`, `"n":4712}`},
		{`{"n":3}`, `[4711]`, `"n":-4711}`},
		{`{"n":2.5}`, `[4711]`, `"n":4711.0}`},
		{`["--size","3x4"]`, `[4711]`, `"3x4711"`},
		{`{"items":[{"sku":"a"},{"sku":"b"}]}`, `["gift"]`, `"gift"`},
		{`{"s":"x"}`, `["gift"]`, `"giftx"`},
		{`{"n":3}`, `["coupon"]`, `"coupon":true`},
		{`{"s":"x"}`, `[37]`, `"x` + strings.Repeat("a", 36) + `"`},
		{`[7]`, `[37]`, `[` + strings.Repeat("7,", 37) + `7]`},
		{`{"m":1,"n":3,"tier":"basic"}`, `[4711,"gold"]`, `"n":4711,"tier":"gold"`},
	} {
		plan := planFor(func(input any) bool { return strings.Contains(show(input), c.diverges) }, parse(c.seed))
		if run(t, plan).Counterexample != nil {
			t.Errorf("%s needs no literal", c.diverges)
		}
		plan.Literals = literals.Found{Suspect: []literals.Line{parse(c.line).([]any)}, Changed: noise(), Others: noise()}
		if run(t, plan).Counterexample == nil {
			t.Errorf("%s with %s does not reach %s", c.seed, c.line, c.diverges)
		}
	}
}

func TestALiteralPicksAMemberOfALargeDomain(t *testing.T) {
	plan := planFor(nIs("4711", 0))
	for i := range 10000 {
		plan.Seeds = append(plan.Seeds, manifest.Input{ID: fmt.Sprintf("f-%04d", i+1), Value: map[string]any{"n": integer(big.NewInt(int64(i)))}})
	}
	plan.Literals.Others = []literals.Line{{parse("4711")}}
	if found := run(t, plan).Counterexample; found == nil || found.Original.Mutation != "literal 4711 at /n" {
		t.Errorf("got %+v", found)
	}
}

func TestLiteralsLeaveRunsForBoundariesAndMutants(t *testing.T) {
	plan := planFor(never, parse(`{"n":3,"s":"x"}`))
	plan.Literals = literals.Found{Suspect: noise(), Changed: noise(), Others: noise()}
	tried := show(run(t, plan).Tried)
	for _, value := range []string{`"n":9223372036854775807`, `"s":null`, `"nested"`} {
		if !strings.Contains(tried, value) {
			t.Errorf("%s was not tried", value)
		}
	}
}
