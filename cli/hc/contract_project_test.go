//go:build unix

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// contractProject is the folder $TOP/project, with an empty Python environment and a home of its own beside it.
type contractProject struct {
	*testing.T
	top, dir string
	env      []string
}

func newContractProject(t *testing.T, setup string) *contractProject {
	t.Helper()
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	p := &contractProject{T: t, top: top, dir: top, env: []string{
		"TOP=" + top, "HOME=" + top, "PATH=" + top + "/bin:" + os.Getenv("PATH"), "VIRTUAL_ENV=" + top + "/venv", "HC_CACHE_DIR=" + top + "/cache",
		"LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
	}}
	p.sh("mkdir -p project bin venv/lib/python3.13/site-packages; echo 'version = 3.13.0' > venv/pyvenv.cfg; cd project\n" + setup)
	p.dir = filepath.Join(top, "project")
	return p
}

// typed is on the stdin of every program.
const typed = "typed\n"

type result struct {
	stdout, stderr string
	exit           int
}

func (p *contractProject) command(program string, arguments ...string) *exec.Cmd {
	command := exec.Command(program, arguments...)
	command.Dir, command.Env, command.Stdin = p.dir, p.env, strings.NewReader(typed)
	return command
}

func (p *contractProject) run(program string, arguments ...string) result {
	p.Helper()
	var stdout, stderr bytes.Buffer
	command := p.command(program, arguments...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		p.Fatal(err)
	}
	return result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// exits runs a program that must end with a status, and returns what it printed on stdout.
func (p *contractProject) exits(status int, program string, arguments ...string) string {
	p.Helper()
	r := p.run(program, arguments...)
	if r.exit != status {
		p.Fatalf("%s %q exited %d, want %d\n%s%s", program, arguments, r.exit, status, r.stdout, r.stderr)
	}
	return r.stdout
}

func (p *contractProject) sh(script string) {
	p.Helper()
	if script != "" {
		p.exits(0, "sh", "-euc", "umask 022\n"+script)
	}
}

func (p *contractProject) write(file, content string) {
	p.Helper()
	if err := os.WriteFile(filepath.Join(p.dir, file), []byte(content), 0o644); err != nil {
		p.Fatal(err)
	}
}

// writeTask writes ../task.json, where no constraint sees it.
func (p *contractProject) writeTask(task string) string {
	p.write("../task.json", strings.ReplaceAll(task, "$TOP", p.top))
	return "../task.json"
}

func (p *contractProject) seal(task string, flags ...string) {
	p.Helper()
	p.exits(0, "hc", append([]string{"seal", p.writeTask(task)}, flags...)...)
}

func (p *contractProject) contains(text string, wanted ...string) {
	p.Helper()
	for _, each := range wanted {
		if !strings.Contains(text, each) {
			p.Errorf("no %q in:\n%.3000s", each, text)
		}
	}
}

type judgement struct {
	Status, Reason string
	Evidence       map[string][]string
	Output         map[string]string
}

// judge records a verdict on T, which must have the status and hold the text, and replays it.
func (p *contractProject) judge(status, text string, flags ...string) (j judgement) {
	p.Helper()
	exit := map[string]int{"BLOCK": 1, "UNVERIFIABLE": 2}[status]
	if err := json.Unmarshal([]byte(p.exits(exit, "hc", append([]string{"judge", "T", "--commit", "--format", "json"}, flags...)...)), &j); err != nil {
		p.Fatal(err)
	}
	if j.Status != status {
		p.Errorf("the verdict is %s: %s; want %s", j.Status, j.Reason, status)
	}
	p.contains(j.Reason, text)
	replay := []string{"replay", "T"}
	for _, flag := range flags {
		if strings.HasPrefix(flag, "--db=") {
			replay = append(replay, flag)
		}
	}
	p.contains(p.exits(0, "hc", replay...), "verdict matches stored", "  "+status+": ")
	return j
}

// task returns the contract T, given the items of its two arrays.
func task(constraints, checks string) string {
	return fmt.Sprintf(`{"task_id": "T", "intent": "Do the work", "constraints": [%s], "done_when": [%s]}`,
		cmp.Or(constraints, unchanged("a.txt")), cmp.Or(checks, shell("ok", "true")))
}

func encoded(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func unchanged(paths ...string) string { return `{"reason": "kept", "paths": ` + encoded(paths) + `}` }

func onlyIn(paths ...string) string {
	return `{"kind": "changes_only_in", "reason": "scope", "paths": ` + encoded(paths) + `}`
}

func runs(id string, command ...string) string {
	return encoded(map[string]any{"id": id, "command": command})
}

func shell(id, script string) string { return runs(id, "sh", "-c", script) }

func all(items ...string) string { return strings.Join(items, ", ") }

// story is a contract, the work done after sealing it, and the verdict that this deserves.
type story struct {
	name, setup         string
	constraints, checks string
	work                string
	// env is added for judging alone.
	env          []string
	status, text string
}

func tell(t *testing.T, common string, stories []story) {
	t.Parallel()
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			p := newContractProject(t, common+"\n"+s.setup)
			p.seal(task(s.constraints, s.checks))
			p.sh(s.work)
			for _, entry := range s.env {
				p.env = append(p.env, os.Expand(entry, func(name string) string { return cmp.Or(map[string]string{"TOP": p.top}[name], os.Getenv(name)) }))
			}
			p.judge(s.status, s.text)
		})
	}
}
