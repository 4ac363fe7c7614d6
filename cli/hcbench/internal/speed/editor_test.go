package speed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hc/hc/cli/hcbench/internal/checker"
	"github.com/hc/hc/cli/hcbench/internal/corpus"
	"github.com/hc/hc/cli/internal/lspclient"
)

func TestAServerThatMissesTheInventionIsNotTimed(t *testing.T) {
	dir := t.TempDir()
	say := func(message string) string {
		return fmt.Sprintf("printf 'Content-Length: %d\\r\\n\\r\\n%%s' '%s'\n", len(message), message)
	}
	other := fmt.Sprintf(`{"method":"textDocument/publishDiagnostics","params":{"uri":%q,"diagnostics":[{"message":"other"}]}}`, lspclient.URI(filepath.Join(dir, "a.py")))
	// It answers initialize, says something else of the file, and then nothing.
	script := "#!/bin/sh\nread header\n" + say(`{"id":0,"result":{}}`) + say(other) + "cat >/dev/null\n"
	program := filepath.Join(dir, "blind")
	if err := os.WriteFile(program, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	tool := checker.NewHC(program, corpus.Env{Dir: dir})
	tool.Timeout = 2 * time.Second
	_, err := project{root: dir, file: "a.py"}.timeSession(t.Context(), tool, 0)
	if err == nil || !strings.Contains(err.Error(), "invented_0_1_() was not reported") {
		t.Errorf("got %v", err)
	}
}
