package main

import (
	"context"
	"flag"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

var (
	npmFolder = flag.String("clients", "", "drive the real clients, which npm has installed in this `folder`")
	rerecord  = flag.Bool("record", false, "with -clients, rewrite "+recordings)
)

// realClient says how to start a client without a terminal or an account, and how its model calls tools.
type realClient struct {
	// command, variables and the files of the home folder may hold $MODEL, the model's address, and $PROJECT.
	command, variables string
	home               map[string]string
	write              func(path, content string) move
	shell              func(command string) move
	verify             func(path string) move
	delegate           move
}

var realClients = map[string]realClient{
	"claude": {
		command:   "claude --permission-mode acceptEdits --allowedTools Bash,EnterWorktree,Agent,mcp__hc -p",
		variables: "ANTHROPIC_BASE_URL=$MODEL ANTHROPIC_API_KEY=none CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		home:      map[string]string{".claude/settings.json": `{"enabledMcpjsonServers": ["hc"]}`},
		write: func(path, content string) move {
			return move{tool: "Write", input: event{"file_path": path, "content": content}}
		},
		shell:    func(command string) move { return move{tool: "Bash", input: event{"command": command}} },
		verify:   func(path string) move { return move{tool: "mcp__hc__verify_file", input: event{"file_path": path}} },
		delegate: move{tool: "Agent", input: event{"description": "Report", "prompt": "Write it.", "isolation": "worktree", "run_in_background": false}},
	},
	"codex": {
		// The hooks are the test's own, and there is no terminal to trust them in.
		command: "codex exec --sandbox danger-full-access --dangerously-bypass-hook-trust",
		home: map[string]string{".codex/config.toml": `model = "gpt-5.5"
model_provider = "scripted"
model_providers.scripted = {name = "scripted", base_url = "$MODEL/v1"}
projects."$PROJECT".trust_level = "trusted"`},
		write: func(path, content string) move {
			lines := strings.ReplaceAll("\n"+strings.TrimSpace(content), "\n", "\n+")
			return move{tool: "apply_patch", input: "*** Begin Patch\n*** Add File: " + path + lines + "\n*** End Patch"}
		},
		shell: func(command string) move { return move{tool: "exec_command", input: event{"cmd": command}} },
		verify: func(path string) move {
			return move{namespace: "mcp__hc", tool: "verify_file", input: event{"file_path": path}}
		},
	},
	"gemini": {
		command:   "gemini --approval-mode yolo --model gemini-2.5-pro -p",
		variables: "GOOGLE_GEMINI_BASE_URL=$MODEL GEMINI_API_KEY=none",
		home: map[string]string{
			".gemini/settings.json":       `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}`,
			".gemini/trustedFolders.json": `{"$PROJECT": "TRUST_FOLDER"}`,
		},
		write: func(path, content string) move {
			return move{tool: "write_file", input: event{"file_path": path, "content": content}}
		},
		shell: func(command string) move { return move{tool: "run_shell_command", input: event{"command": command}} },
		verify: func(path string) move {
			return move{tool: "mcp_hc_verify_file", input: event{"file_path": path, "wait_for_previous": true}}
		},
	},
	"copilot-cli": {
		command:   "copilot -p",
		variables: "COPILOT_OFFLINE=true COPILOT_ALLOW_ALL=true COPILOT_PROVIDER_TYPE=anthropic COPILOT_PROVIDER_BASE_URL=$MODEL COPILOT_MODEL=claude-sonnet-4.5",
		write: func(path, content string) move {
			return move{tool: "create", input: event{"path": path, "file_text": content}}
		},
		shell: func(command string) move {
			return move{tool: "bash", input: event{"command": command, "description": "Run it"}}
		},
		verify:   func(path string) move { return move{tool: "hc-verify_file", input: event{"file_path": path}} },
		delegate: move{tool: "task", input: event{"name": "report", "description": "Report", "prompt": "Write it.", "agent_type": "general-purpose", "mode": "sync"}},
	},
}

func (m move) after(text string) move {
	m.hears = text
	return m
}

// story returns the model's moves. A client must ask for each of them, and for no more.
func (c realClient) story(name, project string) []move {
	const (
		faulty  = "from cart import Cart\n\nprint(Cart()." + invention + "())\n"
		finding = "[invented_api]"
		mend    = "sed -i s/" + invention + "/total/ report.py"
	)
	var stop move
	write, writeByShell := c.write(filepath.Join(project, "report.py"), faulty), c.shell("printf '"+faulty+"' >report.py")
	return map[string][]move{
		// Only the activated environment has the module that verify_file is asked about.
		"repairs":  {write, stop.after(finding), c.shell(mend).after(finding), c.verify("uses.py"), stop.after("activated.absent")},
		"insists":  {writeByShell, stop, c.shell("true").after(finding), stop},
		"worktree": {{tool: "EnterWorktree", input: event{"name": "w"}}, writeByShell, stop, c.verify("report.py").after(finding), c.shell(mend).after("invented_api"), stop},
		"subagent": {c.delegate, writeByShell, stop, c.shell(mend).after(finding), stop, stop},
	}[name]
}

func TestClientsLive(t *testing.T) {
	if *npmFolder == "" {
		t.Skip("runs with -clients")
	}
	if !inOwnNetwork(t) {
		return
	}
	for _, name := range []string{
		"claude.repairs.claude", "claude.insists.claude", "claude.worktree.claude", "claude.subagent.claude",
		"codex.repairs.codex", "codex.insists.codex", "gemini.repairs.gemini", "gemini.insists.gemini",
		"copilot-cli.repairs.copilot-cli", "copilot-cli.insists.copilot-cli", "copilot-cli.subagent.copilot-cli",
		"copilot-cli.subagent.claude", "copilot-cli.repairs.claude", "copilot-cli.repairs.claude+copilot-cli",
	} {
		t.Run(name, func(t *testing.T) {
			parts := strings.Split(name, ".")
			client, a := realClients[parts[0]], newInstalled(t, parts[2])
			recording := client.drive(a, client.story(parts[1], a.dir))
			if *rerecord && !t.Failed() {
				succeed(t, os.WriteFile(filepath.Join(recordings, name+".jsonl"), recording, 0o644))
			}
		})
	}
}

// inOwnNetwork is true where there is only loopback. Elsewhere it runs the test again, in a new network namespace.
func inOwnNetwork(t *testing.T) bool {
	const mark = "HC_TEST_OWN_NETWORK"
	if os.Getenv(mark) == "" {
		again := exec.Command(os.Args[0], os.Args[1:]...)
		_, cases, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
		again.Args, again.Env = append(again.Args, "-test.run=^"+t.Name()+"$/"+cases), append(os.Environ(), mark+"=1")
		again.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		}
		out, err := again.CombinedOutput()
		t.Logf("%s", out)
		succeed(t, err)
		return false
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	loopback, named := unix.NewIfreq("lo")
	succeed(t, err, named)
	loopback.SetUint16(unix.IFF_UP)
	succeed(t, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback), unix.Close(socket))
	interfaces, err := net.Interfaces()
	if err != nil || slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }) {
		t.Fatalf("there is a network: %v, %v", interfaces, err)
	}
	return true
}

