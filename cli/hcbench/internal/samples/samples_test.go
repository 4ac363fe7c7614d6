package samples

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hc/hc/cli/hcbench/internal/checker"
	"github.com/hc/hc/cli/hcbench/internal/plant"
	"github.com/hc/hc/cli/hcbench/internal/testenv"
)

func read(t *testing.T, content string) ([]Sample, error) {
	path := filepath.Join(t.TempDir(), "samples.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestScore(t *testing.T) {
	samples, err := read(t, `{"id": "../works", "code": "x = 1\n", "class": null, "line": null}
{"id": "long", "code": "print(\n  nowhere)\n", "class": "name", "line": 1}
{"id": "header", "code": "if ''.size:\n  nowhere\n", "class": "attribute", "line": 1}
{"id": "broken", "code": "x = (\n\n", "class": "syntax", "line": 2}`)
	if err != nil {
		t.Fatal(err)
	}
	if err := Write(t.Context(), testenv.New(t, nil).Python(), filepath.Join(t.TempDir(), "project"), samples); err != nil {
		t.Fatal(err)
	}
	board := NewScoreboard(samples).With(checker.HC, samples, []checker.Report{
		{Place: plant.Place{File: "___works.py", Line: 1}, Alarm: true, Likely: true},
		{Place: plant.Place{File: "long.py", Line: 2}, Alarm: true},
		{Place: plant.Place{File: "header.py", Line: 2}, Alarm: true},
		{Place: plant.Place{File: "broken.py", Line: 1}, Alarm: true, Message: "SyntaxError: '(' was never closed"},
	})
	const want = "[{hc 0 map[all:2 core:1 name:1 syntax:1]} {hc+likely 1 map[all:2 core:1 name:1 syntax:1]}]"
	if got := fmt.Sprint([]Row(board[1:])); got != want || !strings.Contains(board.String(), "50.0%") {
		t.Errorf("got %s\n%s", got, board)
	}
}

func TestBadSamplesAreNamed(t *testing.T) {
	for content, cause := range map[string]string{
		``:                             "has no sample",
		`{"id": "a"} nonsense`:         "sample 2: invalid",
		`{"id": "a-b"} {"id": "a.b"}`:  "same file name",
		`{"id": "a", "class": "typo"}`: "is none of",
	} {
		if _, err := read(t, content); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %s", content, err, cause)
		}
	}
}
