package project

import (
	"path/filepath"
	"slices"
	"strings"
)

var entryPointFiles = []string{"pyproject.toml", "setup.cfg"}

// HasEntryPoints reports whether a file is a manifest that can declare entry points, other than in Python.
func HasEntryPoints(path string) bool { return slices.Contains(entryPointFiles, filepath.Base(path)) }

// EntryPointFiles returns those manifests, of the project and its sub-projects.
func (p *Project) EntryPointFiles() (files []File) {
	for _, dir := range append([]string{p.Root}, p.tree().projects...) {
		for _, name := range entryPointFiles {
			if p.folders.list(dir).Has(name) {
				files = append(files, File{Path: filepath.Join(dir, name)})
			}
		}
	}
	return p.describe(files)
}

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
