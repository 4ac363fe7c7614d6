package engine_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hc/hc/engine"
)

var long = flag.Bool("long", false, "run the cache's property test for minutes")

const (
	// settled is longer than the cache distrusts the stamp of a changed file.
	settled = 3100 * time.Millisecond
	// extras is the number of names that shop.py reads, of Cart and of Client, and that only other files supply.
	extras = 4
	// folders is enough for the cache to keep their listings.
	folders    = 40
	sourceSize = 160
)

// supply is what a file gives to a class: a name, by a subclass or by a store. With extra 0 it gives nothing.
type supply struct {
	class string
	extra int
	store bool
}

// source is always of the same size.
func (s supply) source() []byte {
	text := map[string]string{"Cart": "from cart import Cart\n", "Client": "from remote.client import Client\n"}[s.class]
	switch {
	case s.extra == 0:
	case s.store:
		text += fmt.Sprintf("def mark(it: %s):\n    it.%s = 1\n", s.class, s.name())
	default:
		text += fmt.Sprintf("class Special(%s):\n    %s = 1\n", s.class, s.name())
	}
	return fmt.Appendf(nil, "%-*s\n", sourceSize, text+"#")
}

func (s supply) name() string { return fmt.Sprintf("%s_extra%d", strings.ToLower(s.class), s.extra) }

// changingProject is a project and its environment, with a model of what each file supplies.
type changingProject struct {
	*sample
	*rand.Rand
	t        *testing.T
	site     string
	version  int
	serial   int
	supplies map[string]supply // by path
}

func newChangingProject(t *testing.T, seed uint64) *changingProject {
	shop := "from cart import Cart\nfrom remote.client import Client\ndef use(cart: Cart, client: Client):\n"
	for extra := 1; extra <= extras; extra++ {
		shop += fmt.Sprintf("    print(cart.cart_extra%d, client.client_extra%d)\n", extra, extra)
	}
	archive := "-- pyproject.toml --\n-- cart.py --\nclass Cart: ...\n-- shop.py --\n" + shop
	p := &changingProject{sample: unpack(t, []byte(archive), ""), Rand: rand.New(rand.NewPCG(seed, 0)), t: t, supplies: map[string]supply{}}
	p.site = filepath.Join(p.python, "lib", "python3.13", "site-packages")
	for i := range folders {
		write(t, filepath.Join(p.root, fmt.Sprint("part", i), "__init__.py"), nil)
	}
	for range 2 * extras {
		p.add()
	}
	p.upgrade()
	return p
}

func (p *changingProject) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *changingProject) put(path, class string) {
	p.supplies[path] = supply{class, p.IntN(extras + 1), p.IntN(2) == 0}
	write(p.t, path, p.supplies[path].source())
}

func (p *changingProject) newPath() string {
	p.serial++
	return filepath.Join(p.root, fmt.Sprint("part", p.IntN(folders)), fmt.Sprintf("m%d.py", p.serial))
}

// pick returns a file that supplies this class.
func (p *changingProject) pick(class string) string {
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(p.supplies)), func(path string) bool { return p.supplies[path].class != class })
	if len(paths) == 0 {
		p.add()
		return p.pick(class)
	}
	return paths[p.IntN(len(paths))]
}

// keepingTime makes a change, and then puts back the mtime of a file or folder.
func (p *changingProject) keepingTime(path string, change func()) {
	before, err := os.Stat(path)
	p.must(err)
	change()
	p.must(os.Chtimes(path, before.ModTime(), before.ModTime()))
}

func (p *changingProject) add() {
	path := p.newPath()
	p.keepingTime(filepath.Dir(path), func() { p.put(path, "Cart") })
}

func (p *changingProject) edit() { p.put(p.pick("Cart"), "Cart") }

func (p *changingProject) editUnseen() {
	class := []string{"Cart", "Cart", "Client"}[p.IntN(3)]
	path := p.pick(class)
	p.keepingTime(path, func() { p.put(path, class) })
}

func (p *changingProject) remove() {
	path := p.pick("Cart")
	p.keepingTime(filepath.Dir(path), func() { p.must(os.Remove(path)) })
	delete(p.supplies, path)
}

