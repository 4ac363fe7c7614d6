//go:build unix

package main

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/hc/hc/cli/internal/commands"
)

// ledger is a project's folder with its ledger.
type ledger struct {
	testing.TB
	dir, path string
	user      *syscall.Credential
}

func newLedger(t testing.TB) *ledger {
	s := &ledger{TB: t, dir: t.TempDir()}
	s.path = filepath.Join(s.dir, ".runtime", "verify.db")
	s.write("kept.txt", "1\n")
	return s
}

// copyOfLedger returns a store that holds a copy of a fixture.
func copyOfLedger(t testing.TB, fixture string) *ledger {
	s := newLedger(t)
	s.write(".runtime/verify.db", s.read("../../testdata/ledgers/"+fixture+".db"))
	return s
}

func (s *ledger) must(errs ...error) {
	s.Helper()
	if err := errors.Join(errs...); err != nil {
		s.Fatal(err)
	}
}

func (s *ledger) write(name, content string) {
	path := filepath.Join(s.dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644), os.Chmod(path, 0o644))
}

func (s *ledger) read(path string) string {
	s.Helper()
	content, err := os.ReadFile(path)
	s.must(err)
	return string(content)
}

// hc runs a command in this process. It must exit with the status, and print the text.
func (s *ledger) hc(status int, text string, arguments ...string) string {
	s.Helper()
	var output bytes.Buffer
	got := commands.Run(append(arguments, "--db", s.path, "--root", s.dir), nil, &output, &output)
	s.expect(arguments, got, output.String(), status, text)
	return output.String()
}

func (s *ledger) expect(arguments []string, got int, output string, status int, text string) {
	s.Helper()
	if got != status || !strings.Contains(output, text) {
		s.Fatalf("hc %q: want status %d and %q, got %d:\n%.1500s", arguments, status, text, got, output)
	}
}

func (s *ledger) process(arguments ...string) *exec.Cmd {
	command := exec.CommandContext(s.Context(), "hc", arguments...)
	command.Dir, command.SysProcAttr = s.dir, &syscall.SysProcAttr{Credential: s.user}
	return command
}

func finish(command *exec.Cmd) (status int, output string) {
	printed, err := command.CombinedOutput()
	if command.ProcessState == nil {
		return -1, err.Error()
	}
	return command.ProcessState.ExitCode(), string(printed)
}

// task writes a task file with one check, and returns its path.
func (s *ledger) task(id string, command ...string) string {
	words, err := json.Marshal(command)
	s.must(err)
	s.write(id+".json", fmt.Sprintf(`{"task_id": %q, "intent": "é", "constraints": [{"paths": ["kept.txt"]}], "done_when": [{"id": "check", "command": %s}]}`, id, words))
	return filepath.Join(s.dir, id+".json")
}

func (s *ledger) seal(id string, command ...string) {
	s.Helper()
	s.hc(0, "sealed "+id, "seal", s.task(id, command...))
}

type chainReport struct {
	Counts map[string]int
	Heads  map[string]string
	Others map[string]struct {
		Count int
		Head  string
	}
}

// sound requires valid chains that hold each of the heads.
func (s *ledger) sound(heads ...string) (r chainReport) {
	s.Helper()
	arguments := []string{"chain"}
	for _, head := range heads {
		arguments = append(arguments, "--head", head)
	}
	s.must(json.Unmarshal([]byte(s.hc(0, `"ok": true`, arguments...)), &r))
	return r
}

// edit works on the file behind hc's back.
func (s *ledger) edit(work func(*sql.DB)) {
	db, err := sql.Open("sqlite3", s.path+"?_sync=OFF")
	s.must(err)
	db.SetMaxOpenConns(1)
	work(db)
	s.must(db.Close())
}

func (s *ledger) exec(statement string, arguments ...any) {
	s.Helper()
	s.edit(func(db *sql.DB) {
		_, err := db.ExecContext(s.Context(), statement, arguments...)
		s.must(err)
	})
}

// rows returns the names of a query's columns, and its rows by those names.
func (s *ledger) rows(query string) (columns []string, all []map[string]any) {
	s.edit(func(db *sql.DB) {
		rows, err := db.QueryContext(s.Context(), query)
		s.must(err)
		defer func() { s.must(rows.Err(), rows.Close()) }()
		columns, err = rows.Columns()
		s.must(err)
		for rows.Next() {
			cells, row := make([]any, len(columns)), map[string]any{}
			for i := range cells {
				cells[i] = new(any)
			}
			s.must(rows.Scan(cells...))
			for i, column := range columns {
				row[column] = *cells[i].(*any)
			}
			all = append(all, row)
		}
	})
	return columns, all
}

// link hashes a contract or a verdict, with none of hc's code.
func (s *ledger) link(previous string, row map[string]any) string {
	payload := map[string]any{}
	for column, value := range row {
		if key, isJSON := strings.CutSuffix(column, "_json"); isJSON {
			payload[key] = json.RawMessage(value.(string))
		} else if seconds, isTime := value.(float64); isTime && seconds == float64(int64(seconds)) {
			payload[column] = json.RawMessage(fmt.Sprintf("%.1f", seconds))
		} else if column != "seq" && !strings.HasSuffix(column, "_hash") {
			payload[column] = value
		}
	}
	text := bytes.NewBufferString(previous)
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false)
	s.must(encoder.Encode(payload))
	return fmt.Sprintf("%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}

// rehash does what a careful forger would after an edit.
func (s *ledger) rehash(table string) {
	_, rows := s.rows("SELECT * FROM " + table + " ORDER BY seq")
	head, script := strings.Repeat("0", 64), []string{"BEGIN; DROP TABLE IF EXISTS hc_head"}
	for _, row := range rows {
		previous := head
		head = s.link(previous, row)
		script = append(script, fmt.Sprintf("UPDATE %s SET prev_hash = '%s', record_hash = '%s' WHERE seq = %d", table, previous, head, row["seq"]))
	}
	s.exec(strings.Join(append(script, "COMMIT"), ";"))
}
