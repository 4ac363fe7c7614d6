package cache

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestOnlyUnknownContentIsSummarised(t *testing.T) {
	dir := t.TempDir()
	group, paths := newGroup(t, 100)
	writeFile(t, paths[0], "")
	writeFile(t, paths[1], "broken")
	expectSummarised(t, 100, openAt(dir), group, paths)
	expectSummarised(t, 0, openAt(dir), group, paths)

	writeFile(t, paths[7], "edited")
	expectSummarised(t, 1, openAt(dir), group, paths)
	writeFile(t, paths[8], "edited too")
	expectSummarised(t, 1, openAt(dir), group, paths)

	renamed := filepath.Join(group, "renamed.py")
	must(t, os.Rename(paths[9], renamed))
	paths[9] = renamed
	slices.Reverse(paths)
	c := openAt(dir)
	expectSummarised(t, 0, c, group, paths)
	if s := c.Stats(); s.Hits != 100 || s.Misses != 0 || s.Packs != 1 || s.Entries != 101 || s.Bytes < 50_000 || s.Limit != 512<<20 {
		t.Errorf("stats = %+v", s)
	}
}

func TestNewWorktreeReusesSummaries(t *testing.T) {
	dir := t.TempDir()
	group, paths := newGroup(t, 50)
	writeFile(t, paths[0], "")
	expectSummarised(t, 50, openAt(dir), group, paths)
	group, paths = newGroup(t, 53)
	writeFile(t, paths[0], "")
	expectSummarised(t, 3, openAt(dir), group, paths)
}

func TestOneEditLeavesThePackAlone(t *testing.T) {
	dir := t.TempDir()
	group, paths := newGroup(t, 200)
	run(t, openAt(dir), group, paths)
	pack := openAt(dir).pathOf(group, packExtension)
	before, err := os.ReadFile(pack)
	must(t, err)

	writeFile(t, paths[3], "edited")
	run(t, openAt(dir), group, paths)
	if after, _ := os.ReadFile(pack); !bytes.Equal(before, after) {
		t.Error("one edit rewrote the pack")
	}
	for i, path := range paths[:100] {
		writeFile(t, path, fmt.Sprint("edited ", i))
	}
	expectSummarised(t, 100, openAt(dir), group, paths)
	if _, err := os.Stat(deltaOf(pack)); !os.IsNotExist(err) {
		t.Errorf("a large delta was not folded into the pack: %v", err)
	}
	expectSummarised(t, 0, openAt(dir), group, paths)
}

func TestStampIsTrustedOnlyOnceSettled(t *testing.T) {
	now := time.Now()
	old, recent := now.Add(-time.Minute).UnixNano(), now.Add(-2*time.Second).UnixNano()
	for _, test := range []struct {
		mtime, ctime int64
		trusted      bool
	}{{old, old, true}, {old, recent, false}, {recent, old, false}, {old, now.Add(time.Hour).UnixNano(), false}, {old, 0, false}} {
		s := stamp{1, test.mtime, test.ctime, 1}
		if got := s.settled(now) == s; got != test.trusted {
			t.Errorf("%+v: trusted = %v", test, got)
		}
	}

	dir := t.TempDir()
	group, paths := newGroup(t, 1)
	savedStamp := func(c *Cache) stamp {
		run(t, c, group, paths)
		return c.readIndex(c.pathOf(group, packExtension), 1<<20)[0].stamp
	}
	early := openAt(dir)
	early.now = func() time.Time { return now }
	if s := savedStamp(early); s != (stamp{}) {
		t.Errorf("saved the stamp of a fresh file: %+v", s)
	}
	if s := savedStamp(openLater(dir)); s != stampOf(paths[0]) {
		t.Errorf("saved %+v for a settled file, want %+v", s, stampOf(paths[0]))
	}
}

func TestBuildsShareNothing(t *testing.T) {
	dir := t.TempDir()
	group, paths := newGroup(t, 20)
	first, second := openAt(dir), openAt(dir)
	second.build = func() uint64 { return first.build() + 1 }
	run(t, first, group, paths)
	first.Store("kind", "key", []byte("value"))
	must(t, os.Link(first.pathOf(group, packExtension), second.pathOf(group, packExtension)))
	expectSummarised(t, 20, second, group, paths)
	if _, ok := second.Load("kind", "key"); ok {
		t.Error("loaded another build's blob")
	}
}

