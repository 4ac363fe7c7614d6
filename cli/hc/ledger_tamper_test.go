//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// refuses requires that chain names the problem, and that nothing else uses or changes the ledger.
func (s *ledger) refuses(problem, id string) {
	s.Helper()
	damaged := s.read(s.path)
	s.hc(1, problem, "chain")
	s.hc(3, "REFUSED store_corrupt", "judge", id, "--commit")
	s.hc(3, "REFUSED store_corrupt", "replay", "--all")
	if s.read(s.path) != damaged {
		s.Fatal("a damaged ledger was changed")
	}
}

// loosen drops a table's types and constraints, which would stop some edits.
func (s *ledger) loosen(table string) (columns []string, rows int) {
	columns, all := s.rows("SELECT * FROM " + table)
	s.exec(fmt.Sprintf("CREATE TABLE loose (%s); INSERT INTO loose SELECT * FROM %s; DROP TABLE %[2]s; ALTER TABLE loose RENAME TO %[2]s", strings.Join(columns, ", "), table))
	return columns, len(all)
}

// columnEdits returns expressions that change a column, most of them as little as can be.
func columnEdits(column string) []string {
	changes := []string{"NULL", "CAST(@ AS BLOB)"}
	switch {
	case column == "seq":
		return append(changes, "@ + 100", "@ * 1.0", "CAST(@ AS TEXT)")
	case strings.HasSuffix(column, "_at"):
		return append(changes, "@ + 0.0000003", "CAST(@ AS INTEGER)", "CAST(@ AS TEXT)", "9e999")
	case strings.HasSuffix(column, "_json"):
		changes = append(changes, "'{ ' || substr(@, 2)", "json_set(@, '$.extra', 1)")
	}
	return append(changes, "@ || ' '", "@ || char(0)", "@ || CAST(x'ff' AS TEXT)")
}

func TestLedger_EveryEditOfEveryChainIsDetected(t *testing.T) {
	for _, chain := range []struct{ fixture, table string }{
		{"hc-1", "contract"}, {"hc-1", "verdict"}, {"hc-1", "hc_dry_run"}, {"hc-1", "hc_review"},
		{"hc-session-1", "hc_session_event"}, {"hc-session-1", "hc_evidence"},
		{"invara-0.3.0", "contract"}, {"invara-edited", "verdict"},
		{"invara-edited", "assurance_manifest"}, {"invara-edited", "assurance_observation"}, {"invara-edited", "assurance_event"},
	} {
		t.Run(chain.fixture+"/"+chain.table, func(t *testing.T) {
			s := copyOfLedger(t, chain.fixture)
			columns, last := s.loosen(chain.table)
			before, original := s.sound(), s.read(s.path)
			try := func(statement string) {
				t.Log(statement)
				s.write(".runtime/verify.db", original)
				s.exec(strings.ReplaceAll(statement, "TABLE", chain.table))
			}
			for c, column := range columns {
				for e, edit := range columnEdits(column) {
					for seq := 1; seq <= last; seq++ {
						if *long || seq == (c+e)%last+1 {
							try(fmt.Sprintf("UPDATE TABLE SET %s = %s WHERE seq = %d", column, strings.ReplaceAll(edit, "@", column), seq))
							s.refuses(chain.table+": ", "fails")
						}
					}
				}
			}
			for _, statement := range []string{
				"DELETE FROM TABLE WHERE seq = 1", "DELETE FROM TABLE WHERE seq = 2",
				"DELETE FROM TABLE WHERE seq = 2; UPDATE TABLE SET seq = seq - 1 WHERE seq > 2",
				"UPDATE TABLE SET seq = 3 - seq WHERE seq < 3", "INSERT INTO TABLE SELECT * FROM TABLE WHERE seq = 2",
			} {
				try(statement)
				s.refuses(chain.table+": chain break", "fails")
			}
			// Only hc notes where a chain ends. For INVARA's rows, that takes a head from elsewhere.
			for _, statement := range []string{fmt.Sprintf("DELETE FROM TABLE WHERE seq = %d", last), "DELETE FROM TABLE", "DROP table TABLE"} {
				if try(statement); strings.HasPrefix(chain.fixture, "hc-") {
					s.refuses(chain.table+": the row written at seq", "fails")
				}
				s.hc(1, "is in no chain", "chain", "--head", before.Heads[chain.table]+before.Others[chain.table].Head)
			}
		})
	}
}

func TestLedger_TextMovedBetweenColumnsIsDetected(t *testing.T) {
	s := copyOfLedger(t, "invara-0.3.0")
	s.exec(`UPDATE verdict SET observations_json = '{"a":1,"observations":2}' WHERE seq = 8`)
	s.rehash("verdict")
	s.sound()
	s.exec(`UPDATE verdict SET detail_json = detail_json || ',"observations":{"a":1', observations_json = '2}' WHERE seq = 8`)
	s.refuses("verdict: hash mismatch at seq 8", "passes")
}

func TestLedger_AnIndexThatHidesAVerdictIsDetected(t *testing.T) {
	s := copyOfLedger(t, "hc-1")
	s.exec(`DROP INDEX verdict_by_task; CREATE INDEX verdict_by_task ON verdict(task_id, seq) WHERE status = 'PASS';
		PRAGMA writable_schema = ON;
		UPDATE sqlite_master SET sql = 'CREATE INDEX verdict_by_task ON verdict(task_id, seq)' WHERE name = 'verdict_by_task'`)
	s.refuses("verdict_by_task", "folder")
}

