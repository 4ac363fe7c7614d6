package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/project/internal/manifest"
)

// Dependency is a distribution that a manifest names.
type Dependency struct {
	Name         string // normalised as in PEP 503
	Spelled      string // as Manifest has it
	Manifest     string // the nearest file that names it, relative to the root
	Installed    bool
	Imports      []string // the dotted import names that it provides
	ImportsKnown bool     // false if Imports are only guessed from Name
}

// Dependencies is everything declared for a file.
type Dependencies struct {
	All        []Dependency // sorted by name
	Incomplete bool         // a manifest was unreadable, or computes or does not name a dependency
}

// Declared returns the dependencies in the manifests from a file's folder up to the root, and in
// the PEP 723 header of its decoded source. Given any source, a notebook declares what it installs too.
func (p *Project) Declared(path string, source string) *Dependencies {
	dir := filepath.Dir(path)
	if p.isInstalled(dir) {
		return new(Dependencies)
	}
	env := p.Context(path).Env
	inherited := p.declaredIn(dir, env)
	header := manifest.ReadScript(path, dir, source)
	p.notifyProblems(header.Problems)
	if source != "" && p.Notebook(path) != nil {
		requirements, complete := p.Notebook(path).Installs()
		installed := manifest.ReadInstalls(p.folders.list(dir), path, requirements)
		header.Requirements = append(header.Requirements, installed.Requirements...)
		header.Incomplete = header.Incomplete || installed.Incomplete || !complete
	}
	return p.overlay(inherited, header, env)
}

// declaredIn returns what the manifests of dir and the folders above it declare.
func (p *Project) declaredIn(dir string, env *Environment) *Dependencies {
	if !within(p.Root, dir) {
		dir = p.Root
	}
	key := dir
	if env != nil {
		key += "\x00" + strings.Join(env.SitePaths, "\x00")
	}
	return p.dependencies.get(key, func() *Dependencies {
		inherited := new(Dependencies)
		if dir != p.Root {
			inherited = p.declaredIn(filepath.Dir(dir), env)
		}
		return p.overlay(inherited, p.declarations.get(dir, func() manifest.Declarations {
			declared := manifest.ReadDeclarations(p.folders.list(dir))
			p.notifyProblems(declared.Problems)
			return declared
		}), env)
	})
}

func (p *Project) overlay(inherited *Dependencies, declared manifest.Declarations, env *Environment) *Dependencies {
	if len(declared.Requirements) == 0 && !declared.Incomplete {
		return inherited
	}
	var all []Dependency
	for _, requirement := range declared.Requirements {
		all = append(all, p.dependency(requirement, env))
	}
	all = append(all, inherited.All...)
	slices.SortStableFunc(all, func(a, b Dependency) int { return strings.Compare(a.Name, b.Name) })
	all = slices.CompactFunc(all, func(a, b Dependency) bool { return a.Name == b.Name })
	return &Dependencies{all, inherited.Incomplete || declared.Incomplete}
}

func (p *Project) dependency(requirement manifest.Requirement, env *Environment) Dependency {
	d := Dependency{Name: requirement.Name, Spelled: requirement.Spelled, Manifest: relative(p.Root, requirement.File)}
	if env != nil {
		if dist := env.installed()[d.Name]; dist != nil {
			d.Installed, d.Imports = true, dist.modules()
		}
	}
	if d.ImportsKnown = len(d.Imports) > 0; !d.ImportsKnown {
		d.Imports, d.ImportsKnown = importNames(d.Name)
	}
	return d
}

// Uninstalled returns, sorted, the distributions that are declared for any of the files and that their environment
// lacks. A file may be a manifest, and need not exist. With no environment, nothing is known to be missing.
func (p *Project) Uninstalled(files []string) []string {
	var names []string
	for _, file := range files {
		if !p.Contains(file) || p.Context(file).Env == nil {
			continue
		}
		source := ""
		if IsSource(file) {
			source = p.Text(File{Path: file})
		}
		for _, dependency := range p.Declared(file, source).All {
			// A lock file names packages for every platform, and the project itself; a tool wrote them.
			if !dependency.Installed && !strings.Contains(filepath.Base(dependency.Manifest), "lock") && dependency.Name != p.layout(p.Root).Name {
				names = append(names, dependency.Name)
			}
		}
	}
	return sortedSet(names)
}

// SharesName reports whether a folder only seems to be a top-level package, because those above it have no
// __init__.py, while the importing file's project depends on another package of that name.
func (p *Project) SharesName(importer, dir string) bool {
	if !within(p.Root, dir) || p.isInstalled(dir) || slices.Contains(p.statedRoots(dir), filepath.Dir(dir)) {
		return false
	}
	return slices.ContainsFunc(p.Declared(importer, "").All, func(d Dependency) bool {
		return slices.Contains(d.Imports, filepath.Base(dir)) && d.Name != p.layout(p.enclosingProjects(dir)[0]).Name
	})
}
