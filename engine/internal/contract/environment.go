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

// moved respells a sealed value for a project that is now somewhere else.
func (s *seal) moved(value, root string) string {
	entries := strings.Split(value, string(os.PathListSeparator))
	for i, entry := range entries {
		if rest, ok := strings.CutPrefix(entry, s.Root); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
			entries[i] = root + rest
		}
	}
	return strings.Join(entries, string(os.PathListSeparator))
}

// environment puts the sealed variables back, and says which of them that overrides. Today's PATH
// follows the sealed one, so that it can supply a program but not replace one.
func (s *seal) environment(current []string, root string) (environment, notices []string) {
	environment = slices.DeleteFunc(slices.Clone(current), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(steering, name)
	})
	for _, name := range steering {
		value, today := s.moved(s.Environment[name], root), observe.Lookup(current, name)
		if name == "PATH" {
			folders := filepath.SplitList(value)
			for _, folder := range filepath.SplitList(today) {
				if !slices.Contains(folders, folder) {
					folders = append(folders, folder)
				}
			}
			value = strings.Join(folders, string(os.PathListSeparator))
		} else if value != today {
			notices = append(notices, fmt.Sprintf("%s has changed since sealing; the checks get it as it was sealed", name))
		}
		if value != "" {
			environment = append(environment, name+"="+value)
		}
	}
	return environment, notices
}

// program returns the file that a check's first word named at sealing, or "" if there is none now.
func (s *seal) program(id, root string) string {
	program := s.moved(s.Programs[id], root)
	if _, err := os.Stat(program); err != nil {
		return ""
	}
	return program
}