func TestLedger_AVerdictVouchesForItsContract(t *testing.T) {
	s := copyOfLedger(t, "hc-1")
	s.exec(`UPDATE contract SET contract_json = replace(contract_json, '"expect_exit":0', '"expect_exit":4') WHERE task_id = 'fails'`)
	s.rehash("contract")
	s.refuses("verdict: replaced contract", "fails")

	s = copyOfLedger(t, "invara-0.3.0")
	s.exec("DELETE FROM contract WHERE seq >= 5")
	s.refuses("verdict: missing contract at seq 5", "fails")
}

func TestLedger_OnlyAHeadCatchesARehashedOrDeletedLedger(t *testing.T) {
	s := copyOfLedger(t, "hc-1")
	head := s.sound().Heads["verdict"]
	s.exec("UPDATE verdict SET observed_at = observed_at - 60 WHERE seq = 1")
	s.rehash("verdict")
	s.sound()
	s.hc(1, "the head "+head+" is in no chain", "chain", "--head", head)
	s.must(os.Remove(s.path))
	s.hc(0, "there is no ledger", "chain")
	s.hc(1, "is in no chain", "chain", "--head", head)
}

func TestLedger_ARehashedLieIsAMismatch(t *testing.T) {
	for _, lie := range []struct{ fixture, id, change, differs string }{
		{"hc-1", "fails", "status = 'PASS'", "status"},
		{"hc-1", "fails", "status = 'PASS', observations_json = json_remove(observations_json, '$.current')", "status"},
		{"hc-1", "fails", "detail_json = json_remove(detail_json, '$.decided_by')", "decided_by"},
		{"hc-1", "fails", "reason = 'flaky'", "reason"},
		{"hc-1", "fails", "detail_json = json_set(detail_json, '$.passed[0]', 'tests')", "evidence"},
		{"invara-0.3.0", "fails", "status = 'PASS'", "status"},
		{"invara-0.3.0", "long-detail", "reason = 'all is well'", "reason"},
		{"invara-0.3.0", "unrunnable", "reason = reason || '!', detail_json = json_set(detail_json, '$.unrunnable[0]', (detail_json ->> '$.unrunnable[0]') || '!')", "reason"},
	} {
		s := copyOfLedger(t, lie.fixture)
		s.hc(0, "verdict matches stored", "replay", lie.id)
		s.exec("UPDATE verdict SET "+lie.change+" WHERE task_id = ?", lie.id)
		s.rehash("verdict")
		s.sound()
		s.hc(1, "differs:  "+lie.differs, "replay", lie.id)
		s.hc(1, ": 1 MISMATCH", "replay", "--all")
	}
}

func TestLedger_MismatchesInManyBatchesComeInOrder(t *testing.T) {
	s := grown(t, 1500)
	s.exec("UPDATE verdict SET status = 'HUMAN_REVIEW' WHERE seq = 1500")
	s.exec("UPDATE verdict SET status = 'HUMAN_REVIEW' WHERE seq = 2")
	s.rehash("verdict")
	if output := s.hc(1, "replayed 1500 verdict(s): 2 MISMATCH", "replay", "--all"); !strings.Contains(output[:strings.Index(output, "at seq 1500")], "at seq 2\n") {
		t.Error(output)
	}
}

func TestLedger_ReplayRunsNothingAndReadsNoProjectFile(t *testing.T) {
	s, trace := newLedger(t), filepath.Join(t.TempDir(), "trace")
	s.seal("t", "sh", "-c", `echo ran >> "$0"`, trace)
	s.hc(0, "PASS", "judge", "t", "--commit")
	s.write("kept.txt", "changed")
	s.hc(0, "PASS", "replay", "t")
	moved := filepath.Join(t.TempDir(), "moved.db")
	s.must(os.Rename(s.path, moved), os.RemoveAll(s.dir))
	s.path = moved
	s.hc(0, "every verdict matches", "replay", "--all")
	if _, err := os.Stat(s.dir); err == nil || s.read(trace) != "ran\n" {
		t.Error("replay made the project's folder, or ran the check")
	}
}

func TestLedger_ATriggerCannotSwallowAVerdict(t *testing.T) {
	for _, trigger := range []string{"BEFORE INSERT ON verdict BEGIN SELECT RAISE(IGNORE); END", "AFTER INSERT ON verdict BEGIN UPDATE verdict SET status = 'PASS'; END"} {
		s := newLedger(t)
		s.seal("t", "false")
		s.exec("CREATE TRIGGER sly " + trigger)
		s.hc(3, "does not keep what is written", "judge", "t", "--commit")
		s.sound()
	}
}

func TestLedger_ACheckThatRewritesTheLedgerGetsNoVerdict(t *testing.T) {
	for name, edit := range map[string]string{"an old row": "UPDATE verdict SET status = 'BLOCK' WHERE seq = 1", "the end": "DROP TABLE hc_head; DELETE FROM verdict WHERE seq = 2"} {
		t.Run(name, func(t *testing.T) {
			s := newLedger(t)
			s.seal("t", "sh", "-c", "test ! -e forged || cp forged .runtime/verify.db")
			s.hc(0, "recorded", "judge", "t", "--commit")
			s.hc(0, "recorded", "judge", "t", "--commit")
			original := s.read(s.path)
			s.exec(edit)
			s.write("forged", s.read(s.path))
			s.write(".runtime/verify.db", original)
			s.hc(3, "it was sound when this command began", "judge", "t", "--commit")
		})
	}
}
