package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/project/internal/disk"
)

// OtherFiles returns the regular files that are not Python, sorted by Rel. It passes over what the
// walk for Python files does, and over links, but looks into .github.
func (p *Project) OtherFiles() []File { return p.otherFilesFrom(visit{path: p.Root}) }

func (p *Project) otherFilesFrom(start visit) []File {
	read := func(v visit, pending []visit, files *[]File) []visit {
		folder, err := p.folders.view.List(v.path)
		if err != nil || v.path != p.Root && isEnvironment(folder) {
			return pending
		}
		rules := p.folders.rulesInside(folder, v.rules)
		for _, entry := range folder.Entries {
			switch path := folder.Join(entry.Name); {
			case rules.Ignores(path, entry.Kind == disk.Directory):
			case entry.Kind == disk.Directory:
				if entry.Name == ".github" || !skipsFolder(folder, entry.Name) {
					pending = append(pending, visit{path, rules})
				}
			case entry.Kind != disk.Link && problemOf(entry.Kind) == "" && !p.folders.isSource(entry.Name):
				rel, _ := filepath.Rel(p.Root, path)
				*files = append(*files, File{Path: path, Rel: filepath.ToSlash(rel)})
			}
		}
		return pending
	}
	files := slices.Concat(inParallel(start, read)...)
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Rel, b.Rel) })
	return files
}

// Size returns a regular file's length in bytes, and 0 for anything else.
func (p *Project) Size(f File) int64 {
	p.Note(f.Path)
	if info, err := os.Stat(f.Path); err == nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return 0
}

// Text returns a file's content as UTF-8, or "" if it is binary or cannot be read. Of a notebook, it returns the code cells.
func (p *Project) Text(f File) string {
	if n := p.Notebook(f.Path); n != nil && n.Kernel == "" {
		return n.Text
	}
	text, err := p.ReadText(f.Path)
	if err != nil || strings.Contains(text, "\x00") {
		return ""
	}
	return text
}
