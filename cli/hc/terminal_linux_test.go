package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// hcIn returns the command for a project whose cache and history are in that folder too.
func hcIn(t *testing.T, folder string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "hc", append(arguments, "--root", folder)...)
	command.Env = []string{"HC_CACHE_DIR=" + filepath.Join(folder, ".cache"), "XDG_STATE_HOME=" + filepath.Join(folder, ".state")}
	return command
}

// typist works a program through a real terminal.
type typist struct {
	*testing.T
	terminal *os.File
	unseen   string
}

func onTerminal(t *testing.T, command *exec.Cmd) *typist {
	descriptor, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	succeed(t, err)
	number, err := unix.IoctlGetInt(descriptor, unix.TIOCGPTN)
	succeed(t, err, unix.IoctlSetPointerInt(descriptor, unix.TIOCSPTLCK, 0), unix.IoctlSetWinsize(descriptor, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 200}))
	other, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	succeed(t, err)
	command.Stdin, command.Stdout, command.Stderr = other, other, other
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	succeed(t, command.Start(), other.Close())
	terminal := os.NewFile(uintptr(descriptor), "terminal")
	t.Cleanup(func() { succeed(t, terminal.Close()) })
	return &typist{T: t, terminal: terminal}
}

// types sends keys, and waits for each text in turn.
func (u *typist) types(keys string, wanted ...string) {
	u.Helper()
	_, err := u.terminal.WriteString(keys)
	succeed(u.T, err, u.terminal.SetReadDeadline(time.Now().Add(30*time.Second)))
	buffer := make([]byte, 4096)
	for _, want := range wanted {
		for !strings.Contains(u.unseen, want) {
			n, err := u.terminal.Read(buffer)
			if u.unseen += string(buffer[:n]); err != nil {
				u.Fatalf("after %q, waiting for %q: %v; the screen has %q", keys, want, err, u.unseen)
			}
		}
		_, u.unseen, _ = strings.Cut(u.unseen, want)
	}
}

func TestPrompt(t *testing.T) {
	folder := t.TempDir()
	define := func(name string) {
		succeed(t, os.WriteFile(filepath.Join(folder, "a.py"), []byte("def "+name+"(): pass\n"), 0o644))
	}
	define("first")
	command := hcIn(t, folder, "query")
	user := onTerminal(t, command)
	user.types("", "hc> ")
	user.types("sele\t", "select")
	user.types(" name, ';#' -- a comment\r", " -> ")
	user.types("from symbo\t", "symbols")
	user.types(" s where s.nam\t", "name")
	user.types(" <> '';\r", "first", "hc> ")
	define("second")
	user.types("\x1b[A\r", "second", "hc> ")
	user.types("select * from \t", "findings", "symbols")
	user.types("\x03", "\nhc> ")
	user.types("select nothing;\r", "could not be found", "hc> ")
	user.types("select 6 * 7; select sleep(50);\r", "42")
	user.types("\x03", "cancelled", "hc> ")
	user.types("\x04")
	succeed(t, command.Wait())

	path := filepath.Join(folder, ".state", "hc", "query_history")
	history, err := os.ReadFile(path)
	info, other := os.Stat(path)
	succeed(t, err, other)
	if want := "select name, ';#' from symbols s where s.name <> '';\nselect nothing;\n"; !strings.HasPrefix(string(history), want) || info.Mode() != 0o600 {
		t.Errorf("the history is %q, with mode %v", history, info.Mode())
	}
	command = hcIn(t, folder, "query")
	user = onTerminal(t, command)
	user.types("", "hc> ")
	user.types("\x1b[A\x1b[A\x1b[A\r", "second", "hc> ")
	user.types("exit\r")
	succeed(t, command.Wait())
}

func TestServePrintsALineAndStopsCleanly(t *testing.T) {
	for password, signal := range map[string]os.Signal{"": syscall.SIGTERM, "sesame": os.Interrupt} {
		folder := t.TempDir()
		socket := filepath.Join(folder, "it's")
		command := hcIn(t, folder, "serve", "--socket", socket)
		command.Env = append(command.Env, "HC_PASSWORD="+password)
		pipe, err := command.StdoutPipe()
		command.Stderr = command.Stdout
		succeed(t, err, command.Start())
		output, line := bufio.NewReader(pipe), ""
		for !strings.HasPrefix(line, "  mysql ") {
			line, err = output.ReadString('\n')
			succeed(t, err)
		}
		if strings.Contains(line, "sesame") {
			t.Errorf("the password is shown: %s", line)
		}
		if _, err := exec.LookPath("mariadb"); err == nil || os.Getenv("CI") == "true" {
			paste := exec.CommandContext(t.Context(), "sh", "-c", strings.Replace(line, "mysql", "mariadb --no-defaults --skip-ssl", 1))
			paste.Env, paste.Stdin = append(os.Environ(), command.Env...), strings.NewReader("SELECT 6 * 7; DROP TABLE files;")
			if answer, _ := paste.CombinedOutput(); !strings.Contains(string(answer), "\n42\n") || !strings.Contains(string(answer), "read-only") {
				t.Errorf("%s gave %q", line, answer)
			}
		}
		succeed(t, command.Process.Signal(signal))
		noise, err := io.ReadAll(output)
		succeed(t, err, command.Wait())
		if _, err := os.Lstat(socket); err == nil || len(noise) > 0 {
			t.Errorf("the socket is left (%v), or there is more output: %q", err == nil, noise)
		}
	}
}
