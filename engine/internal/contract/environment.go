package contract

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/observe"
)

// steering lists the variables that choose which code a check runs, or which packages hc sees.
// They are sealed. The rest may hold secrets, so they are inherited and never stored.
var steering = strings.Fields(`PATH BASH_ENV ENV LD_PRELOAD LD_LIBRARY_PATH DYLD_INSERT_LIBRARIES DYLD_LIBRARY_PATH
	PYTHONPATH PYTHONHOME PYTHONOPTIMIZE PYTHONWARNINGS PYTHONUSERBASE PYTHONNOUSERSITE PYTHONPYCACHEPREFIX
	PYTEST_ADDOPTS PYTEST_PLUGINS PYTEST_DISABLE_PLUGIN_AUTOLOAD VIRTUAL_ENV CONDA_PREFIX PYENV_VERSION TOXENV TOX_SKIP_ENV
	HONESTCODE_AUTO_DEPS MAKEFLAGS MAKEFILES GOFLAGS NODE_OPTIONS NODE_PATH RUBYOPT PERL5OPT JAVA_TOOL_OPTIONS`)

func (s *seal) fixEnvironment(environment []string, checks []Check) {
	s.Environment, s.Programs = map[string]string{}, map[string]string{}
	for _, name := range steering {
		if value := observe.Lookup(environment, name); value != "" {
			s.Environment[name] = value
		}
	}
	for _, check := range checks {
		if !check.Human && len(check.Command) > 0 && !strings.ContainsAny(check.Command[0], `/\`) {
			if program, err := observe.FindProgram(check.Command[0], s.Root, s.Environment["PATH"]); err == nil {
				s.Programs[check.ID] = program
			}
		}
	}
}

// move says where a project was sealed, and where it is judged.
type move struct {
	from, to string
	// toWorktree says that from is still there, as another worktree of the same repository.
	toWorktree bool
}

// respell gives a sealed value for the new place. A worktree borrows the tools that git did not bring along, but no sources.
func (m move) respell(value string, namesSources bool) string {
	entries := strings.Split(value, string(os.PathListSeparator))
	for i, entry := range entries {
		rest, ok := strings.CutPrefix(entry, m.from)
		if ok && (rest == "" || os.IsPathSeparator(rest[0])) && (!m.toWorktree || namesSources || exists(m.to+rest)) {
			entries[i] = m.to + rest
		}
	}
	return strings.Join(entries, string(os.PathListSeparator))
}

// environment puts the sealed variables back, and says which of them that overrides. Today's PATH
// follows the sealed one, so that it can supply a program but not replace one.
func (s *seal) environment(current []string, m move) (environment, notices []string) {
	environment = slices.DeleteFunc(slices.Clone(current), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(steering, name)
	})
	for _, name := range steering {
		value, today := m.respell(s.Environment[name], name == "PYTHONPATH" || name == "NODE_PATH"), observe.Lookup(current, name)
		if name == "PATH" {
			folders := filepath.SplitList(value)
			for _, folder := range filepath.SplitList(today) {
				if !slices.Contains(folders, folder) {
					folders = append(folders, folder)
				}
			}
			value = strings.Join(folders, string(os.PathListSeparator))
		} else if value != today && (!m.toWorktree || s.Environment[name] != today) {
			notices = append(notices, fmt.Sprintf("%s has changed since sealing; the checks get it as it was sealed", name))
		}
		if value != "" {
			environment = append(environment, name+"="+value)
		}
	}
	return environment, notices
}

// program returns the file that a check's first word named at sealing, or "" if there is none now.
func (s *seal) program(id string, m move) string {
	program := m.respell(s.Programs[id], false)
	if _, err := os.Stat(program); err != nil {
		return ""
	}
	return program
}
