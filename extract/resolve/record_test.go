package resolve_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
)

type memoryRecords map[string][]byte

func (m memoryRecords) Load(kind, key string) ([]byte, bool) { return m[kind+key], m[kind+key] != nil }
func (m memoryRecords) Store(kind, key string, value []byte) { m[kind+key] = value }
func (memoryRecords) Stamp(string, time.Time) uint64         { return 0 }

// recheck returns the files whose results do not hold, and records new ones.
func recheck(t *testing.T, root string, records memoryRecords, overlay project.Overlay) (rels []string) {
	p, err := project.Open(project.Options{Root: root, Dir: root, Overlay: overlay, Getenv: func(string) string { return "" }}, nil)
	if err != nil {
		t.Fatal(err)
	}
	program := resolve.New(p, resolve.Options{Records: records})
	record := program.OpenRecord("test")
	var stale []project.File
	for i, result := range record.Lookup(p.Targets()) {
		if file := p.Targets()[i]; result == nil {
			stale, rels = append(stale, file), append(rels, file.Rel)
		}
	}
	for i, file := range program.Narrow(stale, nil, nil).Files {
		record.Put(stale[i].Rel, []byte("result"), file.Reads(), false)
	}
	record.Save()
	return rels
}

func TestAnEditReachesOnlyThoseWhoReadThatPart(t *testing.T) {
	const library = "class Cart:\n    def total(self) -> int:\n        return 1\n\ndef make():\n    return Cart()\n"
	p, _ := open(t, txtar.Parse([]byte("-- lib.py --\n"+library+`-- totals.py --
from lib import Cart
Cart().total().real
-- makes.py --
from lib import make
make().total()
-- absent.py --
import later
-- other.py --
print(1)
`)).Files...)
	for _, edit := range []struct {
		file, content string
		want          []string
	}{
		{"lib.py", library, nil},
		{"lib.py", "# A comment.\n" + library, []string{"lib.py"}},
		{"lib.py", strings.Replace(library, "    return Cart()", "    print()\n    return Cart()", 1), []string{"lib.py", "makes.py"}},
		{"lib.py", strings.Replace(library, "(self)", "(self, tax=0)", 1), []string{"lib.py", "makes.py", "totals.py"}},
		{"unrelated.py", "x = 1\n", []string{"unrelated.py"}},
		{"later.py", "", []string{"absent.py", "later.py"}},
	} {
		records, path := memoryRecords{}, filepath.Join(p.Root, edit.file)
		recheck(t, p.Root, records, nil)
		old, _ := os.ReadFile(path)
		if err := os.WriteFile(path, []byte(edit.content), 0o644); err != nil {
			t.Fatal(err)
		}
		if got := recheck(t, p.Root, records, nil); !slices.Equal(got, edit.want) {
			t.Errorf("%s as %q: checked %v again, want %v", edit.file, edit.content, got, edit.want)
		}
		if got := slices.Concat(recheck(t, p.Root, records, project.Overlay{path: old}), recheck(t, p.Root, records, nil)); got != nil {
			t.Errorf("%s as %q: going back and forth checked %v again", edit.file, edit.content, got)
		}
		if err := os.Remove(path); err != nil || old != nil && os.WriteFile(path, old, 0o644) != nil {
			t.Fatal("cannot restore", path)
		}
	}
}

// A cache of its own, or a read that goes round world.Project, would hide facts from the results that rest on them.
func TestCheckingReadsOnlyWhatIsTracked(t *testing.T) {
	// These read nothing, are the same for a whole record, or matter only to a contract, which uses no cache.
	allowed := []string{"Root", "Config", "Contains", "TrustsDeclared", "IsSealed", "WasDeclared", "SealedExcuses"}
	tracked, err := parser.ParseFile(token.NewFileSet(), "../internal/world/disk.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, declaration := range tracked.Decls {
		if method, ok := declaration.(*ast.FuncDecl); ok && method.Recv != nil {
			allowed = append(allowed, method.Name.Name)
		}
	}
	projectUse := regexp.MustCompile(`\.Project\.(\w+)`)
	// A cache in a package's own variable rests on no file.
	untracked := regexp.MustCompile(`(?m)^\t.*(sync\.(Once|Map)|atomic\.(Pointer|Value)|\bos\.\w+\(|\.Tree\.Source|range (f|file)\.Nodes\b|\.Fallbacks\(\)).*`)
	for _, folder := range []string{"infer", "check", "supply", "signature", "guard", "hint", "framework"} {
		paths, _ := filepath.Glob(filepath.Join("..", "internal", folder, "*.go"))
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
			text, _ := os.ReadFile(path)
			for _, use := range projectUse.FindAllSubmatch(text, -1) {
				if !slices.Contains(allowed, string(use[1])) {
					t.Errorf("%s: world.Project does not track %s", path, use[1])
				}
			}
			for _, line := range untracked.FindAllString(string(text), -1) {
				if !strings.Contains(line, "memo.Cell[") && !strings.Contains(line, "// holds no answer") {
					t.Errorf("%s: use package memo, or the methods in world/parts.go: %s", path, strings.TrimSpace(line))
				}
			}
		}
	}
}
