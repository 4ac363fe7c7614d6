package world

import (
	"github.com/hc/hc/schema"
)

// RunTogether reports whether one program may load both of two files. It goes by top-level packages and modules:
// some one of the project's must import, directly or not, each of the two.
func (w *World) RunTogether(a, b *File) bool {
	if a.Origin != schema.InProject || b.Origin != schema.InProject {
		return true
	}
	users := w.usersOf(a)
	for top := range w.usersOf(b) {
		if users[top] {
			return true
		}
	}
	return false
}

// usersOf returns a file's top-level package or module, and those of the project that lead to it by imports.
func (w *World) usersOf(f *File) map[string]bool {
	return ask[map[string]bool](w.Project, "users", TopOf(f.Name))
}

func (w *World) findUsers(top string) map[string]bool {
	found := map[string]bool{top: true}
	for todo := []string{top}; len(todo) > 0; todo = todo[1:] {
		for _, user := range w.importers()[todo[0]] {
			if !found[user] {
				found[user], todo = true, append(todo, user)
			}
		}
	}
	return found
}

// findImporters maps each top-level name to the project's top-level packages and modules that import it.
func (w *World) findImporters() map[string][]string {
	importers, seen := map[string][]string{}, map[[2]string]bool{}
	group := w.ProjectIndex()
	for i, path := range group.Paths() {
		user := TopOf(w.Project.Project.ModuleName(path))
		for imported := range group.ImportsOf(i) {
			if edge := [2]string{imported, user}; !seen[edge] {
				seen[edge], importers[imported] = true, append(importers[imported], user)
			}
		}
	}
	return importers
}
