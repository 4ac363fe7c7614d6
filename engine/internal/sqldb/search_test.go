package sqldb

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
)

// unindexed hides everything of a table but its rows.
type unindexed struct{ sql.Table }

type unindexedDatabase struct{ *database }

func (d unindexedDatabase) Database(*sql.Context, string) (sql.Database, error) { return d, nil }

func (d unindexedDatabase) GetTableInsensitive(ctx *sql.Context, name string) (sql.Table, bool, error) {
	table, ok, err := d.database.GetTableInsensitive(ctx, name)
	return unindexed{table}, ok, err
}

// reference is the engine with no index, no search and no rewriting of joins: slow, and plainly right.
func (f *fixture) reference() *DB {
	a := analyzer.NewDefault(unindexedDatabase{&database{tables: f.tables, views: []View{
		{Name: "missing", SQL: rule}, {Name: "twice", SQL: "SELECT * FROM missing UNION ALL SELECT * FROM missing"},
	}}})
	for _, batch := range a.Batches {
		batch.Rules = slices.DeleteFunc(slices.Clone(batch.Rules), func(rule analyzer.Rule) bool {
			name := rule.Id.String()
			return strings.HasPrefix(name, "unnest") || name == "hoistOutOfScopeFilters" || name == "pushFilters" || name == "optimizeJoins"
		})
	}
	engine := sqle.New(a, nil)
	return (&Catalog{engine: func() *sqle.Engine { return engine }}).Open(f)
}

func agree(t *testing.T, db, reference *DB, statement string) (rows int) {
	t.Helper()
	got, want := sortedLines(mustQuery(t, db, statement)), sortedLines(mustQuery(t, reference, statement))
	if !slices.Equal(got, want) {
		t.Errorf("%s\ngot  %d rows: %.300s\nwant %d rows: %.300s", statement, len(got), fmt.Sprint(got), len(want), fmt.Sprint(want))
	}
	return len(want)
}

// counted is a CTE that names no outer column, and holds a subquery that does.
const counted = `WITH counted AS (
  SELECT r.id, r.class_id, r.called, (SELECT count(*) FROM members m WHERE m.class_id = r.class_id AND m.line < r.line) AS n
  FROM refs r WHERE r.class_id IS NOT NULL) `

func TestKeptCTEsAgreeWithThePlainEngine(t *testing.T) {
	f := newFixture(30, 1)
	for _, statement := range []string{
		counted + "SELECT id FROM counted c WHERE NOT EXISTS (SELECT 1 FROM counted o WHERE o.class_id = c.class_id AND o.n > c.n)",
		counted + "SELECT id, (SELECT min(o.n) FROM counted o WHERE o.class_id = c.class_id) FROM counted c WHERE id < 20",
	} {
		if agree(t, f.open(), f.reference(), statement) == 0 {
			t.Errorf("%s: no rows, so nothing was compared", statement)
		}
	}
}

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

