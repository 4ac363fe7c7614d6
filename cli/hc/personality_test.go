//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// twin runs one of the two programs of a name in a project of its own.
type twin struct {
	*testing.T
	program, top string
}

const twinProject = `mkdir -p project/pkg venv/lib/python3.13/site-packages; echo 'version = 3.13.0' > venv/pyvenv.cfg; cd project
touch pkg/__init__.py requirements.txt; echo a > a.txt
printf 'class Client:\n    def refresh(self):\n        return 1\n\ndef helper():\n    return Client()\n\ndef unused():\n    return helper()\n' > pkg/core.py
printf 'from pkg.core import Client\n\nc = Client()\nc.refrsh()\n' > bad.py
printf '{"task_id": "T", "intent": "é <x>", "constraints": [{"kind": "paths_unchanged", "paths": ["a.txt"], "reason": "r"}],
 "done_when": [{"id": "c", "command": ["sh", "-c", "echo one; echo two; echo three; echo four; test ! -e broken"], "reason": "r"}]}' > task.json
git init -q; git add .; git -c user.name=t -c user.email=t@example.com commit -qm first`

// twins returns the original program of that name, and then hc under it.
func twins(t *testing.T, name string) (theirs, ours twin) {
	originals := needed(t, "HC_TEST_ORIGINALS")
	t.Parallel()
	prepare := func(program string) twin {
		top, err := filepath.EvalSymlinks(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		w := twin{t, program, top}
		if output, status := w.shell("set -e; " + twinProject); status != 0 {
			t.Fatal(output)
		}
		return w
	}
	return prepare(filepath.Join(originals, "bin", name)), prepare(name)
}

// shell returns a script's status, and its stdout without times, hashes and the project's place.
func (w twin) shell(script string) (string, int) {
	command := exec.Command("sh", "-c", script)
	command.Dir = w.top
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + w.top, "LANG=C.UTF-8", "PROGRAM=" + w.program,
		"VIRTUAL_ENV=" + w.top + "/venv", "HC_CACHE_DIR=" + w.top + "/cache", "HC_STATE_DIR=" + w.top + "/state",
	}
	output, err := command.Output()
	if command.ProcessState == nil {
		w.Fatal(err)
	}
	text := regexp.MustCompile(`\d{4}-\d\d-\d\d \d\d:\d\d UTC|\b[0-9a-f]{64}\b|\b\d{10}\.\d+`).ReplaceAllString(string(output), "0")
	return strings.ReplaceAll(text, w.top, "$TOP"), command.ProcessState.ExitCode()
}

// commandLine is a command line, with the status that both programs must give. What precedes a ";" is run first.
type commandLine struct {
	line   string
	status int
}

func (s commandLine) outputs(theirs, ours twin) (string, string) {
	cut := strings.LastIndex(s.line, ";") + 1
	script := "cd project; " + s.line[:cut] + ` "$PROGRAM" ` + s.line[cut:]
	want, theirStatus := theirs.shell(script)
	got, ourStatus := ours.shell(script)
	if theirStatus != s.status || ourStatus != s.status {
		ours.Errorf("%s: status %d, and %d in the original; want %d\n%s", s.line, ourStatus, theirStatus, s.status, got)
	}
	return want, got
}

func wantSameText(theirs, ours twin, steps []commandLine) {
	for _, s := range steps {
		if want, got := s.outputs(theirs, ours); got != want {
			ours.Errorf("%s printed\n%s\nbut the original\n%s", s.line, got, want)
		}
	}
}

func TestInvaraPrintsWhatTheOriginalDoes(t *testing.T) {
	theirs, ours := twins(t, "invara")
	wantSameText(theirs, ours, []commandLine{
		{"", 2}, {"judge", 2}, {"list --nope", 2}, {"nope", 2},
		{"list", 0}, {"show T", 3}, {"seal task.json", 0}, {"seal task.json", 3}, {"log T", 0}, {"replay T", 3},
		{"judge T", 0}, {"judge T --commit --timeout 60", 0}, {"touch broken; judge T --commit", 1},
		{"list", 0}, {"log T", 0}, {"replay T", 0}, {"chain", 0}, {"show T", 0},
		{"cd pkg; list", 0}, {"rm broken; cd pkg; judge T --root .. --db ../.runtime/verify.db", 0},
	})
}

