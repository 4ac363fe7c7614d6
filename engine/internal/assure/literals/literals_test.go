package literals

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/hc/hc/extract/observe"
)

func TestScan(t *testing.T) {
	for text, want := range map[string]string{
		`if n == 4711 and tier == 'gold':`:                                         "[4711 gold]",
		`x = [0xFF, 1_000, -3, 007, 2.50, 1e3]`:                                    "[255 1000 -3 7 2.5 1000.0]",
		`long utf8 = sha256(12L, 12, 1e999);`:                                      "[12]",
		`run("SELECT * FROM t WHERE qty > 100")`:                                   "[100]",
		`say("a \" b", "größe")`:                                                   "[größe]",
		`go("/srv/data", "--force", "db.example.com", "a@example.com", "..", "~")`: "[]",
		`password = "hunter-22"`:                                                   "[]",
	} {
		if got := fmt.Sprint(scan(text)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func tree(t *testing.T, contents map[string]string) Tree {
	made := Tree{t.TempDir(), map[string]observe.File{}}
	for name, content := range contents {
		if err := os.WriteFile(filepath.Join(made.Root, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		made.Files[name] = observe.File{Digest: content}
	}
	return made
}

func TestChangedLinesComeFirst(t *testing.T) {
	const settings = "RATE = 19\nLIMIT = 500\nif age > 65: pass\n"
	found := Find(
		tree(t, map[string]string{"settings.py": settings, "old.py": "moved = 8\nif n == 13: pass\nif n <= LIMIT: fee = 3\n"}),
		tree(t, map[string]string{
			"settings.py": settings, "new.py": "if n < LIMIT: fee = 3\n# 404\nif n == 4711: pass\n    moved = 8\n",
			"a_test.py": "assert f() == 77\n", "README.md": "if 90 > 1\n", ".env": "PIN=1234\n", "data.bin": "\x00 55\n",
		}))
	if got, want := fmt.Sprint(found), "{[[4711] [13]] [[3] [3] [500]] [[65] [8] [8] [19] [77]]}"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
