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
	CopilotCLI    = "copilot-cli"
	OpenCode      = "opencode"
	Windsurf      = "windsurf"
	Zed           = "zed"
)

// Clients returns every client's name.
func Clients() []string {
	return []string{Claude, ClaudeDesktop, Cursor, VSCode, Codex, Gemini, CopilotCLI, OpenCode, Windsurf, Zed}
}

// hasNoProjects reports whether the client reads only the user's files, and starts a server in no particular folder.
func hasNoProjects(client string) bool { return client == ClaudeDesktop || client == Windsurf }

// ParseClients takes names as people spell them, and returns each client once.
func ParseClients(names []string) (clients []string, err error) {
	aliases := map[string]string{
		"claudecode": Claude, "claudedesktop": ClaudeDesktop, "desktop": ClaudeDesktop, "code": VSCode,
		"visualstudiocode": VSCode, "copilot": VSCode, "codexcli": Codex, "geminicli": Gemini, "copilotcli": CopilotCLI,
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
	m := Machine{runtime.GOOS, os.Getenv, exec.LookPath, program, stateDir}
	if isInCache(program) {
		m.LookPath = lookPathOutsideCaches
	}
	return m, err
}

// IsOnPath reports whether the command hc starts this program.
func (m Machine) IsOnPath() bool {
	path, err := m.LookPath("hc")
	return err == nil && isSameFile(path, m.Program)
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// isAlwaysOnPath is false if only an activated Python environment puts hc on PATH, since a client may start without that.
func (m Machine) isAlwaysOnPath() bool {
	path, _ := m.LookPath("hc")
	prefix := filepath.Dir(filepath.Dir(path))
	return m.IsOnPath() && !exists(below(prefix, "pyvenv.cfg")) && !exists(below(prefix, "conda-meta"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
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
	switch m.OS {
	case "windows":
		return cmp.Or(m.Getenv("APPDATA"), below(m.home(), "AppData", "Roaming"))
	case "darwin":
		return below(m.home(), "Library", "Application Support")
	}
	return m.configHome()
}

func (m Machine) configHome() string {
	if xdg := m.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(xdg) {
		return xdg
	}
	return below(m.home(), ".config")
}

// folder returns the client's own folder in a project, or the user's if project is "".
func (m Machine) folder(client, project string) string {
	switch {
	case client == ClaudeDesktop:
		return below(m.applications(), "Claude")
	case client == Windsurf:
		return below(m.home(), ".codeium", "windsurf")
	case project != "" && client == CopilotCLI:
		return below(project, ".github", "copilot")
	case project != "":
		return below(project, "."+client)
	case client == VSCode:
		return below(m.applications(), "Code", "User")
	case client == Claude:
		return cmp.Or(m.Getenv("CLAUDE_CONFIG_DIR"), below(m.home(), ".claude"))
	case client == Codex:
		return cmp.Or(m.Getenv("CODEX_HOME"), below(m.home(), ".codex"))
	case client == CopilotCLI:
		return cmp.Or(m.Getenv("COPILOT_HOME"), below(m.home(), ".copilot"))
	case client == Gemini:
		return below(cmp.Or(m.Getenv("GEMINI_CLI_HOME"), m.home()), ".gemini")
	case client == Zed && m.OS == "windows":
		return below(m.applications(), "Zed")
	case client == Zed && m.OS == "darwin":
		return below(m.home(), ".config", "zed")
	case client == Zed, client == OpenCode:
		return below(m.configHome(), client)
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
	case CopilotCLI:
		return []file{server(cmp.Or(below(project, ".github", "mcp.json"), below(folder, "mcp-config.json"))), hooks("settings.json")}
	case OpenCode:
		path := below(cmp.Or(project, folder), "opencode.json")
		if path != "" && !exists(path) && exists(path+"c") {
			path += "c"
		}
		return []file{server(path)}
	case Windsurf:
		return []file{server(below(folder, "mcp_config.json"))}
	case Zed:
		return []file{server(below(folder, "settings.json"))}
	}
	return []file{{client, below(folder, "settings.json"), true, true}}
}

func (f file) serversKey() string {
	return cmp.Or(map[string]string{VSCode: "servers", OpenCode: "mcp", Zed: "context_servers"}[f.client], "mcpServers")
}

// Detect returns the clients that have a folder, for the project or the user, or a program on PATH.
func (m Machine) Detect(project string) []string {
	// On Linux, zed is also a daemon of ZFS.
	programs := map[string]string{VSCode: "code", CopilotCLI: "copilot", Zed: "zeditor"}
	return slices.DeleteFunc(Clients(), func(client string) bool {
		if slices.ContainsFunc([]string{m.folder(client, project), m.folder(client, ""), m.files(client, "")[0].path}, exists) {
			return false
		}
		_, err := m.LookPath(cmp.Or(programs[client], client))
		return err != nil
	})
}
