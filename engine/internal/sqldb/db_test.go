package sqldb

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/hc/hc/schema"
)

func TestValues(t *testing.T) {
	db := newFixture(20, 1).open()
	for statement, want := range map[string]string{
		"SELECT 1, 1.50, 1e2, 'a', NULL, 1 = 1, 18446744073709551615":                       `[1,1.50,100,"a",null,true,18446744073709551615]`,
		"SELECT DATE('2020-01-02'), JSON_ARRAY(1, 'b'), 'a' = 'A'":                          `["2020-01-02",[1,"b"],false]`,
		"SELECT called, count(*) > 0, sum(line * 0) FROM refs WHERE called GROUP BY called": `[true,true,0]`,
		"SELECT evidence()": `[{}]`,
		`SELECT evidence('a', NULL, 'b', CAST('["x"]' AS JSON), 'c', 3, 'd', 1 < 2, 'e', '[1]')`:      `[{"b":["x"],"c":3,"d":true,"e":"[1]"}]`,
		"SELECT evidence('c', called, 'j', CAST(NULL AS JSON)) FROM refs WHERE NOT called LIMIT 1":    `[{"c":false}]`,
		"SELECT JSON_EXTRACT(evidence('n', 7), '$.n')":                                                `[7]`,
		"SELECT fingerprint('a', NULL, 2)":                                                            fmt.Sprintf(`["%016x"]`, xxhash.Sum64String("a\x00\x002")),
		"SELECT length(group_concat(repeat('x', 100) SEPARATOR '')) FROM refs; -- nothing more to do": `[2000]`,
	} {
		if got, err := json.Marshal(mustQuery(t, db, statement).Rows[0]); err != nil || string(got) != want {
			t.Errorf("%s = %s, %v; want %s", statement, got, err, want)
		}
	}
}

func TestTablesAreBuiltOnlyWhenTouched(t *testing.T) {
	f := newFixture(20, 1)
	db := f.open()
	for statement, want := range map[string]string{
		"SHOW TABLES":                 "twice",
		"DESCRIBE refs":               "class_id bigint",
		"DESCRIBE twice":              "evidence json",
		"SHOW FULL COLUMNS FROM refs": "Number of the reference.",
		"SHOW CREATE TABLE refs":      "References.",
		"SHOW CREATE VIEW missing":    "NOT EXISTS",
		"SHOW INDEXES FROM classes":   "base",
		"EXPLAIN PLAN " + rule:        "Search",
		"SELECT column_name FROM information_schema.columns WHERE table_name = 'classes'": "open",
	} {
		if got := fmt.Sprint(mustQuery(t, db, statement).Rows); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q: %s", statement, want, got)
		}
	}
	mustQuery(t, db, "SELECT name FROM classes")
	mustQuery(t, db, "SELECT id FROM classes")
	if !slices.Equal(f.touched, []string{"classes"}) {
		t.Errorf("built %v", f.touched)
	}
}