func TestBlobs(t *testing.T) {
	dir := t.TempDir()
	openAt(dir).Store("a", "bc", []byte("first"))
	openAt(dir).Store("ab", "c", []byte("second"))
	openAt(dir).Store("../..", "/", nil)
	c := openAt(dir)
	for key, want := range map[[2]string]string{{"a", "bc"}: "first", {"ab", "c"}: "second", {"../..", "/"}: ""} {
		if got, ok := c.Load(key[0], key[1]); !ok || string(got) != want {
			t.Errorf("Load(%q) = %q, %v", key, got, ok)
		}
	}
	path := c.pathOf(blobName("a", "bc"), blobExtension)
	data, err := os.ReadFile(path)
	must(t, err)
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, data[:i]} {
			must(t, os.WriteFile(path, damaged, 0o600))
			if got, ok := c.Load("a", "bc"); ok {
				t.Fatalf("damage at byte %d loaded as %q", i, got)
			}
		}
	}
}

func TestDamageIsAMissAndHeals(t *testing.T) {
	dir := t.TempDir()
	group, paths := newGroup(t, 10)
	twin, twinPaths := newGroup(t, 10)
	run(t, openLater(dir), group, paths)
	pack := openAt(dir).pathOf(group, packExtension)
	data, err := os.ReadFile(pack)
	must(t, err)
	for at := 0; at < len(data); at += 1 + at/16 {
		flipped := slices.Clone(data)
		flipped[at] ^= 0x80
		for _, damaged := range [][]byte{flipped, data[:at]} {
			for root, files := range map[string][]string{group: paths, twin: twinPaths} {
				must(t, os.RemoveAll(filepath.Dir(pack)))
				writeFile(t, pack, string(damaged))
				if run(t, openLater(dir), root, files) == 0 {
					t.Fatalf("damage at byte %d went unnoticed", at)
				}
				expectSummarised(t, 0, openLater(dir), root, files)
			}
		}
	}
}

func TestWorksWithoutAFolder(t *testing.T) {
	group, paths := newGroup(t, 5)
	paths = append(paths, filepath.Join(group, "missing.py"), group)
	homeless := Open(func(string) string { return "" })
	for _, c := range []*Cache{nil, homeless, openAt(filepath.Join(paths[0], "below-a-file"))} {
		expectSummarised(t, 5, c, group, paths)
		expectSummarised(t, 5, c, group, paths)
		c.Store("kind", "key", []byte("value"))
		if _, ok := c.Load("kind", "key"); ok || c.Stats().Bytes != 0 {
			t.Errorf("cached something in %q", c.Stats().Dir)
		}
	}
}

func TestFolderAndLimitComeFromTheEnvironment(t *testing.T) {
	home := t.TempDir()
	env := map[string]string{"HOME": home, "LocalAppData": home, "HC_CACHE_MAX_MB": "3"}
	c := Open(func(name string) string { return env[name] })
	c.Close()
	if s := c.Stats(); !strings.HasPrefix(s.Dir, home) || filepath.Base(s.Dir) != "hc" || s.Limit != 3<<20 {
		t.Errorf("stats = %+v", s)
	}
	if entries, _ := os.ReadDir(home); len(entries) > 0 {
		t.Error("an unused cache made a folder")
	}
}

func TestSizeLimitOnSources(t *testing.T) {
	group, paths := newGroup(t, 2)
	must(t, os.Truncate(paths[0], maxSourceSize))
	must(t, os.Truncate(paths[1], maxSourceSize+1))
	if got := openAt("").Summaries(group, paths, 1, digest); got[0] == nil || got[1] != nil {
		t.Errorf("summaries have %d and %d bytes", len(got[0]), len(got[1]))
	}
}

