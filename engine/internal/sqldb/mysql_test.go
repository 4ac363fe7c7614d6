package sqldb

import (
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql"

	"github.com/hc/hc/schema"
)

var (
	long = flag.Bool("long", false, "compare 10,000 generated queries with MySQL")
	seed = flag.Uint64("seed", 1, "seed of the generated queries and their tables")
)

// startMySQL starts a server that listens only on a socket of its own, and stops it after the test.
func startMySQL(t *testing.T) *sql.DB {
	t.Helper()
	program := os.Getenv("HC_TEST_MYSQLD")
	if program == "" && os.Getenv("CI") == "true" {
		t.Fatal("needs HC_TEST_MYSQLD, the path of MySQL's mysqld")
	} else if program == "" {
		t.Skip("needs HC_TEST_MYSQLD, the path of MySQL's mysqld")
	}
	folder := t.TempDir()
	socket, log := filepath.Join(folder, "s"), filepath.Join(folder, "log")
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	command := func(more ...string) *exec.Cmd {
		return exec.CommandContext(t.Context(), program, append([]string{
			"--no-defaults", "--user=" + me.Username, "--datadir=" + filepath.Join(folder, "data"), "--log-error=" + log, "--tmpdir=" + folder,
			"--skip-networking", "--mysqlx=0", "--socket=" + socket, "--secure-file-priv=NULL", "--skip-log-bin", "--performance-schema=0",
			"--innodb-flush-method=nosync", "--innodb-doublewrite=0", "--group-concat-max-len=1000000",
			"--character-set-server=utf8mb4", "--collation-server=utf8mb4_0900_bin",
			"--auto-generate-certs=0", "--sha256-password-auto-generate-rsa-keys=0", "--caching-sha2-password-auto-generate-rsa-keys=0",
		}, more...)...)
	}
	fatal := func(err error) {
		said, _ := os.ReadFile(log)
		t.Fatalf("%s: %v\n%s", program, err, said)
	}
	if err := command("--initialize-insecure").Run(); err != nil {
		fatal(err)
	}
	// MySQL's own rewrites have faults too, and the plainest plan is the best witness.
	server := command("--optimizer-switch=derived_merge=off,derived_condition_pushdown=off,semijoin=off,hash_set_operations=off")
	if err := server.Start(); err != nil {
		fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has killed it
	db, err := sql.Open("mysql", "root@unix("+socket+")/?charset=utf8mb4&collation=utf8mb4_0900_bin")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	db.SetMaxOpenConns(1)
	for start := time.Now(); db.PingContext(t.Context()) != nil; time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			fatal(db.PingContext(t.Context()))
		}
	}
	return db
}

// pair is the same tables in hc and in MySQL.
type pair struct {
	ours   *DB
	theirs *sql.DB
}

