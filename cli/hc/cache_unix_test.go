//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
)

func cacheRounds(few int) int {
	if *long {
		return 20 * few
	}
	return few
}

// shop is a project with one finding, which rests on every file's summary, and a cache.
type shop struct {
	commands atomic.Int32
	t        *testing.T
	dir      string
	user     *syscall.Credential
}

const shopModules = 60

func newShop(t *testing.T) *shop {
	s := &shop{t: t, dir: t.TempDir()}
	text := "class Cart: ...\ndef use(cart: Cart):\n"
	for i := range shopModules {
		text += fmt.Sprintf("    print(cart.extra%d)\n", i)
		s.supply(i, i != 0)
	}
	s.write("project/shop.py", text)
	s.write("project/pyproject.toml", "")
	s.write("env/pyvenv.cfg", "version = 3.13.0\n")
	s.write("env/lib/python3.13/site-packages/empty.py", "")
	return s
}

func (s *shop) write(name, text string) {
	path := filepath.Join(s.dir, name)
	succeed(s.t, os.MkdirAll(filepath.Dir(path), 0o755))
	succeed(s.t, os.WriteFile(path, []byte(text), 0o644))
}

// supply writes the module that may give Cart its extra of this number. Its many names make the cache slow to write.
func (s *shop) supply(extra int, gives bool) {
	var text strings.Builder
	if gives {
		fmt.Fprintf(&text, "from shop import Cart\nclass Special(Cart):\n    extra%d = 1\n", extra)
	}
	for i := range 1000 {
		fmt.Fprintf(&text, "name%d = 1\n", i)
	}
	s.write(fmt.Sprintf("project/m%d.py", extra), text.String())
}

// move makes the next extra the one that nothing supplies.
func (s *shop) move(from int) (to int) {
	to = (from + 1) % shopModules
	s.supply(from, true)
	s.supply(to, false)
	return to
}

// command takes turns between the whole project, whose findings are cached, and one file, for which only summaries are.
func (s *shop) command() *exec.Cmd {
	target := []string{"shop.py", "."}[s.commands.Add(1)%2]
	command := exec.CommandContext(s.t.Context(), "hc", "verify", "--python", "../env", target)
	command.Dir = filepath.Join(s.dir, "project")
	command.Env = []string{"HC_CACHE_DIR=" + filepath.Join(s.dir, "cache")}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: s.user}
	return command
}

// expect runs hc, which must report this extra alone.
func (s *shop) expect(extra int) {
	s.t.Helper()
	output, err := s.command().CombinedOutput()
	var exit *exec.ExitError
	if !errors.As(err, &exit) || exit.ExitCode() != 1 || bytes.Contains(output, []byte("hc:")) ||
		bytes.Count(output, []byte("[invented_api]")) != 1 || !bytes.Contains(output, fmt.Appendf(nil, "Cart.extra%d`", extra)) {
		s.t.Errorf("want only extra%d, got %v:\n%.600s", extra, err, output)
	}
}

func (s *shop) stored(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(s.dir, "cache", "store", pattern))
	succeed(s.t, err)
	return paths
}

func (s *shop) clear() { succeed(s.t, os.RemoveAll(filepath.Join(s.dir, "cache"))) }

func TestEightProcessesShareACache(t *testing.T) {
	s, missing := newShop(t), 0
	for round := range cacheRounds(2) {
		if round%2 == 0 {
			s.clear()
		}
		missing = s.move(missing)
		var processes sync.WaitGroup
		for range 8 {
			processes.Go(func() { s.expect(missing) })
		}
		processes.Wait()
	}
	if packs, left := s.stored("*.pack"), s.stored("*.tmp"); len(packs) == 0 || len(left) > 0 {
		t.Errorf("the cache has the packs %q and the unfinished files %q", packs, left)
	}
}

// killWhileWriting says whether the process died with a file of the cache unfinished.
func (s *shop) killWhileWriting() bool {
	command := s.command()
	succeed(s.t, command.Start())
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	for len(exited) == 0 && len(s.stored("*.tmp")) == 0 {
	}
	_ = command.Process.Kill() // it may have exited
	<-exited
	return len(s.stored("*.tmp")) > 0
}

func TestAProcessKilledWhileWritingHarmsNoLaterOne(t *testing.T) {
	s, missing, caught := newShop(t), 0, 0
	for attempt := 0; caught < cacheRounds(1) && attempt < cacheRounds(100); attempt++ {
		s.clear()
		if s.killWhileWriting() {
			caught++
			s.expect(missing)
			missing = s.move(missing)
			s.expect(missing)
		}
	}
	if caught == 0 {
		t.Skip("each write ended before the signal came")
	}
}

func TestADamagedCacheGivesRightAnswers(t *testing.T) {
	s, random := newShop(t), rand.New(rand.NewPCG(1, 0))
	damages := []func([]byte) []byte{
		func(data []byte) []byte { return data[:random.IntN(len(data))] },
		func(data []byte) []byte { return make([]byte, len(data)) },
		func(data []byte) []byte { clear(data[len(data)/2:]); return data },
		func(data []byte) []byte { data[random.IntN(min(len(data), 1000))] ^= 1; return data },
	}
	for round := range cacheRounds(len(damages)) {
		s.clear()
		s.expect(0)
		packs := s.stored("*.pack")
		if len(packs) == 0 {
			t.Fatal("nothing was cached")
		}
		for _, path := range packs {
			data, err := os.ReadFile(path)
			succeed(t, err)
			succeed(t, os.WriteFile(path, damages[round%len(damages)](data), 0o600))
		}
		s.expect(0)
	}
	s.clear()
	s.write("cache", "a file where the folder should be")
	s.expect(0)
}

func TestAReadOnlyCacheGivesRightAnswers(t *testing.T) {
	s := newShop(t)
	s.expect(0)
	before, store := s.stored("*"), filepath.Join(s.dir, "cache", "store")
	for _, path := range append([]string{store, filepath.Dir(store)}, before...) {
		succeed(t, os.Chmod(path, 0o555))
		t.Cleanup(func() { succeed(t, os.Chmod(path, 0o755)) })
	}
	if os.Geteuid() == 0 {
		s.runAsNobody()
	}
	s.expect(0)
	s.expect(s.move(0))
	if after := s.stored("*"); len(before) == 0 || len(after) != len(before) {
		t.Errorf("the cache had %q, and now has %q", before, after)
	}
}

// runAsNobody is for root, whom permissions do not stop. It opens up the test's own temporary folders.
func (s *shop) runAsNobody() {
	const nobody = 65534
	s.user = &syscall.Credential{Uid: nobody, Gid: nobody}
	program, err := exec.LookPath("hc")
	succeed(s.t, err)
	for _, dir := range []string{s.dir, filepath.Dir(s.dir), filepath.Dir(program), filepath.Dir(filepath.Dir(program))} {
		succeed(s.t, os.Chmod(dir, 0o755))
	}
}
