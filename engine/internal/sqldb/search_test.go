package sqldb

import (
	"fmt"
	"slices"
	"testing"
)

// counted is a CTE that names no outer column, and holds a subquery that does.
const counted = `WITH counted AS (
  SELECT r.id, r.class_id, r.called, (SELECT count(*) FROM members m WHERE m.class_id = r.class_id AND m.line < r.line) AS n
  FROM refs r WHERE r.class_id IS NOT NULL) `

func TestAWindowSeesRowsThatAnOuterConditionDrops(t *testing.T) {
	db := newFixture(200, 5).open()
	got := sortedLines(mustQuery(t, db, counted+`, least AS (SELECT counted.*, min(n) OVER (PARTITION BY class_id) AS low FROM counted)
		SELECT l.id, l.low FROM least l JOIN refs r ON r.id = l.id WHERE l.called AND l.low < l.n`))
	want := sortedLines(mustQuery(t, db, counted+`SELECT c.id, g.low FROM counted c
		JOIN (SELECT class_id, min(n) AS low FROM counted GROUP BY class_id) g ON g.class_id = c.class_id WHERE c.called AND g.low < c.n`))
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestUnwantedRowsCostNoCells(t *testing.T) {
	const statement = `SELECT r.id, r.hint AS hint,
		CASE WHEN EXISTS (SELECT 1 FROM members m WHERE m.class_id = r.class_id AND m.line = r.line) THEN 'low' WHEN r.called THEN 'high' END AS level
		FROM refs r WHERE r.guard IS NULL`
	f := newFixture(200, 6)
	all := mustQuery(t, f.open(), statement)
	total := len(all.Rows)
	all.Rows = slices.DeleteFunc(all.Rows, func(row []any) bool { return row[2] == "low" })
	f.hints.Store(0)
	got, err := f.open().Statement(t.Context(), statement, Unwanted{Column: "level", Values: []string{"low"}}).Run()
	if err != nil {
		t.Fatal(err)
	}
	if len(all.Rows) == total || !slices.Equal(sortedLines(got), sortedLines(all)) || f.hints.Load() != int64(len(all.Rows)) {
		t.Errorf("got %d rows and %d hints, want %d of the %d", len(got.Rows), f.hints.Load(), len(all.Rows), total)
	}
}

func TestLookupsDoNotRescanATable(t *testing.T) {
	const size = 3000
	for _, statement := range []string{
		rule,
		"SELECT * FROM twice",
		"SELECT r.id FROM refs r JOIN members m ON m.name = r.name AND m.class_id = r.class_id",
		"SELECT id FROM refs r WHERE NOT EXISTS (SELECT 1 FROM members m WHERE m.line = r.id)",
		"SELECT a.id FROM refs a LEFT JOIN refs b ON b.target = a.target AND b.line = a.id",
		"SELECT x.id FROM (SELECT id, class_id FROM refs) x JOIN classes c ON c.id = x.class_id",
		counted + "SELECT id FROM counted c WHERE NOT EXISTS (SELECT 1 FROM counted o WHERE o.class_id = c.class_id AND o.n > c.n)",
		counted + "SELECT id, (SELECT min(o.n) FROM counted o WHERE o.class_id = c.class_id) FROM counted c",
		counted + "SELECT id FROM refs r WHERE r.line IN (SELECT o.n FROM counted o WHERE o.class_id = r.class_id)",
		counted + "SELECT id FROM refs r WHERE EXISTS (SELECT 1 FROM classes c JOIN counted o ON o.class_id = c.id WHERE o.id = r.id)",
		counted + "SELECT id FROM refs r WHERE EXISTS (SELECT 1 FROM classes c WHERE c.id = r.class_id AND EXISTS (SELECT 1 FROM counted o WHERE o.id = r.id))",
		counted + "SELECT id, min(n) OVER (PARTITION BY class_id) FROM counted",
		"SELECT id FROM refs r WHERE EXISTS (SELECT 1 FROM missing m WHERE m.id = r.id)",
		"SELECT id FROM refs r WHERE EXISTS (SELECT 1 FROM twice m WHERE m.id = r.id)",
		"WITH RECURSIVE up AS (SELECT id, base FROM classes UNION SELECT up.id, c.base FROM up JOIN classes c ON c.id = up.base) SELECT * FROM up",
	} {
		f := newFixture(size, 3)
		mustQuery(t, f.open(), statement)
		if cells := f.cells.Load(); cells > 100*size {
			t.Errorf("%s\nread %d cells for %d rows", statement, cells, size)
		}
	}
}

func TestCostlyCellsAreReadOnlyForRowsThatPass(t *testing.T) {
	f := newFixture(500, 4)
	found := len(mustQuery(t, f.open(), rule).Rows)
	if hints := f.hints.Swap(0); found == 0 || hints != int64(found) {
		t.Errorf("worked out %d hints for %d rows", hints, found)
	}
	for _, statement := range []string{
		"SELECT r.id FROM refs r JOIN JSON_TABLE('[1]', '$[*]' COLUMNS (n int PATH '$')) x WHERE EXISTS (SELECT 1 FROM classes c WHERE c.id = r.class_id)",
		"SELECT name AS n FROM refs",
		"SELECT name AS n, line + 1 AS below FROM refs ORDER BY below, id LIMIT 5 OFFSET 1",
		"SELECT DISTINCT name AS n FROM refs ORDER BY n",
		"SELECT name AS n, count(*) AS total FROM refs GROUP BY n HAVING total > 1 ORDER BY total",
	} {
		mustQuery(t, f.open(), statement)
		if hints := f.hints.Swap(0); hints != 0 {
			t.Errorf("%s worked out %d hints", statement, hints)
		}
	}
}

func TestAWalkThatKeepsTheLeastDoesNotGoRoundCycles(t *testing.T) {
	const walk = `WITH RECURSIVE steps (size, cost) AS (SELECT 1, 1 UNION SELECT 2, 5),
		w (node, depth) AS (SELECT %s 0, 0 UNION SELECT (node + size) %% 7, depth + cost FROM w, steps WHERE depth < 100)
		SELECT %s`
	ask := func(hint, what string) []string {
		return sortedLines(mustQuery(t, newFixture(1, 1).open(), fmt.Sprintf(walk, hint, what)))
	}
	const nearest, few = "node, MIN(depth) FROM w GROUP BY node", "COUNT(*) < 30 FROM w"
	if got, want := ask("/*+ KEEP_LEAST */", nearest), ask("", nearest); len(want) != 7 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := ask("/*+ KEEP_LEAST */", few); slices.Equal(got, ask("/* KEEP_LEAST */", few)) {
		t.Errorf("the hint spares no rows, or a plain comment does: %v", got)
	}
}
