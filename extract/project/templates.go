package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
)

func isTemplateFolder(name string) bool {
	return slices.Contains(library.Known().Strings.Templates.Folders, name)
}

// IsTemplate reports whether a file is named and placed as a web framework's templates are.
func IsTemplate(path string) bool {
	return !isPythonName(path) && slices.Contains(library.Known().Strings.Templates.Extensions, filepath.Ext(path)) &&
		slices.ContainsFunc(strings.Split(filepath.ToSlash(filepath.Dir(path)), "/"), isTemplateFolder)
}

// TemplateFolders returns, sorted, the project's folders that are named as those of templates are.
func (p *Project) TemplateFolders() (dirs []string) {
	for _, folder := range p.tree().templates {
		dirs = append(dirs, folder.path)
	}
	return sortedSet(dirs)
}

// FilesAndTemplates returns a new list of Files and of the templates, sorted by Rel.
func (p *Project) FilesAndTemplates() []File {
	var templates []File
	for _, folder := range p.tree().templates {
		templates = append(templates, slices.DeleteFunc(p.otherFilesFrom(folder), func(f File) bool { return !IsTemplate(f.Path) })...)
	}
	files := slices.Concat(p.Files(), p.describe(templates))
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Rel, b.Rel) })
	return files
}
