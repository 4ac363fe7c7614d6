package observe

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func treeOf(t *testing.T, files map[string]string) *Tree {
	t.Helper()
	root, _ := filepath.EvalSymlinks(t.TempDir())
	for file, text := range files {
		path := filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return &Tree{Root: root, Learning: true}
}

func found(t *testing.T, tree *Tree, written string) []string {
	pattern, _ := tree.Pattern(written)
	return slices.Sorted(slices.Values(tree.Find(t.Context(), pattern)))
}

func TestGlobs(t *testing.T) {
	tree := treeOf(t, map[string]string{"a.py": "", ".b.py": "", "t/c.py": "", "t/u/d.py": "", "t/u/e.txt": "", "t2/f.py": "", "[id]/g": "", "t/__pycache__/h.py": ""})
	for written, want := range map[string]string{
		"*.py":          ".b.py a.py",
		"./t/":          "t/c.py t/u/d.py t/u/e.txt",
		"t/**/*.py":     "t/c.py t/u/d.py",
		"t/**":          "t/c.py t/u/d.py t/u/e.txt",
		"*/*.py":        "t/c.py t2/f.py",
		"**/u":          "t/u/d.py t/u/e.txt",
		"t?":            "t2/f.py",
		"{t/u,t2}/*.py": "t/u/d.py t2/f.py",
		"[id]":          "[id]/g",
		"T/*.PY":        "",
	} {
		if got := strings.Join(found(t, tree, written), " "); got != want {
			t.Errorf("%s finds %q, want %q", written, got, want)
		}
	}
}

func randomPath(r *rand.Rand, steps ...string) string {
	path := make([]string, 1+r.IntN(3))
	for i := range path {
		path[i] = steps[r.IntN(len(steps))]
	}
	return strings.Join(path, "/")
}

func randomFiles(r *rand.Rand) map[string]string {
	files := map[string]string{}
	for range 25 {
		files[randomPath(r, "a", "b", "ab")+[]string{".py", ".log"}[r.IntN(2)]] = ""
	}
	return files
}

func TestAWalkSkipsNothingThatAGlobCovers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	tree := treeOf(t, randomFiles(r))
	every := found(t, tree, ".")
	for range 500 {
		written := randomPath(r, "a", "b", "*", "**", "a*", "?", "*.py", "a**", "{a,b/a}")
		pattern, _ := tree.Pattern(written)
		want := slices.DeleteFunc(slices.Clone(every), func(file string) bool { return !pattern.Covers(file) })
		if got := found(t, tree, written); !slices.Equal(got, want) {
			t.Fatalf("%s finds %q, but covers %q", written, got, want)
		}
	}
}

func TestSealedRulesIgnoreWhatGitDid(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	r := rand.New(rand.NewPCG(3, 4))
	for range 20 {
		files := randomFiles(r)
		for _, file := range []string{".gitignore", "a/.gitignore"} {
			for range 3 {
				files[file] += []string{"", "", "!", "/"}[r.IntN(4)] + randomPath(r, "a", "b", "*.log", "a*", "**") + []string{"\n", "\r\n", "/\n"}[r.IntN(3)]
			}
		}
		tree := treeOf(t, files)
		git := func(arguments ...string) []string {
			out, err := exec.Command("git", append([]string{"-C", tree.Root}, arguments...)...).Output()
			if err != nil {
				t.Fatal(err)
			}
			return slices.Sorted(strings.FieldsSeq(string(out)))
		}
		git("init", "-q")
		want, learnt := git("ls-files", "--others", "--exclude-per-directory=.gitignore"), found(t, tree, ".")
		if err := os.WriteFile(filepath.Join(tree.Root, ".gitignore"), []byte("*\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		if tree.Learning = false; !slices.Equal(learnt, want) || !slices.Equal(found(t, tree, "."), want) {
			t.Fatalf("under %q found %q, and git %q", tree.Ignores, learnt, want)
		}
	}
}

func FuzzPatterns(f *testing.F) {
	f.Add("t/**/{a,b}*.py", "t/x/a.py")
	f.Add("*", "caf\xe9/a")
	f.Fuzz(func(t *testing.T, written, file string) {
		if !strings.HasPrefix(file, `"`) && !strings.HasPrefix(file, "'") && Path(Name(file)) != file {
			t.Errorf("%q comes back as %q", file, Path(Name(file)))
		}
		pattern, valid := (&Tree{Root: "/no such root"}).Pattern(written)
		if !valid || len(written) > 40 || !filepath.IsLocal(file) || filepath.Clean(file) != file || file == "." {
			return
		}
		if pattern.Covers(file) && !pattern.Covers(file+"/below") {
			t.Errorf("%+v covers %q, but not what is below it", pattern, file)
		}
	})
}
