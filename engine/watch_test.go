package engine_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/hc/hc/engine"
)

func watch(t *testing.T, opts engine.Options) (latest func() *engine.Snapshot) {
	t.Helper()
	watcher, err := engine.Watch(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(watcher.Close)
	return func() *engine.Snapshot {
		snapshot, err := watcher.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		return snapshot
	}
}

func rowsOf(t *testing.T, snapshot *engine.Snapshot, statement string) [][]any {
	t.Helper()
	result, err := snapshot.Query(t.Context(), statement)
	if err != nil {
		t.Fatal(err)
	}
	return result.Rows
}

func TestASnapshotIsKeptUntilSomethingChangesAndThenStillReadsAsItDid(t *testing.T) {
	s := unpack(t, []byte("-- shop.py --\ndef old(): ...\n"), "")
	latest := watch(t, s.options(t, ""))
	first := latest()
	write(t, filepath.Join(s.root, "shop.py"), []byte("def old(): ...\n"))
	if latest() != first {
		t.Error("saving the same bytes made a new snapshot")
	}
	write(t, filepath.Join(s.root, "shop.py"), []byte("def new(): ...\n"))
	second := latest()
	if got := fmt.Sprint(rowsOf(t, first, "SELECT name FROM symbols"), rowsOf(t, second, "SELECT name FROM symbols")); got != "[[old]] [[new]]" {
		t.Errorf("the snapshots hold %s", got)
	}
}

func TestAWatcherSeesEditsToTextThatIsNotPython(t *testing.T) {
	s := unpack(t, []byte("-- jobs.py --\ndef nightly(): ...\n"), "")
	latest := watch(t, s.options(t, ""))
	for _, text := range []string{"", "run: nightly", "run: nothing"} {
		write(t, filepath.Join(s.root, "cron.yml"), []byte(text))
		if dead := rowsOf(t, latest(), "SELECT symbol FROM dead_code"); (len(dead) == 0) != (text == "run: nightly") {
			t.Errorf("with %q in cron.yml, dead_code holds %v", text, dead)
		}
	}
}

func TestAWatcherAnswersAsAFreshProcessWould(t *testing.T) {
	const site = ".venv/lib/python3.13/site-packages/"
	versions := map[string][]string{
		"shop.py":                   {"import cart, vendor, yaml\ncart.Cart().total()\nvendor.Client().send()\n"},
		"cart.py":                   {"class Cart:\n    def total(self): ...\n", "class Cart:\n    def tally(self): ...\n", "class ("},
		"extra/patch.py":            {"import cart\ncart.Cart.total = 1\n"},
		".gitignore":                {"extra/\n", "other/\n"},
		"requirements.txt":          {"PyYAML\n", "Pillow\n"},
		"pyproject.toml":            {"[tool.hc]\nexclude = ['shop.py']\n", ""},
		".hc/rules/notable.sql":     {"SELECT file, line, name AS message FROM classes", "SELECT file, line, 'x' AS message FROM imports"},
		site + "vendor/__init__.py": {"class Client:\n    def send(self): ...\n", "class Client:\n    def post(self): ...\n"},
		site + "vendor/plugin.py":   {"from vendor import Client\nClient.send = 1\n", "from vendor import Client\nClient.sent = 1\n"},
	}
	s := unpack(t, []byte("-- .venv/pyvenv.cfg --\nversion = 3.13.0\n-- "+site+"other.py --\n"), "")
	opts := s.options(t, "")
	opts.Root = s.root
	latest := watch(t, opts)
	const statement = "SELECT kind, file, line, message, confidence FROM findings ORDER BY 1, 2, 3, 4"
	names := slices.Sorted(maps.Keys(versions))
	random, answers := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for step := range 80 {
		name := names[random.IntN(len(names))]
		if random.IntN(5) == 0 {
			_ = os.Remove(filepath.Join(s.root, name))
		} else {
			write(t, filepath.Join(s.root, name), []byte(versions[name][random.IntN(len(versions[name]))]))
		}
		want, err := engine.Query(t.Context(), opts, statement)
		if err != nil {
			t.Fatal(err)
		}
		if got := rowsOf(t, latest(), statement); !reflect.DeepEqual(got, want.Rows) {
			t.Fatalf("step %d, after a change to %s:\n got %v\nwant %v", step, name, got, want.Rows)
		}
		answers[fmt.Sprint(want.Rows)] = true
	}
	if len(answers) < 10 {
		t.Errorf("the edits gave only %d different answers", len(answers))
	}
}
