package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/gitignore"
	"github.com/hc/hc/extract/project/internal/disk"
)

// skipsFolder reports whether a folder's name shows that it holds no project code.
func skipsFolder(parent disk.Folder, name string) bool {
	return name[0] == '.' || name == "__pycache__" || name == "node_modules" || name == "__pypackages__" ||
		name == "LC_MESSAGES" || isSiteName(name) || strings.HasSuffix(name, ".egg-info") || isBuildCopy(parent, name) || isTemplate(name)
}

// isTemplate recognises the folder of a Cookiecutter or Copier template, whose files are not Python until they are filled in.
func isTemplate(name string) bool {
	return strings.Contains(name, "{{") && strings.Contains(name, "}}")
}

// isBuildCopy recognises the copies of a project that setuptools leaves under build/.
func isBuildCopy(parent disk.Folder, name string) bool {
	if !strings.HasSuffix(parent.Path, string(filepath.Separator)+"build") || isPackage(parent) {
		return false
	}
	if name != "lib" && !strings.HasPrefix(name, "lib.") && !strings.HasPrefix(name, "bdist.") &&
		!strings.HasPrefix(name, "scripts-") && !strings.HasPrefix(name, "__editable__") {
		return false
	}
	project, _ := parent.View.List(filepath.Dir(parent.Path))
	return project.Has("setup.py", "setup.cfg", "pyproject.toml")
}

func isEnvironment(folder disk.Folder) bool {
	return folder.Has("pyvenv.cfg", "conda-meta")
}

// rulesInside returns the ignore rules for a folder's entries, given those for the folder itself.
func (f *folders) rulesInside(folder disk.Folder, rules *gitignore.Rules) *gitignore.Rules {
	if folder.Has(".git") {
		// Another repository's patterns end where this one starts.
		exclude := filepath.Join(worktreeAt(folder.Path).GitDir, "info", "exclude")
		rules = (*gitignore.Rules)(nil).With(folder.Path, f.ignorePatterns(folder.Join(".git"), exclude, filepath.IsAbs(exclude)))
	}
	if exists := folder.Has(".gitignore"); exists || f.sealed != nil {
		path := folder.Join(".gitignore")
		rules = rules.With(folder.Path, f.ignorePatterns(path, path, exists))
	}
	return rules
}

// descend goes from top down to dir as the walk would. It returns the rules that apply to dir
// itself, or else no rules and the first folder that the walk skips.
func (f *folders) descend(top, dir string, rules *gitignore.Rules) (_ *gitignore.Rules, skipped string) {
	path := upTo(top, dir)
	slices.Reverse(path)
	for i := 1; i < len(path); i++ {
		parent := f.list(path[i-1])
		rules = f.rulesInside(parent, rules)
		if skipsFolder(parent, filepath.Base(path[i])) || rules.Ignores(path[i], true) || isEnvironment(f.list(path[i])) {
			return nil, path[i]
		}
	}
	return rules, ""
}

// inheritedRules returns the rules of the folders above dir, up to its git root. A folder that
// those rules hide inherits none: whoever points at it wants its files.
func (f *folders) inheritedRules(dir string) *gitignore.Rules {
	repository := GitRoot(dir)
	if repository == "" {
		return nil
	}
	rules, _ := f.descend(repository, dir, nil)
	return rules
}

// firstSkipped returns the folder at which a walk from top stops short of dir, or "".
func (f *folders) firstSkipped(top, dir string) string {
	if top == dir {
		return ""
	}
	_, skipped := f.descend(top, dir, f.inheritedRules(top))
	return skipped
}

// ignoresEverything reports whether a pattern such as "*" or "scratch/*" empties dir.
func (f *folders) ignoresEverything(dir string, rules *gitignore.Rules) bool {
	folder := f.list(dir)
	return f.rulesInside(folder, rules).Ignores(folder.Join("any_module.py"), false)
}
