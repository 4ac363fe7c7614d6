package git_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hc/hc/engine/internal/git"
)

// editedRepository has, since its one commit, a file of each kind of change and one that was only touched.
func editedRepository(t *testing.T) *git.Repository {
	dir := t.TempDir()
	script := exec.Command("sh", "-ec", `
		git init -q; mkdir sub; echo '*.log' > .gitignore
		for name in edited deleted moved touched; do echo "$name = 1" > "sub/$name é.py"; done
		git add -A; git -c user.name=t -c user.email=t@example.com commit -qm base
		cd sub; echo changed > 'edited é.py'; rm 'deleted é.py'; git mv 'moved é.py' here.py; touch new.py ignored.log`)
	script.Dir = dir
	if out, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	long := time.Now().Add(-time.Hour)
	if err := os.Chtimes(filepath.Join(dir, "sub", "touched é.py"), long, long); err != nil {
		t.Fatal(err)
	}
	repository, err := git.Open(filepath.Join(dir, "sub"))
	if err != nil || repository.Top != dir {
		t.Fatal(repository, err)
	}
	return repository
}

func TestChangesLeaveTheIndexAlone(t *testing.T) {
	repository := editedRepository(t)
	before, _ := os.ReadFile(filepath.Join(repository.Top, ".git", "index"))
	changes, err := repository.Changes(t.Context(), "HEAD", "")
	want := "[{ sub/deleted é.py} {sub/edited é.py sub/edited é.py} {sub/here.py sub/moved é.py} {sub/new.py }]"
	if got := fmt.Sprint(changes); err != nil || got != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
	if after, _ := os.ReadFile(filepath.Join(repository.Top, ".git", "index")); len(before) == 0 || !bytes.Equal(before, after) {
		t.Error("the index changed")
	}
}

func TestRewindHoldsOnlyWhatDiffers(t *testing.T) {
	repository := editedRepository(t)
	old, err := repository.Rewind(t.Context(), "HEAD", func(string) bool { return true })
	got := strings.ReplaceAll(fmt.Sprintf("%q", old), filepath.Join(repository.Top, "sub")+"/", "")
	want := `map["deleted é.py":"deleted = 1\n" "edited é.py":"edited = 1\n" "here.py":"" "moved é.py":"moved = 1\n" "new.py":""]`
	if err != nil || got != want || old[filepath.Join(repository.Top, "sub", "new.py")] != nil {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}
