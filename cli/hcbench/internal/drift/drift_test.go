package drift

import (
	"bytes"
	"context"
	"io"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hc/hc/cli/internal/commands"
)

func inProcess(_ context.Context, arguments ...string) ([]byte, error) {
	var stdout bytes.Buffer
	commands.Run(arguments, nil, &stdout, io.Discard)
	return stdout.Bytes(), nil
}

func TestOnlyTheUnguardedMatcherDrifts(t *testing.T) {
	t.Setenv("HC_CACHE_DIR", t.TempDir())
	board, err := Run(t.Context(), inProcess, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	landed, landedUnguarded := board.Count(Correct)
	_, drifted := board.Count(SilentDrift)
	// A cascade that landed nothing would be no fair comparison.
	if board.Err() != nil || landed < 30 || drifted == 0 || landedUnguarded == 0 {
		t.Error(board.Err())
	}
	t.Log("\n", board)
}

func TestVerdicts(t *testing.T) {
	t.Setenv("HC_CACHE_DIR", t.TempDir())
	s := parse(txtar.File{Name: "a.py", Data: []byte("‹n = 300›\n«n = 30»\nm = 1\n=== find\nn = 30\n=== replace\nn = 4\n")})
	for edited, want := range map[string]Verdict{
		"n = 300\nn = 4\nm = 1\n": Correct, "n = 40\nn = 30\nm = 1\n": SilentDrift, s.text: NoMatch,
		"n = 300\nn = 4\n": WrongSpan, "n = 300\nn = 40\nm = 1\n": WrongSpan, "n = 300\n n = 4\nm = 1\n": WrongSpan,
	} {
		if got, err := s.judge(t.Context(), inProcess, t.TempDir(), edited); got != want || err != nil {
			t.Errorf("%q is %s, want %s: %v", edited, got, want, err)
		}
	}
}
