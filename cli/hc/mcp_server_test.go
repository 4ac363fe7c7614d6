//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/mcp"
)

const (
	invaraNames = "invara_chain invara_judge invara_list invara_log invara_replay invara_seal"
	handshake   = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`
)

func request(id int, tool string, given arguments) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", id, tool, asJSON(given))
}

// replies wants every line to be a message. It keys them by id, or by error code if they have none.
func replies(t *testing.T, output string) answer {
	all := answer{TB: t, text: output, value: map[string]any{}}
	for line := range strings.Lines(output) {
		one := answer{}
		if err := json.Unmarshal([]byte(line), &one.value); err != nil || one.at("jsonrpc") != "2.0" {
			t.Fatalf("stdout has %q", line)
		} else if one.at("id") == nil {
			all.value[fmt.Sprint("code", one.at("error.code"))] = true
		}
		all.value[fmt.Sprint("id", one.at("id"))] = one.value
	}
	return all
}

func TestMCP_PipedRequestsAreAnsweredDespiteBadLines(t *testing.T) {
	process := commandIn(newMCPProject(t), program, "mcp")
	process.Stdin = strings.NewReader(handshake + "{oops\n\n42\n" + request(2, "review", nil) + request(3, "verify_file", arguments{"file_path": "shop/app.py"}))
	output, err := process.Output()
	must(err)
	replies(t, string(output)).has("id1.result.protocolVersion=2024-11-05; code-32700=true; code-32600=true; id2.error.code=-32602; id3.result.structuredContent.status=pass")
}

func TestMCP_Selection(t *testing.T) {
	for _, c := range []struct{ variable, flag, want, logged string }{
		{" ", "", "check_api explore_call_graph " + invaraNames + " query scan_file search_code verify_file", ""},
		{"query, index,bogus,query", "", "index query", `"bogus"`},
		{"query", "deps,load_project_deps", "deps load_project_deps", ""},
	} {
		process := commandIn(t.TempDir(), program, "mcp", "--tools", c.flag)
		process.Env = append(process.Env, "HONESTCODE_TOOLS="+c.variable)
		client := connect(t, process)
		if version := client.InitializeResult().ProtocolVersion; version < "2026-07-28" {
			t.Errorf("the newest client got the protocol %s", version)
		}
		must(client.Close())
		if got := strings.Join(client.names, " "); got != c.want || !strings.Contains(client.stderr.String(), c.logged) {
			t.Errorf("%+v: got %s, and %q", c, got, client.stderr.String())
		}
	}
	if output, err := commandIn("", program, "mcp", "--tools", "bogus").CombinedOutput(); err == nil || !strings.Contains(string(output), `no tool is named "bogus"`) {
		t.Errorf("an unknown tool gave %v, %s", err, output)
	}
}

func TestMCP_TheDefaultListIsShortAndComesWithInstructions(t *testing.T) {
	process := commandIn(t.TempDir(), program, "mcp")
	process.Stdin = strings.NewReader(handshake + `{"jsonrpc":"2.0","id":2,"method":"tools/list"}` + "\n")
	output, err := process.Output()
	must(err)
	all := replies(t, string(output))
	size := len(asJSON(all.at("id2")))
	if t.Log(size, "bytes"); size >= 12_000 || !strings.Contains(fmt.Sprint(all.at("id1.result.instructions")), "Call verify_file after") {
		t.Errorf("the list has %d bytes, after %v", size, all.at("id1"))
	}
	if text := serveMCP(t, t.TempDir(), "--tools", "check_api").InitializeResult().Instructions; !strings.Contains(text, "check_api") || strings.Contains(text, "verify_file") {
		t.Errorf("a server with one tool says %q", text)
	}
}

func TestMCP_Personalities(t *testing.T) {
	input := handshake + `{"jsonrpc":"2.0","id":2,"method":"tools/list"}` + "\n" + request(3, "scan_file", arguments{"file_path": "none.py"})
	for _, c := range []struct {
		personality mcp.Personality
		tools, want string
	}{
		{mcp.HC, "scan_file", "id1.result.serverInfo.name=hc; id3.result.isError=true"},
		{mcp.HonestCode, "", "id1.result.serverInfo.name=honestcode; id2.result.tools.#=2; id3.result.isError=<nil>; id3.result.structuredContent.success=false"},
		{mcp.HonestCode, "index", "id2.result.tools.0.name=index; id2.result.tools.1.name=scan_file"},
		{mcp.HonestCode, "ALL", "id2.result.tools.3.name=deps"},
		{mcp.Invara, "all", "id1.result.serverInfo.name=invara; id2.result.tools.#=6"},
	} {
		var output strings.Builder
		getenv := func(name string) string { return map[string]string{"HONESTCODE_TOOLS": c.tools}[name] }
		must(mcp.Serve(t.Context(), mcp.Config{Personality: c.personality, Options: engine.Options{Getenv: getenv}}, strings.NewReader(input), &output))
		replies(t, output.String()).has(c.want)
	}
}

func TestMCP_WhichProject(t *testing.T) {
	home, shop := t.TempDir(), newMCPProject(t)
	writeIn(home, "script.py", "import helper\nhelper.greet(1)\nhelper.hello()\nhelper.wave()\n")
	writeIn(home, "helper.py", "def greet(): pass\n")
	writeIn(home, "patch.py", "import helper\nhelper.wave = print\n")
	writeIn(home, "deep/patch.py", "import helper\nhelper.hello = print\n")
	start := func(variable string, flags ...string) *mcpClient {
		process := commandIn(home, append([]string{program, "mcp", "--tools", "all"}, flags...)...)
		process.Env = append(process.Env, "HOME="+home, "CLAUDE_PROJECT_DIR="+variable)
		return connect(t, process)
	}
	for _, c := range []*mcpClient{start(shop), start(home, "--root", shop)} {
		c.call("get_project_stats", nil).has("root=" + shop)
		c.call("verify_file", arguments{"file_path": "shop/app.py"}).has("status=pass")
	}

	c := start("")
	// Only a walk below the home folder could excuse hello.
	c.call("verify_file", arguments{"file_path": "script.py"}).has("findings.#=2; findings.0.kind=wrong_call; findings.1.symbol=hello")
	c.call("get_project_stats", nil).has("error=Project not indexed*")
	c.call("index_project", arguments{"root_path": home}).has("error=Project not indexed*")
	c.call("check_api", arguments{"api_name": "os.path.join"}).has("valid=true")
	c.call("validate_types", arguments{"code": "len()"}).has("issues.#=1")
	c.call("invara_seal", arguments{"task_file": "task.json", "root": shop}).has("sealed=T")
	c.call("search_code", arguments{"pattern": "class Cart", "root": shop}).has("count=1")
	c.call("verify_file", arguments{"file_path": filepath.Join(shop, "shop/app.py")}).has("summary.root=" + shop)
	c.call("verify_file", arguments{"file_path": "shop/broken.py"}).has("status=fail")
	c.call("invara_list", nil).has("tasks.0.task_id=T")
	for i := range 6 { // more than are held at once
		inner := filepath.Join(shop, fmt.Sprint("inner", i))
		writeIn(inner, "a.py", "a = 1\n")
		c.call("index_project", arguments{"root_path": inner}).has("symbols_indexed=1; cached=false")
		c.call("verify_file", arguments{"file_path": "a.py"}).has("summary.root=" + inner)
		c.call("get_project_stats", nil).has("root=" + inner)
	}
	c.call("index_project", arguments{"root_path": filepath.Join(shop, "inner0")}).has("cached=false")
	c.call("index_project", arguments{"root_path": filepath.Join(shop, "inner5")}).has("cached=true")
}

// Each edit keeps the file's size, and follows the last within the clock's resolution.
func TestMCP_NeverStaleAndFlatInMemory(t *testing.T) {
	edits := 150
	if *long {
		edits = 10_000
	}
	root := newMCPProject(t)
	c := serveMCP(t, root)
	var resident []int
	for i := 0; i < edits && !t.Failed(); i++ {
		name := fmt.Sprintf("f%05d", i)
		writeIn(root, "moving.py", "def "+name+"(): pass\n")
		writeIn(root, "user.py", fmt.Sprintf("import moving\nmoving.f%05d()\n", i-i%2))
		c.call("verify_file", arguments{"file_path": "user.py"}).has(fmt.Sprint("findings.#=", i%2))
		c.call("query", arguments{"sql": "SELECT name FROM symbols WHERE file = 'moving.py'"}).has("rows=[[" + name + "]]")
		if i%(edits/10) == edits/10-1 {
			resident = append(resident, processStatus(c.process.Process.Pid, "rss"))
		}
	}
	must(os.Remove(filepath.Join(root, "moving.py")))
	c.call("search_code", arguments{"pattern": `def f\d`}).has("count=0")
	t.Log("resident KiB at each tenth:", resident)
	if early, late := slices.Max(resident[:6]), slices.Max(resident[6:]); early == 0 || late > early*5/4 {
		t.Errorf("memory grew from %d to %d KiB", early, late)
	}
}

// processStatus returns a number that ps knows about a process, or 0 if it has ended.
func processStatus(pid int, column string) int {
	output, _ := exec.Command("ps", "-o", column+"=", "-p", strconv.Itoa(pid)).Output()
	number, _ := strconv.Atoi(strings.TrimSpace(string(output)))
	return number
}

// sleeper waits for the process that slow.json's check starts.
func sleeper(t *testing.T, root string) (pid int) {
	eventually(t, "the check runs", func() bool {
		text, _ := os.ReadFile(filepath.Join(root, "pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid != 0 && processStatus(pid, "rss") != 0
	})
	return pid
}

func TestMCP_Cancelling(t *testing.T) {
	root := newMCPProject(t)
	c := serveMCP(t, root, "--timeout", "200ms")
	c.call("invara_seal", arguments{"task_file": "slow.json"}).has("sealed=slow")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = c.CallTool(ctx, &sdk.CallToolParams{Name: "invara_judge", Arguments: arguments{"task_id": "slow", "commit": true}})
	}()
	pid := sleeper(t, root)
	c.call("verify_file", arguments{"file_path": "shop/app.py"}).has("status=pass")
	cancel()
	eventually(t, "the check is killed", func() bool { return processStatus(pid, "rss") == 0 })
	c.call("invara_log", arguments{"task_id": "slow"}).has("verdicts.#=0")
	endless := "SELECT sum(a.line + b.line + c.line + d.line + e.line) FROM source_lines a, source_lines b, source_lines c, source_lines d, source_lines e"
	c.call("query", arguments{"sql": endless}).has("success=false")
	c.call("query", arguments{"sql": "SELECT 1"}).has("rows=[[1]]")
}

func TestMCP_EndingLeavesNoProcess(t *testing.T) {
	for name, end := range map[string]func(server *exec.Cmd, in io.WriteCloser, out io.Closer){
		"stdin closes": func(_ *exec.Cmd, in io.WriteCloser, _ io.Closer) { must(in.Close()) },
		"SIGTERM":      func(server *exec.Cmd, _ io.WriteCloser, _ io.Closer) { must(server.Process.Signal(syscall.SIGTERM)) },
		"client dies": func(_ *exec.Cmd, in io.WriteCloser, out io.Closer) {
			must(out.Close())
			_, _ = io.WriteString(in, request(3, "invara_list", nil))
			must(in.Close())
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := newMCPProject(t)
			must(commandIn(root, program, "seal", "slow.json").Run())
			server := commandIn(root, program, "mcp")
			in, _ := server.StdinPipe()
			out, _ := server.StdoutPipe()
			must(server.Start())
			_, _ = io.WriteString(in, handshake+request(2, "invara_judge", arguments{"task_id": "slow"}))
			pid := sleeper(t, root)
			end(server, in, out)
			eventually(t, "both have ended", func() bool { return processStatus(server.Process.Pid, "rss")+processStatus(pid, "rss") == 0 })
			if err := server.Wait(); err != nil && name != "client dies" {
				t.Error(err)
			}
		})
	}
}
