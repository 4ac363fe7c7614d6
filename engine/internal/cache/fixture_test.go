package cache

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"
)

// digest stands in for the real summary: about a kilobyte that depends on every byte of src.
func digest(_ string, src []byte) []byte {
	switch string(src) {
	case "":
		return []byte{}
	case "broken":
		return nil
	}
	sum := sha256.Sum256(src)
	return bytes.Repeat(sum[:], 16+int(sum[0])%48)
}

func openAt(dir string) *Cache {
	return Open(func(name string) string { return map[string]string{"HC_CACHE_DIR": dir}[name] })
}

// openLater gives a cache for which the files written so far have settled.
func openLater(dir string) *Cache {
	c := openAt(dir)
	c.now = func() time.Time { return time.Now().Add(2 * settleTime) }
	return c
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func groupPaths(dir string, count int) []string {
	paths := make([]string, count)
	for i := range paths {
		paths[i] = filepath.Join(dir, fmt.Sprintf("package%03d", i/20), fmt.Sprintf("module%05d.py", i))
	}
	return paths
}

func newGroup(t testing.TB, count int) (dir string, paths []string) {
	dir = t.TempDir()
	paths = groupPaths(dir, count)
	for i, path := range paths {
		writeFile(t, path, fmt.Sprintf("x = %d\n", i))
	}
	return dir, paths
}

// compare checks summaries against the files as they are now, without using the package.
func compare(paths []string, summaries [][]byte) error {
	for i, path := range paths {
		var want []byte
		if src, err := os.ReadFile(path); err == nil {
			want = digest(path, src)
		}
		if !bytes.Equal(summaries[i], want) || (summaries[i] == nil) != (want == nil) {
			return fmt.Errorf("wrong summary for %s", path)
		}
	}
	return nil
}

// run does what one process would, checks the results, and returns how many files it summarised.
func run(t testing.TB, c *Cache, group string, paths []string) int {
	t.Helper()
	var calls atomic.Int64
	summaries := c.Summaries(group, paths, 4, func(path string, src []byte) []byte {
		calls.Add(1)
		return digest(path, src)
	})
	c.Close()
	must(t, compare(paths, summaries))
	return int(calls.Load())
}

func expectSummarised(t testing.TB, want int, c *Cache, group string, paths []string) {
	t.Helper()
	if got := run(t, c, group, paths); got != want {
		t.Fatalf("summarised %d files, want %d", got, want)
	}
}
