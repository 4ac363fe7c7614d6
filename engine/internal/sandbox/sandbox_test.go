//go:build unix

package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hc/hc/extract/observe"
)

var python = sync.OnceValue(func() string {
	if named := os.Getenv("HC_TEST_PYTHON"); named != "" {
		return named
	}
	path, _ := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	return strings.TrimSpace(string(path))
})

func skip(t *testing.T, why string) {
	if os.Getenv("CI") == "true" {
		t.Fatal(why)
	}
	t.Skip(why)
}

func request(t *testing.T) Request {
	if python() == "" {
		skip(t, "no python3")
	}
	return Request{Python: python(), Timeout: time.Minute, Memory: 256 << 20, Getenv: os.Getenv}
}

func run(t *testing.T, r Request, code string, values ...any) *Result {
	t.Helper()
	r.Code = fmt.Sprintf(code, values...)
	result, err := Run(t.Context(), r)
	check(t, err)
	return result
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// onEachKernel runs a test with all that this kernel grants, and as on kernels that grant less.
func onEachKernel(t *testing.T, test func(*testing.T, Request)) {
	t.Parallel()
	for _, without := range [][]string{{"nothing"}, {"namespaces"}, {"landlock"}, {"namespaces", "landlock"}} {
		t.Run("without "+strings.Join(without, " and "), func(t *testing.T) {
			r := request(t)
			r.without = without
			test(t, r)
		})
	}
}

// agrees fails if something happened that the report rules out, or the other way round.
func agrees(t *testing.T, what string, happened, reportedOpen bool, result *Result) {
	t.Helper()
	if happened != reportedOpen {
		t.Errorf("%s: %t, under %+v\n%s%s", what, happened, result.Confinement, result.Stdout, result.Stderr)
	}
}

const attempt = `import os, socket
def attempt(action):
    try: action()
    except OSError as error: print(error)
`

func TestWritesAreAsReported(t *testing.T) {
	onEachKernel(t, func(t *testing.T, r Request) {
		outside := t.TempDir()
		for _, name := range []string{"cut", "removed", "mode"} {
			check(t, os.WriteFile(filepath.Join(outside, name), []byte("text"), 0o600))
		}
		r.Prelude = attempt
		result := run(t, r, `os.mkdir("own"); open("own/file", "w").write("x"); os.chmod("own", 0o500); open(os.devnull, "w")
print(os.getcwd()); os.chdir(%q)
attempt(lambda: open("made", "w"))
attempt(lambda: os.truncate("cut", 0))
attempt(lambda: os.remove("removed"))
attempt(lambda: os.chmod("mode", 0o644))`, outside)
		stat := func(name string) os.FileInfo { info, _ := os.Stat(filepath.Join(outside, name)); return info }
		changes := []bool{stat("made") != nil, stat("cut").Size() == 0, stat("removed") == nil}
		agrees(t, "files changed", slices.Contains(changes, true), result.Confinement.Writes == "open", result)
		agrees(t, "a mode changed", stat("mode").Mode() == 0o644, result.Confinement.Metadata == "open", result)
		scratch, _, _ := strings.Cut(result.Stdout, "\n")
		if _, err := os.Stat(filepath.Dir(scratch)); result.ExitCode != 0 || !errors.Is(err, os.ErrNotExist) {
			t.Errorf("the scratch folder failed or remains: %+v", result)
		}
	})
}

func TestNetworkIsAsReported(t *testing.T) {
	onEachKernel(t, func(t *testing.T, r Request) {
		loopback := net.IPv4(127, 0, 0, 1)
		tcp, err := net.ListenTCP("tcp", &net.TCPAddr{IP: loopback})
		check(t, err)
		udp, err := net.ListenUDP("udp", &net.UDPAddr{IP: loopback})
		check(t, err)
		folder, err := os.MkdirTemp("", "s") // a socket's path must be short
		check(t, err)
		local, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(folder, "s")})
		check(t, err)
		defer func() { check(t, errors.Join(tcp.Close(), udp.Close(), local.Close(), os.Remove(folder))) }()
		r.Prelude = attempt
		result := run(t, r, `attempt(lambda: socket.socket().connect(("127.0.0.1", %d)))
attempt(lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", %d)))
attempt(lambda: socket.socket(socket.AF_UNIX).connect(%q))`, tcp.Addr().(*net.TCPAddr).Port, udp.LocalAddr().(*net.UDPAddr).Port, local.Addr())
		soon := func() time.Time { return time.Now().Add(150 * time.Millisecond) }
		check(t, tcp.SetDeadline(soon()))
		_, err = tcp.Accept()
		agrees(t, "TCP arrived", err == nil, result.Confinement.Network == "open", result)
		check(t, udp.SetDeadline(soon()))
		_, err = udp.Read(make([]byte, 1))
		agrees(t, "UDP arrived", err == nil, result.Confinement.Network != "none", result)
		check(t, local.SetDeadline(soon()))
		_, err = local.Accept()
		agrees(t, "a Unix socket was reached", err == nil, result.Confinement.UnixSockets == "open", result)
	})
}

