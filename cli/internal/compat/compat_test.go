package compat

import (
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/engine"
)

func TestPersonalityComesFromTheFileName(t *testing.T) {
	for _, c := range []struct {
		program, personality string
		serves               bool
	}{
		{"/usr/bin/honestcode", "honestcode", false},
		{`C:\Tools\Invara-MCP.EXE`, "invara", true},
		{"honestcode-mcp", "honestcode", true},
		{"/invara/hc", "", false},
		{"hc-mcp", "", false},
		{"", "", false},
	} {
		if personality, serves := PersonalityOf(c.program); personality != c.personality || serves != c.serves {
			t.Errorf("%q gives %q, %v", c.program, personality, serves)
		}
	}
}

func TestListsAreSpread(t *testing.T) {
	got := SpreadLists(strings.Fields("dead-code --ignore a b --entrypoints --root r -- --ignore c"))
	if want := strings.Fields("dead-code --ignore=a --ignore=b --root r -- --ignore c"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestInvaraListsWhatAReplayChanged(t *testing.T) {
	replay := &engine.Replay{Decision: engine.Decision{Status: "BLOCK", Reason: "r", DecidedBy: "failed"}, StoredStatus: "PASS", StoredReason: "r"}
	got, err := InvaraText("replay", replay, "hc's")
	const want = "\n\nMISMATCH verdict changed:\n  status: PASS -> BLOCK\n  decided_by: None -> failed\n\n  stored:     PASS: r\n  recomputed: BLOCK: r\n"
	if err != nil || !strings.HasSuffix(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