func TestTrimDropsTheLeastRecentlyUsed(t *testing.T) {
	c := openAt(t.TempDir())
	c.limit = 1 << 20
	value := make([]byte, 100<<10)
	for i := range 8 {
		c.Store("old", fmt.Sprint(i), value)
		used := time.Now().Add(time.Duration(i-20) * time.Hour)
		must(t, os.Chtimes(c.pathOf(blobName("old", fmt.Sprint(i)), blobExtension), used, used))
	}
	foreign, abandoned := filepath.Join(c.store(), "notes.tmp"), c.pathOf("x", ".pack.1"+temporaryExtension)
	for _, path := range []string{foreign, abandoned} {
		writeFile(t, path, "text")
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-2*time.Hour)))
	}
	c.Load("old", "0")
	for i := range 4 {
		c.Store("new", fmt.Sprint(i), value)
	}
	c.Close()
	for i, want := range []bool{true, false, false, false, false, true, true, true} {
		if _, kept := c.Load("old", fmt.Sprint(i)); kept != want {
			t.Errorf("blob %d: kept = %v", i, kept)
		}
	}
	for path, want := range map[string]bool{foreign: true, abandoned: false} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
	if c.Store("small", "", nil); c.trimIsDue() {
		t.Error("a small write made another trim due")
	}
	for i := range 60 {
		c.Store("more", fmt.Sprint(i), value[:i<<10])
		if c.Close(); c.Stats().Bytes > c.limit {
			t.Fatalf("the cache holds %d bytes", c.Stats().Bytes)
		}
	}
}

func TestGoroutinesShareOneCache(t *testing.T) {
	c := openLater(t.TempDir())
	group, paths := newGroup(t, 100)
	var users sync.WaitGroup
	for range 8 {
		users.Go(func() {
			if err := compare(paths, c.Summaries(group, paths, 0, digest)); err != nil {
				t.Error(err)
			}
			c.Close()
		})
	}
	users.Wait()
	expectSummarised(t, 0, c, group, paths)
}

func TestBuildIDIsFoundInTheExecutable(t *testing.T) {
	path, err := os.Executable()
	must(t, err)
	data, err := os.ReadFile(path)
	must(t, err)
	if id := goBuildID(data[:16<<10]); runtime.GOOS == "linux" && strings.Count(id, "/") != 3 {
		t.Errorf("build ID = %q", id)
	}
	if id := goBuildID([]byte("Go\x00\x00redacted" + strings.Repeat("\x00", 100))); id != "" {
		t.Errorf("took %q for a build ID", id)
	}
}

func FuzzDecodePack(f *testing.F) {
	entries := []*entry{{name: "a.py", stamp: stamp{1, 2, 3, 4}, content: 5}, {name: "b/é.py"}, {}}
	for i, summary := range [][]byte{[]byte("summary"), nil, {}} {
		entries[i].setSummary(summary)
	}
	valid := encodePack(1, entries)
	f.Add(valid)
	f.Add(valid[:len(valid)-3])
	f.Add([]byte(packMagic))
	f.Fuzz(func(t *testing.T, data []byte) {
		// Repair the checksum, or no mutation would get past it.
		data = slices.Clone(data)
		if end := indexEnd(data, len(data)); end > 0 {
			for i := range 8 {
				data[8+i] = byte(checksum(1, data[headerSize:end]) >> (8 * i))
			}
		}
		decoded := decodePack(1, data)
		var whole []*entry
		for i := range decoded {
			if !decoded[i].intact() {
				return
			}
			whole = append(whole, &decoded[i])
		}
		if decoded != nil && !bytes.HasPrefix(data, encodePack(1, whole)) {
			t.Errorf("%q does not survive a round trip", data)
		}
	})
}

func BenchmarkSummaries(b *testing.B) {
	for _, count := range []int{900, 9000} {
		dir := b.TempDir()
		group, paths := newGroup(b, count)
		run(b, openLater(dir), group, paths)
		once := func(dir string) {
			c := openLater(dir)
			c.Summaries(group, paths, 0, digest)
			c.Close()
		}
		b.Run(fmt.Sprint("warm/", count), func(b *testing.B) {
			for b.Loop() {
				once(dir)
			}
		})
		b.Run(fmt.Sprint("one-edit/", count), func(b *testing.B) {
			for b.Loop() {
				writeFile(b, paths[count/2], time.Now().String())
				once(dir)
			}
		})
		b.Run(fmt.Sprint("new-worktree/", count), func(b *testing.B) {
			for b.Loop() {
				c := openLater(dir)
				c.Summaries("elsewhere", paths, 0, digest)
				c.Close()
				must(b, os.Remove(c.pathOf("elsewhere", packExtension)))
			}
		})
		b.Run(fmt.Sprint("stat-only/", count), func(b *testing.B) {
			for b.Loop() {
				forEach(count, runtime.GOMAXPROCS(0), statBatch, func(i int, _ *[]byte) { stampOf(paths[i]) })
			}
		})
	}
}
