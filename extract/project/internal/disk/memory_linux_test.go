package disk

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// listAll checks each listing against the disk's.
func listAll(t *testing.T, m *Memory, dirs []string) {
	t.Helper()
	for _, dir := range dirs {
		got, err := m.List(dir)
		must(t, err)
		if want, _ := List(dir); !slices.Equal(got.Entries, want.Entries) {
			t.Errorf("%s: got %v, want %v", dir, got.Entries, want.Entries)
		}
	}
}

func TestMemoryReusesOnlyUnchangedListings(t *testing.T) {
	top, err := os.MkdirTemp("/dev/shm", "hc") // tmpfs, where a container's /tmp is an overlay
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(top)) })
	var dirs []string
	for i := range fewFolders {
		dir := filepath.Join(top, fmt.Sprint(i))
		must(t, os.MkdirAll(filepath.Join(dir, "sub"), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint("é\n", i)), nil, 0o644))
		dirs = append(dirs, dir)
	}
	recall := func(now time.Time, saved []byte) *Memory {
		m := Recall(top, now, func() []byte { return saved })
		listAll(t, m, dirs)
		return m
	}
	if recall(time.Now(), nil).Updated() != nil {
		t.Error("saved folders that had only just changed")
	}
	later := time.Now().Add(time.Hour)
	saved := recall(later, nil).Updated()
	time.Sleep(20 * time.Millisecond) // a tick of the file system's clock, which the hour only pretends

	before, err := os.Stat(dirs[0])
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dirs[0], "new.py"), nil, 0o644))
	must(t, os.Chtimes(dirs[0], before.ModTime(), before.ModTime()))
	must(t, os.Remove(filepath.Join(dirs[1], "sub")))
	must(t, os.Symlink(top, filepath.Join(dirs[1], "sub")))
	must(t, os.RemoveAll(dirs[2]))
	must(t, os.Rename(dirs[3], dirs[2]))
	must(t, os.Mkdir(dirs[3], 0o755))
	if reused := len(recall(later, saved).reused); reused != len(dirs)-4 {
		t.Errorf("reused %d listings of %d, of which 4 changed", reused, len(dirs))
	}
	for end := 0; end < len(saved); end += 7 {
		recall(later, saved[:end])
	}
}

func TestMemoryDistrustsOtherFileSystems(t *testing.T) {
	if Recall("/proc", time.Now(), func() []byte { return nil }) != nil {
		t.Error("trusted the times of /proc")
	}
}