// mirror puts the tables in a new database of the server.
func mirror(t *testing.T, server *sql.DB, tables []*schema.Table, source schema.Source, views ...View) pair {
	t.Helper()
	exec := func(statement string, values ...any) {
		if _, err := server.ExecContext(t.Context(), statement, values...); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	for _, statement := range []string{"DROP DATABASE IF EXISTS hc", "CREATE DATABASE hc", "USE hc"} {
		exec(statement)
	}
	kinds := map[schema.Type]string{schema.Integer: "bigint", schema.Boolean: "boolean", schema.Text: "varchar(100)", schema.JSON: "json"}
	for _, table := range tables {
		var columns, tuples []string
		for _, column := range table.Columns() {
			columns = append(columns, "`"+column.Name+"` "+kinds[column.Type])
		}
		rows, err := source.Rows(table)
		if err != nil {
			t.Fatal(err)
		}
		var values []any
		for row := range rows.Len() {
			tuples = append(tuples, "(?"+strings.Repeat(", ?", len(columns)-1)+")")
			for column := range columns {
				values = append(values, rows.Value(row, column))
			}
		}
		exec("CREATE TABLE " + table.Name + " (" + strings.Join(columns, ", ") + ")")
		exec("INSERT INTO "+table.Name+" VALUES "+strings.Join(tuples, ", "), values...)
	}
	for _, view := range views {
		exec("CREATE VIEW " + view.Name + " AS " + view.SQL)
	}
	return pair{NewCatalog(tables, views).Open(source).Limited(Limits{time.Minute, 1 << 30}), server}
}

// comparableCell keeps 10 digits of a number, and no more of JSON than its meaning.
func comparableCell(text string, number, document bool) string {
	var parsed any
	if value, err := strconv.ParseFloat(text, 64); number && err == nil {
		return strconv.FormatFloat(value+0, 'g', 10, 64)
	} else if document && json.Unmarshal([]byte(text), &parsed) == nil {
		encoded, _ := json.Marshal(parsed)
		return string(encoded)
	}
	return strconv.Quote(text)
}

func (p pair) askMySQL(t *testing.T, statement string) (lines []string, err error) {
	rows, err := p.theirs.QueryContext(t.Context(), statement)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	columns, err := rows.ColumnTypes()
	for err == nil && rows.Next() {
		cells := make([]any, len(columns))
		for i := range cells {
			cells[i] = new(sql.NullString)
		}
		err = rows.Scan(cells...)
		for i, column := range columns {
			cell, kind := cells[i].(*sql.NullString), column.DatabaseTypeName()
			if cells[i] = nil; cell.Valid {
				cells[i] = comparableCell(cell.String, strings.HasSuffix(kind, "INT") || slices.Contains([]string{"DECIMAL", "DOUBLE", "FLOAT"}, kind), kind == "JSON")
			}
		}
		lines = append(lines, strings.ReplaceAll(fmt.Sprintln(cells...), "-0 ", "0 "))
	}
	if err != nil {
		return nil, err
	}
	return lines, rows.Err()
}

func (p pair) askUs(t *testing.T, statement string) (lines []string, err error) {
	result, err := p.ours.Query(t.Context(), statement)
	if err != nil {
		return nil, err
	}
	for _, cells := range result.Rows {
		for i, cell := range cells {
			switch cell := cell.(type) {
			case nil:
			case string:
				cells[i] = comparableCell(cell, false, false)
			case json.RawMessage:
				cells[i] = comparableCell(string(cell), false, true)
			case bool:
				cells[i] = map[bool]string{false: "0", true: "1"}[cell]
			default:
				cells[i] = comparableCell(fmt.Sprint(cell), true, false)
			}
		}
		lines = append(lines, fmt.Sprintln(cells...))
	}
	return lines, nil
}

type verdict string

const (
	sameRows       verdict = "the same"
	sameNoRows     verdict = "the same, with no rows"
	samePlainer    verdict = "the same in plainer words"
	wrongRows      verdict = "wrong"
	refusedByUs    verdict = "refused"
	refusedByMySQL verdict = "refused by MySQL"
)

// judge fails the test if MySQL answers and hc does not give that answer. MySQL has faults of its own,
// so where the two differ, it is asked again in the plainer words that the statement has marked.
func (p pair) judge(t *testing.T, marked string, ordered bool) verdict {
	t.Helper()
	statement, plainer := without(marked, '«', '»'), without(marked, '‹', '›')
	want, err := p.askMySQL(t, statement)
	if err != nil {
		t.Logf("MySQL refuses: %v\n%s", err, statement)
		return refusedByMySQL
	}
	got, refusal := p.askUs(t, statement)
	same := func(want []string) bool {
		if !ordered {
			slices.Sort(got)
			slices.Sort(want)
		}
		return refusal == nil && slices.Equal(got, want)
	}
	switch {
	case refusal != nil:
		t.Errorf("refused: %v\n%s", refusal, statement)
		return refusedByUs
	case same(want) && len(want) == 0:
		return sameNoRows
	case same(want):
		return sameRows
	}
	if again, err := p.askMySQL(t, plainer); err == nil && same(again) {
		t.Logf("MySQL contradicts itself:\n%s\n%s", statement, plainer)
		return samePlainer
	}
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	t.Errorf("wrong: %d rows for %d; from row %d, got %q, want %q\n%s", len(got), len(want), i, got[i:min(i+1, len(got))], want[i:min(i+1, len(want))], statement)
	return wrongRows
}

// written reads a file of queries, one to a line. Where one ends in an ORDER BY, the order counts.
func (p pair) written(t *testing.T, name string) {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "--") {
			ordered := strings.Contains(line[strings.LastIndex(line, ")")+1:], "ORDER BY")
			if got := p.judge(t, line, ordered); got == sameNoRows || got == refusedByMySQL {
				t.Errorf("%s, so nothing was compared: %s", got, line)
			}
		}
	}
}

func TestAgreesWithMySQL(t *testing.T) {
	server := startMySQL(t)
	t.Run("written", func(t *testing.T) {
		f := newFixture(200, 1)
		both := mirror(t, server, f.tables, f)
		both.written(t, "queries.sql")
		mirror(t, server, madeTables, newQueryMaker(1, 0).tables()).written(t, "forms.sql")
	})
	t.Run("generated", func(t *testing.T) {
		// A few queries join millions of rows.
		if _, err := server.ExecContext(t.Context(), "SET max_execution_time = 2000"); err != nil {
			t.Fatal(err)
		}
		const perDatabase = 500
		wanted, compared, counts := perDatabase, 0, map[verdict]int{}
		if *long {
			wanted = 10_000
		}
		for round := uint64(0); compared < wanted; round++ {
			g := newQueryMaker(*seed, round)
			t.Log("tables of round", round)
			both := mirror(t, server, madeTables, g.tables())
			for goal := compared + perDatabase; compared < goal && counts[refusedByMySQL] < wanted; {
				statement, ordered := g.statement()
				got := both.judge(t, statement, ordered)
				if counts[got]++; got != refusedByMySQL {
					compared++
				}
			}
			if counts[refusedByMySQL] > wanted/5 || counts[sameNoRows] > wanted/2 {
				t.Fatalf("too few of the queries test anything: %v", counts)
			}
		}
		t.Logf("seed %d: %v", *seed, counts)
	})
}
