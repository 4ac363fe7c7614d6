package hint

import (
	"fmt"
	"math"
	"testing"
)

func TestSimilarityIsThatOfDifflib(t *testing.T) {
	// The figures are SequenceMatcher(None, a, b).ratio().
	for pair, want := range map[[2]string]float64{
		{"refresh_token", "refresh_access_token"}: 26.0 / 33, {"abcd", "bcde"}: 0.75, {"tide", "diet"}: 0.25, {"a", "b"}: 0,
	} {
		if got := similarity(fold(pair[0]), fold(pair[1])); math.Abs(got-want) > 1e-9 {
			t.Errorf("%v: got %v, want %v", pair, got, want)
		}
	}
}

func TestBestOffersOnlyANearPublicName(t *testing.T) {
	names := []string{"refresh", "refresh_access_token", "_refresh_tokens", "close", "_size"}
	for wanted, want := range map[string]string{"refresh_token": "refresh_access_token", "Close": "close", "size": "_size", "upload": ""} {
		if got := Best(wanted, names); got != want {
			t.Errorf("for %s: got %q, want %q", wanted, got, want)
		}
	}
}

func TestListIsBoundedWithTheNearestFirst(t *testing.T) {
	names := []string{"join", "join", "joined_up"}
	for i := range 20 {
		names = append(names, fmt.Sprintf("a%02d", i))
	}
	if got, want := List("joinn", names), `["join","joined_up","a00","a01","a02","a03","a04","a05"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
