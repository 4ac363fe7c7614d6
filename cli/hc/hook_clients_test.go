package main

import (
	"path/filepath"
	"testing"
)

func TestHookLetsGeminiGoThoughItsRetriesLookLikeNewTurns(t *testing.T) {
	a := newAgent(t, true)
	unflagged := event{"stop_hook_active": false}
	for range 2 {
		a.want(a.send("BeforeAgent", nil), "0")
		a.write("new.py", "fault\n")
		a.want(a.send("AfterAgent", unflagged), `"deny"`)
		a.want(a.send("BeforeAgent", nil), "0")
		a.want(a.send("AfterAgent", unflagged), `"systemMessage"`, "fault", "!decision")
	}
}

func TestHookAnswersCopilotAndVSCodeThroughClaudesHooks(t *testing.T) {
	a := newAgent(t, true)
	a.write("app.py", "new_fault\n")
	theirs := event{"timestamp": "2026-01-01T00:00:00Z", "tool_name": "replace_string_in_file", "tool_input": event{"filePath": "app.py"}}
	a.want(a.send("PostToolUse", theirs, "--client", "claude"), `0 {"additionalContext":"✗`, `"hookSpecificOutput":{"additionalContext":"✗`)
	a.want(a.send("Stop", theirs, "--client", "claude"), `0 {"decision":"block"`, `"hookSpecificOutput":{"decision":"block","hookEventName":"Stop","reason":"✗`)
	a.want(a.send("Stop", event{"turn_id": "1"}), `0 {"decision":"block"`, "!hookSpecificOutput")
}

func TestHookAnswersCursorOnce(t *testing.T) {
	a := newAgent(t, true)
	a.write("app.py", "new_fault\n")
	cursor := event{"cwd": "", "workspace_roots": []string{a.dir}, "status": "completed"}
	a.want(a.send("stop", cursor, "--client", "claude"), `0 {"followup_message":"✗`)
	a.shell("hc install --client cursor")
	a.want(a.send("stop", cursor, "--client", "claude"), "0")
	a.want(a.send("stop", cursor, "--client", "cursor"), `0 {"followup_message":"✗`)
	// Cursor's own hook knows of no contract, so it cannot stand in for one that does.
	a.want(a.send("stop", cursor, "--client", "claude", "--task", "T"), "no sealed contract")
}

func TestHookTakesAToolCallForNoNewTurn(t *testing.T) {
	a := newAgent(t, true)
	a.want(a.send("UserPromptSubmit", nil), "0")
	a.write("new.py", "fault\n")
	a.want(a.send("Stop", nil), `"block"`)
	a.want(a.send("PreToolUse", event{"tool_name": "Bash"}), "0")
	a.want(a.send("Stop", event{"stop_hook_active": true}), `"systemMessage"`, "!decision")
}

func TestHookStartsFromAToolCallIfItSawNothingEarlier(t *testing.T) {
	a := newAgent(t, true)
	a.write("draft.py", "users_fault\n")
	a.want(a.send("PreToolUse", event{"tool_name": "Bash"}), "0")
	a.shell("touch draft.py; echo agents_fault > shell.py")
	a.want(a.send("Stop", nil), "agents_fault", "!users_fault")
}

func TestHookChecksEachRootOfCursorsWorkspace(t *testing.T) {
	a := newAgent(t, true)
	second := a
	second.dir = t.TempDir()
	second.shell("git init -q; echo users_fault > draft.py")
	cursor := event{"cwd": "", "workspace_roots": []string{a.dir, second.dir}, "status": "completed"}
	a.want(a.send("beforeSubmitPrompt", cursor), `0 {"continue":true}`)
	second.write("shell.py", "agents_fault\n")
	a.want(a.send("stop", cursor), "followup_message", "agents_fault", "!users_fault")
	cursor["session_id"] = "one whose start no hook saw"
	a.want(a.send("stop", cursor), "followup_message", "agents_fault")
}

func TestHookHoldsASubagentToWhatItDidInItsWorktree(t *testing.T) {
	a := newAgent(t, true)
	a.want(a.send("UserPromptSubmit", nil), "0")
	a.write("parent.py", "parents_fault\n")
	a.shell("git worktree add -q scratch/tree")
	subagent := event{"agent_id": "a1", "agent_type": "general-purpose", "cwd": filepath.Join(a.dir, "scratch", "tree")}
	a.want(a.send("SubagentStart", subagent), "0")
	a.write("scratch/tree/child.py", "childs_fault\n")
	a.want(a.send("SubagentStop", subagent, "--task", "T"), `"block"`, "childs_fault", "!parents_fault", "!contract")
	subagent["agent_type"] = "Explore"
	a.want(a.send("SubagentStop", subagent), "0")
}