func TestSecretsStayOutside(t *testing.T) {
	onEachKernel(t, func(t *testing.T, r Request) {
		// It stands for hc, whose environment is fixed before a test starts.
		holder := exec.Command("sleep", "60")
		holder.Env = []string{"SHOP_TOKEN=made-up"}
		check(t, holder.Start())
		defer func() { _, _ = holder.Process.Kill(), holder.Wait() }()
		r.Prelude = attempt
		result := run(t, r, `print(*os.environ); attempt(lambda: print(open("/proc/%d/environ").read()))`, holder.Process.Pid)
		names, _, _ := strings.Cut(result.Stdout, "\n")
		if !strings.Contains(names, "PATH") || slices.ContainsFunc(strings.Fields(names), observe.IsSecretName) {
			t.Errorf("the environment has %s", names)
		}
		if strings.Contains(result.Stdout, "made-up") && result.Confinement.ParentEnvironment != "open" {
			t.Errorf("another process's environment was read under %+v", result.Confinement)
		}
	})
}

func TestRequiredConfinement(t *testing.T) {
	onEachKernel(t, func(t *testing.T, r Request) {
		held, witness := run(t, r, "").Confinement, filepath.Join(t.TempDir(), "ran")
		r.Require, r.Code = true, fmt.Sprintf("open(%q, 'w')", witness)
		_, err := Run(t.Context(), r)
		if confined := held.Network == "none" && held.Writes == "scratch_only"; confined != (err == nil) {
			t.Errorf("got %v under %+v", err, held)
		}
		if _, err := os.Stat(witness); err == nil {
			t.Error("it ran unconfined")
		}
	})
}

// daemon leaves its session and environment behind, and holds a lock for as long as it lives.
const daemon = `import fcntl, os, time
lock = open(%q); fcntl.flock(lock, fcntl.LOCK_EX); os.set_inheritable(lock.fileno(), True)
ready, told = os.pipe()
if os.fork() == 0:
    os.setsid()
    if os.fork() == 0: os.execve("/bin/sleep", ["sleep", "30"], {})
    os._exit(0)
os.close(told); os.read(ready, 1); print("started"); time.sleep(%d)`

func TestNoChildSurvives(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux hands orphans to the launcher")
	}
	onEachKernel(t, func(t *testing.T, r Request) {
		lock, err := os.Create(filepath.Join(t.TempDir(), "lock"))
		check(t, err)
		defer func() { _ = lock.Close() }()
		for _, seconds := range []int{0, 30} {
			if seconds > 0 {
				r.Timeout = 2 * time.Second
			}
			if result := run(t, r, daemon, lock.Name(), seconds); result.Stdout != "started\n" || result.TimedOut != (seconds > 0) {
				t.Errorf("got %+v", result)
			}
			if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
				t.Fatalf("the daemon lives: %v", err)
			}
			check(t, syscall.Flock(int(lock.Fd()), syscall.LOCK_UN))
		}
	})
}