func TestHonestCodePrintsWhatTheOriginalDoes(t *testing.T) {
	theirs, ours := twins(t, "honestcode")
	wantSameText(theirs, ours, []commandLine{
		{"", 2}, {"verify", 2}, {"scan bad.py --format xml", 2},
		{"verify bad.py", 1}, {"scan bad.py --format text", 1}, {"verify absent.py", 1},
		{"root pkg", 0}, {"uninit pkg", 1}, {"init a.txt", 1}, {"init pkg", 0}, {"init pkg", 0}, {"init pkg --force", 0},
		{"root pkg/core.py", 0}, {"uninit pkg", 0}, {"cd pkg; root", 0},
	})
}

func TestHonestCodeHasTheOriginalsKeys(t *testing.T) {
	theirs, ours := twins(t, "honestcode")
	for _, s := range []commandLine{
		{"scan bad.py", 1}, {"scan pkg/core.py", 0}, {"validate 'for x in None: pass'", 1}, {"validate 'x = 1'", 0},
		{"check-symbol pkg.core.helper", 0}, {"check-symbol pkg.core.nope", 1}, {"cd ..; check-symbol helper --file pkg/core.py --root project", 0},
		{"check-api json.loads", 0}, {"check-api json.lodas", 1},
		{"dead-code --no-tests", 1}, {"dead-code --ignore core bad --entrypoints a b", 0},
		{"similar --threshold 0.9", 0}, {"search 'def h'", 1}, {"search 'def h' --glob '*.txt'", 0}, {"search '('", 1},
		{"call-graph pkg.core.helper", 0}, {"impact pkg.core.helper --depth 2", 0}, {"impact nope", 1},
		{"echo >> pkg/core.py; affected --base HEAD", 0}, {"stats", 0}, {"index . --force", 0}, {"index nowhere", 1},
		{"deps .", 0}, {"load-package json", 0},
	} {
		theirText, ourText := s.outputs(theirs, ours)
		var want, got any
		if json.Unmarshal([]byte(theirText), &want) != nil || json.Unmarshal([]byte(ourText), &got) != nil || !strings.HasPrefix(ourText, "{\n  \"") {
			t.Errorf("%s printed\n%s\nand the original\n%s", s.line, ourText, theirText)
		} else if lack := lacksShape(want, got, ""); lack != "" {
			t.Errorf("%s: %s in\n%s", s.line, lack, ourText)
		}
	}
}

func TestHonestCodeGivesTheOriginalsAnswers(t *testing.T) {
	theirs, ours := twins(t, "honestcode")
	const more = `printf 'from pkg import core\nfrom pkg.core import helper\n\ndef run(x):\n    return "é", len(helper()), core.unused(), x.odd()\n' > app.py;`
	declare := `printf 'absent\nPyYAML>=6\n' > requirements.txt; echo 'import idna' > uses.py; export VIRTUAL_ENV=` + filepath.Dir(filepath.Dir(theirs.program)) + ";"
	type callee struct{ Callee string }
	for _, s := range []commandLine{
		{"check-symbol pkg.core.helper --file bad.py", 1}, {"check-symbol Client --file bad.py", 1}, {"check-symbol helper --file absent.py", 1},
		{"check-symbol pkg.core.helper --file pkg/core.py", 0}, {"check-symbol core.Client.refresh --file pkg/core.py", 0}, {"check-symbol elper --file pkg/core.py", 1},
		{"call-graph pkg.core.unused", 0}, {more + "call-graph app.run", 0}, {declare + "deps .", 0},
	} {
		var want, got struct {
			Defined  bool
			Location *struct{ File, Line any }
			Callees  []callee
			Packages []string `json:"packages_loaded"`
		}
		theirText, ourText := s.outputs(theirs, ours)
		if json.Unmarshal([]byte(theirText), &want) != nil || json.Unmarshal([]byte(ourText), &got) != nil {
			t.Fatalf("%s printed\n%s\nand the original\n%s", s.line, ourText, theirText)
		}
		// The original also takes each receiver for a callee.
		want.Callees = slices.DeleteFunc(want.Callees, func(c callee) bool { return slices.Contains([]string{"x", "core", "pkg.core"}, c.Callee) })
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", s.line, got, want)
		}
	}
}

// lacksShape names a key of want that got lacks, or has with another type.
func lacksShape(want, got any, path string) string {
	if want != nil && reflect.TypeOf(want) != reflect.TypeOf(got) {
		return fmt.Sprintf("%s is %T, not %T", path, got, want)
	}
	switch want := want.(type) {
	case map[string]any:
		for key, value := range want {
			if lack := lacksShape(value, got.(map[string]any)[key], path+"."+key); lack != "" {
				return lack
			}
		}
	case []any:
		if got := got.([]any); len(want) > 0 && len(got) > 0 {
			return lacksShape(want[0], got[0], path+"[0]")
		}
	}
	return ""
}
