package commands

import (
	"runtime/debug"
	"testing"
)

func TestTheCommitFollowsTheVersion(t *testing.T) {
	modified := debug.BuildSetting{Key: "vcs.modified", Value: "true"}
	revision := debug.BuildSetting{Key: "vcs.revision", Value: "0123456789abcdef"}
	for want, settings := range map[string][]debug.BuildSetting{"": {modified}, "+0123456789ab": {revision}, "+0123456789ab.dirty": {revision, modified}} {
		if got := commitOf(&debug.BuildInfo{Settings: settings}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
