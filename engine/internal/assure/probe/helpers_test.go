//go:build unix

package probe

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/extract/observe"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "play" {
		play(os.Args[2])
		return
	}
	os.Exit(m.Run())
}

const (
	processProbe = `{"id": "p", "adapter": "process"}`
	jsonProbe    = `{"id": "p", "adapter": "json", "source": "stdout"}`
)

// scene is the parts of a manifest, as JSON.
type scene struct{ system, delivery, input, state, probes, timeouts string }

func shell(script string, more ...string) string {
	return fmt.Sprintf(`{"command": ["sh", "-c", %s]%s}`, exact.Marshal(script), strings.Join(append([]string{""}, more...), ", "))
}

func (s scene) runner(t testing.TB) Runner {
	t.Helper()
	or := func(given, usual string) string {
		if given == "" {
			return usual
		}
		return given
	}
	m, err := manifest.Parse(fmt.Appendf(nil, `{"schema_version": "invara.assurance.manifest/1", "session_id": "s",
		"source_system": %s, "target_system": {"same_as_source": true}, "timeouts": %s,
		"input_domain": {"kind": "corpus", "delivery": %q, "corpus": [{"id": "a", "input": %s, "initial_state": %s}]},
		"probes": [%s], "claims": [{"id": "c", "kind": "corpus_equivalence"}]}`,
		s.system, or(s.timeouts, "{}"), or(s.delivery, "stdin_json"), or(s.input, "{}"), or(s.state, "{}"), or(s.probes, processProbe)))
	if err != nil {
		t.Fatal(err)
	}
	return Runner{m, observe.Resolved(t.TempDir()), observe.Resolved(t.TempDir()), []string{"PATH=" + os.Getenv("PATH"), "PRIVATE=1", "MY_KEY=opaque-value"}}
}

// runTarget also checks that the workspace is gone, and that the record is a tree of exact JSON.
func runTarget(t *testing.T, r Runner) *Record {
	t.Helper()
	record := r.Run(t.Context(), r.Manifest.Target, true, r.Manifest.Domain.Corpus[0])
	if _, err := os.Lstat(record.Workspace); err == nil || record.Workspace == "" {
		t.Errorf("the workspace %q was left behind", record.Workspace)
	}
	if _, err := exact.Parse(exact.Marshal(record.Probes)); err != nil {
		t.Error(err)
	}
	return record
}

func (s scene) run(t *testing.T) *Record {
	t.Helper()
	return runTarget(t, s.runner(t))
}

func at(record *Record, path ...string) any {
	node := record.Probes["p"]
	for _, step := range path {
		switch parent := node.(type) {
		case tree:
			node = parent[step]
		case []any:
			i, _ := strconv.Atoi(step)
			node = parent[i]
		}
	}
	return node
}

func expect(t *testing.T, record *Record, want string, path ...string) {
	t.Helper()
	if record.Status != Observed {
		t.Fatalf("%s: %s", record.Status, record.Detail)
	}
	if got := string(exact.Marshal(at(record, path...))); got != want {
		t.Errorf("at %v\n got %s\nwant %s", path, got, want)
	}
}

func expectFailure(t *testing.T, record *Record, status, detail string) {
	t.Helper()
	if record.Status != status || !strings.Contains(record.Detail, detail) || record.Probes != nil {
		t.Errorf("got %s: %s; want %s: %s", record.Status, record.Detail, status, detail)
	}
}

// expectDead reads the ids that a system wrote to the file pids in its root.
func expectDead(t *testing.T, r Runner) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(r.TargetRoot, "pids"))
	if err != nil || len(text) == 0 {
		t.Fatalf("the system recorded no process: %v", err)
	}
	for _, word := range strings.Fields(string(text)) {
		pid, _ := strconv.Atoi(word)
		for deadline := time.Now().Add(5 * time.Second); ; time.Sleep(5 * time.Millisecond) {
			stat, _ := os.ReadFile("/proc/" + word + "/stat")
			if syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ") {
				break
			} else if time.Now().After(deadline) {
				t.Fatalf("process %d outlived the run", pid)
			}
		}
	}
}
