package contract

import (
	"strings"
	"testing"

	"github.com/hc/hc/engine/internal/ledger"
)

func TestPageWordsEachOutcome(t *testing.T) {
	for _, c := range []struct {
		status  string
		item    Item
		replay  *Replay
		want    []string
		notices int
	}{
		{Pass, Item{Ran: true, ExitCode: new(1)}, &Replay{Decision: Decision{Status: Block}}, []string{"Do not rely on this verdict", ">Mismatch<"}, 1},
		{Block, Item{Ran: true, ExitCode: new(1)}, &Replay{Matches: true}, []string{"failed its checks", ">Failed<", "exit code 1."}, 0},
		{Unverifiable, Item{Detail: "timed out"}, nil, []string{"This is not a pass", ">Not completed<", "timed out", ">Not possible<"}, 0},
	} {
		c.item.ID = "a"
		d := &reportData{contract: &sealed{Terms: Terms{DoneWhen: []Check{{ID: "a"}}}}, log: &Log{}, audit: &ledger.Audit{}, replay: c.replay}
		d.latest = &recorded{verdict: verdict{Decision: Decision{Status: c.status}}, seen: observations{Items: []Item{c.item}}, record: verdictRecord(t)}
		for _, want := range c.want {
			if !strings.Contains(d.document(), want) {
				t.Errorf("the page for %s lacks %q", c.status, want)
			}
		}
		if notices := d.newPage().Notices; len(notices) != c.notices {
			t.Errorf("%s: notices %q", c.status, notices)
		}
	}
}

func verdictRecord(t *testing.T) (record ledger.Record) {
	err := ledger.Ledger(t.TempDir()+"/ledger.db").Write(t.Context(), func(tx *ledger.Tx) (err error) {
		record, err = tx.Append(ledger.Verdicts, "T", "", "", "{}", "{}", 1.0)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return record
}
