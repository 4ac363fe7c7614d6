//go:build unix

package main

import (
	"path/filepath"
	"strings"
	"testing"
)

// at returns the same agent after it has moved to another folder.
func (a agentAt) at(folder string) agentAt {
	a.dir = filepath.Join(a.dir, folder)
	return a
}

func (a agentAt) addWorktree(name string) agentAt {
	a.shell("git worktree add -q .claude/worktrees/" + name)
	return a.at(".claude/worktrees/" + name)
}

func (a agentAt) otherRepository() agentAt {
	a.dir = a.TempDir()
	a.shell("echo others_fault > lib.py; git init -q; git add -A; git commit -qm base")
	return a
}

func (a agentAt) serve(flags ...string) *mcpClient {
	process := a.command(append([]string{program, "mcp", "--tools", "all"}, flags...)...)
	process.Dir = a.dir
	return connect(a.T, process)
}

func (a agentAt) announce() { a.want(a.send("PostToolUse", event{"tool_name": "EnterWorktree"}), "0") }

func TestWorktree_AStopJudgesTheAgentsTree(t *testing.T) {
	a := newAgent(t, true)
	a.write(".runtime/task.json", task(unchanged("app.py"), shell("unbroken", "test ! -e broken")))
	a.shell("hc seal .runtime/task.json")
	a.want(a.send("SessionStart", nil), "0")
	linked := a.addWorktree("linked")
	a.want(linked.send("Stop", nil, "--task", "T"), "!block")
	linked.write("broken", "")
	for _, flags := range [][]string{nil, {"--db", filepath.Join(a.dir, ".runtime/verify.db")}, {"--root", a.dir}} {
		a.want(linked.send("Stop", nil, append(flags, "--task", "T")...), `"block"`, "BLOCK", "unbroken")
	}
	a.want(a.otherRepository().send("Stop", nil, "--task", "T"), `"block"`, "BLOCK", "unbroken")
	a.want(a.send("Stop", nil, "--task", "T"), "!block")
}

func TestWorktree_LeavingDoesNotHideAShellEdit(t *testing.T) {
	a := newAgent(t, true)
	other := a.otherRepository()
	a.want(a.send("SessionStart", nil), "0")
	a.shell("echo main_fault > shell.py")
	a.want(other.send("Stop", nil), `"block"`, "1 issue", "main_fault")

	// The main checkout is left to others while the agent is in a worktree.
	linked := a.addWorktree("linked")
	linked.announce()
	linked.write("shell.py", "import present\npresent.linked_fault()\n")
	a.want(other.send("Stop", nil), `"block"`, "1 issue", "linked_fault")
	a.want(a.send("Stop", nil), `"block"`, "2 issue", "main_fault", "linked_fault")
	a.shell("rm shell.py; git worktree remove --force " + linked.dir)
	a.want(other.send("Stop", nil)+a.failures(), "0")
}

func TestWorktree_ASubmoduleHidesNoShellEdit(t *testing.T) {
	a := newAgent(t, true)
	a.shell("git -c protocol.file.allow=always submodule add -q " + a.otherRepository().dir + " part; git commit -qm part")
	a.shell("echo users_fault > part/draft.py; touch -t 202001010000 part/draft.py")
	a.want(a.send("SessionStart", nil), "0")
	a.shell("echo inner_fault >> part/lib.py")
	a.want(a.send("Stop", nil), `"block"`, "1 issue", "inner_fault")
	a.shell("git -C part commit -qam work; echo outer_fault >> app.py")
	a.want(a.at("part").send("Stop", nil), `"block"`, "2 issue", "inner_fault", "outer_fault")
}

func TestWorktree_SinceInASparseCheckout(t *testing.T) {
	for _, flags := range []string{"--no-sparse-index", "--sparse-index"} {
		t.Run(flags, func(t *testing.T) {
			p := newRepository(t, `mkdir kept away; echo 'def old(): pass' > kept/lib.py; echo 'def far(): pass' > away/far.py
				printf 'from away.far import far\nfrom kept.lib import old\nfar()\n' > app.py`)
			p.sh("git sparse-checkout set " + flags + " kept; test ! -e away")
			p.exits(0, "hc", "verify", "--since", "HEAD")
			p.sh("rm kept/lib.py")
			p.contains(p.exits(1, "hc", "verify", "--since", "HEAD"), "1 issue", "app.py:2")
		})
	}
}

func TestWorktree_TheServerFollowsTheAgent(t *testing.T) {
	a := newAgent(t, true)
	a.shell("echo 'def in_main(): pass' > lib.py; git add -A; git commit -qm lib")
	a.write(".runtime/task.json", task(unchanged("lib.py"), ""))
	a.shell("hc seal .runtime/task.json")
	file, functions := arguments{"file_path": "lib.py"}, arguments{"sql": "SELECT name FROM symbols WHERE file = 'lib.py'"}
	c, rooted := a.serve(), a.serve("--root", a.dir)
	c.call("verify_file", file).has("status=pass; worktree=<nil>")

	linked := a.addWorktree("linked")
	linked.write("lib.py", "import present\ndef in_linked(): present.invented()\n")
	c.call("verify_file", file).has("status=pass; worktree=" + a.dir)
	for _, c := range []*mcpClient{c, rooted} {
		c.call("verify_file", arguments{"file_path": filepath.Join(linked.dir, "lib.py")}).has("status=fail; summary.root=" + linked.dir + "; worktree=" + linked.dir)
	}
	c.call("index_project", arguments{"root_path": "."}).has("root=" + a.dir)
	linked.announce()
	a.otherRepository().announce()
	for _, c := range []*mcpClient{c, rooted} {
		c.call("query", functions).has("rows.#=1; rows.0.0=in_linked; worktree=" + linked.dir)
		c.call("verify_file", file).has("findings.0.symbol=invented; worktree=" + linked.dir)
		c.call("invara_judge", arguments{"task_id": "T"}).has("status=BLOCK; worktree=" + linked.dir)
	}
	c.call("edit_file", arguments{"file_path": "lib.py", "find": "in_linked", "replace": "edited"}).has("written=true; worktree=" + linked.dir)

	a.announce()
	c.call("query", functions).has("rows=[[in_main]]; worktree=" + a.dir)
	linked.announce()
	c.call("query", functions).has("rows=[[edited]]")
	a.shell("git worktree remove --force " + linked.dir)
	c.call("query", functions).has("rows=[[in_main]]; worktree=<nil>")
}

func TestWorktree_TheServerFollowsOnlyItsOwnClient(t *testing.T) {
	a := newAgent(t, true)
	linked := a.addWorktree("linked")
	// A report that is older than the server may be of a client that had the same process id.
	linked.announce()
	c := a.serve()
	report := func(launcher ...string) {
		hook := a.command(launcher...)
		hook.Stdin = strings.NewReader(asJSON(event{"hook_event_name": "PostToolUse", "session_id": "other", "cwd": linked.dir}))
		succeed(t, hook.Run())
	}
	// Here git plays the other client.
	report("git", "-c", "alias.client=!hc hook", "client")
	c.call("get_project_stats", nil).has("root=" + a.dir)
	report("sh", "-c", "sh -c 'hc hook; true'; true")
	c.call("get_project_stats", nil).has("root=" + linked.dir)
}