// drive runs the client against the moves, and returns the recording of its hooks.
func (c realClient) drive(a agentAt, moves []move) []byte {
	model := &scriptedModel{t: a.T, moves: moves}
	server := httptest.NewServer(model)
	defer server.Close()
	expand := strings.NewReplacer("$MODEL", server.URL, "$PROJECT", a.dir).Replace
	home := agentAt{T: a.T, dir: a.TempDir()}
	for name, text := range c.home {
		home.write(name, expand(text))
	}
	home.write("venv/pyvenv.cfg", "version = 3.13.0\n")
	home.write("venv/lib/python3.13/site-packages/activated.py", "")
	a.write("uses.py", "import activated\n\nactivated.absent()\n")
	recorder, recording := a.record()
	node, err := exec.LookPath("node")
	succeed(a, err)

	ctx, cancel := context.WithTimeout(a.Context(), 5*time.Minute)
	defer cancel()
	words := append(strings.Fields(c.command), "Write the report.")
	command := exec.CommandContext(ctx, filepath.Join(*npmFolder, "node_modules", ".bin", words[0]), words[1:]...)
	command.Dir, command.WaitDelay = a.dir, time.Second
	command.Env = append(strings.Fields(expand(c.variables)), "HOME="+home.dir, "TMPDIR="+a.TempDir(), "HC_STATE_DIR="+a.state,
		"VIRTUAL_ENV="+home.dir+"/venv", fmt.Sprintf("PATH=%s:%s:/usr/bin:/bin", recorder, filepath.Dir(node)))
	out, err := command.CombinedOutput()
	server.Close()
	lines := recording()
	if err != nil || model.played != len(moves) || a.failures() != "" || a.Failed() {
		a.Errorf("%v after %d of %d moves: %s\n%s\n%s", err, model.played, len(moves), a.failures(), out, lines)
	}
	return lines
}
