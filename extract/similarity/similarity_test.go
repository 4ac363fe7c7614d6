package similarity

import (
	"math"
	"testing"
)

func TestRatioIsThatOfDifflib(t *testing.T) {
	// The figures are SequenceMatcher(None, a, b).ratio().
	for pair, want := range map[[2]string]float64{
		{"refresh_token", "refresh_access_token"}: 26.0 / 33, {"abcd", "bcde"}: 0.75, {"tide", "diet"}: 0.25, {"a", "b"}: 0,
	} {
		if got := Ratio([]rune(pair[0]), []rune(pair[1])); math.Abs(got-want) > 1e-9 {
			t.Errorf("%v: got %v, want %v", pair, got, want)
		}
	}
}
