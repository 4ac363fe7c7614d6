package project

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/project/internal/disk"
)

// Environment is a Python installation or virtual environment.
type Environment struct {
	Prefix    string
	FoundBy   string   // "--python", "[tool.hc]", "VIRTUAL_ENV", ".venv", "CONDA_PREFIX", "PATH", or a package manager
	Minor     int      // the x of Python 3.x, or 0 if unknown
	SitePaths []string // the import path without the standard library, in order

	// root is that of the project, whose own sources stand in for another worktree's. statedPaths is SitePaths without that.
	root        string
	statedPaths []string

	folders   *folders
	installed func() map[string]*installed // by normalised name
	owners    func() map[string]*installed // by top-level import name
	redirects func() map[string]string     // top-level name to the folder to search for it
	plugins   func() []string
}

func (p *Project) newEnvironment(in installation, foundBy string) *Environment {
	return p.environments.get(fmt.Sprint(in, foundBy), func() *Environment {
		e := &Environment{Prefix: in.prefix, FoundBy: foundBy, Minor: in.minor, root: p.Root, statedPaths: p.sitePaths(in), folders: p.folders}
		for _, dir := range e.statedPaths {
			e.SitePaths = appendNew(e.SitePaths, p.folders.ownCopy(dir, p.Root))
		}
		e.installed = sync.OnceValue(e.findInstalled)
		e.owners = sync.OnceValue(e.indexOwners)
		e.redirects = sync.OnceValue(e.findRedirects)
		e.plugins = sync.OnceValue(e.findPlugins)
		return e
	})
}

// chosenEnvironment returns the environment that the user named, or nil.
func (p *Project) chosenEnvironment() (*Environment, error) {
	if p.opts.Python != "" {
		env, err := p.namedEnvironment(p.opts.Dir, p.opts.Python, "--python")
		if err != nil {
			return nil, fmt.Errorf("--python %s: %w", p.opts.Python, err)
		}
		return env, nil
	}
	return p.configuredEnvironment(p.Root)
}

func (p *Project) configuredEnvironment(project string) (*Environment, error) {
	python := p.layout(project).config.Python
	if python == "" {
		return nil, nil
	}
	env, err := p.namedEnvironment(project, python, "[tool.hc]")
	if err != nil {
		file := relative(p.Root, filepath.Join(project, "pyproject.toml"))
		return nil, fmt.Errorf("%s: [tool.hc] python = %q: %w", file, python, err)
	}
	return env, nil
}

// namedEnvironment accepts a folder, an interpreter, or the name of an interpreter on PATH.
func (p *Project) namedEnvironment(base, name, foundBy string) (*Environment, error) {
	path := absolute(base, name)
	if rest, ok := strings.CutPrefix(name, "~/"); ok && p.opts.home() != "" {
		path = filepath.Join(p.opts.home(), rest)
	}
	if filepath.IsLocal(name) && disk.KindOf(path) == disk.Missing {
		path = InMainCheckout(path)
	}
	var in installation
	var ok bool
	switch kind := disk.KindOf(path); {
	case kind == disk.Directory:
		in, ok = p.installationIn(path)
	case kind != disk.Missing:
		in, ok = p.installationOf(path)
	default:
		if in, ok = p.searchPath(name); !ok || filepath.Base(name) != name {
			return nil, errors.New("no such folder or interpreter")
		}
	}
	if !ok {
		return nil, errors.New("not a Python 3 environment or interpreter (found no pyvenv.cfg or site-packages for it)")
	}
	return p.newEnvironment(in, foundBy), nil
}

// findEnvironment returns the root's environment, or nil.
func (p *Project) findEnvironment() *Environment {
	if p.chosen != nil {
		return p.chosen
	}
	if env := p.environmentFromVariable("VIRTUAL_ENV"); env != nil {
		return env
	}
	// A member of a workspace uses the workspace's environment.
	for dir := range upward(p.Root) {
		if dir != p.Root && p.opts.isShared(dir) {
			break
		}
		// Git does not copy an environment into a linked worktree.
		for _, at := range appendNew([]string{dir}, InMainCheckout(dir)) {
			if env := cmp.Or(p.localEnvironment(at), p.managedEnvironment(at)); env != nil {
				return env
			}
		}
		if isRepository(dir) {
			break
		}
	}
	if env := p.environmentFromVariable("CONDA_PREFIX"); env != nil {
		return env
	}
	if in, ok := p.searchPath("python3", "python"); ok {
		return p.newEnvironment(in, "PATH")
	}
	return nil
}

func (p *Project) environmentFromVariable(name string) *Environment {
	value := p.opts.Getenv(name)
	if value == "" {
		return nil
	}
	in, ok := p.installationAt(absolute(p.opts.Dir, value), 0)
	if !ok {
		p.notify("%s is not used: %s is not a Python 3 environment", name, value)
		return nil
	}
	return p.newEnvironment(in, name)
}

// localEnvironment returns the virtual environment that lies in dir, or nil.
func (p *Project) localEnvironment(dir string) *Environment {
	folder := p.folders.list(dir)
	for _, name := range []string{".venv", "venv", "env", ".env", ".conda"} {
		if folder.Has(name) && isEnvironment(p.folders.list(folder.Join(name))) {
			if in, ok := p.installationAt(folder.Join(name), 0); ok {
				return p.newEnvironment(in, ".venv")
			}
		}
	}
	return nil
}

// environmentFor returns the environment of the project files in dir.
func (p *Project) environmentFor(dir string) *Environment {
	if p.opts.Python != "" {
		return p.chosen
	}
	for _, project := range p.enclosingProjects(dir) {
		env, err := p.configuredEnvironment(project)
		if err != nil {
			p.notify("%v; the setting is not used", err)
		} else if env != nil {
			return env
		}
	}
	for _, at := range upTo(p.Root, dir) {
		if at != p.Root {
			if env := p.localEnvironment(at); env != nil {
				return env
			}
			if env := p.localEnvironment(p.worktree.Respell(at, p.mainCheckout)); env != nil {
				return env
			}
		}
	}
	return p.environment()
}

// environmentHolding returns the environment that an installed folder belongs to.
func (p *Project) environmentHolding(dir string) *Environment {
	usual := p.environment()
	site := nearest(dir, "", isSiteFolder)
	if site == "" || usual != nil && slices.Contains(usual.SitePaths, site) {
		return usual
	}
	if prefix := nearest(site, "", func(at string) bool { return isEnvironment(p.folders.list(at)) }); prefix != "" {
		if in, ok := p.installationAt(prefix, 0); ok {
			return p.newEnvironment(in, ".venv")
		}
	}
	return usual
}
