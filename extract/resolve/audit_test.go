//go:build audit

package resolve_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hc/hc/extract/internal/graph"
	"github.com/hc/hc/extract/internal/reads"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/schema"
)

var audited = flag.String("project", "", "audit this folder, in place of the cases and Flask")

// A failure names code that reads another file's function past the methods in world/parts.go, or a file that a cache gave without its facts.
func TestAuditFindsEveryReadNoted(t *testing.T) {
	examples := map[string]string{}
	note := func(file project.File, read *reads.Set) {
		for _, site := range world.Unaccounted(read) {
			examples[site] = file.Path
		}
	}
	for _, root := range projectsToAudit(t) {
		p, err := project.Open(project.Options{Root: root, Dir: root, Python: os.Getenv("HC_TEST_ENV")}, nil)
		if err != nil {
			t.Fatal(err)
		}
		program := resolve.New(p, resolve.Options{Records: memoryRecords{}})
		files := program.Checkable(p.Targets())
		narrowed := program.Narrow(files, nil, nil)
		for _, table := range []*schema.Table{schema.Misses, schema.Spellings, schema.Signatures, schema.Pairings} {
			rows, _ := narrowed.Rows(table)
			for row := range min(rows.Len(), 3000) {
				for column := range table.Columns() {
					rows.Value(row, column)
				}
			}
		}
		for i, file := range narrowed.Files {
			note(files[i], file.Reads())
		}
		edges := graph.New(resolve.WorldOf(program), func(_ string, files []project.File, _ func(string) uint64, compute func(project.File) []byte) ([][]byte, error) {
			results := make([][]byte, len(files))
			for i, file := range files {
				note(file, reads.During(func() { results[i] = compute(file) }))
			}
			return results, nil
		}).Builders()[schema.Edges]
		if _, err := edges(); err != nil {
			t.Fatal(err)
		}
	}
	for _, site := range slices.Sorted(maps.Keys(examples)) {
		t.Errorf("%s, for %s", site, examples[site])
	}
}

func projectsToAudit(t *testing.T) (roots []string) {
	if *audited != "" {
		return []string{*audited}
	}
	for _, pattern := range []string{"rules/*.txtar", "excuses/*.txtar", "cases*/*/*.txtar"} {
		paths, _ := filepath.Glob(filepath.Join("..", "..", "testdata", pattern))
		for _, path := range paths {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			// A file is always accounted for in its own result.
			if len(archive.Files) > 1 {
				p, _ := open(t, archive.Files...)
				roots = append(roots, p.Root)
			}
		}
	}
	found, _ := filepath.Glob(filepath.Join(os.Getenv("HC_TEST_ENV"), "lib", "python3.*", "site-packages", "flask"))
	if len(found) == 0 {
		t.Fatal("HC_TEST_ENV does not name an environment with Flask")
	}
	root := t.TempDir()
	if err := os.CopyFS(filepath.Join(root, "flask"), os.DirFS(found[0])); err != nil {
		t.Fatal(err)
	}
	return append(roots, root)
}
