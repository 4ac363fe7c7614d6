package accuracy

import (
	"reflect"
	"strings"
	"testing"

	"github.com/hc/hc/cli/hcbench/internal/checker"
	"github.com/hc/hc/cli/hcbench/internal/plant"
)

type reports = []checker.Report

func at(line int) plant.Place { return plant.Place{File: "a.py", Line: line} }

func alarm(line int, message string) checker.Report {
	return checker.Report{Place: at(line), Message: message, Alarm: true}
}

func likely(line int) checker.Report {
	return checker.Report{Place: at(line), Message: "maybe", Alarm: true, Likely: true}
}

func remark(line int) checker.Report { return checker.Report{Place: at(line), Message: "bad type"} }

// survey has an invention on each of the first lines, and an absent import on line 90.
func survey(inventions int) plant.Result {
	s := plant.Result{Absent: []plant.Place{at(90)}}
	for i := range inventions {
		s.Inventions = append(s.Inventions, plant.Invention{Place: at(i + 1), Kind: "method"})
	}
	return s
}

func scored(t *testing.T, released, planted reports) *Scoreboard {
	t.Helper()
	board := &Scoreboard{Inventions: 3}
	if err := board.add(checker.HC, survey(3), released, planted); err != nil {
		t.Fatal(err)
	}
	return board
}

func TestWhatCountsAsACatch(t *testing.T) {
	for name, c := range map[string]struct {
		released, planted  reports
		caught, withLikely int
	}{
		"silence":         {nil, nil, 0, 0},
		"another line":    {nil, reports{alarm(50, "x")}, 0, 0},
		"any new report":  {nil, reports{remark(1)}, 1, 1},
		"two on one line": {nil, reports{alarm(1, "x"), alarm(1, "y")}, 1, 1},
		"an old report":   {reports{alarm(1, "x")}, reports{alarm(1, "x")}, 0, 0},
		"one of two old":  {reports{alarm(1, "x"), alarm(1, "y")}, reports{alarm(1, "y")}, 0, 0},
		"reworded":        {reports{alarm(1, "x")}, reports{alarm(1, "y")}, 1, 1},
		"repeated":        {reports{alarm(1, "x")}, reports{alarm(1, "x"), alarm(1, "x")}, 1, 1},
		"only likely":     {nil, reports{alarm(1, "x"), likely(2)}, 1, 2},
	} {
		board := scored(t, c.released, c.planted)
		sure, all := board.row(checker.HC), board.row(checker.HCLikely)
		if sure.Caught != c.caught || sure.CaughtByKind["method"] != c.caught || all.Caught != c.withLikely ||
			len(board.ListMisses()) != 3-c.caught {
			t.Errorf("%s: got %+v and %+v", name, sure, all)
		}
	}
}

func TestAlarmsAreCountedByLineAndAbsentImportsApart(t *testing.T) {
	board := scored(t, reports{alarm(8, "z"), remark(7), alarm(7, "x"), alarm(7, "y"), remark(9), likely(10), alarm(90, "gone")}, nil)
	want := "hc: a.py:7: x\nhc: a.py:8: z\nhc+likely: a.py:7: x\nhc+likely: a.py:8: z\nhc+likely: a.py:10: maybe\n"
	if got, row := board.ListAlarms().String(), board.row(checker.HC); got != want || row.AlarmCount != 2 || row.Absent != 1 {
		t.Errorf("got %+v and\n%s", row, got)
	}
}

func TestAPeerWithRenamedRulesIsRefused(t *testing.T) {
	var planted reports
	for line := range 20 {
		planted = append(planted, remark(line+1))
	}
	if err := new(Scoreboard).add("ty", survey(20), nil, planted); err == nil {
		t.Error("a peer none of whose catches would be an alarm was scored")
	}
	if err := new(Scoreboard).add("ty", survey(20), nil, append(planted, alarm(5, "x"))); err != nil {
		t.Error(err)
	}
}

func TestGate(t *testing.T) {
	bug := alarm(40, "real")
	baseline := Baseline{Inventions: 3, Caught: 1, CaughtWithLikely: 2, Bugs: []KnownBug{{bug.Place, "real", "raises"}}}
	usual := reports{alarm(1, "x"), likely(2)}
	for _, c := range []struct {
		released, planted reports
		want              string
	}{
		{reports{bug}, usual, ""},
		{nil, reports{alarm(1, "x"), alarm(2, "x"), alarm(3, "x")}, ""},
		{reports{alarm(41, "false")}, usual, "an alarm has no reason in the baseline: a.py:41: false"},
		{reports{likely(41)}, usual, "1 alarms of confidence likely, up from 0"},
		{nil, reports{likely(1), likely(2)}, "hc caught 0 inventions, down from 1"},
		{nil, reports{alarm(1, "x")}, "hc+likely caught 1 inventions, down from 2"},
	} {
		if got := strings.Join(baseline.Failures(scored(t, c.released, c.planted)), "\n"); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}

	board := scored(t, reports{bug, alarm(41, "false")}, nil)
	updated := baseline.Updated(board)
	want := Baseline{Inventions: 3, Bugs: []KnownBug{baseline.Bugs[0], {at(41), "false", ""}}}
	if !reflect.DeepEqual(updated, want) || len(updated.Failures(board)) != 1 {
		t.Errorf("an update must keep reasons, and not excuse a new alarm: got %+v", updated)
	}
}
