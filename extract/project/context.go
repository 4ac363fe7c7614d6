package project

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/project/internal/disk"
	"github.com/hc/hc/extract/project/internal/manifest"
)

// Context says how the imports of a file resolve. The files of one folder share one.
type Context struct {
	Roots    []string     // searched before the standard library, in order; empty for an installed file
	Env      *Environment // nil if none was found
	MinMinor int          // the x of the oldest Python 3.x that the project supports, or 0

	fallbacks func() []string
}

// Fallbacks returns the folders to search when Roots, the standard library and the environment
// all lack a name: those that some way of running the file may put on the import path. The first
// call walks the project.
func (c *Context) Fallbacks() []string {
	if c.fallbacks == nil {
		return nil
	}
	return c.fallbacks()
}

// Context returns the import context of a file, in the project or installed.
func (p *Project) Context(path string) *Context {
	dir := filepath.Dir(path)
	return p.contexts.get(dir, func() *Context {
		if p.isInstalled(dir) {
			return &Context{Env: p.environmentHolding(dir), MinMinor: p.layout(p.Root).MinMinor}
		}
		c := &Context{Roots: p.importRoots(dir), Env: p.environmentFor(dir)}
		for _, project := range p.enclosingProjects(dir) {
			if c.MinMinor == 0 {
				c.MinMinor = p.layout(project).MinMinor
			}
		}
		c.fallbacks = sync.OnceValue(func() []string { return p.fallbacks(dir, c.Roots) })
		return c
	})
}

// isInstalled reports whether dir holds someone else's code.
func (p *Project) isInstalled(dir string) bool {
	if within(p.Root, dir) {
		return slices.ContainsFunc(strings.Split(relative(p.Root, dir), "/"), isSiteName)
	}
	if nearest(dir, "", isSiteFolder) != "" {
		return true
	}
	owned := append([]string{p.folders.topPackage(p.Root)}, p.Config.ImportRoots...)
	for _, t := range p.targets {
		if !within(p.Root, t.path) && (t.kind == disk.Directory || t.folder() == dir) {
			owned = append(owned, t.folder())
		}
	}
	return !slices.ContainsFunc(owned, func(top string) bool { return top != "" && within(top, dir) })
}

// enclosingProjects returns the sub-projects that hold dir, innermost first, and then the root.
func (p *Project) enclosingProjects(dir string) []string {
	var projects []string
	for _, at := range upTo(p.Root, dir) {
		if folder := p.folders.list(at); at != p.Root && (isProject(folder) || folder.Has("pytest.ini", "pytest.toml") && !isPackage(folder)) {
			projects = append(projects, at)
		}
	}
	return append(projects, p.Root)
}

// sourceRoots returns the folders that hold a project's top-level modules.
func (p *Project) sourceRoots(project string) []string {
	roots := []string{project}
	if folder := p.folders.list(project); folder.Kind("src") == disk.Directory {
		roots = append(roots, folder.Join("src"))
	}
	return appendNew(roots, p.layout(project).SourceRoots...)
}

// statedRoots returns every import root that the projects around dir have or ask for.
func (p *Project) statedRoots(dir string) []string {
	var roots, configured []string
	for _, project := range p.enclosingProjects(dir) {
		roots = appendNew(roots, p.sourceRoots(project)...)
		roots = appendNew(roots, p.layout(project).TestRoots...)
		configured = append(configured, p.layout(project).config.ImportRoots...)
	}
	return appendNew(roots, configured...)
}

func (p *Project) importRoots(dir string) []string {
	roots := appendNew([]string{p.placement(dir).importRoot}, p.statedRoots(dir)...)
	return slices.DeleteFunc(roots, func(root string) bool {
		folder := p.folders.list(root)
		return isPackage(folder) || len(folder.Entries) == 0
	})
}

