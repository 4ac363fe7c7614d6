//go:build unix

package probe

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/extract/observe"
)

func self(t testing.TB) string {
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// play is the test binary as a system under test.
func play(role string) {
	if role == "wal" {
		db, _ := openDatabase(filepath.Join(os.Getenv("INVARA_WORKSPACE"), "db"))
		_, _ = db.Exec("PRAGMA journal_mode = WAL; CREATE TABLE t(n, password); INSERT INTO t VALUES (7, 'hush')", nil)
		os.Exit(0)
	}
	_ = os.WriteFile("pids", []byte(strconv.Itoa(os.Getpid())), 0o644)
	err := http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/echo":
			w.Header().Set("Content-Type", r.Header.Get("Content-Type"))
			w.Header().Set("X-Token", "hush")
			_, _ = io.Copy(w, r.Body)
		case "/workspace":
			_, _ = fmt.Fprint(w, os.Getenv("INVARA_WORKSPACE"))
		case "/moved":
			w.Header().Set("Location", "/echo")
			w.WriteHeader(http.StatusFound)
		case "/sick":
			w.WriteHeader(http.StatusServiceUnavailable)
		case "/endless":
			for err := error(nil); err == nil; {
				_, err = w.Write(make([]byte, 1<<20))
			}
		case "/hang":
			time.Sleep(time.Hour)
		case "/crash":
			os.Exit(3)
		}
	}))
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

func serviceScene(t testing.TB, ready, requests string) scene {
	return scene{
		system:   fmt.Sprintf(`{"kind": "service", "command": [%q, "play", "server"], "capture_limit_bytes": 64, "service": {"ready": %s}}`, self(t), ready),
		delivery: "http", input: `{"requests": [` + requests + `]}`,
		probes: `{"id": "p", "adapter": "http", "requests": "$INPUT", "headers": ["content-type", "x-token"]}, {"id": "process", "adapter": "process"}`,
	}
}

func TestHTTPProbe(t *testing.T) {
	long := strings.Repeat("a", 100)
	r := serviceScene(t, `{"http": "/moved"}`, `{"method": "POST", "path": "/echo", "body": {"n": 0.10000000000000000001}},
		{"url": "http://127.0.0.1:$PORT/moved?a=1"}, {"method": "PUT", "path": "/echo", "body": "`+long+`"}`).runner(t)
	record := runTarget(t, r)
	expect(t, record, `{"body":"{\"n\": 0.10000000000000000001}","headers":{"content-type":"application/json","x-token":"`+observe.Placeholder("credential", "hush")+`"},`+
		`"json":{"n":0.10000000000000000001},"request":{"body":{"n":0.10000000000000000001},"method":"POST","path":"/echo"},"status":200,"truncated":false}`, "responses", "0")
	expect(t, record, `{"body":"","headers":{},"request":{"body":null,"method":"GET","path":"/moved?a=1"},"status":302,"truncated":false}`, "responses", "1")
	expect(t, record, `"`+long[:64]+`"`, "responses", "2", "body")
	expect(t, record, `"`+digest([]byte(long))+`"`, "responses", "2", "body_digest")
	if code := record.Probes["process"].(tree)["exit_code"]; code != number(-15) {
		t.Errorf("the service ended with %v", code)
	}
	expectDead(t, r)
}

func TestACrashReadsTheSameEachTime(t *testing.T) {
	record := serviceScene(t, `{"tcp": true}`, `{"path": "/crash"}, {"path": "/echo"}`).run(t)
	for _, i := range []string{"0", "1"} {
		expect(t, record, strconv.Quote(errNoAnswer.Error()), "responses", i, "error")
	}
}

