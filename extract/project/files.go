package project

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/gitignore"
	"github.com/hc/hc/extract/project/internal/disk"
)

// File is a Python file, or a folder that could not be read.
type File struct {
	Path     string
	Rel      string // relative to the root, with forward slashes
	Excluded bool   // matched by [tool.hc] exclude: it supplies names, but is checked only if named
	Problem  string // why it cannot be checked, if that is known without reading it
}

// target is a PATH argument.
type target struct {
	path string
	kind disk.Kind
}

func (t target) folder() string {
	if t.kind == disk.Directory {
		return t.path
	}
	return filepath.Dir(t.path)
}

func parseTargets(view *disk.View, dir string, arguments []string) ([]target, error) {
	targets := make([]target, len(arguments))
	for i, argument := range arguments {
		if argument == "" {
			return nil, errors.New("a path is empty")
		}
		path := absolute(dir, argument)
		kind := view.KindOf(path)
		if _, err := os.Lstat(path); err != nil && kind == disk.Missing {
			return nil, fmt.Errorf("%s: %w", argument, disk.Cause(err))
		}
		if kind != disk.Directory && !IsSource(path) && !IsTemplate(path) && (kind != disk.Regular || !isPythonScript(path)) {
			return nil, fmt.Errorf("%s: not a Python file (expected .py, .pyi, .ipynb, or a script with a python #! line)", argument)
		}
		targets[i] = target{path, kind}
	}
	return targets, nil
}

func isPythonScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 256))
	line, _, _ := bytes.Cut(bytes.TrimPrefix(head, []byte("\ufeff")), []byte("\n"))
	command, ok := strings.CutPrefix(string(line), "#!")
	return ok && slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		program := word[strings.LastIndexByte(word, '/')+1:]
		return strings.HasPrefix(program, "python") || strings.HasPrefix(program, "pypy") || program == "uv"
	})
}

// rebaseTargets respells a target that lies in the root once links are resolved.
func (p *Project) rebaseTargets() {
	for i, t := range p.targets {
		if within(p.Root, t.path) {
			continue
		}
		if realRoot, resolved := realPath(p.Root), realPath(t.path); within(realRoot, resolved) {
			p.targets[i].path = filepath.Join(p.Root, resolved[len(realRoot):])
		}
	}
}

// Files returns every Python file of the project, sorted by Rel. It includes the targets, even
// those that the walk passes over.
func (p *Project) Files() []File {
	return p.tree().files
}

// Targets returns the files to check, sorted by Rel. It walks only if a target is a folder, or if
// there is no target.
func (p *Project) Targets() []File {
	return p.selected()
}

// TargetsFew reports whether the targets are a few files, and no folder.
func (p *Project) TargetsFew() bool {
	const few = 16
	return 0 < len(p.targets) && len(p.targets) <= few && !slices.ContainsFunc(p.targets, func(t target) bool { return t.kind == disk.Directory })
}

func (p *Project) walkProject() tree {
	t := p.walkRoot()
	t.files = p.describe(t.files)
	walked := map[string]bool{}
	var extra tree
	for _, target := range p.targets {
		if len(below(t.files, relative(p.Root, target.path))) > 0 {
			continue
		}
		start := target.path
		if target.kind != disk.Directory && IsTemplate(target.path) {
			continue
		}
		if target.kind != disk.Directory {
			extra.files = append(extra.files, File{Path: target.path, Problem: problemOf(target.kind)})
			start = ""
		}
		// The rest of a hidden package supplies names to the part that was named.
		if top := p.folders.topPackage(target.folder()); top != "" && len(below(t.files, relative(p.Root, top))) == 0 && !within(top, p.Root) {
			start = top
		}
		if start != "" && start != p.Root && !walked[start] {
			walked[start] = true
			rules, _ := p.folders.descend(p.Root, start, p.folders.inheritedRules(p.Root))
			extra.add(p.walkFolder(start, rules))
		}
	}
	if len(extra.files) > 0 {
		t.add(extra)
		t.files = p.describe(t.files)
	}
	t.projects = sortedSet(t.projects)
	return t
}

func (p *Project) walkFolder(dir string, rules *gitignore.Rules) tree {
	return walker{folders: p.folders, top: dir}.walkVisible(rules)
}

// describe fills in Rel and Excluded, sorts, and drops repeats.
func (p *Project) describe(files []File) []File {
	for i := range files {
		file := &files[i]
		file.Rel = relative(p.Root, file.Path)
		file.Excluded = p.IsExcluded(file.Path) || file.Problem != "" && p.exclusion(file.Path).whole && isDir(file.Path)
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Rel, b.Rel) })
	return slices.CompactFunc(files, func(a, b File) bool { return a.Rel == b.Rel })
}

// below returns the sorted files that are rel or lie under it.
func below(files []File, rel string) []File {
	if rel == "." {
		return files
	}
	search := func(rel string) (int, bool) {
		return slices.BinarySearchFunc(files, rel, func(f File, rel string) int { return strings.Compare(f.Rel, rel) })
	}
	if i, found := search(rel); found {
		return files[i : i+1]
	}
	start, _ := search(rel + "/")
	end, _ := search(rel + string('/'+1))
	return files[start:end]
}

func (p *Project) selectTargets() []File {
	targets := p.targets
	if len(targets) == 0 {
		targets = []target{{p.Root, disk.Directory}}
	}
	var files []File
	for _, t := range targets {
		if t.kind != disk.Directory {
			files = append(files, File{Path: t.path, Problem: problemOf(t.kind)})
			continue
		}
		namedOutright := p.exclusion(t.path).whole
		for _, file := range p.FilesAndTemplates() {
			if (namedOutright || !file.Excluded) && within(t.path, file.Path) {
				files = append(files, file)
			}
		}
	}
	if len(targets) == 1 && targets[0].kind == disk.Directory {
		return files
	}
	return p.describe(files)
}

// IsTargeted reports whether a path, given from the root, is a target or lies below one. It need not be Python.
func (p *Project) IsTargeted(rel string) bool {
	path := absolute(p.Root, filepath.FromSlash(rel))
	return len(p.targets) == 0 || slices.ContainsFunc(p.targets, func(t target) bool { return t.path == p.Root || within(t.path, path) })
}
