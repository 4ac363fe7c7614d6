package hint

import (
	"fmt"
	"slices"
	"testing"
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