func TestAgreesWithThePlainEngine(t *testing.T) {
	f := newFixture(200, 1)
	db, reference := f.open(), f.reference()
	for _, statement := range []string{
		rule,
		"SELECT * FROM twice",
		"SELECT owner, count(*) FROM twice WHERE id > 3 GROUP BY owner",
		"SELECT * FROM refs",
		"TABLE classes",
		"SELECT count(*) FROM refs",
		"SELECT count(*) FROM refs, classes",
		"SELECT max(id), min(name) FROM refs",
		"SELECT DISTINCT * FROM members",
		"SELECT name AS n, line FROM refs ORDER BY hint LIMIT 9",
		"SELECT DISTINCT name AS line, guard FROM refs ORDER BY line",
		"SELECT *, id AS n FROM refs HAVING line > 3",
		"SELECT name AS n, (SELECT count(*) FROM members m WHERE m.line = r.line) AS c FROM refs r ORDER BY c",
		"SELECT x.n, x.guard FROM (SELECT name AS n, guard FROM refs) x",
		"SELECT DISTINCT name FROM members",
		"SELECT id FROM refs ORDER BY hint DESC LIMIT 5 OFFSET 2",
		"SELECT id FROM refs WHERE name = 'a1'",
		"SELECT id FROM refs WHERE name = 'a1' COLLATE utf8mb4_0900_ai_ci",
		"SELECT id FROM refs WHERE name COLLATE utf8mb4_0900_ai_ci = 'E1'",
		"SELECT id FROM refs WHERE name > 'a1' AND name <= 'é0'",
		"SELECT id FROM refs WHERE name IN ('a1', 'A0') AND class_id BETWEEN 2 AND 9",
		"SELECT id FROM refs WHERE id = '7' OR id = 8.0",
		"SELECT id FROM refs WHERE id = '7'",
		"SELECT id FROM refs WHERE id < 18446744073709551615 AND called = TRUE",
		"SELECT id FROM refs WHERE class_id <=> NULL",
		"SELECT id FROM refs WHERE class_id NOT IN (SELECT base FROM classes WHERE base IS NOT NULL)",
		"SELECT id FROM refs r WHERE name IN (SELECT name FROM members m WHERE m.class_id = r.class_id)",
		"SELECT id FROM refs WHERE EXISTS (SELECT 1 FROM classes WHERE open IS NULL)",
		"SELECT id FROM refs r WHERE EXISTS (SELECT 1 FROM classes WHERE r.called)",
		"SELECT id FROM refs r WHERE EXISTS (SELECT count(*) FROM classes c WHERE c.id = r.class_id)",
		"SELECT id FROM refs r WHERE EXISTS (SELECT 1 FROM classes c WHERE EXISTS (SELECT 1 FROM members m WHERE m.line = r.line AND m.name = r.name))",
		"SELECT id, EXISTS (SELECT 1 FROM members m WHERE m.line = r.line AND m.name = r.name) FROM refs r",
		"SELECT id, (SELECT group_concat(m.name ORDER BY m.line, m.name) FROM members m WHERE m.class_id = r.class_id) FROM refs r",
		"SELECT id, (SELECT m.name FROM members m WHERE m.class_id = r.class_id ORDER BY m.line, m.name LIMIT 1) FROM refs r",
		"SELECT class_id, group_concat(id ORDER BY hint) FROM refs GROUP BY class_id HAVING max(line) > 3",
		"SELECT id, row_number() OVER (PARTITION BY guard ORDER BY hint) FROM refs",
		"SELECT id, hint FROM refs JOIN members USING (name, class_id)",
		"SELECT * FROM refs NATURAL JOIN members",
		"SELECT r.id, c.id FROM refs r RIGHT JOIN classes c ON c.id = r.class_id AND r.line = 3",
		"SELECT r.id, c.id, m.name FROM refs r LEFT JOIN (classes c JOIN members m ON m.class_id = c.id) ON c.id = r.class_id AND m.line = r.line",
		"SELECT r.id, c.id FROM refs r JOIN classes c ON c.id = r.class_id AND EXISTS (SELECT 1 FROM members m WHERE m.class_id = c.id AND m.name = r.name) LEFT JOIN classes b ON b.id = c.base",
		"SELECT r.id, x.n FROM refs r JOIN (SELECT class_id, count(*) n FROM members WHERE line > 2 GROUP BY class_id) x ON x.class_id = r.class_id",
		"SELECT x.id, c.name FROM (SELECT id, class_id FROM refs WHERE called LIMIT 50) x LEFT JOIN classes c ON c.id = x.class_id",
		"SELECT r.id FROM refs r JOIN (SELECT 1 n UNION SELECT 2) x ON x.n = r.line WHERE r.class_id IS NULL OR r.class_id > 3",
		"SELECT r.id FROM refs r, JSON_TABLE('[1]', '$[*]' COLUMNS (n int PATH '$')) x WHERE r.name IN ('a1', 'A0', 'none') AND r.class_id IS NOT NULL",
		"SELECT r.id FROM refs r, JSON_TABLE('[1]', '$[*]' COLUMNS (n int PATH '$')) x WHERE r.class_id IS NULL",
		"SELECT r.id FROM refs r, JSON_TABLE('[1]', '$[*]' COLUMNS (n int PATH '$')) x WHERE r.id > 4.5 AND r.id <= 9",
		"SELECT r.id FROM refs r, JSON_TABLE('[1]', '$[*]' COLUMNS (n int PATH '$')) x WHERE r.name < 'a1' AND r.name <> 'A0'",
		"SELECT r.id, x.name FROM refs r, LATERAL (SELECT name FROM members m WHERE m.class_id = r.class_id AND m.line = r.line) x",
		"SELECT id FROM refs r WHERE EXISTS (SELECT 1 FROM (SELECT name FROM members m WHERE m.class_id = r.class_id) x WHERE x.name = r.name)",
		"SELECT id FROM refs r WHERE EXISTS (SELECT 1 FROM classes c JOIN (SELECT class_id, name FROM members WHERE line > 4) x ON x.class_id = c.id WHERE x.name = r.name AND c.id = r.class_id)",
		"SELECT id FROM refs r WHERE r.name IN (SELECT name FROM members m WHERE m.line = r.line UNION SELECT name FROM classes c WHERE c.id = r.class_id)",
		"WITH x AS (SELECT id, name, class_id FROM refs WHERE target IS NULL) SELECT id FROM x WHERE NOT EXISTS (SELECT 1 FROM members m WHERE m.class_id = x.class_id AND m.name = x.name) UNION ALL SELECT id FROM x WHERE name = 'a0'",
		"WITH x AS (SELECT id, name FROM refs WHERE line < 3) SELECT a.id, b.id FROM x a JOIN x b ON a.name = b.name",
		"WITH RECURSIVE up AS (SELECT id, base FROM classes WHERE id > 9 UNION SELECT up.id, c.base FROM up JOIN classes c ON c.id = up.base) SELECT * FROM up",
	} {
		if agree(t, db, reference, statement) == 0 {
			t.Errorf("%s: no rows, so nothing was compared", statement)
		}
	}
}

