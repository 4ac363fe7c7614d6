package contract

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/hc/hc/engine/internal/sqldb"
)

// fixedCode gives a finding for each of its words.
type fixedCode struct {
	Code
	findings string
	sealed   Code
	whole    bool
}

func (c fixedCode) Query(context.Context, string) (*sqldb.Result, error) {
	result := &sqldb.Result{Columns: []string{"fingerprint"}}
	for _, word := range strings.Fields(c.findings) {
		result.Rows = append(result.Rows, []any{word})
	}
	return result, nil
}

func (c fixedCode) AsSealed(context.Context, time.Time) (Code, bool, error) {
	return c.sealed, c.whole, nil
}

func TestAnUpgradeBlocksOnlyTheWork(t *testing.T) {
	then := fixedCode{findings: "old"}
	for name, c := range map[string]struct {
		code         fixedCode
		expect, want string
	}{
		"the same build":        {fixedCode{findings: "old"}, "no_new_rows", "fingerprint=old"},
		"newly caught":          {fixedCode{findings: "old", sealed: then, whole: true}, "no_new_rows", ""},
		"newly made":            {fixedCode{findings: "old new", sealed: then, whole: true}, "no_new_rows", "fingerprint=new"},
		"old code lost":         {fixedCode{findings: "old", sealed: then}, "no_new_rows", "unrunnable"},
		"lost, but surely new":  {fixedCode{findings: "old new", sealed: then}, "no_new_rows", "fingerprint=new"},
		"perhaps to be removed": {fixedCode{findings: "old", sealed: then, whole: true}, "empty", "unrunnable"},
	} {
		o := &observer{contract: &sealed{}, tables: c.code}
		rows, _, _ := o.groupsOf(t.Context(), c.code, "")
		changes, err := o.changesAcrossBuilds(t.Context(), Check{Expect: c.expect}, &seal{}, rows)
		got := ""
		for _, change := range changes {
			got += change.Text
		}
		if err != nil {
			got = "unrunnable"
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
