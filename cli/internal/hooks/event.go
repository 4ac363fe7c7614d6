// Package hooks speaks the hook protocols of Claude Code, Cursor, Gemini CLI, Codex and Copilot.
package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Clients.
const (
	Claude = "claude"
	Cursor = "cursor"
	Gemini = "gemini"
	Codex  = "codex"
	// Copilot is also VS Code, whose events look the same.
	Copilot = "copilot-cli"
)

// largestEvent has room for a large file twice over, as an edit's event carries it.
const largestEvent = 128 << 20

// Phase is the moment of an agent's work at which a hook runs.
type Phase int

// Phases.
const (
	Other Phase = iota
	Begin
	// Work is a moment within a turn that tells only where the agent is.
	Work
	Edit
	Stop
)

// Event is what a client sent, in the terms that all of them share.
type Event struct {
	Client, Name string
	Phase        Phase
	Session      string
	// Subagent says that Session is a subagent's own, which keeps its starting point and its refusals apart.
	Subagent bool
	// Dirs holds the agent's folder, and then any other roots of its workspace.
	Dirs []string
	// Began is when the session's transcript starts, or the zero time.
	Began time.Time
	// Files are those that a tool wrote, and Originals what some of them held before.
	Files     []string
	Originals map[string][]byte
	// Continued says that a hook has already refused this stop.
	Continued bool
	// MayBeRetry says that the event looks the same whether it follows a refusal or a prompt of the user's.
	MayBeRetry bool
}

type message struct {
	Name            string          `json:"hook_event_name"`
	SessionID       string          `json:"session_id"`
	ConversationID  string          `json:"conversation_id"`
	TurnID          string          `json:"turn_id"`
	AgentID         string          `json:"agent_id"`
	AgentType       *string         `json:"agent_type"`
	AgentTranscript string          `json:"agent_transcript_path"`
	Timestamp       json.RawMessage `json:"timestamp"`
	Transcript      string          `json:"transcript_path"`
	Cwd             string          `json:"cwd"`
	WorkspaceRoots  []string        `json:"workspace_roots"`
	ToolName        string          `json:"tool_name"`
	ToolInput       json.RawMessage `json:"tool_input"`
	ToolResponse    json.RawMessage `json:"tool_response"`
	ToolCalls       []message       `json:"tool_calls"`
	FilePath        string          `json:"file_path"`
	StopHookActive  *bool           `json:"stop_hook_active"`
	Status          string          `json:"status"`
	LoopCount       int             `json:"loop_count"`
}

// Read decodes one event. client is the one that the hook was registered with, or "".
func Read(stdin io.Reader, client string) (*Event, error) {
	text, err := io.ReadAll(io.LimitReader(stdin, largestEvent))
	var m message
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &m)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the event on stdin: %w", err)
	}
	// HonestCode's hook had only one event, and did not ask for its name.
	m.Name = cmp.Or(m.Name, "PostToolUse")
	// Cursor and Copilot also run the hooks that are registered with Claude Code.
	if sender := m.client(); client == "" || client == Claude && (sender == Cursor || sender == Copilot) {
		client = sender
	}
	e := &Event{Client: client, Name: m.Name, Phase: m.phase(client), Session: cmp.Or(m.SessionID, m.ConversationID), Originals: map[string][]byte{}}
	if len(m.WorkspaceRoots) == 0 {
		m.WorkspaceRoots = []string{m.Cwd}
	}
	for _, dir := range m.WorkspaceRoots {
		e.Dirs = append(e.Dirs, nativePath(dir))
	}
	if m.AgentID != "" && (e.Phase == Begin || e.Phase == Stop) {
		e.Subagent, e.Session, m.Transcript = true, m.AgentID, m.AgentTranscript
	}
	e.Continued = m.StopHookActive != nil && *m.StopHookActive || m.LoopCount > 0
	switch e.Phase {
	case Begin:
		// These hand a refusal back to the agent as a prompt.
		e.MayBeRetry = (client == Gemini || client == Copilot || client == Cursor) && !strings.EqualFold(m.Name, "SessionStart")
	case Edit:
		e.Began = firstTimestamp(m.Transcript)
		for _, call := range append(m.ToolCalls, m) {
			e.addFiles(call)
		}
	case Stop:
		// Gemini's flag is false again once the agent has called a tool.
		e.Began, e.MayBeRetry = firstTimestamp(m.Transcript), client == Gemini && m.StopHookActive != nil
	case Work:
		// This may be the first that a hook hears of the session, and then the agent has written nothing yet.
		e.Began = cmp.Or(firstTimestamp(m.Transcript), time.Now())
	case Other:
	}
	return e, nil
}

func (m message) client() string {
	switch {
	case m.Name != "" && m.Name[0] >= 'a':
		return Cursor
	case m.Name == "AfterTool" || m.Name == "AfterAgent" || m.Name == "BeforeAgent" || m.Name == "BeforeTool":
		return Gemini
	case m.Timestamp != nil:
		return Copilot
	case m.TurnID != "" || m.ToolName == "apply_patch":
		return Codex
	}
	return Claude
}

func (m message) phase(client string) Phase {
	switch strings.ToLower(m.Name) {
	case "sessionstart", "userpromptsubmit", "beforesubmitprompt", "beforeagent":
		return Begin
	case "pretooluse", "beforetool":
		return Work
	case "posttooluse", "posttoolbatch", "aftertool", "afterfileedit":
		return Edit
	case "stop", "afteragent":
		// Cursor also reports a turn that the user cut short. Copilot CLI also reports a subagent's, but heeds only SubagentStop.
		if m.Status != "aborted" && m.Status != "error" && (client != Copilot || m.AgentID == "") {
			return Stop
		}
	case "subagentstart":
		if m.isWritingSubagent() {
			return Begin
		}
	case "subagentstop":
		if m.isWritingSubagent() {
			return Stop
		}
	}
	return Other
}

// isWritingSubagent leaves out those that only read, and the client's own, whose type is empty. They could mend nothing.
func (m message) isWritingSubagent() bool {
	return m.AgentID != "" && (m.AgentType == nil || !slices.Contains([]string{"", "explore", "plan"}, strings.ToLower(*m.AgentType)))
}

// nativePath mends /C:/project, which is how Cursor spells a folder on Windows.
func nativePath(path string) string {
	if runtime.GOOS == "windows" && len(path) > 2 && path[0] == '/' && path[2] == ':' {
		return path[1:]
	}
	return path
}

// firstTimestamp says when a session began whose start no hook saw.
func firstTimestamp(transcript string) time.Time {
	if info, err := os.Stat(transcript); err != nil || !info.Mode().IsRegular() {
		return time.Time{}
	}
	file, err := os.Open(transcript)
	if err != nil {
		return time.Time{}
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 64<<10))
	if found := regexp.MustCompile(`"(?:timestamp|startTime)"\s*:\s*"([^"]+)"`).FindSubmatch(head); found != nil {
		began, _ := time.Parse(time.RFC3339, string(found[1]))
		return began
	}
	return time.Time{}
}
