package install

// event is a moment at which a client is to run the hook.
type event struct {
	name, matcher string
	// timeout is in the client's own unit.
	timeout int
}

const (
	claudeEdits = "Edit|MultiEdit|NotebookEdit|Write"
	// Claude Code tells no server that it has moved to a worktree, so the hook has to hear of that.
	claudeEditsAndMoves = claudeEdits + "|EnterWorktree|ExitWorktree"
	// Its shell keeps a cd, so a command may write, and hc may be asked, in a folder that no other event names.
	claudeCommandsAndCalls = "^(Bash|PowerShell|mcp__(plugin_hc_)?hc__.*)$"
)

// formerMatchers has, for a matcher, those that earlier releases wrote in its place.
var formerMatchers = map[string][]string{claudeEditsAndMoves: {claudeEdits, "Edit|MultiEdit|Write"}}

// endings has what follows the command at an event. Copilot runs Claude Code's hooks, and denies a tool if the hook before it
// fails, as it would for a teammate who has no hc. PowerShell reads this as sh does.
var endings = map[string]string{"PreToolUse": "; exit 0"}

func events(client string) []event {
	// The hook gives up on an edit by itself, sooner. A stop may run several checks of a contract.
	const brief, stop, milliseconds = 60, 3600, 1000
	switch client {
	case Cursor:
		return []event{{"beforeSubmitPrompt", "", brief}, {"postToolUse", "Write", brief}, {"stop", "", stop}}
	case Gemini:
		return []event{
			{"SessionStart", "", brief * milliseconds}, {"BeforeAgent", "", brief * milliseconds},
			{"AfterTool", "write_file|replace", brief * milliseconds}, {"AfterAgent", "", stop * milliseconds},
		}
	case Codex:
		return []event{{"SessionStart", "", brief}, {"UserPromptSubmit", "", brief}, {"PostToolUse", "apply_patch|Edit|Write", brief}, {"Stop", "", stop}}
	case CopilotCLI:
		return []event{{"SessionStart", "", brief}, {"UserPromptSubmit", "", brief}, {"PostToolUse", "Edit|Write", brief}, {"Stop", "", stop}, {"SubagentStop", "", stop}}
	}
	return []event{
		{"SessionStart", "", brief}, {"UserPromptSubmit", "", brief}, {"PreToolUse", claudeCommandsAndCalls, brief}, {"PostToolUse", claudeEditsAndMoves, brief},
		{"Stop", "", stop}, {"SubagentStart", "", brief}, {"SubagentStop", "", stop},
	}
}