func TestBadServicesEnd(t *testing.T) {
	for name, c := range map[string]struct{ ready, path, script, timeouts, status, detail string }{
		"sick":    {ready: "/sick", timeouts: `{"service_ready_seconds": 1.5}`, status: timeout, detail: "answers 503"},
		"stuck":   {ready: "/hang", timeouts: `{"service_ready_seconds": 1.5}`, status: timeout, detail: "not ready"},
		"deaf":    {script: `echo $$ > pids; exec sleep 600`, timeouts: `{"service_ready_seconds": 0.5}`, status: timeout, detail: "not ready"},
		"dies":    {script: `echo $$ > pids; echo no config >&2; exit 4`, timeouts: `{"service_ready_seconds": 3600}`, status: unverifiable, detail: "code 4 before it was ready; it last said: no config"},
		"hangs":   {path: "hang", timeouts: `{"run_seconds": 0.3}`, status: timeout, detail: "request 1"},
		"endless": {path: "endless", status: unverifiable, detail: "64 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serviceScene(t, `{"http": "/`+strings.TrimPrefix(c.ready, "/")+`"}`, `{"path": "/`+c.path+`"}`)
			s.timeouts = c.timeouts
			r := s.runner(t)
			if c.script != "" {
				r.Manifest.Target.Command = []string{"sh", "-c", c.script}
			}
			expectFailure(t, runTarget(t, r), c.status, c.detail)
			expectDead(t, r)
		})
	}
}

func TestParallelRunsReachTheirOwnService(t *testing.T) {
	r := serviceScene(t, `{"tcp": true}`, `{"path": "/workspace"}`).runner(t)
	r.Manifest.Target.CaptureLimitBytes = 1000
	var group sync.WaitGroup
	records := make([]*Record, 16)
	for i := range records {
		group.Go(func() { records[i] = runTarget(t, r) })
	}
	group.Wait()
	for _, record := range records {
		expect(t, record, strconv.Quote(record.Workspace), "responses", "0", "body")
	}
}

// ownListener is a server of the test's, which no probe may reach.
func ownListener(t *testing.T, port int) (_ int, expectUntouched func()) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().(*net.TCPAddr).Port, func() {
		_ = listener.SetDeadline(time.Now().Add(50 * time.Millisecond))
		if _, err := listener.Accept(); !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("a probe connected to a server that it did not start: %v", err)
		}
	}
}

func TestRefusedRequestsStartNothing(t *testing.T) {
	port, expectUntouched := ownListener(t, 0)
	own := fmt.Sprintf("http://127.0.0.1:%d/", port)
	r := serviceScene(t, `{"tcp": true}`, `{"path": "/"}`).runner(t)
	for _, request := range []tree{{"url": own}, {"url": strings.Replace(own, "//", "//127.0.0.1:$PORT@", 1)}, {"path": own[len("http:"):]},
		{"method": "CONNECT"}, {"headers": tree{"Host": own}}} {
		r.Manifest.Domain.Corpus[0] = manifest.Input{Value: tree{"requests": []any{request}}}
		expectFailure(t, runTarget(t, r), unverifiable, "probe p: ")
	}
	if _, err := os.Stat(filepath.Join(r.TargetRoot, "pids")); err == nil {
		t.Error("the service was started")
	}
	expectUntouched()
}

func TestATakenPortIsLeftAlone(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux says who holds a port")
	}
	r := serviceScene(t, `{"http": "/"}`, `{"path": "/moved"}`).runner(t)
	// The first start names its port, and waits until the test has taken it.
	r.Manifest.Target.Command = []string{"sh", "-c", `[ -e port ] || { echo $PORT > p; mv p port; until [ -e taken ]; do sleep 0.02; done; sleep 0.2; }; exec "$0" play server`, self(t)}
	done := make(chan *Record, 1)
	go func() { done <- runTarget(t, r) }()
	port := 0
	for ; port == 0 && len(done) == 0; time.Sleep(5 * time.Millisecond) {
		text, _ := os.ReadFile(filepath.Join(r.TargetRoot, "port"))
		port, _ = strconv.Atoi(strings.TrimSpace(string(text)))
	}
	_, expectUntouched := ownListener(t, port)
	if err := os.WriteFile(filepath.Join(r.TargetRoot, "taken"), nil, 0o644); err != nil {
		t.Error(err)
	}
	expect(t, <-done, "302", "responses", "0", "status")
	expectUntouched()
}

func BenchmarkService(b *testing.B) {
	r := serviceScene(b, `{"http": "/"}`, `{"path": "/"}`).runner(b)
	for b.Loop() {
		if record := r.Run(b.Context(), r.Manifest.Target, true, r.Manifest.Domain.Corpus[0]); record.Status != Observed {
			b.Fatal(record.Detail)
		}
	}
}
