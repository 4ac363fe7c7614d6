//go:build unix

package main

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestLedger_StoredLedgersAreReadReplayedAndAppendedTo(t *testing.T) {
	const invaras = "BLOCK,3\nHUMAN_REVIEW,1\nPASS,2\nUNVERIFIABLE,2\n"
	const ours = "BLOCK,7\nHUMAN_REVIEW,1\nPASS,4\nUNVERIFIABLE,2\n"
	for _, fixture := range []struct {
		name, passing, statuses              string
		contracts, replayed, skipped, others int
	}{
		{"invara-0.1.0", "passes", invaras, 6, 0, 8, 0},
		{"invara-0.3.0", "passes", invaras, 6, 8, 0, 0},
		{"invara-edited", "passes", invaras, 6, 5, 3, 18},
		{"hc-1", "folder", ours, 7, 14, 0, 6},
		{"hc-release-1", "folder", ours, 7, 14, 0, 6},
	} {
		t.Run(fixture.name, func(t *testing.T) {
			s := copyOfLedger(t, fixture.name)
			original, before, others := s.read(s.path), s.sound(), 0
			for _, chain := range before.Others {
				others += chain.Count
			}
			if before.Counts["contract"] != fixture.contracts || before.Counts["verdict"] != fixture.replayed+fixture.skipped || others != fixture.others {
				t.Fatalf("found %+v", before)
			}
			replays := func(more int) {
				s.hc(0, fmt.Sprintf("\"replayed\": %d,\n  \"skipped\": %d,", fixture.replayed+more, fixture.skipped), "replay", "--all", "--format", "json")
			}
			replays(0)
			s.hc(0, "UNVERIFIABLE", "list")
			s.hc(0, "요금", "show", fixture.passing)
			s.hc(0, "(고정)", "log", fixture.passing)
			s.write(".venv/pyvenv.cfg", "version = 3.13.0\n")
			s.write(".venv/lib/python3.13/site-packages/empty.py", "")
			s.hc(0, fixture.statuses, "query", "--format", "csv", "select status, count(*) from verdicts group by status order by status")
			if s.read(s.path) != original {
				t.Fatal("reading changed the file")
			}

			const foreign = "SELECT name, sql FROM sqlite_master WHERE tbl_name LIKE 'assurance%' ORDER BY name"
			_, definitions := s.rows(foreign)
			s.write("요금표 é.txt", "10\n")
			s.write("tests/é.txt", "one\n")
			s.write("tests/b.txt", "two\n")
			s.hc(0, "recorded", "judge", fixture.passing, "--commit")
			s.seal("new", "false")
			s.hc(1, "recorded", "judge", "new", "--commit")
			replays(2)
			after := s.sound(before.Heads["contract"], before.Heads["verdict"])
			if _, now := s.rows(foreign); !reflect.DeepEqual(before.Others, after.Others) || !reflect.DeepEqual(definitions, now) {
				t.Errorf("the other chains were %v, and are %v", before.Others, after.Others)
			}
		})
	}
}

func TestLedger_Format2IsReplayedAndJudged(t *testing.T) {
	s := copyOfLedger(t, "hc-2")
	s.hc(0, "replayed 16 verdict(s): every verdict matches", "replay", "--all")
	s.hc(0, "BLOCK,9\nHUMAN_REVIEW,2\nPASS,3\nUNVERIFIABLE,2\n", "query", "--format", "csv", "select status, count(*) from verdicts group by status order by status")
	s.hc(0, "test_fare,failed,skipped", "query", "--format", "csv", "select test, sealed, outcome from test_results where verdict_seq = 2")
	s.hc(0, "fares.py,3", "query", "--format", "csv", "select file, line from executed_lines where not executed")

	s.write("fares.py", "def fare(km):\n    return 3 * km\n")
	s.write("tests/test_fares.py", "from fares import fare\ndef test_fare(): assert fare(12) == 36\ndef test_old(): assert fare(0) == 0\n")
	s.write("junit.txt", `<testsuite><testcase classname="tests.test_fares" name="test_fare"/><testcase classname="tests.test_fares" name="test_old"/></testsuite>`)
	s.hc(2, "it belongs with the ledger", "judge", "tests")
	s.must(os.CopyFS(s.path+"-sources", os.DirFS("../../testdata/ledgers/hc-2.db-sources")))
	s.hc(0, "PASS", "judge", "tests", "--commit")
	s.sound()
}

func TestLedger_RowsOfEarlyVersionsAreNeverFilledIn(t *testing.T) {
	s := copyOfLedger(t, "invara-edited")
	s.hc(3, "REFUSED no_current_stored", "replay", "fails")
	s.hc(0, `"stored_decided_by": null`, "replay", "unrunnable", "--format", "json")
	if first, _, _ := strings.Cut(s.hc(0, "[passed]", "log", "passes"), "\n"); !strings.HasSuffix(first, "PASS") {
		t.Errorf("a row with no decided_by is logged as %q", first)
	}
}

func TestLedger_ANewerFormatIsRefusedAndLeftAlone(t *testing.T) {
	s := copyOfLedger(t, "hc-1")
	s.exec("UPDATE hc_meta SET value = '2'; PRAGMA journal_mode = DELETE")
	original := s.read(s.path)
	for _, command := range [][]string{{"chain"}, {"list"}, {"replay", "--all"}, {"judge", "folder", "--commit"}, {"seal", s.task("new", "true")}} {
		s.hc(3, "has format 2, and this hc reads up to 1: upgrade hc", command...)
	}
	if s.read(s.path) != original {
		t.Error("the file changed")
	}
	for _, newer := range []struct{ table, column, key string }{
		{"verdict", "observations_json", "format"}, {"verdict", "detail_json", "rule_version"}, {"contract", "contract_json", "format"},
	} {
		s := newLedger(t)
		s.seal("t", "true")
		if newer.table == "verdict" {
			s.hc(0, "recorded", "judge", "t", "--commit")
		}
		s.exec(fmt.Sprintf(`UPDATE %s SET %s = replace(%[2]s, '"%s":1', '"%[3]s":99')`, newer.table, newer.column, newer.key))
		s.rehash(newer.table)
		s.hc(3, "upgrade hc", "replay", "--all")
	}
}
