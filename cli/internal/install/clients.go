// Package install registers hc in the settings of coding agents, takes it out again, and says what it finds there.
package install

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Clients.
const (
	Claude        = "claude"
	ClaudeDesktop = "claude-desktop"
	Cursor        = "cursor"
	VSCode        = "vscode"
	Codex         = "codex"
	Gemini        = "gemini"
)

// Clients returns every client's name.
func Clients() []string { return []string{Claude, ClaudeDesktop, Cursor, VSCode, Codex, Gemini} }

// ParseClients takes names as people spell them, and returns each client once.
func ParseClients(names []string) (clients []string, err error) {
	aliases := map[string]string{
		"claudecode": Claude, "claudedesktop": ClaudeDesktop, "desktop": ClaudeDesktop, "code": VSCode,
		"visualstudiocode": VSCode, "copilot": VSCode, "codexcli": Codex, "geminicli": Gemini,
	}
	for _, name := range names {
		plain := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
		client := cmp.Or(aliases[plain], plain)
		if client == "all" {
			return Clients(), nil
		}
		if !slices.Contains(Clients(), client) {
			return nil, fmt.Errorf("unknown client %q: use %s or all", name, strings.Join(Clients(), ", "))
		}
		if !slices.Contains(clients, client) {
			clients = append(clients, client)
		}
	}
	return clients, nil
}

// Machine is what decides where the clients' files are, and how they start hc.
type Machine struct {
	OS       string
	Getenv   func(string) string
	LookPath func(string) (string, error)
	// Program is hc's absolute path.
	Program string
	// StateDir is where receipts are kept, or "".
	StateDir string
}

// ThisMachine describes the running process.
func ThisMachine(stateDir string) (Machine, error) {
	program, err := os.Executable()
	return Machine{runtime.GOOS, os.Getenv, exec.LookPath, program, stateDir}, err
}

// IsOnPath reports whether the command hc starts this program.
func (m Machine) IsOnPath() bool {
	path, err := m.LookPath("hc")
	if err != nil {
		return false
	}
	found, _ := os.Stat(path)
	this, _ := os.Stat(m.Program)
	return os.SameFile(found, this)
}

// below returns "" if the folder is unknown.
func below(folder string, names ...string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(append([]string{folder}, names...)...)
}

func (m Machine) home() string {
	if m.OS == "windows" {
		return m.Getenv("USERPROFILE")
	}
	return m.Getenv("HOME")
}

// applications is where desktop programs keep their settings.
func (m Machine) applications() string {
	switch xdg := m.Getenv("XDG_CONFIG_HOME"); {
	case m.OS == "windows":
		return cmp.Or(m.Getenv("APPDATA"), below(m.home(), "AppData", "Roaming"))
	case m.OS == "darwin":
		return below(m.home(), "Library", "Application Support")
	case filepath.IsAbs(xdg):
		return xdg
	}
	return below(m.home(), ".config")
}

// folder returns the client's own folder in a project, or the user's if project is "".
func (m Machine) folder(client, project string) string {
	switch {
	case client == ClaudeDesktop:
		return below(m.applications(), "Claude")
	case project != "":
		return below(project, "."+client)
	case client == VSCode:
		return below(m.applications(), "Code", "User")
	case client == Claude:
		return cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), below(m.home(), ".claude"))
	case client == Codex:
		return cmp.Or(m.Getenv("CODEX_HOME"), below(m.home(), ".codex"))
	}
	return below(m.home(), "."+client)
}

// file is one of a client's files, and what belongs in it. Its path is "" if the user has no home folder.
type file struct {
	client, path  string
	server, hooks bool
}

// files returns the client's files in a project, or the user's if project is "".
func (m Machine) files(client, project string) []file {
	folder := m.folder(client, project)
	server := func(path string) file { return file{client: client, path: path, server: true} }
	hooks := func(name string) file { return file{client: client, path: below(folder, name), hooks: true} }
	switch client {
	case Claude:
		users := below(cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), m.home()), ".claude.json")
		return []file{server(cmp.Or(below(project, ".mcp.json"), users)), hooks("settings.json")}
	case ClaudeDesktop:
		return []file{server(below(folder, "claude_desktop_config.json"))}
	case Cursor:
		return []file{server(below(folder, "mcp.json")), hooks("hooks.json")}
	case VSCode:
		return []file{server(below(folder, "mcp.json"))}
	case Codex:
		return []file{server(below(folder, "config.toml")), hooks("hooks.json")}
	}
	return []file{{client, below(folder, "settings.json"), true, true}}
}

func (f file) serversKey() string {
	if f.client == VSCode {
		return "servers"
	}
	return "mcpServers"
}

// Detect returns the clients that have a folder, for the project or the user, or a program on PATH.
func (m Machine) Detect(project string) []string {
	programs := map[string]string{VSCode: "code"}
	return slices.DeleteFunc(Clients(), func(client string) bool {
		for _, path := range []string{m.folder(client, project), m.folder(client, ""), m.files(client, "")[0].path} {
			if _, err := os.Stat(path); err == nil {
				return false
			}
		}
		_, err := m.LookPath(cmp.Or(programs[client], client))
		return err != nil
	})
}

// event is a moment at which a client is to run the hook.
type event struct {
	name, matcher string
	// timeout is in the client's own unit.
	timeout int
}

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
	}
	edits := claudeEdits
	if client == Codex {
		edits = "apply_patch|Edit|Write"
	}
	return []event{{"SessionStart", "", brief}, {"UserPromptSubmit", "", brief}, {"PostToolUse", edits, brief}, {"Stop", "", stop}}
}

// The matcher of Claude Code's tools that write, and the one that hc install wrote before it checked notebooks.
const (
	claudeEdits       = "Edit|MultiEdit|NotebookEdit|Write"
	formerClaudeEdits = "Edit|MultiEdit|Write"
)
