//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const repairManifest = `{"schema_version": "invara.assurance.manifest/1", "session_id": "s",
 "source_system": {"command": ["sh", "main.sh"]}, "target_system": {"same_as_source": true},
 "input_domain": {"kind": "corpus", "delivery": "stdin_json", "corpus": [{"id": "one", "input": 1}]},
 "probes": [{"id": "proc", "adapter": "process"}], "claims": [{"id": "same", "kind": "corpus_equivalence"}]}`

// repairPlan has a unit with few paths, and two with all.
const repairPlan = `[{"id": "u", "objective": "tidy up", "owned_paths": ["main.sh", "lib/*.txt", "new"]},
 {"id": "all", "objective": "anything", "owned_paths": ["**"]}, {"id": "more", "objective": "the rest", "owned_paths": ["**"]}]`

// repairProject is the repository $TOP/repo, whose owner has no name in git. $U and $ALL are two units' worktrees.
type repairProject struct {
	*testing.T
	top, program string
	env          []string
}

func newRepairProject(t *testing.T, setup string) *repairProject {
	t.Helper()
	t.Parallel()
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	units := top + "/repo.invara-repair/s/units/"
	p := &repairProject{T: t, top: top, program: "hc", env: []string{
		"TOP=" + top, "U=" + units + "u", "ALL=" + units + "all", "HOME=" + top, "PATH=" + os.Getenv("PATH"), "HC_CACHE_DIR=" + top + "/cache", "GIT_CONFIG_NOSYSTEM=1",
	}}
	p.write("manifest.json", repairManifest)
	p.write("plan.json", repairPlan)
	p.write("repo/main.sh", "cat\n")
	p.write("repo/other.txt", "other\n")
	p.write("repo/.gitignore", "*.log\n.venv\n")
	p.sh("git init -q -b main .\n" + setup + "\ngit add -A; commit")
	return p
}

func (p *repairProject) write(file, content string) {
	p.Helper()
	path := filepath.Join(p.top, file)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o755)); err != nil {
		p.Fatal(err)
	}
}

// run returns stdout and stderr together, and the exit status: -1 after a signal.
func (p *repairProject) run(environment []string, program string, arguments ...string) (string, int) {
	p.Helper()
	var out bytes.Buffer
	command := exec.Command(program, arguments...)
	command.Dir, command.Env, command.Stdout, command.Stderr = p.top+"/repo", append(p.env[:len(p.env):len(p.env)], environment...), &out, &out
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		p.Fatal(err)
	}
	return out.String(), command.ProcessState.ExitCode()
}

func (p *repairProject) sh(script string) string {
	p.Helper()
	out, status := p.run(nil, "sh", "-euc", "commit() { git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m work; }\n"+script)
	if status != 0 {
		p.Fatalf("%s\nexited %d: %s", script, status, out)
	}
	return strings.TrimSpace(out)
}

func (p *repairProject) prints(script, want string) {
	p.Helper()
	if got := p.sh(script); got != want {
		p.Fatalf("%s\nprinted %q, want %q", script, got, want)
	}
}

// repair runs a command, which must end with a status and print each of some texts.
func (p *repairProject) repair(status int, command string, texts ...string) string {
	p.Helper()
	out, got := p.run(nil, p.program, strings.Fields("repair "+command)...)
	if got != status {
		p.Fatalf("%s exited %d, want %d\n%s", command, got, status, out)
	}
	for _, text := range texts {
		if !strings.Contains(out, text) {
			p.Fatalf("%s did not print %q\n%s", command, text, out)
		}
	}
	return out
}

const initialise = "init --manifest ../manifest.json"

func (p *repairProject) do(commands ...string) {
	p.Helper()
	for _, command := range commands {
		p.repair(0, command)
	}
}

func (p *repairProject) planned() {
	p.Helper()
	p.do(initialise, "characterize s", "freeze s", "analyze s", "plan s --plan ../plan.json")
}

func (p *repairProject) started(unit string) {
	p.Helper()
	p.planned()
	p.do("unit-start s " + unit)
}

func (p *repairProject) resume() (state string) {
	p.Helper()
	var status struct{ State string }
	if err := json.Unmarshal([]byte(p.repair(0, "resume s")), &status); err != nil {
		p.Fatal(err)
	}
	return status.State
}

// usersOwn digests all that hc must leave alone: everything but its ledger, objects, refs and worktrees.
const usersOwn = `find . -type f ! -path './.runtime/*' ! -path './.git/objects/*' ! -path '*/invara/repair/*' ! -path './.git/worktrees/*' | sort | xargs cksum`
