//go:build unix

package probe

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/hc/hc/engine/internal/assure/exact"
)

func TestDeliveries(t *testing.T) {
	for delivery, script := range map[string]string{"stdin_json": `cat`, "argv_json": `printf %s "$0"; cat`, "file_json": `cat "$INVARA_INPUT" -`} {
		record := scene{system: shell(script), delivery: delivery, input: `{"b":[1.0,12345678901234567890123],"a":"é"}`}.run(t)
		expect(t, record, `"{\"a\": \"é\", \"b\": [1.0, 12345678901234567890123]}"`, "stdout")
	}
}

func TestEnvironmentIsExact(t *testing.T) {
	r := scene{system: `{"command": ["env"], "env": {"set": {"TZ": "Asia/Seoul", "INVARA_SEED": "7"}}}`}.runner(t)
	record := runTarget(t, r)
	got := strings.Split(strings.TrimSpace(at(record, "stdout").(string)), "\n")
	want := []string{"INVARA_SEED=0", "INVARA_WORKSPACE=" + record.Workspace, "LANG=C.UTF-8", "LC_ALL=C.UTF-8", r.Environment[0],
		"PYTHONDONTWRITEBYTECODE=1", "PYTHONHASHSEED=0", "PYTHONIOENCODING=utf-8", "PYTHONUTF8=1", "TZ=Asia/Seoul"}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestPathsExpand(t *testing.T) {
	r := scene{system: shell(`echo $SOURCE_ROOT $TARGET_ROOT $WORKSPACE; pwd -P`)}.runner(t)
	record := runTarget(t, r)
	expect(t, record, fmt.Sprintf(`"%s %s %s\n%[2]s\n"`, r.SourceRoot, r.TargetRoot, record.Workspace), "stdout")
	if record.Root != r.TargetRoot {
		t.Errorf("the root is %s", record.Root)
	}
}

func TestProgramFilesAndSharing(t *testing.T) {
	r := scene{system: `{"command": ["python3", "build/main.py", "$WORKSPACE/out"]}`, probes: `{"id": "p", "adapter": "filesystem", "root": "$WORKSPACE/a"}`}.runner(t)
	files := r.ProgramFiles(r.Manifest.Target, true)
	if !slices.Contains(files, filepath.Join(r.TargetRoot, "build/main.py")) || strings.Contains(fmt.Sprint(files), "/out") || r.SharesFiles() {
		t.Errorf("files %q, shares %v", files, r.SharesFiles())
	}
	if r.Manifest.Probes[0].Root = "out"; !r.SharesFiles() {
		t.Error("a folder in the root is shared by all runs")
	}
}

func TestProcessProbe(t *testing.T) {
	expect(t, scene{system: shell(`printf 'a\377'; echo b >&2; exit 3`)}.run(t),
		`{"exit_code":3,"stderr":"b\n","stdout":"a`+"\uFFFD"+`xff","truncated":{"stderr":false,"stdout":false}}`)
	expect(t, scene{system: shell(`kill -KILL $$`), probes: `{"id": "p", "adapter": "process", "capture": []}`}.run(t), `{"exit_code":-9,"truncated":{}}`)
	expect(t, scene{system: shell(`printf abcdé!`, `"capture_limit_bytes": 5`), probes: `{"id": "p", "adapter": "process", "capture": ["stdout"]}`}.run(t),
		`{"exit_code":0,"stdout":"abcd","stdout_bytes":7,"stdout_digest":"`+digest([]byte("abcdé!"))+`","truncated":{"stdout":true}}`)
	expectFailure(t, scene{system: `{"command": ["./absent"]}`}.run(t), unrunnable, "command not found")
}

func TestJSONProbe(t *testing.T) {
	expect(t, scene{system: shell(`echo '[1, 1e0, 0.10000000000000000001, 1e400]'`), probes: jsonProbe}.run(t), `{"value":[1,1.0,0.10000000000000000001,1.0e+400]}`)
	expect(t, scene{system: shell(`printf NaN`), probes: jsonProbe}.run(t), `"NaN"`, "text_head")
	expectFailure(t, scene{system: shell(`echo '[1, 2, 3]'`, `"capture_limit_bytes": 5`), probes: jsonProbe}.run(t), unverifiable, "capture_limit_bytes")

	const file = `{"id": "p", "adapter": "json", "source": "file", "path": "$WORKSPACE/d/out"}`
	expect(t, scene{system: shell(`cd $WORKSPACE; mkdir d; echo 1 > d/out`), probes: file}.run(t), `{"value":1}`)
	expect(t, scene{system: shell(`true`), probes: file}.run(t), `{"missing":true}`)
	expectFailure(t, scene{system: shell(`cd $WORKSPACE; mkdir d; mkfifo d/out`), probes: file}.run(t), malformed, "not a regular file")
	expectFailure(t, scene{system: shell(`cd $WORKSPACE; mkdir e; echo 1 > e/out; ln -s e d`), probes: file}.run(t), unverifiable, "is a link")

	r := scene{system: shell(`echo 1 > $SOURCE_ROOT/out`), probes: file}.runner(t)
	r.Manifest.Probes[0].Path = "$SOURCE_ROOT/out"
	expectFailure(t, runTarget(t, r), unverifiable, "outside the workspace")
	r.Manifest.Probes[0].Mandatory = false
	expect(t, runTarget(t, r), `{"error":"$SOURCE_ROOT/out is outside the workspace and the system's root"}`)
}

func TestNothingOutlivesARun(t *testing.T) {
	scripts := map[string]string{
		"hangs":           `trap '' TERM; sleep 600 & echo $$ $! > pids; wait`,
		"floods":          `echo $$ > pids; exec yes`,
		"leaves a child":  `sleep 600 & echo $! > pids`,
		"leaves a writer": `(while :; do : > $WORKSPACE/$((i=i+1)); done) > /dev/null 2>&1 & echo $! > pids`,
		"locks a folder":  `echo $$ > pids; cd $WORKSPACE; mkdir -p a/b; touch a/b/c; chmod 0 a/b a`,
	}
	if runtime.GOOS == "linux" {
		scripts["daemonises"] = `setsid sh -c 'sleep 600 & echo $! > pids' > /dev/null 2>&1 < /dev/null`
	}
	for name, script := range scripts {
		t.Run(name, func(t *testing.T) {
			r := scene{system: shell(script)}.runner(t)
			if name == "hangs" || name == "floods" {
				r.Manifest.Target.TimeoutS = 0.5
				expectFailure(t, runTarget(t, r), timeout, "500ms")
			} else {
				expect(t, runTarget(t, r), "0", "exit_code")
			}
			expectDead(t, r)
		})
	}
}

// A daemon that is just starting its program has, for a moment, no environment to be known by.
func TestADaemonIsCaughtAsItStarts(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux finds a process that left its group")
	}
	r := scene{system: shell(`exec > /dev/null 2>&1; setsid env env sleep 20 & echo $! >> pids; read n; while [ $((n=n-1)) -gt 0 ]; do :; done`)}.runner(t)
	for i := range 300 {
		r.Manifest.Domain.Corpus[0].Value = number(i * 5)
		runTarget(t, r)
	}
	expectDead(t, r)
}