func (p *Project) fallbacks(dir string, roots []string) []string {
	dirs := []string{dir}
	for _, at := range upTo(p.Root, dir) {
		if folder := p.folders.list(at); !isPackage(folder) || folder.Has("conftest.py", "manage.py", "__main__.py", "main.py", "app.py") {
			dirs = append(dirs, at)
		}
	}
	dirs = append(dirs, p.statedRoots(dir)...)
	for _, project := range p.tree().projects {
		dirs = append(dirs, p.sourceRoots(project)...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(dirs, func(at string) bool {
		useless := seen[at] || slices.Contains(roots, at) || len(p.folders.list(at).Entries) == 0
		seen[at] = true
		return useless
	})
}

// placement is where a folder stands among packages.
type placement struct {
	importRoot string // what running or importing its modules puts on the import path
	dotted     string // its name as a package; "" at the top level
}

func (p *Project) placement(dir string) placement {
	return p.placements.get(dir, func() placement {
		if p.isInstalled(dir) {
			root := p.installedRoot(dir)
			return placement{root, dottedName(root, dir)}
		}
		source := "" // the innermost source root around dir
		project := p.enclosingProjects(dir)[0]
		for _, root := range append(p.sourceRoots(project), p.Config.ImportRoots...) {
			if within(root, dir) && len(root) > len(source) && (root == project || !p.folders.isPackage(root)) {
				source = root
			}
		}
		top := p.outermostPackage(source, dir)
		switch {
		case source != "" && p.isNamespace(project, source, dir, top):
			return placement{source, dottedName(source, dir)}
		case top == "" && source == "":
			return placement{dir, ""}
		case top == "":
			return placement{dir, dottedName(source, dir)}
		case top == project && p.folders.list(project).Has("pyproject.toml", "setup.py"):
			// A stray __init__.py beside the manifest does not rename the project's modules.
			return placement{filepath.Dir(top), strings.TrimPrefix(dottedName(project, dir), "src.")}
		}
		return placement{filepath.Dir(top), dottedName(filepath.Dir(top), dir)}
	})
}

// outermostPackage returns the highest package around dir, or "". Below the source root it looks
// past folders without __init__.py, which are namespace packages there.
func (p *Project) outermostPackage(source, dir string) string {
	top := p.folders.topPackage(dir)
	if source == "" {
		return top
	}
	for _, at := range upTo(source, dir) {
		if at != source && p.folders.isPackage(at) {
			top = p.folders.topPackage(at)
		}
	}
	return top
}

// isNamespace reports whether the plain folders between source and dir are known to be namespace
// packages, and so never on the import path themselves: they are named after the distribution, or
// they hold a package inside a dedicated source folder.
func (p *Project) isNamespace(project, source, dir, top string) bool {
	if dir == source || top != "" && !within(source, filepath.Dir(top)) {
		return false
	}
	names := strings.Split(relative(source, dir), "/")
	outer := p.folders.list(filepath.Join(source, names[0]))
	if !isIdentifier(names[0]) || outer.Has("manage.py", names[0]) {
		return false // the outer folder of a site/site/ layout
	}
	if top != "" && source != project {
		return true
	}
	shared := names[:1]
	if top != "" {
		shared = names[:min(2, len(names))]
	}
	return strings.HasPrefix(p.layout(project).Name+"-", manifest.Normalize(strings.Join(shared, "-"))+"-")
}

// installedRoot returns the entry of the import path that an installed folder lies under.
func (p *Project) installedRoot(dir string) string {
	root := nearest(dir, "", isSiteFolder)
	if env := p.environmentHolding(dir); env != nil {
		for _, site := range env.SitePaths {
			if within(site, dir) && len(site) > len(root) && !p.folders.isPackage(site) {
				root = site
			}
		}
	}
	if root != "" {
		return root
	}
	if top := p.folders.topPackage(dir); top != "" {
		return filepath.Dir(top)
	}
	return dir
}

// dottedName names dir as seen from root. The name restarts after a folder that no import could spell.
func dottedName(root, dir string) string {
	if root == dir {
		return ""
	}
	var names []string
	for name := range strings.SplitSeq(relative(root, dir), "/") {
		name = strings.TrimSuffix(name, "-stubs")
		if names = append(names, name); strings.ContainsAny(name, "-. ") {
			names = nil
		}
	}
	return strings.Join(names, ".")
}

// ModuleName returns the dotted name of a file, in the project or installed.
func (p *Project) ModuleName(path string) string {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if isPythonName(name) {
		name = name[:strings.LastIndexByte(name, '.')]
	} else if module, ok := compiledModule(name); ok {
		name = module
	}
	switch dotted := p.placement(dir).dotted; {
	case name == "__init__" && dotted == "":
		name = filepath.Base(dir)
	case name == "__init__":
		name = dotted
	case dotted != "":
		name = dotted + "." + name
	}
	return composed(name)
}
