package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hc/hc/extract/project/internal/disk"
	"github.com/hc/hc/extract/project/internal/manifest"
)

// Group splits targets by the root of their project, keeping their order and spelling. Each
// group can be passed to Open. No targets give one empty group.
func Group(opts Options, targets []string) ([][]string, error) {
	opts, err := opts.complete()
	if err != nil {
		return nil, err
	}
	finder := rootFinder{opts, opts.folders()}
	parsed, err := parseTargets(finder.folders.view, opts.Dir, targets)
	if err != nil {
		return nil, err
	}
	if len(targets) <= 1 || opts.Root != "" {
		return [][]string{targets}, nil
	}
	var groups [][]string
	var seen []string
	for i, root := range finder.roots(parsed) {
		if !slices.Contains(seen, root) {
			seen, groups = append(seen, root), append(groups, nil)
		}
		group := slices.Index(seen, root)
		groups[group] = append(groups[group], targets[i])
	}
	return groups, nil
}

type rootFinder struct {
	Options
	folders *folders
}

func (f rootFinder) commonRoot(targets []target) (string, error) {
	if f.Root != "" {
		return f.Root, nil
	}
	if len(targets) == 0 {
		return f.ownRoot(f.Dir), nil
	}
	roots := f.roots(targets)
	outermost := slices.Min(roots)
	for _, root := range roots {
		if !within(outermost, root) {
			return "", fmt.Errorf("the paths belong to different projects, %s and %s; name one at a time, or pass --root", outermost, root)
		}
	}
	return outermost, nil
}

// roots returns the root of each target. The working directory's root comes first, because that
// is where a run on "." would meet the same file.
func (f rootFinder) roots(targets []target) []string {
	working := f.ownRoot(f.Dir)
	byFolder := map[string]string{}
	roots := make([]string, len(targets))
	for i, t := range targets {
		dir := t.folder()
		if byFolder[dir] == "" {
			byFolder[dir] = working
			if f.isShared(working) || !within(working, dir) || f.folders.firstSkipped(working, dir) != "" {
				byFolder[dir] = f.ownRoot(dir)
			}
		}
		roots[i] = byFolder[dir]
	}
	return roots
}

func (f rootFinder) ownRoot(dir string) string {
	ceiling := "" // the search for a manifest goes no higher
	if repository := nearest(dir, "", isRepository); repository != "" {
		ceiling = f.folders.firstSkipped(repository, dir)
		if ceiling == "" && !f.isShared(repository) {
			return repository
		}
		if ceiling == "" || !f.standsApart(repository, ceiling, dir) {
			// A stray script belongs to the repository around it, unless it has a project of its own.
			if root := nearest(dir, repository, f.hasManifest); root != "" && (ceiling == "" || within(ceiling, root)) {
				return root
			}
			return repository
		}
	}
	if site := nearest(dir, ceiling, isSiteFolder); site != "" {
		ceiling = site
	}
	if root := nearest(dir, ceiling, f.hasManifest); root != "" {
		return root
	}
	if within(f.Dir, dir) && !f.isShared(f.Dir) && (ceiling == "" || within(ceiling, f.Dir)) {
		dir = f.Dir
	}
	if top := f.folders.topPackage(dir); top != "" {
		return filepath.Dir(top)
	}
	return dir
}

// standsApart reports whether dir, which the repository's walk never reaches because it stops at
// the folder skipped, has nothing to do with that repository.
func (f rootFinder) standsApart(repository, skipped, dir string) bool {
	return within(skipped, f.Dir) || f.isShared(repository) || nearest(dir, skipped, isSiteFolder) != ""
}

// isShared reports whether dir holds many unrelated things: the root of the file system, the
// temporary folder, the home folder or one above it.
func (o Options) isShared(dir string) bool {
	return dir == filepath.Dir(dir) || dir == filepath.Clean(os.TempDir()) || within(dir, o.home())
}

// nearest returns the first folder from dir upward that passes the test, going no higher than
// ceiling if that is set.
func nearest(dir, ceiling string, test func(dir string) bool) string {
	for at := range upward(dir) {
		if test(at) {
			return at
		}
		if at == ceiling {
			break
		}
	}
	return ""
}

func isSiteFolder(dir string) bool { return isSiteName(filepath.Base(dir)) }

func isGitRoot(dir string) bool { return disk.KindOf(filepath.Join(dir, ".git")) != disk.Missing }

// GitRoot returns the top of the git work tree that holds dir, or "".
func GitRoot(dir string) string { return nearest(dir, "", isGitRoot) }

func isRepository(dir string) bool {
	return isGitRoot(dir) || isFile(filepath.Join(dir, ".honestcode", "config.json"))
}

// hasManifest passes over shared folders, where a stray requirements.txt means nothing.
func (f rootFinder) hasManifest(dir string) bool {
	return !f.isShared(dir) && isProject(f.folders.list(dir))
}

// isProject reports whether the folder holds a manifest. Inside a package, setup.py is just a
// module and requirements.txt just data.
func isProject(folder disk.Folder) bool {
	if isPackage(folder) {
		return folder.Has("pyproject.toml")
	}
	return slices.ContainsFunc(folder.Entries, func(e disk.Entry) bool { return manifest.MarksProject(e.Name) })
}

// topPackage returns the last of the unbroken run of packages from dir upward, or "" if dir is
// not a package.
func (f *folders) topPackage(dir string) string {
	top := ""
	for at := range upward(dir) {
		if !f.isPackage(at) {
			break
		}
		top = at
	}
	return top
}

// Contains reports whether an absolute path lies in the root.
func (p *Project) Contains(path string) bool { return within(p.Root, path) }

// IsShared reports whether the root is a folder of unrelated things, such as the home folder.
func (p *Project) IsShared() bool { return p.opts.isShared(p.Root) }
