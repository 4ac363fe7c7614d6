package hooks

import "maps"

// Reply is how a hook answers. The zero Reply is silence.
type Reply struct {
	// JSON, unless it is nil, goes to stdout.
	JSON map[string]any
	// OneLine says that the client reads JSON line by line.
	OneLine bool
	Stderr  string
	Status  int
}

// Reply says text in the way that the client listens for. Text that does not block reaches the agent
// after an edit; at a stop it goes to the user, since telling the agent would keep it working.
func (e *Event) Reply(text string, blocks bool) Reply {
	const blockingStatus = 2
	switch {
	case e.Client == Cursor && e.Name == "beforeSubmitPrompt":
		return Reply{JSON: map[string]any{"continue": true}}
	case text == "", e.Phase == Stop && e.Client == Cursor && !blocks:
		return Reply{}
	case e.Phase == Stop && e.Client == Cursor:
		return Reply{JSON: map[string]any{"followup_message": text}}
	case e.Phase == Stop && e.Client == Copilot && !blocks:
		// Copilot CLI shows a line of progress, and VS Code systemMessage.
		return Reply{JSON: map[string]any{"type": "progress", "message": text, "systemMessage": text}, OneLine: true}
	case e.Phase == Stop && !blocks:
		return Reply{JSON: map[string]any{"systemMessage": text}}
	case e.Phase == Stop && e.Client == Gemini:
		return Reply{JSON: map[string]any{"decision": "deny", "reason": text}}
	case e.Phase == Stop && e.Client == Copilot:
		return e.inBothForms(map[string]any{"decision": "block", "reason": text})
	case e.Phase == Stop:
		return Reply{JSON: map[string]any{"decision": "block", "reason": text}}
	case e.Client == Cursor:
		return Reply{JSON: map[string]any{"additional_context": text}}
	case e.Client == Copilot:
		return e.inBothForms(map[string]any{"additionalContext": text})
	case e.Client == Claude && e.Name == "PostToolUse" && blocks:
		return Reply{Stderr: text, Status: blockingStatus}
	}
	// For the others, blocking would replace the tool's result or halt the agent.
	return Reply{JSON: map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": e.Name, "additionalContext": text}}}
}

// inBothForms serves Copilot CLI, which reads the top level, and VS Code, which reads hookSpecificOutput.
// It is not for every client: Codex drops a reply that has a key too many.
func (e *Event) inBothForms(members map[string]any) Reply {
	specific := maps.Clone(members)
	specific["hookEventName"], members["hookSpecificOutput"] = e.Name, specific
	return Reply{JSON: members}
}
