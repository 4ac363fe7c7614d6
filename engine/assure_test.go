package engine_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/hc/hc/engine"
)

func TestAWatcherSeesEachStepOfASession(t *testing.T) {
	s := unpack(t, []byte(`-- shop.py --
-- manifest.json --
{"schema_version": "invara.assurance.manifest/1", "session_id": "s",
 "source_system": {"command": ["git", "--version"]}, "target_system": {"same_as_source": true},
 "input_domain": {"kind": "corpus", "delivery": "stdin_json", "corpus": [{"id": "one", "input": 1}]},
 "probes": [{"id": "out", "adapter": "process"}], "claims": [{"id": "same", "kind": "corpus_equivalence"}]}
`), "")
	opts := s.options(t, "")
	opts.Ledger = filepath.Join(t.TempDir(), "verify.db")
	latest, sessions := watch(t, opts), engine.OpenLedger(opts).Sessions()
	expect := func(want string, err error) {
		t.Helper()
		if got := fmt.Sprint(rowsOf(t, latest(), "SELECT state FROM sessions"), rowsOf(t, latest(), "SELECT status FROM claims")); got != want || err != nil {
			t.Fatalf("want %s, got %s, %v", want, got, err)
		}
	}
	expect("[] []", nil)
	comparison := engine.Comparison{Manifest: filepath.Join(s.root, "manifest.json"), SourceRoot: s.root, TargetRoot: s.root}
	_, err := sessions.Init(t.Context(), comparison)
	expect("[[CREATED]] []", err)
	_, err = sessions.Run(t.Context(), comparison, 0, engine.ReportFiles{})
	expect("[[BASELINE_FROZEN]] [[PRESERVED_WITHIN_ENVELOPE]]", err)
}
