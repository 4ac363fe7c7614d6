package cache

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// history changes two worktrees at random.
type history struct {
	*testing.T
	random *rand.Rand
	paths  []string
}

func (h history) anyPath() string { return h.paths[h.random.IntN(len(h.paths))] }

// anyText draws from few texts of one length, so that contents and sizes recur.
func (h history) anyText() string { return fmt.Sprintf("x = %03d\n", h.random.IntN(200)) }

func (h history) change() {
	path := h.anyPath()
	before, err := os.Stat(path)
	if err != nil {
		writeFile(h, path, h.anyText())
		return
	}
	switch h.random.IntN(7) {
	case 0:
		writeFile(h, path, []string{"", "broken", h.anyText() + h.anyText()}[h.random.IntN(3)])
	case 1:
		must(h, os.Remove(path))
	case 2:
		if other := h.anyPath(); filepath.Dir(other) == filepath.Dir(path) {
			must(h, os.Rename(path, other))
		}
	case 3: // an editor's atomic save, keeping the time
		writeFile(h, path+"~", h.anyText())
		must(h, os.Chtimes(path+"~", time.Time{}, before.ModTime()))
		must(h, os.Rename(path+"~", path))
	case 4: // a package upgrade
		for range 30 {
			writeFile(h, h.anyPath(), h.anyText())
		}
	default: // the same size and time, in place
		writeFile(h, path, h.anyText())
		must(h, os.Chtimes(path, time.Time{}, before.ModTime()))
	}
}

// awaitClockTick returns once the file system's clock has moved on, and gives its new time.
func awaitClockTick(t *testing.T, probe string) time.Time {
	var first time.Time
	for {
		writeFile(t, probe, "tick")
		info, err := os.Stat(probe)
		must(t, err)
		if first.IsZero() {
			first = info.ModTime()
		} else if info.ModTime().After(first) {
			return info.ModTime()
		}
		time.Sleep(time.Millisecond)
	}
}

func TestCachedEqualsUncachedUnderRandomChanges(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			dir := t.TempDir()
			var groups [2]string
			var paths [2][]string
			for i := range groups {
				groups[i], paths[i] = newGroup(t, 40)
			}
			h := history{t, rand.New(rand.NewPCG(seed, 0)), append(paths[0][:40:40], paths[1]...)}
			for range 60 {
				for range h.random.IntN(4) {
					h.change()
				}
				c := openAt(dir)
				if h.random.IntN(2) == 0 {
					// As if the settling time had passed: any later write gets a later ctime.
					later := awaitClockTick(t, filepath.Join(dir, "probe")).Add(settleTime)
					c.now = func() time.Time { return later }
				}
				i := h.random.IntN(2)
				run(t, c, groups[i], paths[i][h.random.IntN(2):])
			}
		})
	}
}
