//go:build unix

package main

import (
	"database/sql"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// threeChecks writes a task with one protected file and three checks that do next to nothing.
func (s *ledger) threeChecks() string {
	s.write("task.json", `{"task_id": "t", "intent": "i", "constraints": [{"paths": ["kept.txt"]}], "done_when": [
		{"id": "tests", "command": ["echo", "run NUMBER passed"]}, {"id": "lint", "command": ["true"]}, {"id": "types", "command": ["true"]}]}`)
	return filepath.Join(s.dir, "task.json")
}

// grown returns a ledger of many verdicts, made from a real PASS and a real BLOCK. No two have the same observations.
func grown(t testing.TB, verdicts int) *ledger {
	s := newLedger(t)
	s.hc(0, "sealed", "seal", s.threeChecks())
	s.hc(0, "PASS", "judge", "t", "--commit")
	s.write("kept.txt", "changed")
	s.hc(1, "BLOCK", "judge", "t", "--commit")
	_, models := s.rows("SELECT * FROM verdict ORDER BY seq")
	s.edit(func(db *sql.DB) {
		tx, err := db.BeginTx(t.Context(), nil)
		s.must(err)
		head := models[1]["record_hash"].(string)
		for i := len(models); i < verdicts; i++ {
			row, previous := maps.Clone(models[i%2]), head
			row["observations_json"] = strings.Replace(row["observations_json"].(string), "NUMBER", fmt.Sprint(i), 1)
			head = s.link(previous, row)
			_, err := tx.ExecContext(t.Context(), "INSERT INTO verdict VALUES (?, 't', ?, ?, ?, ?, ?, ?, ?)",
				i+1, row["status"], row["reason"], row["detail_json"], row["observations_json"], row["observed_at"], previous, head)
			s.must(err)
		}
		s.must(tx.Commit())
	})
	return s
}

// measure runs a benchmark's loop, and adds the CPU time of this process or of its children.
func measure(b *testing.B, who int, work func()) {
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(who, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	before := used()
	for b.Loop() {
		work()
	}
	b.ReportMetric((used()-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
}

func BenchmarkLedger(b *testing.B) {
	for _, verdicts := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(verdicts), func(b *testing.B) {
			s := grown(b, verdicts)
			b.Run("chain", func(b *testing.B) {
				measure(b, syscall.RUSAGE_SELF, func() { s.hc(0, fmt.Sprintf(`"verdict": %d`, verdicts), "chain") })
			})
			b.Run("replay", func(b *testing.B) {
				measure(b, syscall.RUSAGE_SELF, func() { s.hc(0, fmt.Sprintf("replayed %d verdict", verdicts), "replay", "--all") })
			})
			b.Run("judge", func(b *testing.B) {
				measure(b, syscall.RUSAGE_SELF, func() { s.hc(1, "BLOCK", "judge", "t") })
			})
		})
	}
}

func BenchmarkJudge(b *testing.B) {
	for name, program := range map[string]string{"hc": "hc", "invara": filepath.Join(os.Getenv("HC_TEST_ORIGINALS"), "bin", "invara")} {
		for _, verdicts := range []int{2, 1000, 10_000, 30_000} {
			b.Run(fmt.Sprint(name, "/", verdicts), func(b *testing.B) {
				if _, err := exec.LookPath(program); err != nil {
					b.Skip("HC_TEST_ORIGINALS has no invara")
				}
				s, arguments := grown(b, verdicts), []string{"judge", "t", "--commit"}
				measure(b, syscall.RUSAGE_CHILDREN, func() {
					command := exec.CommandContext(b.Context(), program, arguments...)
					command.Dir = s.dir
					status, output := finish(command)
					s.expect(arguments, status, output, 1, "recorded")
				})
			})
		}
	}
}
