package engine_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hc/hc/engine"
)

// switchable is a project whose files each have several states.
type switchable struct {
	*sample
	t      *testing.T
	site   string
	states map[string][][]byte
}

func newSwitchable(t *testing.T) *switchable {
	libraries, _ := filepath.Glob(filepath.Join(realEnvironment(t), "lib", "python3.*", "site-packages"))
	p := &switchable{sample: unpack(t, nil, ""), t: t, states: map[string][][]byte{}}
	p.site = filepath.Join(p.python, "lib", "python3.13", "site-packages")
	write(t, filepath.Join(p.site, "libraries.pth"), []byte(strings.Join(libraries, "\n")))
	for _, file := range txtar.Parse([]byte(readFile(t, "../testdata/incremental.txtar"))).Files {
		name, _, _ := strings.Cut(file.Name, "@")
		p.states[name] = append(p.states[name], file.Data)
		p.put(name, 0)
	}
	p.before = map[string][]byte{}
	p.commitBefore(t)
	return p
}

func (p *switchable) put(name string, state int) {
	path, content := filepath.Join(p.root, name), p.states[name][state]
	if installed, ok := strings.CutPrefix(name, "site/"); ok {
		path = filepath.Join(p.site, installed)
	}
	switch {
	case string(content) == "absent\n":
		_ = os.Remove(path)
		_ = os.Remove(filepath.Dir(path)) // if it is empty now
		return
	case bytes.HasPrefix(content, []byte("# %%")):
		content, _ = asNotebook(p.t, content)
	}
	write(p.t, path, content)
}

// compare returns the findings, which must be the same with the cache as without.
func (p *switchable) compare(cached engine.Options, since, after string) []engine.Finding {
	p.t.Helper()
	cached.Since = since
	uncached := cached
	uncached.Getenv = func(string) string { return "" }
	got := verify(p.t, cached)
	if got, want := asJSON(p.t, got), asJSON(p.t, verify(p.t, uncached)); got != want {
		p.t.Fatalf("after %s, since %q\ncached:   %s\nuncached: %s", after, since, got, want)
	}
	for _, table := range []string{"edges", "_nodes", "_file_links"} {
		rows := func(opts engine.Options) string {
			result, err := engine.Query(p.t.Context(), opts, "SELECT * FROM "+table)
			if err != nil {
				p.t.Fatal(err)
			}
			return asJSON(p.t, result.Rows)
		}
		if got, want := rows(cached), rows(uncached); got != want {
			p.t.Fatalf("after %s, %s\ncached:   %s\nuncached: %s", after, table, got, want)
		}
	}
	return got.Findings
}

func TestCachedFindingsFollowEachKindOfChange(t *testing.T) {
	t.Parallel()
	p := newSwitchable(t)
	opts := p.options(t, engine.Likely)
	first := p.compare(opts, "", "no change")
	for _, name := range slices.Sorted(maps.Keys(p.states)) {
		elsewhere := func(findings []engine.Finding) string {
			return asJSON(t, only(findings, func(f engine.Finding) bool { return f.File != name }))
		}
		for state := 1; state < len(p.states[name]); state++ {
			p.put(name, state)
			if change := fmt.Sprint(name, "@", state); elsewhere(p.compare(opts, "", change)) == elsewhere(first) {
				t.Errorf("%s changes no finding in another file, so it tests nothing", change)
			}
			p.put(name, 0)
		}
	}
	sameFindings(t, "back at the start", p.compare(opts, "", "all changes"), first)
}

func TestCachedFindingsFollowRandomChanges(t *testing.T) {
	t.Parallel()
	p, steps := newSwitchable(t), 12
	if *long {
		steps = 600
	}
	opts, random := p.options(t, engine.High), rand.New(rand.NewPCG(1, 0))
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(p.states)), func(name string) bool { return len(p.states[name]) == 1 })
	for step := range steps {
		change := fmt.Sprint("step ", step, ":")
		for range 1 + random.IntN(3) {
			name := names[random.IntN(len(names))]
			state := random.IntN(len(p.states[name]))
			p.put(name, state)
			change += fmt.Sprint(" ", name, "@", state)
		}
		p.compare(opts, []string{"", "HEAD"}[random.IntN(2)], change)
	}
}
