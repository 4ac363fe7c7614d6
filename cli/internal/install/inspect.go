package install

import (
	"fmt"
	"slices"
	"strings"
)

// SetUp is how one client stands.
type SetUp struct {
	Client   string `json:"client"`
	Detected bool   `json:"detected"`
	// Server and Hooks list the files that register them.
	Server []string `json:"server"`
	Hooks  []string `json:"hooks"`
	// Plugin says that Claude Code has hc's plugin enabled, which brings both.
	Plugin bool    `json:"plugin"`
	Faults []Fault `json:"-"`
}

// Fault is something that keeps a client from running hc.
type Fault struct{ Problem, Fix string }

// Inspect reads each client's files, the project's and the user's.
func (m Machine) Inspect(project string) (all []SetUp) {
	detected, stale := m.Detect(project), m.staleCopies()
	for _, client := range Clients() {
		setUp := SetUp{Client: client, Detected: slices.Contains(detected, client), Server: []string{}, Hooks: []string{}}
		files := m.files(client, project)
		if client == Claude {
			files = append(files, file{client: client, path: below(m.folder(client, project), "settings.local.json"), hooks: true})
		}
		for _, f := range files {
			m.inspect(f, "hc install --client "+client, stale, &setUp)
		}
		for _, f := range m.files(client, "") {
			if f.path != "" && !slices.Contains(files, f) {
				m.inspect(f, "hc install --user --client "+client, stale, &setUp)
			}
		}
		if setUp.Plugin && len(setUp.Hooks) > 0 {
			setUp.fault("both the plugin and "+setUp.Hooks[0]+" register the hooks", "disable the plugin, or run hc uninstall --client claude")
		}
		all = append(all, setUp)
	}
	return all
}

// HookTasks has an item for each hook of hc that the client runs at an event: its --task, or "".
func (m Machine) HookTasks(client, project, event string) (tasks []string) {
	for _, f := range append(m.files(client, project), m.files(client, "")...) {
		text, _, _ := read(f.path)
		if s, err := m.parse(f, text, newReceipt()); err == nil && f.hooks {
			for _, h := range s.hooksAt(event) {
				task, _ := flagValue(h.words, "--task")
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}

// staleCopies lists the lasting copies that differ from this program.
func (m Machine) staleCopies() []string {
	return slices.DeleteFunc([]string{m.copyPath(serverName), m.copyPath(honestCodeServer)}, func(path string) bool {
		return !exists(path) || m.isThisBuild(path)
	})
}

func (s *SetUp) fault(problem, fix string) {
	if fault := (Fault{problem, fix}); !slices.Contains(s.Faults, fault) {
		s.Faults = append(s.Faults, fault)
	}
}

func (m Machine) inspect(f file, reinstall string, stale []string, setUp *SetUp) {
	if f.path == "" {
		return
	}
	var s settings
	text, _, err := read(f.path)
	if err == nil {
		s, err = m.parse(f, text, newReceipt())
	}
	if err != nil {
		setUp.fault(fmt.Sprintf("%s: %v", f.path, err), "mend that file, then run "+reinstall)
		return
	}
	checkProgram := func(program, reinstall string) {
		// Only the client or its shell knows what a variable stands for.
		if _, err := m.LookPath(program); err != nil && !strings.ContainsAny(program, "$%=") && !strings.HasPrefix(program, "~") {
			setUp.fault(fmt.Sprintf("%s starts %s, which cannot be found or run", f.path, program), "run "+reinstall)
		} else if program == "hc" && m.IsOnPath() && !m.isAlwaysOnPath() {
			setUp.fault(f.path+" starts hc, which is on PATH only while its environment is activated", "run "+reinstall)
		} else if isInCache(program) {
			setUp.fault(fmt.Sprintf("%s starts %s, which is in a cache and goes when that is cleaned", f.path, program), "run "+reinstall)
		} else if slices.Contains(stale, program) {
			setUp.fault(fmt.Sprintf("%s starts %s, a copy of another build than this one", f.path, program), "with the build that you want, run "+reinstall)
		}
	}
	for _, name := range []string{serverName, honestCodeName} {
		entry, found := s.entry(name)
		if runs, _ := m.runs(entry.words(), "mcp"); f.server && found && (runs || name == honestCodeName) {
			setUp.Server = slices.Compact(append(setUp.Server, f.path))
			// Only the command of the entry's own name rewrites it.
			checkProgram(entry.Command, name+strings.TrimPrefix(reinstall, serverName))
		}
	}
	if !f.hooks {
		return
	}
	var missing []string
	for _, e := range events(f.client) {
		found := s.hooksAt(e.name)
		if len(found) == 0 {
			missing = append(missing, e.name)
		}
		for _, h := range found {
			if h.plain {
				checkProgram(h.words[0], reinstall)
			}
		}
	}
	if len(missing) < len(events(f.client)) {
		if setUp.Hooks = append(setUp.Hooks, f.path); len(missing) > 0 {
			setUp.fault(fmt.Sprintf("%s has no hook for %s", f.path, strings.Join(missing, ", ")), "run "+reinstall)
		}
	}
	var enabled bool
	if s.json.decode(keyPath{"enabledPlugins", "hc@hc"}, &enabled) && enabled {
		setUp.Plugin = true
		if _, err := m.LookPath("hc"); err != nil {
			setUp.fault("the plugin starts hc, which is not on PATH", "add the folder of "+m.Program+" to PATH")
		}
	}
}
