package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	if err := errors.Join(Write(path, []byte("old"), Options{KeepMode: true}), os.Chmod(path, 0o640)); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(path)
	refusal := errors.New("refused")
	for _, c := range []struct {
		opts Options
		err  error
		want string
	}{
		{Options{Prepare: func(*os.File) error { return refusal }}, refusal, "old"},
		{Options{Check: func() error { return refusal }}, refusal, "old"},
		{Options{KeepMode: true}, nil, "new"},
	} {
		err := Write(path, []byte("new"), c.opts)
		content, _ := os.ReadFile(path)
		after, _ := os.Stat(path)
		entries, _ := os.ReadDir(dir)
		if !errors.Is(err, c.err) || string(content) != c.want || after.Mode() != before.Mode() || len(entries) != 1 {
			t.Errorf("got %q with mode %v among %v, and %v; want %q", content, after.Mode(), entries, err, c.want)
		}
	}
	if _, ok := errors.AsType[*CreateError](Write(filepath.Join(dir, "absent", "file"), nil, Options{})); !ok {
		t.Error("a missing folder gave no CreateError")
	}
}
