package hint

import (
	"fmt"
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

func TestListIsBoundedWithTheNearestFirst(t *testing.T) {
	names := []string{"join", "join", "joined_up"}
	for i := range 20 {
		names = append(names, fmt.Sprintf("a%02d", i))
	}
	if got, want := List("joinn", names), `["join","joined_up","a00","a01","a02","a03","a04","a05"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
