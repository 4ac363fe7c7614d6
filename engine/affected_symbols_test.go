package engine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/hc/hc/engine"
)

// Each archive is a project, and a comment whose lines are edits of it: FILE | OLD | NEW | the tests selected.
// With no OLD the file is written anew, or with no NEW either deleted. A test is named from after "tests/test_".
func TestAffectedBySymbol(t *testing.T) {
	archives, _ := filepath.Glob("../testdata/affected/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			root, originals := t.TempDir(), map[string]string{}
			write := func(name, text string) {
				file := filepath.Join(root, name)
				if _ = os.MkdirAll(filepath.Dir(file), 0o755); os.WriteFile(file, []byte(text), 0o644) != nil {
					t.Fatal("cannot write", name)
				}
			}
			for _, file := range archive.Files {
				originals[file.Name] = string(file.Data)
				write(file.Name, string(file.Data))
			}
			for _, step := range []string{"init -q", "add -A", "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm base"} {
				if out, err := exec.Command("git", append([]string{"-C", root}, strings.Fields(step)...)...).CombinedOutput(); err != nil {
					t.Fatalf("git %s: %v\n%s", step, err, out)
				}
			}
			for line := range strings.Lines(string(archive.Comment)) {
				fields := strings.Split(line, "|")
				if len(fields) != 4 {
					continue
				}
				for i := range fields {
					fields[i] = strings.NewReplacer(`\n`, "\n", `\r`, "\r").Replace(strings.TrimSpace(fields[i]))
				}
				name, old, now, want := fields[0], fields[1], fields[2], fields[3]
				original, existed := originals[name]
				switch {
				case old == "" && now == "":
					_ = os.Remove(filepath.Join(root, name))
				case old == "":
					write(name, now)
				case !strings.Contains(original, old):
					t.Fatalf("%s has no %q", name, old)
				default:
					write(name, strings.ReplaceAll(original, old, now))
				}
				if got := selectedIn(t, root); got != want {
					t.Errorf("%s  got %s", line, got)
				}
				if write(name, original); !existed {
					_ = os.Remove(filepath.Join(root, name))
				}
			}
		})
	}
}

func selectedIn(t *testing.T, root string) string {
	snapshot, err := engine.Open(engine.Options{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	defer snapshot.Close()
	affected, err := snapshot.Affected(t.Context(), engine.AffectedOptions{By: "symbol"})
	if err != nil {
		t.Fatal(err)
	}
	if affected.TestsSelected == affected.TestsFound {
		return "all"
	}
	return strings.NewReplacer("tests/test_", "", ".py", "", "::test_", ":").Replace(strings.Join(affected.SelectedTests, " "))
}
