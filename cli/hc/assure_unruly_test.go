//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// unrulyPair is a folder with two shell programs, and a manifest that compares them.
type unrulyPair struct {
	*testing.T
	dir string
}

func newUnrulyPair(t *testing.T, source, target, probes string) unrulyPair {
	p := unrulyPair{t, t.TempDir()}
	for name, text := range map[string]string{"before/main.sh": source, "after/main.sh": target, "tmp/.keep": "", "out/.keep": "",
		"manifest.json": `{"schema_version": "invara.assurance.manifest/1", "session_id": "s",
			"source_system": {"command": ["sh", "main.sh", "$SOURCE_ROOT/../pids"]}, "target_system": {"same_as_source": true, "root": "$TARGET_ROOT"},
			"input_domain": {"kind": "corpus", "delivery": "stdin_json", "corpus": [{"id": "a", "input": 1}]},
			"probes": [` + probes + `], "claims": [{"id": "c", "kind": "corpus_equivalence"}], "timeouts": {"service_ready_seconds": 0.5}}`} {
		p.write(name, text)
	}
	return p
}

func (p unrulyPair) write(name, text string) {
	path := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		p.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		p.Fatal(err)
	}
}

func (p unrulyPair) read(name string) string {
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	if err != nil {
		p.Fatal(err)
	}
	return string(text)
}

// setTarget gives the target a system of its own.
func (p unrulyPair) setTarget(more string) {
	p.write("manifest.json", strings.Replace(p.read("manifest.json"), `"same_as_source": true`, `"command": ["sh", "main.sh", "$SOURCE_ROOT/../pids"], `+more, 1))
}

func (p unrulyPair) assure(arguments ...string) (status int, output string) {
	command := exec.CommandContext(p.Context(), "hc", append(append([]string{"assure"}, arguments...), "--db", "out/ledger.db")...)
	command.Dir = p.dir
	command.Env = append(os.Environ(), "TMPDIR="+filepath.Join(p.dir, "tmp"), "HC_STATE_DIR="+filepath.Join(p.dir, "out/state"), "HC_CACHE_DIR="+filepath.Join(p.dir, "out/cache"))
	text, err := command.CombinedOutput()
	if command.ProcessState == nil {
		p.Fatal(err)
	}
	return command.ProcessState.ExitCode(), string(text)
}

func (p unrulyPair) run() (status int, output string) {
	return p.assure("run", "--manifest", "manifest.json", "--source-root", "before", "--target-root", "after", "--json", "out/report.json", "--md", "out/report.md")
}

func TestAssure_UnrulyTargetsNeverPass(t *testing.T) {
	const (
		probes = `{"id": "p", "adapter": "process"}, {"id": "f", "adapter": "filesystem", "root": "$WORKSPACE", "max_entries": 1}`
		source = `echo ok; cd $INVARA_WORKSPACE; touch 0`
		short  = `"timeout_s": 0.5`
	)
	for name, c := range map[string]struct{ script, system, verdict string }{
		"behaves":        {``, ``, "PASS"},
		"leaves a child": {`sleep 600 & echo $! >> $1`, ``, "PASS"},
		"hangs":          {`trap '' TERM; sleep 600 & echo $! >> $1; wait`, short, ""},
		"crashes":        {`kill -KILL $$`, ``, "BLOCK"},
		"floods stdout":  {`exec yes`, short, ""},
		"floods files":   {`while [ $((i=i+1)) -le 2000 ]; do : > $i; done`, ``, ""},
		"is never ready": {`exec sleep 600`, `"kind": "service", "service": {"ready": {"tcp": true}}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newUnrulyPair(t, source, "echo $$ >> $1\n"+source+"\n"+c.script, probes)
			if c.system != "" {
				p.setTarget(c.system)
			}
			status, output := p.run()
			verdict := map[int]string{0: "PASS", 1: "BLOCK", 2: "UNVERIFIABLE"}[status]
			if verdict == "" || !strings.Contains(output, verdict) || verdict != c.verdict && (c.verdict != "" || verdict == "PASS") {
				t.Fatalf("exit status %d:\n%s", status, output)
			}
			if left, _ := filepath.Glob(filepath.Join(p.dir, "tmp", "hc-*")); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
			for _, pid := range strings.Fields(p.read("pids")) {
				awaitEnd(t, pid)
			}
		})
	}
}

func awaitEnd(t *testing.T, id string) {
	pid, _ := strconv.Atoi(id)
	eventually(t, "process "+id+" ends with hc", func() bool {
		stat, _ := os.ReadFile("/proc/" + id + "/stat")
		return syscall.Kill(pid, 0) != nil || bytes.Contains(stat, []byte(") Z "))
	})
}

func TestAssure_ASecretInOutputIsKeptNowhere(t *testing.T) {
	script := func(ending string) string {
		text, _ := json.Marshal(map[string]string{"password": "my hush " + ending, "note": "ghp_" + strings.Repeat("hush", 9) + ending})
		return fmt.Sprintf(`echo '%s' | tee $INVARA_WORKSPACE/file; echo '%[1]s' >&2`, text)
	}
	p := newUnrulyPair(t, script("a"), script("b"), `{"id": "p", "adapter": "process"}, {"id": "j", "adapter": "json", "source": "stdout"},
		{"id": "f", "adapter": "filesystem", "root": "$WORKSPACE", "content": "text"}`)
	status, output := p.run()
	if status != 1 {
		t.Fatalf("different secrets should block; exit status %d:\n%s", status, output)
	}
	p.write("out/terminal", output)
	for _, arguments := range [][]string{{"report", "s", "--html", "out/report.html"}, {"export", "s", "--out", "out/package.zip"}} {
		if status, output := p.assure(arguments...); status > 1 {
			t.Fatalf("%v: exit status %d:\n%s", arguments, status, output)
		}
	}
	archive, err := zip.OpenReader(filepath.Join(p.dir, "out/package.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	redacted := map[string]bool{}
	for _, files := range []fs.FS{os.DirFS(filepath.Join(p.dir, "out")), archive} {
		if err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := fs.ReadFile(files, name)
			if bytes.Contains(text, []byte("hush")) {
				t.Errorf("%s holds the secret", name)
			}
			redacted[name] = bytes.Contains(text, []byte("redacted:"))
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
	// Finding no secret means something only where the output itself can be read.
	if !redacted["ledger.db"] || !redacted["report.json"] {
		t.Errorf("the output should be there, redacted: %v", redacted)
	}
}
