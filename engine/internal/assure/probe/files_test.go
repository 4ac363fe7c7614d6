//go:build unix

package probe

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/manifest"
)

func filesProbe(more string) string {
	return `{"id": "p", "adapter": "filesystem", "root": "$WORKSPACE"` + more + `}`
}

func TestFilesystemProbe(t *testing.T) {
	record := scene{
		system: shell(`cd $WORKSPACE; rm old; printf long > new; ln -s d link; mkfifo pipe`),
		state:  `{"files": {"old": "", "d/kept": {"base64": "aGk="}}}`,
		probes: filesProbe(`, "content": "text", "max_text_bytes": 2`),
	}.run(t)
	expect(t, record, fmt.Sprintf(`{"created":["link","new","pipe"],"entries":{"d/kept":{"digest":%q,"size":2,"text":"hi"},"link":{"symlink":true},`+
		`"new":{"digest":%q,"size":4,"text_omitted":4},"pipe":{"special":true}},"removed":["old"]}`, digest([]byte("hi")), digest([]byte("long"))))
}

func TestIncludeGlobs(t *testing.T) {
	for glob, want := range map[string]string{"*.txt": "[a].txt a.txt", "**/*.txt": "[a].txt a.txt d/e/b.txt", "**.txt": "[a].txt a.txt d/e/b.txt",
		"d/**": "d/c d/e/b.txt", "d/?": "d/c", "[a].txt": "[a].txt"} {
		record := scene{system: shell(`true`), state: `{"files": {"a.txt": "", "[a].txt": "", "d/c": "", "d/e/b.txt": ""}}`, probes: filesProbe(`, "include": ["` + glob + `"]`)}.run(t)
		if got := strings.Join(slices.Sorted(maps.Keys(at(record, "entries").(tree))), " "); got != want {
			t.Errorf("%s selects %s, not %s", glob, got, want)
		}
	}
}

func TestOmittedEntriesStillCount(t *testing.T) {
	flood := func(last string) *Record {
		return scene{system: shell(`cd $WORKSPACE; while [ $((i=i+1)) -le 2000 ]; do : > $i; done; echo ` + last + ` > z`), probes: filesProbe(`, "max_entries": 2`)}.run(t)
	}
	one, other := flood("a"), flood("b")
	expect(t, one, "1999", "entries_omitted")
	expect(t, one, `["1","10"]`, "created")
	if at(one, "entries_digest") == at(other, "entries_digest") {
		t.Error("a difference past the limit does not show")
	}
}

func databaseScene(tables string, statements ...string) scene {
	return scene{system: shell(`true`), state: fmt.Sprintf(`{"sqlite": {"path": "d/a?.db", "sql": %s}}`, exact.Marshal(statements)),
		probes: `{"id": "p", "adapter": "sqlite", "path": "$WORKSPACE/d/a?.db", "tables": [` + tables + `]}`}
}

func TestSQLiteValuesAreExact(t *testing.T) {
	const schema = `CREATE TABLE t(v, r REAL, d DATE, b BOOLEAN)`
	record := databaseScene(`{"name": "t"}, {"name": "absent"}`, schema, "BEGIN",
		`INSERT INTO t VALUES (9223372036854775807, 2, '2024-01-02', 7), (x'00', 0.1 + 0.2, 5, NULL), (CAST(x'ff' AS TEXT), -9e999, x'', 1e22)`).run(t)
	expect(t, record, `{"absent":{"missing":true},"t":{"columns":["v","r","d","b"],"row_order":"rowid","rows":[`+
		`{"b":7,"d":"2024-01-02","r":2.0,"v":9223372036854775807},`+
		`{"b":null,"d":5,"r":0.30000000000000004,"v":{"blob_bytes":1,"blob_digest":"`+digest([]byte{0})+`"}},`+
		`{"b":1e+22,"d":{"blob_bytes":0,"blob_digest":"`+digest(nil)+`"},"r":-9.0e+999,"v":"`+"\uFFFD"+`xff"}],"schema":"`+schema+`"}}`, "tables")
}

