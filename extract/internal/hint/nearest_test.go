package hint

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/extract/similarity"
)

func TestBestOffersOnlyANearPublicName(t *testing.T) {
	names := []string{"refresh", "refresh_access_token", "_refresh_tokens", "close", "_size"}
	for wanted, want := range map[string]string{"refresh_token": "refresh_access_token", "Close": "close", "size": "_size", "upload": ""} {
		if got := Best(wanted, names); got != want {
			t.Errorf("for %s: got %q, want %q", wanted, got, want)
		}
	}
}

func TestLettersInCommonByChanceMakeNoSuggestion(t *testing.T) {
	names := []string{"netrc", "length", "requests", "startswith", "get_user_name", "yaml", "toml", "pants", "pants_core"}
	for wanted, want := range map[string][2]string{
		"torch": {"", ""}, "lenght": {"length", "length"}, "request": {"requests", "requests"}, "yml": {"yaml", ""},
		"beginswith": {"", ""}, "startWith": {"startswith", "startswith"}, "username": {"get_user_name", ""}, "pandas": {"pants", ""},
	} {
		if got := [2]string{Best(wanted, names), BestPackage(wanted, slices.Clone(names))}; got != want {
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

func TestTheCheapBoundDropsNoNameThatAFullComparisonWouldRank(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("aabbcAB_1é")
	word := func() string {
		runes := make([]rune, 1+random.IntN([]int{6, 12, 120}[random.IntN(3)]))
		for i := range runes {
			runes[i] = letters[random.IntN(len(letters))]
		}
		return strings.ReplaceAll(string(runes), "é", []string{"é", "e", "e"}[random.IntN(3)])
	}
	for range 200 {
		wanted, names, want := word(), []string{}, []candidate{}
		for range 40 {
			name := word()
			c := candidate{name, similarity.Ratio(fold(wanted), fold(name))}
			if names = append(names, name); isOffered(wanted, name) && !slices.Contains(want, c) {
				want = append(want, c)
			}
		}
		slices.SortFunc(want, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(b.similarity, a.similarity), cmp.Compare(a.name, b.name))
		})
		if got := ranked(wanted, [][]string{names}, 3, 0, nil); !slices.Equal(got, want[:3]) {
			t.Fatalf("for %s: got %v, want %v", wanted, got, want[:3])
		}
	}
}
