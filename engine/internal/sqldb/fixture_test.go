package sqldb

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hc/hc/schema"
)

type ref struct {
	ID     int           `col:"id,key" doc:"Number of the reference."`
	Name   string        `col:"name,index"`
	Class  int           `col:"class_id,index,null"`
	Target int           `col:"target,index,null"`
	Guard  string        `col:"guard,null"`
	Line   int           `col:"line"`
	Called bool          `col:"called"`
	Hint   func() string `col:"hint,null"`
}

type class struct {
	ID   int    `col:"id,key"`
	Name string `col:"name,index"`
	Open string `col:"open,null"`
	Base int    `col:"base,index,null"`
}

type member struct {
	Class int    `col:"class_id,index,null"`
	Name  string `col:"name,index"`
	Line  int    `col:"line"`
}

// fixture is seeded tables that count how they are read.
type fixture struct {
	tables []*schema.Table
	rows   map[string]schema.Rows
	cells  atomic.Int64
	hints  atomic.Int64

	mu      sync.Mutex
	touched []string
}

func newFixture(size int, seed uint64) *fixture {
	random := rand.New(rand.NewPCG(seed, 0))
	classCount := size/10 + 3
	name := func() string { return fmt.Sprintf("%c%d", []rune("aAé")[random.IntN(3)], random.IntN(size/20+2)) }
	sometimes := func(text string) string { return []string{text, "", ""}[random.IntN(3)] }
	f := &fixture{tables: []*schema.Table{
		schema.Declare[ref]("refs", "References."), schema.Declare[class]("classes", ""), schema.Declare[member]("members", ""),
	}}
	refs, classes, members := make([]ref, size), make([]class, classCount), make([]member, size)
	for i := range size {
		hint := func() string { f.hints.Add(1); return fmt.Sprint("hint ", i) }
		refs[i] = ref{i + 1, name(), random.IntN(classCount + 2), random.IntN(3), sometimes("try"), random.IntN(20), random.IntN(2) == 0, hint}
		members[i] = member{random.IntN(classCount), name(), random.IntN(20)}
	}
	for i := range classes {
		classes[i] = class{i + 1, name(), sometimes("getattr"), random.IntN(i + 1)}
	}
	f.rows = map[string]schema.Rows{
		"refs": schema.RowsOf(f.tables[0], refs), "classes": schema.RowsOf(f.tables[1], classes), "members": schema.RowsOf(f.tables[2], members),
	}
	return f
}

func (f *fixture) Rows(table *schema.Table) (schema.Rows, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.touched = append(f.touched, table.Name)
	return countedRows{f.rows[table.Name], &f.cells}, nil
}

type countedRows struct {
	schema.Rows
	cells *atomic.Int64
}

func (r countedRows) Value(row, column int) any {
	r.cells.Add(1)
	return r.Rows.Value(row, column)
}

// rule has the shape of a finding's rule.
const rule = `-- A comment.
SELECT r.id, r.name, c.name AS owner, evidence('hint', r.hint, 'called', r.called) AS evidence, fingerprint(r.name, c.name) AS fingerprint
FROM refs r JOIN classes c ON c.id = r.class_id
WHERE r.target IS NULL AND c.open IS NULL AND r.guard IS NULL
  AND NOT EXISTS (SELECT 1 FROM members m WHERE m.class_id = c.id AND m.name = r.name)
  AND NOT EXISTS (SELECT 1 FROM members m WHERE m.class_id = c.base AND m.name = r.name)
  AND NOT EXISTS (SELECT 1 FROM classes s JOIN members m ON m.class_id = s.id WHERE s.base = c.id AND m.name = r.name)
  AND NOT EXISTS (SELECT 1 FROM refs g WHERE g.class_id = r.class_id AND g.name = r.name AND g.guard = 'try')
  AND (r.called OR NOT EXISTS (SELECT 1 FROM classes b WHERE b.id = c.base AND b.open IS NOT NULL))
  AND r.line >= (SELECT MIN(m.line) FROM members m WHERE m.class_id = c.id) -- and a last one`

func (f *fixture) catalog() *Catalog {
	return NewCatalog(f.tables, []View{
		{Name: "missing", SQL: rule},
		{Name: "twice", SQL: "SELECT * FROM missing UNION ALL SELECT * FROM missing"},
	})
}

func (f *fixture) open() *DB { return f.catalog().Open(f) }

func mustQuery(t testing.TB, db *DB, statement string) *Result {
	t.Helper()
	result, err := db.Query(t.Context(), statement)
	if err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
	return result
}

func sortedLines(result *Result) []string {
	lines := make([]string, len(result.Rows))
	for i, row := range result.Rows {
		lines[i] = fmt.Sprintf("%v", row)
	}
	slices.Sort(lines)
	return lines
}

func BenchmarkNewEngine(b *testing.B) {
	f := newFixture(1, 1)
	for b.Loop() {
		f.catalog().Prepare()
	}
}

func BenchmarkRule(b *testing.B) {
	for _, size := range []int{1, 500, 50_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			f := newFixture(size, 1)
			catalog := f.catalog()
			catalog.Prepare()
			for b.Loop() {
				mustQuery(b, catalog.Open(f), rule)
			}
		})
	}
}
