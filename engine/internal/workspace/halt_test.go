package workspace

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/hc/hc/schema"
)

func TestSharedWorkIsHaltedOnceNobodyWaitsForIt(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "a.py")
	if err := os.WriteFile(path, []byte("def before(): pass\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	watcher, err := Watch(Options{Root: root, Dir: root, Getenv: func(string) string { return "" }})
	if err != nil {
		t.Fatal(err)
	}
	defer watcher.Close()
	s, _ := watcher.Snapshot()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	view, release := s.hold(t.Context())
	working, finish, finished := make(chan struct{}), make(chan struct{}), make(chan error)
	go func() {
		_, err := view.code.build(func() (schema.Rows, error) {
			close(working)
			<-finish
			return nil, nil
		})
		finished <- err
	}()
	<-working
	_, leave := s.hold(cancelled)
	if leave(); view.workspace.Program.Halted() != nil {
		t.Fatal("a cancelled call halted the work that another waits for")
	}
	if release(); view.workspace.Program.Halted() == nil {
		t.Fatal("the work goes on, although nobody waits for it")
	}
	if close(finish); <-finished == nil {
		t.Error("the halted work gave a table")
	}
	if err := os.WriteFile(path, []byte("def after(): pass\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if result, err := s.Query(t.Context(), "SELECT name FROM symbols"); err != nil || len(result.Rows) != 1 || result.Rows[0][0] != "before" {
		t.Errorf("the snapshot then gives %v, %v", result, err)
	}
}