func TestLimitsHold(t *testing.T) {
	onEachKernel(t, func(t *testing.T, r Request) {
		if hog := run(t, r, "bytearray(300 << 20)"); (hog.Exception == "MemoryError") != (hog.Limits["memory_bytes"] == r.Memory) {
			t.Errorf("a hog got %+v", hog)
		}
		if large := run(t, r, "open('f', 'w').truncate(%d)", fileBytes+1); large.Exception != "OSError" {
			t.Errorf("a large file got %+v", large)
		}
		lift := run(t, r, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))")
		if lift.Exception != "ValueError" && slices.Contains(lift.Confinement.Mechanisms, "no_privileges") {
			t.Errorf("raising a limit got %+v", lift)
		}
		if killed := run(t, r, "import os; os.kill(os.getpid(), 15)"); killed.ExitCode != -15 {
			t.Errorf("a signal got %+v", killed)
		}
		many := run(t, r, "import subprocess\nall = [subprocess.Popen(['sleep', '30']) for _ in range(%d)]", processes+1)
		if many.Limits["processes"] != 0 && many.Exception != "BlockingIOError" {
			t.Errorf("many processes got %+v", many)
		}
	})
}

func TestEndings(t *testing.T) {
	t.Parallel()
	r := request(t)
	r.Prelude, r.KnownNames = "import sys\nseven = 7", []string{"total"}
	for _, c := range []struct {
		code                      string
		status                    int
		exception, stdout, stderr string
	}{
		{"größe = '日本'; print(größe, seven, __name__)", 0, "", "日本 7 __main__\n", ""},
		{"sys.stdout.buffer.write(b'\\xff')", 0, "", "\uFFFD", ""},
		{"print(repr(sys.stdin.read()))", 0, "", "''\n", ""},
		{"sys.exit(3)", 3, "", "", ""},
		{"print(1)\nx =", 1, "SyntaxError", "", `File "snippet.py", line 2`},
		{"raise KeyError('a\\nValueError: b')", 1, "KeyError", "", "last):\n  File \"snippet.py\", line 1"},
		{"totl()", 1, "NameError", "", "The nearest known name is 'total'."},
		{"total()", 1, "NameError", "", "must import or define it"},
		{"import pickle\nclass A: pass\npickle.dumps(A())", 0, "", "", ""},
	} {
		got := run(t, r, "%s", c.code)
		if got.ExitCode != c.status || got.Exception != c.exception || got.Stdout != c.stdout || !strings.Contains(got.Stderr, c.stderr) {
			t.Errorf("%s: got %+v", c.code, got)
		}
	}
	long := run(t, r, "print('é' * 60000); print('é' * 60000, file=sys.stderr); 1 / 0")
	if long.Stdout != strings.Repeat("é", KeptCharacters) || !long.Truncated || long.Flooded || !strings.HasSuffix(long.Stderr, "by zero\n") {
		t.Errorf("long output: %d bytes, truncated %t, flooded %t", len(long.Stdout), long.Truncated, long.Flooded)
	}
	if flood := run(t, r, "while True: print('x' * 999)"); !flood.Flooded || flood.TimedOut {
		t.Errorf("a flood: flooded %t, timed out %t", flood.Flooded, flood.TimedOut)
	}
	r.Timeout = 2 * time.Second
	if loop := run(t, r, "import signal; signal.signal(15, signal.SIG_IGN); print(1)\nwhile True: pass"); !loop.TimedOut || loop.Stdout != "1\n" {
		t.Errorf("a loop got %+v", loop)
	}
}

func TestCancelling(t *testing.T) {
	r, temporary := request(t), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	r.Code = "import time; time.sleep(600)"
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err := Run(ctx, r)
	if left, _ := os.ReadDir(temporary); !errors.Is(err, context.DeadlineExceeded) || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}

func TestPandasFitsTheDefaultMemory(t *testing.T) {
	t.Parallel()
	r := request(t)
	r.Memory = DefaultMemory(r.Python)
	result := run(t, r, "import numpy, pandas; print(pandas.DataFrame(numpy.ones((300, 300)) @ numpy.ones((300, 300)))[0].sum())")
	if result.Exception == "ModuleNotFoundError" {
		skip(t, "HC_TEST_PYTHON has no pandas")
	}
	if result.Stdout != "90000.0\n" {
		t.Errorf("got %+v", result)
	}
}
