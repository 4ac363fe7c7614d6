// Package corpus installs the Python environment that is measured on, and makes projects of its packages.
package corpus

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Env is a conda or virtual environment.
type Env struct {
	Dir  string
	site string
}

// Open checks that the folder holds an environment.
func Open(dir string) (Env, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Env{}, err
	}
	env := Env{Dir: dir}
	sites, _ := fs.Glob(os.DirFS(dir), "lib/python3.*/site-packages") // only a bad pattern is an error
	if _, err := os.Stat(env.Python()); err != nil || len(sites) == 0 {
		return Env{}, fmt.Errorf("%s is not a Python environment: it needs bin/python and lib/python3.*/site-packages", dir)
	}
	env.site = filepath.Join(dir, sites[len(sites)-1])
	return env, nil
}

// Python returns the interpreter's path.
func (e Env) Python() string { return filepath.Join(e.Dir, "bin", "python") }

// Site returns the folder of the installed packages.
func (e Env) Site() string { return e.site }

// Has returns an error unless the name is that of an installed top-level package.
func (e Env) Has(pkg string) error {
	info, err := os.Stat(filepath.Join(e.site, pkg))
	if err != nil || !info.IsDir() || !regexp.MustCompile(`^[A-Za-z_]\w*$`).MatchString(pkg) {
		return fmt.Errorf("%q is not the import name of a package in %s", pkg, e.site)
	}
	return nil
}

// Project makes root a project that holds a copy of one package.
func (e Env) Project(root, pkg string) error {
	if err := e.copyPackage(pkg, filepath.Join(root, pkg), nil); err != nil {
		return err
	}
	return writeManifests(root, pkg)
}

// Copies makes root a project that holds count copies of a package, each named by CopyName and
// importing only itself.
func (e Env) Copies(root, pkg string, count int) error {
	for i := range count {
		name := CopyName(pkg, i)
		if err := e.copyPackage(pkg, filepath.Join(root, name), importRenamer(pkg, name)); err != nil {
			return err
		}
	}
	return writeManifests(root, pkg)
}

// CopyName returns the name that Copies gives to a copy, counting from 0.
func CopyName(pkg string, i int) string { return fmt.Sprintf("%s_copy%d", pkg, i) }

// copyPackage leaves out bytecode and translations, and passes sources through rewrite, if there is one.
func (e Env) copyPackage(pkg, to string, rewrite func([]byte) []byte) error {
	if err := e.Has(pkg); err != nil {
		return err
	}
	from := os.DirFS(filepath.Join(e.site, pkg))
	return fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
		extension := filepath.Ext(name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "__pycache__":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o755)
		case slices.Contains([]string{".mo", ".po"}, extension):
			return nil
		}
		content, err := fs.ReadFile(from, name)
		if err != nil {
			return err
		}
		if rewrite != nil && (extension == ".py" || extension == ".pyi") {
			content = rewrite(content)
		}
		return os.WriteFile(filepath.Join(to, name), content, 0o644)
	})
}

// importRenamer returns a function that points a source's imports of old at renamed. The source
// still binds the same names, so that nothing else in it has to change.
func importRenamer(old, renamed string) func([]byte) []byte {
	plain := regexp.MustCompile(`(?m)^([ \t]*import )` + old + `((?:\.\w+)*)([ \t\r]*(?:#.*)?)$`)
	fromOrAliased := regexp.MustCompile(`(?m)^([ \t]*(?:from|import) )` + old + `((?:\.\w+)* (?:import|as)\b)`)
	return func(source []byte) []byte {
		source = plain.ReplaceAll(source, []byte("${1}"+renamed+"${2}, "+renamed+" as "+old+"${3}"))
		return fromOrAliased.ReplaceAll(source, []byte("${1}"+renamed+"${2}"))
	}
}

func writeManifests(root, pkg string) error {
	manifest := fmt.Sprintf("[project]\nname = %q\nversion = \"0\"\n", strings.Trim(pkg, "_"))
	if err := os.WriteFile(filepath.Join(root, "pyproject.toml"), []byte(manifest), 0o644); err != nil {
		return err
	}
	// In a project that does not configure it, pyrefly runs fewer checks.
	return os.WriteFile(filepath.Join(root, "pyrefly.toml"), nil, 0o644)
}
