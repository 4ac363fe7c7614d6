// Package manifest reads what the packaging files of one folder declare. It runs none of them.
package manifest

import (
	"path/filepath"
	"strings"

	"github.com/hc/hc/extract/project/internal/disk"
)

// Layout is what a folder's manifests say about the project's own code.
type Layout struct {
	Name        string   // the distribution's normalised name, if stated
	SourceRoots []string // absolute folders that hold top-level packages
	TestRoots   []string // absolute folders that pytest adds to the import path
	MinMinor    int      // the x of the oldest supported Python 3.x, or 0
	Settings    any      // [tool.hc] as decoded, or nil
	Problems    []Problem
}

// Declarations is what a folder's manifests say about other distributions.
type Declarations struct {
	Requirements []Requirement
	Incomplete   bool // some requirements could not be read or named
	Problems     []Problem
}

// Requirement is one mention of a distribution.
type Requirement struct {
	Name    string // normalised
	Spelled string
	File    string
}

// Problem is a manifest, or a line of one, that could not be read.
type Problem struct {
	File, Cause string
}

// reader accumulates the contents of the manifests in one folder.
type reader struct {
	dir      string
	view     *disk.View
	layout   Layout
	declared Declarations
	included map[string]bool // requirements files already read
	// layoutOnly stops references to requirements files from being followed.
	layoutOnly bool
}

// MarksProject reports whether a file of this name makes its folder a project.
func MarksProject(name string) bool {
	return name == "pyproject.toml" || name == "setup.py" || name == "setup.cfg" || name == "Pipfile" ||
		strings.HasPrefix(name, "requirements") && strings.HasSuffix(name, ".txt")
}

// ReadLayout reads only the few small files that can hold a layout.
func ReadLayout(folder disk.Folder) Layout {
	r := &reader{dir: folder.Path, view: folder.View, layoutOnly: true}
	r.readBuildFiles(folder)
	for _, name := range []string{"pytest.ini", ".pytest.ini", "tox.ini"} {
		if folder.Has(name) {
			r.read(folder.Join(name), r.pytestINI)
		}
	}
	for _, name := range []string{"pytest.toml", ".pytest.toml"} {
		if folder.Has(name) {
			r.read(folder.Join(name), r.pytestTOML)
		}
	}
	r.layout.Problems = r.declared.Problems
	return r.layout
}

// ReadDeclarations reads every manifest and lock file of the folder.
func ReadDeclarations(folder disk.Folder) Declarations {
	r := &reader{dir: folder.Path, view: folder.View}
	r.readBuildFiles(folder)
	for _, entry := range folder.Entries {
		switch name := entry.Name; {
		case isRequirementsFile(name):
			r.include(folder.Join(name))
		case name == "requirements" && folder.Kind(name) == disk.Directory:
			r.includeFolder(folder.Join(name))
		case name == "Pipfile":
			r.read(folder.Join(name), r.pipfile)
		case isCondaFile(name):
			r.read(folder.Join(name), r.condaEnvironment)
		}
	}
	// Last, so that a direct dependency is credited to the file that a person wrote.
	for _, name := range []string{"uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"} {
		if folder.Has(name) {
			r.read(folder.Join(name), r.lockFile)
		}
	}
	if folder.Has("Pipfile.lock") {
		r.read(folder.Join("Pipfile.lock"), r.pipfileLock)
	}
	return r.declared
}

func (r *reader) readBuildFiles(folder disk.Folder) {
	if folder.Has("pyproject.toml") {
		r.read(folder.Join("pyproject.toml"), r.pyproject)
	}
	if folder.Has("setup.cfg") {
		r.read(folder.Join("setup.cfg"), r.setupCfg)
	}
	if folder.Has("setup.py") {
		r.read(folder.Join("setup.py"), r.setupPy)
	}
}

func isRequirementsFile(name string) bool {
	return (strings.HasSuffix(name, ".txt") || strings.HasSuffix(name, ".in")) &&
		strings.Contains(strings.ToLower(name), "requirements")
}

func isCondaFile(name string) bool {
	return strings.HasPrefix(name, "environment") && (strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".yaml"))
}

func (r *reader) read(file string, parse func(file, text string)) {
	text, err := r.view.ReadText(file)
	if err != nil {
		r.fail(file, err.Error())
		return
	}
	parse(file, text)
}

func (r *reader) fail(file, cause string) {
	r.declared.Incomplete = true
	r.declared.Problems = append(r.declared.Problems, Problem{file, cause})
}

func (r *reader) add(file, spelled string) {
	if name := Normalize(spelled); name != "" && name != "python" {
		r.declared.Requirements = append(r.declared.Requirements, Requirement{name, spelled, file})
	}
}

func (r *reader) setName(name string) {
	if r.layout.Name == "" {
		r.layout.Name = Normalize(name)
	}
}

func (r *reader) setPython(constraint string) {
	if r.layout.MinMinor == 0 {
		r.layout.MinMinor = minMinor(constraint)
	}
}

func (r *reader) addSourceRoots(paths ...string) {
	for _, path := range paths {
		r.layout.SourceRoots = append(r.layout.SourceRoots, resolve(r.dir, path))
	}
}

func (r *reader) addTestRoots(paths ...string) {
	for _, path := range paths {
		r.layout.TestRoots = append(r.layout.TestRoots, resolve(r.dir, path))
	}
}

// addPackageDir records one entry of setuptools' package_dir, where the name "" means every package.
func (r *reader) addPackageDir(name, path string) {
	path = "/" + strings.TrimSuffix(path, "/")
	if name == "" {
		r.addSourceRoots("." + path)
	} else if root, ok := strings.CutSuffix(path, "/"+strings.ReplaceAll(name, ".", "/")); ok {
		r.addSourceRoots("." + root)
	}
}

// resolve accepts either kind of slash, since manifests travel between systems.
func resolve(dir, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
