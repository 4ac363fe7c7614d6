package project

import (
	"path/filepath"
	"strings"
)

// PytestPlugins returns, sorted, the modules that the installed distributions ask pytest to load.
func (e *Environment) PytestPlugins() []string { return e.plugins() }

func (e *Environment) findPlugins() (modules []string) {
	for _, dist := range e.installed() {
		_, group, _ := strings.Cut(readText(filepath.Join(dist.metadata, "entry_points.txt")), "[pytest11]")
		group, _, _ = strings.Cut(group, "\n[")
		for line := range strings.Lines(group) {
			if _, target, ok := strings.Cut(line, "="); ok {
				modules = append(modules, strings.TrimSpace(target[:strings.IndexAny(target+":", ":[")]))
			}
		}
	}
	return sortedSet(modules)
}
