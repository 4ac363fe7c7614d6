// Package hooks speaks the hook protocols of Claude Code, Cursor, Gemini CLI and Codex.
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
	"strings"
	"time"
)

// Clients.
const (
	Claude = "claude"
	Cursor = "cursor"
	Gemini = "gemini"
	Codex  = "codex"
)

// largestEvent has room for a large file twice over, as an edit's event carries it.
const largestEvent = 128 << 20

// Phase is the moment of an agent's work at which a hook runs.
type Phase int

// Phases.
const (
	Other Phase = iota
	Begin
	Edit
	Stop
)

// Event is what a client sent, in the terms that all of them share.
type Event struct {
	Client, Name string
	Phase        Phase
	Session, Dir string
	// Began is when the session's transcript starts, or the zero time.
	Began time.Time
	// Files are those that a tool wrote, and Originals what some of them held before.
	Files     []string
	Originals map[string][]byte
	// Continued says that a hook has already refused this stop.
	Continued bool
}

type message struct {
	Name           string          `json:"hook_event_name"`
	SessionID      string          `json:"session_id"`
	ConversationID string          `json:"conversation_id"`
	TurnID         string          `json:"turn_id"`
	Transcript     string          `json:"transcript_path"`
	Cwd            string          `json:"cwd"`
	WorkspaceRoots []string        `json:"workspace_roots"`
	ToolName       string          `json:"tool_name"`
	ToolInput      json.RawMessage `json:"tool_input"`
	ToolResponse   json.RawMessage `json:"tool_response"`
	ToolCalls      []message       `json:"tool_calls"`
	FilePath       string          `json:"file_path"`
	StopHookActive bool            `json:"stop_hook_active"`
	Status         string          `json:"status"`
	LoopCount      int             `json:"loop_count"`
}

// Read decodes one event. If client is "", it is told from the event.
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
	e := &Event{Client: cmp.Or(client, m.client()), Name: cmp.Or(m.Name, "PostToolUse"), Originals: map[string][]byte{}}
	e.Session, e.Dir, e.Continued = cmp.Or(m.SessionID, m.ConversationID), m.Cwd, m.StopHookActive || m.LoopCount > 0
	if len(m.WorkspaceRoots) > 0 {
		e.Dir = m.WorkspaceRoots[0]
	}
	e.Dir = nativePath(e.Dir)
	switch strings.ToLower(e.Name) {
	case "sessionstart", "userpromptsubmit", "beforesubmitprompt", "beforeagent", "pretooluse", "beforetool":
		e.Phase = Begin
	case "posttooluse", "posttoolbatch", "aftertool", "afterfileedit":
		e.Phase, e.Began = Edit, firstTimestamp(m.Transcript)
		for _, call := range append(m.ToolCalls, m) {
			e.addFiles(call)
		}
	case "stop", "afteragent":
		// Cursor also reports a turn that the user cut short.
		if m.Status != "aborted" && m.Status != "error" {
			e.Phase, e.Began = Stop, firstTimestamp(m.Transcript)
		}
	}
	return e, nil
}

func (m message) client() string {
	switch {
	case m.Name != "" && m.Name[0] >= 'a':
		return Cursor
	case m.Name == "AfterTool" || m.Name == "AfterAgent" || m.Name == "BeforeAgent" || m.Name == "BeforeTool":
		return Gemini
	case m.TurnID != "" || m.ToolName == "apply_patch":
		return Codex
	}
	return Claude
}

func (e *Event) addFiles(call message) {
	// A hook with no matcher also hears of the tools that only look.
	if name := strings.ToLower(call.ToolName); strings.HasPrefix(name, "read") || name == "notebookread" || name == "grep" || name == "glob" {
		return
	}
	var input any
	_ = json.Unmarshal(call.ToolInput, &input)
	path := call.FilePath
	if members, ok := input.(map[string]any); ok {
		for _, key := range []string{"file_path", "filePath", "path", "target_file", "notebook_path"} {
			value, _ := members[key].(string)
			path = cmp.Or(path, value)
		}
	}
	if path == "" {
		e.Files = append(e.Files, patchedFiles(input)...)
		return
	}
	path = nativePath(path)
	e.Files = append(e.Files, path)
	var response struct {
		OriginalFile     *string
		OriginalNotebook *string `json:"original_file"`
	}
	if json.Unmarshal(call.ToolResponse, &response) != nil {
		return
	}
	if original := cmp.Or(response.OriginalFile, response.OriginalNotebook); original != nil {
		e.Originals[path] = []byte(*original)
	}
}

// patchedFiles finds the files that Codex's apply_patch text names, wherever in the input that text is.
func patchedFiles(input any) (files []string) {
	switch input := input.(type) {
	case string:
		for line := range strings.Lines(input) {
			for _, heading := range []string{"*** Add File:", "*** Update File:", "*** Move to:"} {
				if file, ok := strings.CutPrefix(line, heading); ok {
					files = append(files, strings.TrimSpace(file))
				}
			}
		}
	case []any:
		for _, item := range input {
			files = append(files, patchedFiles(item)...)
		}
	case map[string]any:
		for _, member := range input {
			files = append(files, patchedFiles(member)...)
		}
	}
	return files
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