// generator writes random joins and correlated subqueries.
type generator struct {
	*rand.Rand
	aliases int
}

type alias struct{ name, table string }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) number(of alias) string {
	columns := map[string][]string{"refs": {"id", "class_id", "target", "line"}, "classes": {"id", "base"}, "members": {"class_id", "line"}}
	return of.name + "." + pick(g, columns[of.table]...)
}

func (g *generator) condition(visible []alias, depth int) string {
	a, b := pick(g, visible...), visible[len(visible)-1]
	switch choice := g.IntN(10); {
	case choice < 3:
		return g.number(a) + pick(g, " = ", " = ", " = ", " < ", " >= ", " <> ") + g.number(b)
	case choice == 3:
		return a.name + ".name = " + b.name + ".name"
	case choice == 4:
		return g.number(a) + pick(g, " IS NULL", " IS NOT NULL")
	case choice == 5:
		return fmt.Sprint(g.number(a), " = ", g.IntN(4))
	case choice == 6:
		return "(" + g.condition(visible, depth) + " OR " + g.condition(visible, depth) + ")"
	case depth == 0:
		return a.name + ".name > 'A0'"
	case choice == 7:
		from, _ := g.from(visible, depth-1)
		return "(SELECT count(*) " + from + ") < 2"
	}
	from, _ := g.from(visible, depth-1)
	return pick(g, "", "NOT ") + "EXISTS (SELECT 1 " + from + ")"
}

func (g *generator) from(visible []alias, depth int) (clause string, all []alias) {
	all = slices.Clone(visible)
	for i := range 1 + g.IntN(1+depth) {
		g.aliases++
		next := alias{fmt.Sprint("t", g.aliases), pick(g, "refs", "classes", "members")}
		all = append(all, next)
		if i == 0 {
			clause = "FROM " + next.table + " " + next.name
		} else {
			own := all[len(visible):]
			clause += fmt.Sprintf(" %s %s %s ON %s = %s AND %s", pick(g, "JOIN", "LEFT JOIN"), next.table, next.name,
				g.number(next), g.number(pick(g, own[:i]...)), g.condition(own, 0))
		}
	}
	clause += " WHERE " + g.condition(all, depth)
	if g.IntN(2) == 0 {
		clause += " AND " + g.condition(all, depth)
	}
	return clause, all
}

func TestRandomQueriesAgreeWithThePlainEngine(t *testing.T) {
	f := newFixture(14, 2)
	db, reference := f.open(), f.reference()
	answered := 0
	const queries = 400
	for seed := range uint64(queries) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
		from, tables := g.from(nil, 2)
		var columns []string
		for _, table := range tables {
			columns = append(columns, table.name+".name", g.number(table))
		}
		statement := "SELECT " + strings.Join(columns, ", ") + " " + from
		answered += min(1, agree(t, db, reference, statement))
		// A lateral join hands the block to the engine's own planner.
		agree(t, db, reference, strings.Replace(statement, " WHERE ", " JOIN LATERAL (SELECT 1 AS one) x WHERE ", 1))
		name := pick(g, "refs", "classes", "members")
		derived := strings.ReplaceAll(statement, " "+name+" ", " (SELECT * FROM "+name+") ")
		if !slices.Equal(sortedLines(mustQuery(t, db, derived)), sortedLines(mustQuery(t, db, statement))) {
			t.Errorf("%s\ndiffers from the same query on base tables", derived)
		}
	}
	if answered < queries/3 {
		t.Errorf("only %d of %d queries had rows to compare", answered, queries)
	}
}

func TestLookupsDoNotRescanATable(t *testing.T) {
	const size = 3000
	for _, statement := range []string{
		rule,
		"SELECT * FROM twice",
		"SELECT r.id FROM refs r JOIN members m ON m.name = r.name AND m.class_id = r.class_id",
		"SELECT id FROM refs r WHERE NOT EXISTS (SELECT 1 FROM members m WHERE m.line = r.id)",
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