func TestRefusals(t *testing.T) {
	folder := t.TempDir()
	secret, out := filepath.ToSlash(filepath.Join(folder, "secret")), filepath.ToSlash(filepath.Join(folder, "out"))
	if err := os.WriteFile(secret, []byte("hidden"), 0o600); err != nil {
		t.Fatal(err)
	}
	db := newFixture(20, 1).open()
	for want, statements := range map[string][]string{
		"read-only": {
			"INSERT INTO classes VALUES (99, 'x', NULL, NULL)", "UPDATE refs SET line = 0", "DELETE FROM refs", "TRUNCATE refs",
			"CREATE TABLE t (a int)", "CREATE VIEW v AS SELECT 1", "DROP VIEW missing", "DROP TABLE refs", "CREATE DATABASE d",
			"WITH x AS (SELECT 1) DELETE FROM refs", "EXPLAIN DELETE FROM refs", "CREATE USER u", "CALL p()", "LOCK TABLES refs READ",
			"SET GLOBAL max_connections = 1", "SET PERSIST max_connections = 1", "SET @a = 1", "ANALYZE TABLE refs",
			"LOAD DATA INFILE '$SECRET' INTO TABLE refs", "PREPARE p FROM 'SELECT 1 INTO OUTFILE \"$OUT\"'", "EXECUTE p",
		},
		"reaches no file": {
			"SELECT 1 INTO OUTFILE '$OUT'", "SELECT id FROM refs LIMIT 1 INTO DUMPFILE '$OUT'", "SELECT id INTO OUTFILE '$OUT' FROM refs",
			"WITH x AS (SELECT 1) SELECT * FROM x INTO OUTFILE '$OUT'",
			"SELECT 1 /*! INTO OUTFILE '$OUT' */", "SELECT 1 INTO @a",
			"SELECT LOAD_FILE('$SECRET')", "SELECT id FROM refs WHERE name IN (SELECT `Load_File`('$SECRET'))",
			"EXPLAIN ANALYZE SELECT load_file('$SECRET')", "SHOW TABLES WHERE load_file('$SECRET') IS NULL",
		},
		"": { // the grammar or the guard, whichever comes first
			"EXPLAIN ANALYZE SELECT 1 INTO OUTFILE '$OUT'", "EXPLAIN SELECT 1 INTO OUTFILE '$OUT'", "(SELECT 1 INTO OUTFILE '$OUT')",
			"SELECT * FROM (SELECT 1 INTO OUTFILE '$OUT') x", "SELECT (SELECT 1 INTO OUTFILE '$OUT')", "TABLE refs INTO OUTFILE '$OUT'",
			"SELECT 1 INTO OUTFILE '$OUT' UNION SELECT 2", "SELECT 1 UNION SELECT 2 INTO OUTFILE '$OUT'", "SELECT hc.load_file('$SECRET')",
		},
		"one SQL statement": {"SELECT 1; SELECT 2", "SELECT 1;DROP TABLE refs", "SELECT 1; -- a\n SELECT 2", "SELECT 1;2"},
		"empty":             {"", " ; ", "-- nothing"},
		"longer than":       {"SELECT 1" + strings.Repeat(" + 1", MaxStatementBytes)},
		"pairs":             {"SELECT evidence('a')"},
	} {
		for _, statement := range statements {
			statement = strings.NewReplacer("$SECRET", secret, "$OUT", out).Replace(statement)
			if _, err := db.Query(t.Context(), statement); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%.80s: got %v, want an error with %q", statement, err, want)
			}
			if os.Remove(out) == nil {
				t.Errorf("%.80s wrote a file", statement)
			}
		}
	}
}

type sourceFunc func(*schema.Table) (schema.Rows, error)

func (f sourceFunc) Rows(table *schema.Table) (schema.Rows, error) { return f(table) }

func TestASourceThatFailsGivesAnError(t *testing.T) {
	catalog := newFixture(1, 1).catalog()
	for _, source := range []sourceFunc{
		func(*schema.Table) (schema.Rows, error) { return nil, errors.New("broken") },
		func(*schema.Table) (schema.Rows, error) { panic("broken") },
	} {
		if _, err := catalog.Open(source).Query(t.Context(), rule); err == nil || !strings.Contains(err.Error(), "broken") {
			t.Errorf("got %v", err)
		}
	}
}

func TestCancellingStopsAnEndlessQuery(t *testing.T) {
	f := newFixture(5000, 1)
	ctx, cancel := context.WithCancel(t.Context())
	db := f.catalog().Open(sourceFunc(func(table *schema.Table) (schema.Rows, error) {
		cancel()
		return f.Rows(table)
	}))
	const endless = "SELECT 1 FROM refs a, refs b, refs c WHERE a.line + b.line + c.line < 0"
	// Query returns without waiting for run, so only run shows that the work itself stops.
	if _, err := execute(db.Statement(ctx, endless, Unwanted{}), collect); !errors.Is(err, context.Canceled) {
		t.Errorf("run: %v", err)
	}
	if _, err := db.Query(ctx, endless); !errors.Is(err, context.Canceled) {
		t.Errorf("Query: %v", err)
	}
}

func TestConcurrentQueriesAgree(t *testing.T) {
	f := newFixture(300, 1)
	want, db := sortedLines(mustQuery(t, f.open(), rule)), f.open()
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got, err := db.Query(t.Context(), rule); err != nil || !slices.Equal(sortedLines(got), want) {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
	group.Wait()
}

func TestTextThatIsNotUTF8(t *testing.T) {
	table := schema.Declare[member]("members", "")
	rows := schema.RowsOf(table, []member{{Name: "caf\xe9"}})
	db := NewCatalog([]*schema.Table{table}, nil).Open(sourceFunc(func(*schema.Table) (schema.Rows, error) { return rows, nil }))
	if got := mustQuery(t, db, "SELECT concat(name, '!') FROM members WHERE name LIKE 'c%'").Rows; fmt.Sprint(got) != "[[caf\uFFFD!]]" {
		t.Errorf("got %q", got)
	}
}
