package liveness

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hc/hc/extract/project"
)

// naming holds pytest's python_files, python_classes and python_functions, by their last words.
type naming map[string][]string

// readNaming takes a setting with its indented lines, which suits both INI and TOML.
func readNaming(p *project.Project) naming {
	n := naming{"files": {"test_*.py", "*_test.py"}, "classes": {"Test"}, "functions": {"test"}}
	setting := regexp.MustCompile(`(?m)^[ \t]*python_(files|classes|functions)[ \t]*[=:](\s*\[(?:"[^"]*"|[^\]])*\]|.*(?:\n[ \t]+[^=\n]+$)*)`)
	// The last that has a setting is the one that pytest prefers.
	for _, name := range []string{"setup.cfg", "tox.ini", "pyproject.toml", ".pytest.ini", "pytest.ini", ".pytest.toml", "pytest.toml"} {
		text, _ := p.Read(filepath.Join(p.Root, name))
		for _, found := range setting.FindAllStringSubmatch(string(text), -1) {
			n[found[1]] = strings.FieldsFunc(strings.Trim(found[2], " \t\r\n[]"), func(r rune) bool { return strings.ContainsRune(" \t\r\n,\"'", r) })
		}
	}
	return n
}

// fits reports whether a name starts with one of a setting's patterns, or matches it as a glob.
func (n naming) fits(setting, name string) bool {
	return slices.ContainsFunc(n[setting], func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches || strings.HasPrefix(name, pattern)
	})
}

// isCollected reports whether pytest takes a file for one of tests.
func (s *source) isCollected() bool {
	parts := strings.Split(s.file.Rel, "/")
	return path.Ext(s.file.Rel) == ".py" && slices.ContainsFunc(s.naming["files"], func(pattern string) bool {
		matches, _ := path.Match(pattern, path.Join(parts[max(0, len(parts)-1-strings.Count(pattern, "/")):]...))
		return matches
	})
}

// isTestFile also takes unittest's test.py and tests.py.
func (s *source) isTestFile() bool {
	name := path.Base(s.file.Rel)
	return name != "conftest.py" && s.isCollected() || name == "test.py" || name == "tests.py"
}

func isTest(d *definition) bool {
	return d.InTest && (strings.HasPrefix(d.Name, "test") || d.source.naming.fits("functions", d.Name))
}