func TestCancellingStopsARun(t *testing.T) {
	r := scene{system: shell(`sleep 600 & echo $$ $! > pids; wait`)}.runner(t)
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if record := r.Run(ctx, r.Manifest.Target, true, r.Manifest.Domain.Corpus[0]); record.Status == Observed {
		t.Error("a cancelled run counts as observed")
	}
	expectDead(t, r)
}

func TestSecretsAreRedactedAndStillDiffer(t *testing.T) {
	const probes = processProbe + `, {"id": "j", "adapter": "json", "source": "stdout"}, {"id": "e", "adapter": "json", "source": "stderr"},
		{"id": "f", "adapter": "filesystem", "root": "$WORKSPACE", "content": "text"}`
	observeWith := func(ending string) *Record {
		r := scene{system: shell(`true`, `"env": {"allow": ["PATH", "MY_KEY"]}`), probes: probes}.runner(t)
		token := "ghp_" + strings.Repeat("hush", 9) + ending
		r.Manifest.Target.Command[2] = `echo '{"db_password": "my hush hush` + ending + `", "token": 98765432, "` + token + `": ["Bearer ` + token + `"], "key": "plain"}' |
			tee $WORKSPACE/` + token + `; echo $MY_KEY ` + token + ` >&2`
		return runTarget(t, r)
	}
	one, other := observeWith("a"), observeWith("b")
	expect(t, one, "0", "exit_code")
	text := string(exact.Marshal(one.Probes))
	for _, secret := range []string{"hush", "98765432", "opaque-value"} {
		if strings.Contains(text, secret) {
			t.Errorf("%s is in %s", secret, text)
		}
	}
	if _, err := exact.Parse([]byte(at(one, "stdout").(string))); err != nil || one.Probes["j"].(tree)["value"].(tree)["key"] != "plain" {
		t.Errorf("redaction broke the JSON: %v in %s", err, text)
	}
	for id := range one.Probes {
		if exact.Digest(one.Probes[id]) == exact.Digest(other.Probes[id]) {
			t.Errorf("probe %s sees two secrets as one", id)
		}
	}
}

func TestASecretAcrossTheCutIsRedacted(t *testing.T) {
	raw := []byte("see ghp_" + strings.Repeat("hush", 9) + " and more")
	for limit := range raw {
		if got := (redactor{}).head(raw, limit); strings.Contains(got, "hush") || len(got) > limit {
			t.Errorf("limit %d: %q", limit, got)
		}
	}
}

func TestValidTextKeepsTextsApart(t *testing.T) {
	random, pieces, seen := rand.New(rand.NewPCG(1, 2)), []string{"\uFFFD", "x", "ff", "ef", "\xff", "\xef", "\xbf", "\xbd", "é"}, map[string]string{}
	for range 50000 {
		raw := ""
		for range random.IntN(6) {
			raw += pieces[random.IntN(len(pieces))]
		}
		text := validText(raw)
		if earlier, has := seen[text]; has && earlier != raw || !utf8.ValidString(text) {
			t.Fatalf("%q gives %q, as does %q", raw, text, earlier)
		}
		seen[text] = raw
	}
}

func BenchmarkRun(b *testing.B) {
	r := scene{system: `{"command": ["true"]}`, probes: processProbe + `, {"id": "j", "adapter": "json", "source": "stdout"}`}.runner(b)
	for b.Loop() {
		if record := r.Run(b.Context(), r.Manifest.Target, true, r.Manifest.Domain.Corpus[0]); record.Status != Observed {
			b.Fatal(record.Detail)
		}
	}
}
