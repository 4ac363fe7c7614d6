package install

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func squeezed(path string) string { return strings.Join(strings.Fields(get(path)), "") }

func faults(m Machine, project string) (problems string) {
	for _, setUp := range m.Inspect(project) {
		for _, fault := range setUp.Faults {
			problems += fault.Problem + "\n"
		}
	}
	return problems
}

// onPath puts hc in the bin folder of a prefix, and that folder on PATH.
func onPath(t *testing.T, m *Machine) (prefix string) {
	prefix = t.TempDir()
	program := filepath.Join(prefix, "bin", "hc")
	put(t, program, "")
	m.Program, m.LookPath = program, func(string) (string, error) { return program, nil }
	return prefix
}

func TestEachClientGetsItsOwnShapeOfEntry(t *testing.T) {
	m, opts := scratch(t)
	onPath(t, &m)
	put(t, filepath.Join(opts.Project, "opencode.jsonc"), "// mine\n{}")
	must(m.Install(opts))
	for path, want := range map[string]string{
		"opencode.jsonc":                       `"mcp":{"hc":{"type":"local","command":["hc","mcp"]}}`,
		".zed/settings.json":                   `"context_servers":{"hc":{"command":"hc","args":["mcp"]}}`,
		".github/mcp.json":                     `"mcpServers":{"hc":{"command":"hc","args":["mcp"]}}`,
		".github/copilot/settings.json":        `"command":"hchook--clientcopilot-cli"`,
		".codex/config.toml":                   `env_vars=["VIRTUAL_ENV","CONDA_PREFIX","PYTHONPATH",`,
		"../.codeium/windsurf/mcp_config.json": `"args":["mcp","--root",`,
	} {
		if got := squeezed(filepath.Join(opts.Project, path)); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s: %s", path, want, got)
		}
	}
	for _, setUp := range m.Inspect(opts.Project) {
		if len(setUp.Server) != 1 || len(setUp.Faults) > 0 {
			t.Errorf("the doctor sees %+v", setUp)
		}
	}
	if must(m.Uninstall(opts)); len(must(filepath.Glob(filepath.Join(opts.Project, ".*")))) > 0 {
		t.Errorf("uninstall left %q", contents(opts.Project))
	}
}

func TestAnActivatedEnvironmentIsNotCountedOn(t *testing.T) {
	for _, marker := range []string{"pyvenv.cfg", "conda-meta/history"} {
		m, opts := scratch(t)
		prefix := onPath(t, &m)
		if result := must(m.Install(opts)); result.Command[0] != "hc" {
			t.Errorf("outside an environment, the command is %q", result.Command)
		}
		put(t, filepath.Join(prefix, marker), "")
		if got := faults(m, opts.Project); !strings.Contains(got, "only while its environment is activated") {
			t.Errorf("with %s, the doctor finds %q", marker, got)
		}
		if result := must(m.Install(opts)); result.Command[0] != m.Program || faults(m, opts.Project) != "" {
			t.Errorf("with %s, the command is %q, and the doctor finds %q", marker, result.Command, faults(m, opts.Project))
		}
	}
}

func TestAMissingProgramDeniesNoTool(t *testing.T) {
	m, opts := scratch(t)
	must(m.Install(opts))
	var settings struct{ Hooks map[string][]hookGroup }
	err := json.Unmarshal([]byte(get(filepath.Join(opts.Project, ".claude", "settings.json"))), &settings)
	out, failed := exec.Command("sh", "-c", settings.Hooks["PreToolUse"][0].Hooks[0].Command).CombinedOutput()
	if err != nil || failed != nil || !strings.Contains(string(out), m.Program) {
		t.Errorf("%v, %v: %s", err, failed, out)
	}
}

func TestGeminisHomeCanBeElsewhere(t *testing.T) {
	m, opts := scratch(t)
	home, elsewhere := m.home(), t.TempDir()
	m.Getenv = func(name string) string { return map[string]string{"HOME": home, "GEMINI_CLI_HOME": elsewhere}[name] }
	path := filepath.Join(elsewhere, ".gemini", "settings.json")
	put(t, path, "{}")
	opts.User, opts.Clients = true, nil
	if result := must(m.Install(opts)); len(result.Written) != 1 || result.Written[0].Path != path {
		t.Errorf("wrote %+v", result.Written)
	}
}

func TestCodexKeepsTheVariablesThatTheUserListed(t *testing.T) {
	m, opts := scratch(t)
	opts.Clients = []string{Codex}
	path := filepath.Join(opts.Project, ".codex", "config.toml")
	put(t, path, "[mcp_servers.hc]\ncommand = 'hc'\nargs = ['mcp']\nenv_vars = ['MINE', {name = 'PYTHONPATH'}]\n")
	must(m.Install(opts))
	entry, _ := must(parseTOML(get(path))).server(serverName)
	if len(entry.Variables) != len(serverVariables)+1 || !slices.Contains(entry.Variables, "MINE") {
		t.Errorf("env_vars is %q", entry.Variables)
	}
}

func TestAnOlderInstallationIsUpgradedOrRemoved(t *testing.T) {
	const hook = `"hooks": [{"type": "command", "command": "hc hook --client claude", "timeout": 60}]`
	for _, matcher := range []string{"Edit|MultiEdit|Write", "Edit|MultiEdit|NotebookEdit|Write"} {
		for _, upgrades := range []bool{true, false} {
			m, opts := scratch(t)
			onPath(t, &m)
			settings, config := filepath.Join(opts.Project, ".claude", "settings.json"), filepath.Join(opts.Project, ".codex", "config.toml")
			put(t, settings, `{"hooks": {"SessionStart": [{`+hook+`}], "UserPromptSubmit": [{`+hook+`}], "PostToolUse": [{"matcher": "`+matcher+`", `+hook+`}], "Stop": [{`+hook+`}]}}`)
			put(t, config, "[mcp_servers.hc]\ncommand = \"hc\"\nargs = [\"mcp\"]\n")
			if upgrades {
				must(m.Install(opts))
				if got := get(settings); strings.Count(got, "hc hook") != len(events(Claude)) || !strings.Contains(got, "|EnterWorktree") || !strings.Contains(get(config), "env_vars") {
					t.Errorf("upgraded to %s and %s", got, get(config))
				}
			}
			if must(m.Uninstall(opts)); len(contents(m.home())) != 1 {
				t.Errorf("uninstall left %q", contents(m.home()))
			}
		}
	}
}
