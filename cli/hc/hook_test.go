package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

type event = map[string]any

// agentAt drives the hook on a project of its own.
type agentAt struct {
	*testing.T
	dir, state string
	variables  []string
}

func newAgent(t *testing.T, withGit bool) agentAt {
	t.Parallel()
	a := agentAt{T: t, dir: t.TempDir(), state: t.TempDir()}
	a.write(".venv/pyvenv.cfg", "version = 3.13.0\n")
	a.write(".venv/lib/python3.13/site-packages/present.py", "")
	a.write(".gitignore", ".venv/\nscratch/\n")
	a.write("requirements.txt", "PyYAML\n")
	a.write("app.py", "print(old_fault)\n")
	if withGit {
		a.shell("git init -q && git add -A && git commit -qm base")
	}
	return a
}

func (a agentAt) write(name, content string) {
	path := filepath.Join(a.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		a.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		a.Fatal(err)
	}
}

func (a agentAt) command(words ...string) *exec.Cmd {
	command := exec.Command(words[0], words[1:]...)
	command.Env = append(os.Environ(), "HC_STATE_DIR="+a.state, "HC_CACHE_DIR="+filepath.Join(a.state, "cache"), "VIRTUAL_ENV=", "HC_TASK=",
		"HOME="+a.state, "COPILOT_CLI=",
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com")
	command.Env = append(command.Env, a.variables...)
	return command
}

func (a agentAt) shell(script string) {
	command := a.command("sh", "-ec", script)
	command.Dir = a.dir
	if out, err := command.CombinedOutput(); err != nil {
		a.Fatalf("%s: %v: %s", script, err, out)
	}
}

// raw runs the hook in another folder than the project, as Cursor does, and returns "STATUS stdout stderr".
func (a agentAt) raw(stdin string, flags ...string) string {
	var stdout, stderr, compact bytes.Buffer
	command := a.command(append([]string{"hc", "hook"}, flags...)...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = a.state, strings.NewReader(stdin), &stdout, &stderr
	_ = command.Run()
	if err := json.Compact(&compact, stdout.Bytes()); err != nil && stdout.Len() > 0 {
		a.Fatalf("stdout is not JSON: %s", &stdout)
	}
	return strings.TrimSpace(fmt.Sprint(command.ProcessState.ExitCode(), " ", &compact, &stderr))
}

func (a agentAt) send(name string, members event, flags ...string) string {
	whole := event{"hook_event_name": name, "session_id": "s", "cwd": a.dir}
	maps.Copy(whole, members)
	text, _ := json.Marshal(whole)
	return a.raw(string(text), flags...)
}

func (a agentAt) edit(name, content string) string {
	a.write(name, content)
	return a.send("PostToolUse", event{"tool_name": "Write", "tool_input": event{"file_path": filepath.Join(a.dir, name)}})
}

// want takes "0" for silence, and else texts that the reply holds, or after a ! does not.
func (a agentAt) want(reply string, texts ...string) {
	a.Helper()
	for _, text := range texts {
		text, absent := strings.CutPrefix(text, "!")
		if text == "0" && reply != text || strings.Contains(reply, text) == absent {
			a.Errorf("want %q (absent: %v) in the reply:\n%s", text, absent, reply)
		}
	}
}

func (a agentAt) failures() string {
	text, _ := os.ReadFile(filepath.Join(a.state, "hook-failures.log"))
	return string(text)
}

func TestHookAnswersEachClientInItsOwnTerms(t *testing.T) {
	a := newAgent(t, true)
	a.write("app.py", "print(old_fault, new_fault)\n")
	file := event{"file_path": "app.py"}
	cursor := event{"cwd": "", "workspace_roots": []string{a.dir}, "tool_name": "Write", "tool_input": file, "status": "completed"}
	patch := event{"tool_name": "apply_patch", "tool_input": event{"command": "*** Begin Patch\n*** Update File: app.py\n@@\n*** End Patch"}}
	for _, c := range []struct{ reply, starts string }{
		{a.send("PostToolUse", event{"tool_input": file}), "2  ✗"},
		{a.send("PostToolBatch", event{"tool_calls": []event{{"tool_input": file}}}), `0 {"hookSpecificOutput":{"additionalContext":"✗`},
		{a.send("AfterTool", event{"tool_name": "replace", "tool_input": file}), `0 {"hookSpecificOutput":{"additionalContext":"✗`},
		{a.send("PostToolUse", patch), `0 {"hookSpecificOutput":{"additionalContext":"✗`},
		{a.send("postToolUse", cursor), `0 {"additional_context":"✗`},
		{a.send("Stop", nil), `0 {"decision":"block","reason":"✗`},
		{a.send("AfterAgent", nil), `0 {"decision":"deny","reason":"✗`},
		{a.send("stop", cursor), `0 {"followup_message":"✗`},
	} {
		a.want(c.reply, c.starts, "new_fault", "!old_fault")
	}
	cursor["status"] = "aborted"
	a.want(a.send("stop", cursor), "0")
	a.want(a.send("PostToolUse", event{"tool_name": "Read", "tool_input": file}), "0")
}

func TestHookLeavesTheUsersUncommittedFaultsAlone(t *testing.T) {
	a := newAgent(t, true)
	a.write("draft.py", "users_fault\n")
	a.want(a.send("SessionStart", nil), "0")
	a.want(a.edit("draft.py", "x = 1\nusers_fault\n"), "0")
	a.want(a.send("Stop", nil), "0")

	// Between turns it is the user who writes.
	a.write("later.py", "users_second_fault\n")
	a.want(a.send("UserPromptSubmit", nil), "0")
	a.shell("echo agents_fault > shell.py && git add -A && git commit -qm all")
	a.want(a.send("Stop", nil), "agents_fault", "!users_")

	// What was left unmended is still the agent's in the next turn.
	a.want(a.send("UserPromptSubmit", nil), "0")
	a.want(a.send("Stop", nil), "agents_fault")
}

func TestHookWithNoStartEventGoesByTheTranscriptAndTheEdit(t *testing.T) {
	a := newAgent(t, true)
	a.write("draft.py", "users_fault\n")
	a.shell("touch -t 202001010000 draft.py")
	transcript := filepath.Join(a.state, "transcript.jsonl")
	if err := os.WriteFile(transcript, fmt.Appendf(nil, `{"timestamp":%q}`, time.Now().Add(-time.Minute).Format(time.RFC3339)), 0o600); err != nil {
		t.Fatal(err)
	}
	a.write("shell.py", "agents_fault\n")
	a.write("app.py", "x = 1\nuncommitted_fault\n")
	a.want(a.send("PostToolUse", event{
		"transcript_path": transcript, "tool_input": event{"file_path": "app.py"}, "tool_response": event{"originalFile": "uncommitted_fault\n"},
	}), "0")
	a.want(a.send("Stop", nil), "agents_fault", "!users_fault", "!uncommitted_fault")
}

func TestHookGivesAdviceOnceAndDoesNotBlockOnIt(t *testing.T) {
	a := newAgent(t, true)
	const guess = "def f(thing):\n    return thing.frobnicate_all()\n"
	a.want(a.edit("guess.py", guess), `0 {"hookSpecificOutput"`, "frobnicate_all", "do not block")
	a.want(a.edit("guess.py", "\n"+guess), "0")
	a.want(a.edit("requirements.txt", "PyYAML\nfastjsonx\n"), `0 {"hookSpecificOutput"`, "not installed: fastjsonx.", "!yaml")
	a.shell("echo otherlib >> requirements.txt")
	a.want(a.send("Stop", nil), `0 {"systemMessage"`, "not installed: otherlib.")
	a.want(a.edit("notes.md", "nothing"), "0")
	a.want(a.edit("scratch/try.py", "ignored_fault\n"), "2 ", "ignored_fault")
}

func TestHookWithoutGitReportsEverythingOnceSomethingChanged(t *testing.T) {
	a := newAgent(t, false)
	a.shell("touch -t 202001010000 app.py .")
	a.want(a.send("SessionStart", nil), "0")
	a.want(a.send("Stop", nil), "0")
	a.want(a.edit("app.py", "print(old_fault, new_fault)\n"), "2 ", "old_fault", "new_fault")
	a.want(a.send("Stop", nil), `"block"`, "old_fault")
}

func TestHookNeverRefusesAStopForEver(t *testing.T) {
	a := newAgent(t, true)
	again := event{"stop_hook_active": true}
	a.write("new.py", "fault\n")
	a.want(a.send("Stop", nil), `"block"`)
	a.want(a.send("Stop", again), `"systemMessage"`, "!decision")

	refusals := 0
	for reply := a.send("Stop", nil); strings.Contains(reply, `"block"`) && refusals < 20; reply = a.send("Stop", again) {
		refusals++
		a.write("new.py", fmt.Sprintf("fault_%d\n", refusals))
	}
	if refusals != 5 {
		t.Errorf("an agent that kept making new faults was refused %d times", refusals)
	}
	again["session_id"] = ""
	a.want(a.send("Stop", again), "!decision")
}

func TestHookRefusesAStopWhenTheContractCannotBeJudged(t *testing.T) {
	a := newAgent(t, true)
	a.write(".runtime/task.json", `{"task_id":"T","intent":"i","constraints":[{"paths":["app.py"]}],"done_when":[{"id":"c","command":["no-such-program"]}]}`)
	a.shell("hc seal .runtime/task.json")
	a.want(a.send("SessionStart", nil, "--task", "T"), "0")
	a.want(a.send("Stop", nil, "--task", "T"), `"block"`, "UNVERIFIABLE")
	a.shell("rm -r .runtime")
	a.want(a.send("Stop", nil, "--task", "T"), `"block"`, "no sealed contract")
	a.want(a.send("Stop", nil, "--task", "NEVER"), `"block"`, "no sealed contract for NEVER")
}

func TestHookIsSilentAboutItsOwnFailuresAndLogsThem(t *testing.T) {
	a := newAgent(t, true)
	a.want(a.raw("not json"), "0")
	a.want(a.raw("{}", "--no-such-flag"), "0")
	a.write("pyproject.toml", "[tool.hc]\nexclud = []\n")
	a.want(a.edit("app.py", "fault\n"), "0")
	a.want(a.failures(), "cannot read the event", "no-such-flag", "exclud")
}

func TestHookKeepsALongReportShort(t *testing.T) {
	a := newAgent(t, true)
	source := strings.Repeat("fault\n", 300)
	for i := range 200 {
		source += "other" + strings.Repeat("x", i) + "\n"
	}
	reply := a.edit("many.py", source)
	if a.want(reply, "500 issue(s)", "300 times: many.py:1, ", "more; hc verify lists them"); len(reply) > 10_000 {
		t.Errorf("the reply has %d bytes", len(reply))
	}
}

func TestHookTellsTheUserWhatItsDeadlineLeftUnchecked(t *testing.T) {
	a := newAgent(t, true)
	a.want(a.send("Stop", nil, "--deadline", "1ns"), "0")
	a.want(a.send("UserPromptSubmit", nil), "0")
	a.write("new.py", "fault\n")
	for range 2 {
		a.want(a.send("Stop", nil, "--deadline", "1ns"), `"systemMessage"`, "Gave up after 1ns, and did not check", "changed new.py", "!decision")
		a.want(a.send("UserPromptSubmit", nil), "0")
	}
	a.want(a.send("Stop", nil), `"block"`, "fault", "!Gave up")
}
