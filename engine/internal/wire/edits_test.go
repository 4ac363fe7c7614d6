package wire_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hc/hc/engine"
)

// Each edit writes a.py and then b.py, so at any one moment a is level with b, or one edit ahead.
func TestManyClientsDuringEdits(t *testing.T) {
	const clients, edits = 32, 15
	const text = `SELECT (SELECT substr(name, 2) FROM symbols WHERE file = 'a.py' AND name LIKE 'f%'),
		(SELECT substr(name, 2) FROM refs WHERE file = 'a.py' AND name LIKE 'f%'),
		(SELECT substr(name, 2) FROM symbols WHERE file = ? AND name LIKE 'f%')`
	options := project(t)
	var written, answers atomic.Int64
	edit := func(number int64) {
		for _, name := range []string{"a.py", "b.py"} {
			write(t, filepath.Join(options.Root, name), fmt.Sprintf("def f%d():\n    return f%[1]d()\n", number))
		}
		written.Store(number)
	}
	edit(0)
	s := serve(t, options, engine.ServeOptions{})
	var group sync.WaitGroup
	for client := range clients {
		conn := s.connect(t)
		group.Go(func() {
			if client%4 == 0 {
				expect(t, conn, "", "SET NAMES utf8mb4")
				expect(t, conn, "1", "SELECT count(*) FROM information_schema.tables WHERE table_name = 'files' AND table_schema = 'hc'")
			}
			for floor := int64(0); floor < edits && !t.Failed(); answers.Add(1) {
				floor = written.Load()
				var a, used, b int64
				if err := conn.QueryRowContext(t.Context(), text, "b.py").Scan(&a, &used, &b); err != nil {
					t.Error(err)
				} else if a != used || a != b && a != b+1 || b < floor {
					t.Errorf("after edit %d: a.py defines %d and uses %d, and b.py defines %d", floor, a, used, b)
				}
			}
		})
	}
	for number := int64(1); number <= edits; number++ {
		for seen := answers.Load(); answers.Load() < seen+clients && !t.Failed(); {
			time.Sleep(time.Millisecond)
		}
		edit(number)
	}
	group.Wait()
}

// BenchmarkLookup gives medians for a look-up by name in Django over the wire: the check for changed files, and the rest.
func BenchmarkLookup(b *testing.B) {
	environment := needs(b, "HC_TEST_ENV", os.Getenv("HC_TEST_ENV"))
	options := project(b)
	options.Python = environment
	installed := must(filepath.Glob(filepath.Join(environment, "lib", "python3.*", "site-packages", "django")))
	if err := os.CopyFS(filepath.Join(options.Root, "django"), os.DirFS(installed[0])); err != nil {
		b.Fatal(err)
	}
	time.Sleep(3 * time.Second) // a file that was just written is checked by its content
	conn, watcher := serve(b, options, engine.ServeOptions{}).connect(b), must(engine.Watch(options))
	defer watcher.Close()
	const text = "SELECT file, line FROM symbols WHERE name = "
	must(must(watcher.Snapshot()).Query(b.Context(), text+"'QuerySet'"))
	for name, lookUp := range map[string]func() string{
		"text":     func() string { return must(ask(b.Context(), conn, text+"'QuerySet'")) },
		"prepared": func() string { return must(ask(b.Context(), conn, text+"?", "QuerySet")) },
	} {
		if lookUp() == "" {
			b.Fatal("QuerySet is not found")
		}
		b.Run(name, func(b *testing.B) {
			var checks, beyond []float64
			for b.Loop() {
				began := time.Now()
				must(watcher.Snapshot())
				checked := time.Now()
				lookUp()
				check := checked.Sub(began)
				checks, beyond = append(checks, check.Seconds()*1000), append(beyond, (time.Since(checked)-check).Seconds()*1000)
			}
			for unit, times := range map[string][]float64{"check-ms": checks, "beyond-check-ms": beyond} {
				slices.Sort(times)
				b.ReportMetric(times[len(times)/2], unit)
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
