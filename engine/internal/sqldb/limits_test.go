package sqldb

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hc/hc/schema"
)

// stops fails unless the statement is stopped at the limit, and its work ends too.
func stops(t *testing.T, db *DB, text, flag string) {
	t.Helper()
	s := db.Statement(t.Context(), text, Unwanted{})
	_, err := s.Run()
	if _, ok := errors.AsType[*LimitError](err); !ok || !strings.Contains(err.Error(), flag) {
		t.Errorf("%.90s: got %v, want a limit that names %s", text, err, flag)
	}
	select {
	case <-s.finished:
	case <-time.After(20 * time.Second):
		t.Errorf("%.90s runs on", text)
	}
}

func TestTheTimeLimitStopsTheWork(t *testing.T) {
	db := newFixture(20_000, 1).open().Limited(Limits{100 * time.Millisecond, 1 << 30})
	for _, text := range []string{
		"SELECT count(*) FROM refs a, refs b, refs c",
		"SELECT count(*) FROM refs a RIGHT JOIN refs b ON a.line <> b.line RIGHT JOIN refs c ON c.line <> b.line",
		"SELECT SLEEP(1000)",
		"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n, classes) SELECT count(*) FROM n",
		"SELECT max(line + id) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND 19000 FOLLOWING) FROM refs",
		"SELECT id FROM refs ORDER BY sha2(repeat(name, 50000), 512)",
		"SELECT count(*) FROM information_schema.collations a, information_schema.collations b, information_schema.collations c, information_schema.collations d",
	} {
		stops(t, db, text, "--timeout")
	}
}

func TestTheMemoryLimitStopsTheWork(t *testing.T) {
	db := newFixture(5000, 1).open().Limited(Limits{time.Minute, 8 << 20})
	for _, text := range []string{
		"SELECT * FROM refs a, refs b",
		"SELECT a.id FROM refs a, refs b ORDER BY a.line + b.line",
		"SELECT count(DISTINCT a.id, b.id, c.id) FROM refs a, refs b, refs c",
		"SELECT count(*) FROM refs a, refs b GROUP BY a.id, b.id",
		"SELECT length(group_concat(repeat('x', 100000))) FROM refs",
		"SELECT length(repeat(repeat('x', 1000000), 2000000000))",
		"SELECT 1 FROM refs WHERE name = lpad('x', 1e15, 'y')",
		"SELECT space(1e12)",
		"SELECT replace(repeat('x', 1000000), 'x', repeat('y', 1000000))",
		"SELECT " + strings.Repeat("hex(", 50) + "'x'" + strings.Repeat(")", 50),
		"WITH RECURSIVE n(s) AS (SELECT name FROM classes UNION ALL SELECT concat(s, s) FROM n) SELECT count(*) FROM n",
		"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n, classes) SELECT count(*) FROM n",
	} {
		stops(t, db, text, "--max-memory")
	}
	// This handles many times the limit, and keeps nothing.
	if got := fmt.Sprint(mustQuery(t, db, "SELECT count(*) FROM refs, classes WHERE classes.id <= 100").Rows); got != "[[500000]]" {
		t.Errorf("got %s", got)
	}
}

func TestLimitsChangeNoAnswer(t *testing.T) {
	f := newFixture(200, 1)
	free, limited := f.open(), f.open().Limited(Limits{time.Minute, 1 << 30})
	for _, text := range []string{
		rule, "SELECT * FROM twice",
		"SELECT concat(name, 1, guard), concat_ws('-', name, guard, id), hex(id), hex(name), lpad(id, 5, '0'), space(line - 3), space(NULL), replace(name, 'a', 'bb'), repeat(guard, 2), quote(name), regexp_replace(name, '[0-9]', '#') FROM refs",
		"SELECT concat(name, '!') AS n, count(*) FROM refs GROUP BY concat(name, '!') HAVING n <> 'a1!' ORDER BY concat(n, 'x')",
		"SELECT id FROM refs WHERE concat(name, 'x') COLLATE utf8mb4_0900_ai_ci = 'a1X'",
		"SELECT id, rank() OVER (PARTITION BY name ORDER BY line), sum(line) OVER (ORDER BY id RANGE 3 PRECEDING), lag(name) OVER (ORDER BY id) FROM refs",
		"SELECT name, group_concat(id ORDER BY id DESC) FROM refs GROUP BY name",
	} {
		if want, got := sortedLines(mustQuery(t, free, text)), sortedLines(mustQuery(t, limited, text)); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s:\ngot  %.300v\nwant %.300v", text, fmt.Sprint(got), fmt.Sprint(want))
		}
	}
}

func TestBuildingATableCountsAgainstNoLimit(t *testing.T) {
	f, limits := newFixture(20, 1), Limits{time.Second, 1 << 20}
	var held []byte
	db := f.catalog().Open(sourceFunc(func(table *schema.Table) (schema.Rows, error) {
		held = make([]byte, 64*limits.Memory)
		time.Sleep(limits.Time + limits.Time/10)
		return f.Rows(table)
	})).Limited(limits)
	if got := fmt.Sprint(mustQuery(t, db, "SELECT count(*) FROM refs a, refs b, refs c").Rows); got != "[[8000]]" || held == nil {
		t.Errorf("got %s", got)
	}
}

func TestDeepSQLIsRefused(t *testing.T) {
	f := newFixture(20, 1)
	db := f.catalog().Open(f, View{Name: "loop_view", SQL: "SELECT * FROM loop_view"}).Limited(Limits{time.Minute, 1 << 30})
	for _, text := range []string{
		"SELECT 1" + strings.Repeat("+1", 100_000),
		"SELECT " + strings.Repeat("~", 200_000) + "1",
		"SELECT " + strings.Repeat("(", 100_000) + "1" + strings.Repeat(")", 100_000),
		"SELECT " + strings.Repeat("abs(", 20_000) + "1" + strings.Repeat(")", 20_000),
		"SELECT 1" + strings.Repeat(" UNION SELECT 1", 15_000),
		"SELECT 1 FROM refs" + strings.Repeat(" JOIN refs", 20_000),
	} {
		if _, err := db.Query(t.Context(), text); err == nil || !strings.Contains(err.Error(), "nest") {
			t.Errorf("%.40s: got %.200v", text, err)
		}
	}
	doubling := "WITH c0 AS (SELECT 1 AS a)"
	for i := range 40 {
		doubling += fmt.Sprintf(", c%d AS (SELECT a FROM c%d UNION ALL SELECT a FROM c%[2]d)", i+1, i)
	}
	if _, err := db.Query(t.Context(), doubling+" SELECT count(*) FROM c40"); !errors.Is(err, errTooWide) {
		t.Errorf("got %v", err)
	}
	mustQuery(t, db, "SELECT id FROM refs WHERE id = 0"+strings.Repeat(" OR id = 1", 500))
	if _, err := db.Query(t.Context(), "SELECT * FROM loop_view"); err == nil || !strings.Contains(err.Error(), "itself") {
		t.Errorf("got %v", err)
	}
}

func FuzzCut(f *testing.F) {
	for _, text := range []string{"SELECT ';'; -- ;\n", "a /* ; */ `;` \"\\\";\" ; b", "/*! ; */", "'"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, rest, found := Cut(text)
		if _, _, again := Cut(first); again || found && !strings.HasPrefix(text, first+";") || !strings.HasSuffix(text, rest) {
			t.Errorf("Cut(%q) = %q, %q, %v", text, first, rest, found)
		}
	})
}