// rename moves a file to a new name, or over another file.
func (p *changingProject) rename() {
	from, to := p.pick("Cart"), p.newPath()
	if p.IntN(2) == 0 {
		to = p.pick("Cart")
	}
	p.must(os.Rename(from, to))
	moved := p.supplies[from]
	delete(p.supplies, from)
	p.supplies[to] = moved
}

// upgrade installs another version of the package, whose files have the same sizes and mtimes.
func (p *changingProject) upgrade() {
	info := func() string { return filepath.Join(p.site, fmt.Sprintf("remote-%d.0.dist-info", p.version)) }
	folder := filepath.Join(p.site, "remote")
	p.must(os.RemoveAll(info()))
	p.must(os.RemoveAll(folder))
	maps.DeleteFunc(p.supplies, func(_ string, s supply) bool { return s.class == "Client" })
	p.version++
	write(p.t, filepath.Join(info(), "METADATA"), fmt.Appendf(nil, "Name: remote\nVersion: %d.0\n", p.version))
	write(p.t, filepath.Join(info(), "RECORD"), []byte("remote/__init__.py,,\n"))
	write(p.t, filepath.Join(folder, "__init__.py"), nil)
	write(p.t, filepath.Join(folder, "client.py"), []byte("class Client: ...\n"))
	for i := range 1 + p.IntN(3) {
		path, built := filepath.Join(folder, fmt.Sprintf("plugin%d.py", i)), time.Unix(1e9, 0)
		p.put(path, "Client")
		p.must(os.Chtimes(path, built, built))
	}
}

// missing returns the names that the model says nothing supplies.
func (p *changingProject) missing() (names []string) {
	for _, class := range []string{"Cart", "Client"} {
		for extra := 1; extra <= extras; extra++ {
			names = append(names, supply{class: class, extra: extra}.name())
		}
	}
	for _, s := range p.supplies {
		names = slices.DeleteFunc(names, func(name string) bool { return name == s.name() })
	}
	return names
}

// compare verifies with and without the cache, and returns the symbols found.
func (p *changingProject) compare(cached engine.Options, paths ...string) (symbols []string) {
	p.t.Helper()
	uncached := cached
	uncached.Getenv, uncached.Workers = func(string) string { return "" }, 1
	report := verify(p.t, cached, paths...)
	got, err := json.Marshal(report)
	p.must(err)
	want, err := json.Marshal(verify(p.t, uncached, paths...))
	p.must(err)
	if string(got) != string(want) {
		p.t.Fatalf("verifying %q\ncached:   %s\nuncached: %s", paths, got, want)
	}
	for _, finding := range report.Findings {
		symbols = append(symbols, finding.Symbol)
	}
	slices.Sort(symbols)
	return symbols
}

// change makes random changes, and returns how many of them changed the findings.
func (p *changingProject) change(steps int) (telling int) {
	opts := p.options(p.t, engine.High)
	changes := []func(){p.add, p.add, p.edit, p.editUnseen, p.editUnseen, p.editUnseen, p.remove, p.rename, p.upgrade}
	last := p.compare(opts)
	for step := range steps {
		if step%50 == 49 {
			time.Sleep(settled)
			p.compare(opts)
		}
		changes[p.IntN(len(changes))]()
		want := p.missing()
		// Either kind of run may be the first to meet the change.
		for _, i := range p.Perm(2) {
			paths := [][]string{nil, {"shop.py"}}[i]
			if got := p.compare(opts, paths...); !slices.Equal(got, want) {
				p.t.Fatalf("step %d, verifying %q: got %v, want %v", step, paths, got, want)
			}
		}
		if !slices.Equal(last, want) {
			telling++
		}
		last = want
	}
	if stats, err := engine.Stats(opts); err != nil || stats.Cache.Files < folders {
		p.t.Errorf("the cache was not used: %+v, %v", stats, err)
	}
	return telling
}

func TestCachedRunsEqualUncachedOnes(t *testing.T) {
	t.Parallel() // other tests run while its files settle
	seeds, steps := 3, 15
	if *long {
		seeds, steps = 8, 200
	}
	var projects []*changingProject
	for seed := range seeds {
		projects = append(projects, newChangingProject(t, uint64(seed)))
	}
	time.Sleep(settled)
	telling := 0
	for seed, p := range projects {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p.t = t
			telling += p.change(steps)
		})
	}
	if !t.Failed() && telling < seeds*steps/10 {
		t.Errorf("only %d of %d changes changed the findings", telling, seeds*steps)
	}
}
