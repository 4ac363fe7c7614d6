package agent

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hc/hc/engine/internal/agent/session"
	"github.com/hc/hc/extract/project"
)

// A client tells its hooks where the agent is, but not its MCP server. The two share no session id,
// so they meet in a session that is named after the process that started them both.

// report is the worktree of one repository in which a hook last saw the agent.
type report struct {
	Top string
	At  time.Time
}

func reportWorktree(dir string) error {
	w := project.WorktreeOf(dir)
	if !w.IsOneOfSeveral() {
		return nil
	}
	return clientSession().Store(w.GitDir, report{w.Top, time.Now()})
}

// ReportedWorktree returns the top of the worktree of dir's repository in which a hook of this process's client
// has last seen the agent, or "". A report from before since could be that of another process with the same id.
func ReportedWorktree(dir string, since time.Time) string {
	var last report
	w := project.WorktreeOf(dir)
	if !w.IsOneOfSeveral() || !clientSession().Load(w.GitDir, &last) || last.At.Before(since) || project.WorktreeOf(last.Top).Top != last.Top {
		return ""
	}
	return last.Top
}

func clientSession() session.Session {
	return session.Open(StateDir(), fmt.Sprint("client ", client()))
}

// client returns the id of the nearest process above this one that does more than launch it.
var client = sync.OnceValue(func() int {
	launchers := []string{"sh", "busybox", "bash", "dash", "ksh", "zsh", "fish", "uv", "uvx", "pixi"}
	for pid := os.Getppid(); ; {
		name, parent := describeProcess(pid)
		if parent <= 0 || !slices.Contains(launchers, name) {
			return pid
		}
		pid = parent
	}
})

// describeProcess gives the parent 0 if the system does not say.
func describeProcess(pid int) (program string, parent int) {
	if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err == nil {
		_, _ = fmt.Sscanf(string(stat[strings.LastIndexByte(string(stat), ')')+1:]), "%s %d", new(string), &parent)
		// A script goes by its own name there, so ask for the program that runs it.
		program, _ = os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	} else if listed, err := exec.Command("ps", "-o", "ppid=", "-o", "comm=", "-p", strconv.Itoa(pid)).Output(); err == nil {
		_, _ = fmt.Sscan(string(listed), &parent, &program)
	}
	return filepath.Base(program), parent
}