func TestSQLiteOrderAndLimits(t *testing.T) {
	const fill = `INSERT INTO t VALUES (2, 'x'), (3, 'a'), (1, 'x')`
	for _, c := range []struct{ table, schema, want string }{
		{`{"name": "t"}`, `CREATE TABLE t(a, rowid)`, "2 3 1"},
		{`{"name": "t"}`, `CREATE TABLE t(a PRIMARY KEY, b) WITHOUT ROWID`, "1 2 3"},
		{`{"name": "t", "order": "unordered"}`, `CREATE TABLE t(a, b)`, "1 2 3"},
		{`{"name": "t", "order": "unordered", "key": ["b"]}`, `CREATE TABLE t(a, b)`, "3 1 2"},
	} {
		record := databaseScene(c.table, c.schema, fill).run(t)
		for i, want := range strings.Fields(c.want) {
			expect(t, record, want, "tables", "t", "rows", fmt.Sprint(i), "a")
		}
	}
	for _, limit := range []string{`"max_rows": 1`, `"max_bytes": 20`} {
		table := `{"name": "t", ` + limit + `}`
		one, other := databaseScene(table, `CREATE TABLE t(a, b)`, fill).run(t), databaseScene(table, `CREATE TABLE t(a, b)`, fill, `UPDATE t SET a = 0 WHERE a = 1`).run(t)
		if expect(t, one, "2", "tables", "t", "rows_omitted"); at(one, "tables", "t", "rows_digest") == at(other, "tables", "t", "rows_digest") {
			t.Errorf("%s: a difference past the limit does not show", limit)
		}
	}
}

func TestSQLiteReadsTheWriteAheadLog(t *testing.T) {
	record := scene{system: fmt.Sprintf(`{"command": [%q, "play", "wal"]}`, self(t)),
		probes: `{"id": "p", "adapter": "sqlite", "path": "$WORKSPACE/db", "tables": [{"name": "t"}]}, {"id": "f", "adapter": "filesystem", "root": "$WORKSPACE"}`}.run(t)
	expect(t, record, "7", "tables", "t", "rows", "0", "n")
	if _, kept := record.Probes["f"].(tree)["entries"].(tree)["db-wal"]; !kept || strings.Contains(fmt.Sprint(record.Probes), "hush") {
		t.Errorf("the log is gone, or the password is not: %v", record.Probes)
	}
}

func TestSQLiteFilesAreNotTrusted(t *testing.T) {
	const endless = `CREATE VIEW t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n`
	expectFailure(t, databaseScene(`{"name": "t"}`, endless).run(t), malformed, "view")
	s := databaseScene(`{"name": "t"}`, `CREATE TABLE t(a)`)
	s.system = shell(`yes | head -c 9000 > "$WORKSPACE/d/a?.db"`)
	expectFailure(t, s.run(t), malformed, "not a database")
	s.system = shell(`rm -r $WORKSPACE/d`)
	expect(t, s.run(t), `{"missing":true}`)
}

func TestSeedingStaysInTheWorkspace(t *testing.T) {
	folder := t.TempDir()
	outside := filepath.Join(folder, "outside")
	states := []manifest.State{{Files: map[string]manifest.File{"../outside": nil}}, {Files: map[string]manifest.File{outside: nil}}, {SQLite: &manifest.Database{Path: "a/../../outside"}}}
	for _, second := range []string{"ATTACH '" + outside + "' AS o", "VACUUM INTO '" + outside + "'", "PRAGMA user_version = 1", "DROP TABLE t"} {
		states = append(states, manifest.State{SQLite: &manifest.Database{Path: "db", SQL: []string{"CREATE TABLE t(a); " + second}}})
	}
	for i, state := range states {
		workspace := filepath.Join(folder, fmt.Sprint(i))
		if err := seed(t.Context(), workspace, &state); err == nil {
			t.Errorf("state %d was accepted", i)
		}
		if _, err := os.Lstat(outside); err == nil {
			t.Fatalf("state %d wrote outside", i)
		}
	}
}
