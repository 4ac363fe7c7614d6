package hooks

// Reply is how a hook answers. The zero Reply is silence.
type Reply struct {
	// JSON, unless it is nil, goes to stdout.
	JSON   map[string]any
	Stderr string
	Status int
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
	case e.Phase == Stop && !blocks:
		return Reply{JSON: map[string]any{"systemMessage": text}}
	case e.Phase == Stop && e.Client == Gemini:
		return Reply{JSON: map[string]any{"decision": "deny", "reason": text}}
	case e.Phase == Stop:
		return Reply{JSON: map[string]any{"decision": "block", "reason": text}}
	case e.Client == Cursor:
		return Reply{JSON: map[string]any{"additional_context": text}}
	case e.Client == Claude && e.Name == "PostToolUse" && blocks:
		return Reply{Stderr: text, Status: blockingStatus}
	}
	// For the others, blocking would replace the tool's result or halt the agent.
	return Reply{JSON: map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": e.Name, "additionalContext": text}}}
}
