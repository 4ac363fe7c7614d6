package project

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/hc/hc/extract/project/internal/disk"
)

// Location is where a module or package lives. A namespace package has only Dirs.
type Location struct {
	Source   string   // the .py or __init__.py
	Stub     string   // the .pyi beside it, or in a NAME-stubs package
	Compiled bool     // an extension module or a sourceless .pyc of this name exists
	Dirs     []string // where submodules live, stub packages last; empty for a plain module
}

func (l Location) isConcrete() bool { return l.Source != "" || l.Stub != "" || l.Compiled }
func (l Location) runs() bool       { return l.Source != "" || l.Compiled }

// Locate finds one component of a dotted name in dirs, as Python does: in each folder a package
// comes before a module, and folders without __init__.py count only if no folder has either.
func (p *Project) Locate(dirs []string, name string) (Location, bool) {
	if name == "" {
		return Location{}, false
	}
	var found, stubs Location
	var portions []string
	for _, dir := range dirs {
		if isStubFolder(dir) {
			stubs = withStubs(stubs, p.locateIn(dir, name))
			continue
		}
		stubs = withStubs(stubs, p.locateIn(dir, name+"-stubs"))
		here := p.locateIn(dir, name)
		portions = appendNew(portions, here.Dirs...)
		switch {
		case found.runs() || !here.isConcrete():
		case here.runs():
			found = withStubs(here, found) // a lone stub does not hide the module from Python
		case !found.isConcrete():
			found = here
		}
	}
	if !found.isConcrete() || len(portions) > 1 && len(found.Dirs) > 0 && p.extendsPath(found.Source) {
		found.Dirs = appendNew(found.Dirs, portions...)
	}
	if !found.isConcrete() {
		found.Source = p.unreadableInit(found.Dirs)
	}
	found = withStubs(found, stubs)
	return found, found.isConcrete() || len(found.Dirs) > 0
}

// unreadableInit returns the __init__.py that a folder which cannot be listed may hold, or "".
// Such a folder is then a package that cannot be read, and not one that is known to be empty.
func (p *Project) unreadableInit(dirs []string) string {
	for _, dir := range dirs {
		if folder := p.folders.list(dir); folder.Unlisted {
			return folder.Join("__init__.py")
		}
	}
	return ""
}

func withStubs(l, stubs Location) Location {
	if l.Stub == "" {
		l.Stub = stubs.Stub
	}
	l.Dirs = appendNew(l.Dirs, stubs.Dirs...)
	return l
}

// isStubFolder reports whether dir is, or lies in, an installed stub package.
func isStubFolder(dir string) bool {
	return strings.Contains(dir, "-stubs") && nearest(dir, "", func(at string) bool {
		return strings.HasSuffix(at, "-stubs") && isSiteFolder(filepath.Dir(at))
	}) != ""
}

// extendsPath reports whether an __init__.py declares an old-style namespace package.
func (p *Project) extendsPath(source string) bool {
	text, _ := p.ReadText(source)
	return strings.Contains(text, "extend_path") || strings.Contains(text, "declare_namespace")
}

func (p *Project) locateIn(dir, name string) Location {
	if isEditableFinder(dir) {
		return p.locateRedirected(dir, name)
	}
	folder := p.folders.list(dir)
	name = spelling(folder, name)
	var pkg Location
	if folder.Kind(name) == disk.Directory && name != "__pycache__" {
		pkg = moduleFiles(p.folders.list(folder.Join(name)), "__init__")
		pkg.Dirs = []string{folder.Join(name)}
	}
	if module := moduleFiles(folder, name); !pkg.runs() && module.runs() || !pkg.isConcrete() && module.isConcrete() {
		if module.Stub == "" && pkg.Stub != "" {
			return withStubs(module, pkg) // an extension module described by a folder of stubs
		}
		return module
	}
	return pkg
}

// moduleFiles collects the files of a folder that define the module name.
func moduleFiles(folder disk.Folder, name string) Location {
	var l Location
	bytecode := false
	for _, entry := range folder.From(name + ".") {
		if folder.Kind(entry.Name) == disk.Directory {
			continue
		}
		switch entry.Name[len(name):] {
		case ".py":
			l.Source = folder.Join(entry.Name)
		case ".pyi":
			l.Stub = folder.Join(entry.Name)
		case ".pyc":
			bytecode = true
		default:
			_, compiled := compiledModule(entry.Name)
			l.Compiled = l.Compiled || compiled
		}
	}
	l.Compiled = l.Compiled || bytecode && l.Source == ""
	return l
}

// compiledModule returns the module in a file such as "_speedups.cpython-313-darwin.so". Cython
// source counts, since a checkout that has not been built yet still means to provide the module.
func compiledModule(file string) (string, bool) {
	switch filepath.Ext(file) {
	case ".so", ".pyd", ".pyc", ".pyx":
		name, _, _ := strings.Cut(file, ".")
		return name, true
	}
	return "", false
}

// spelling returns name in the Unicode form that the folder uses for it.
func spelling(folder disk.Folder, name string) string {
	if isASCII(name) || folder.Has(name) || len(folder.From(name+".")) > 0 {
		return name
	}
	wanted := norm.NFKC.String(name)
	for _, entry := range folder.Entries {
		if stem, _, _ := strings.Cut(entry.Name, "."); !isASCII(stem) && norm.NFKC.String(stem) == wanted {
			return stem
		}
	}
	return name
}

func composed(name string) string {
	if isASCII(name) {
		return name
	}
	return norm.NFC.String(name)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// ModulesIn returns the names that can be imported from dirs, sorted.
func (p *Project) ModulesIn(dirs []string) []string {
	var names []string
	for _, dir := range dirs {
		folder := p.folders.list(dir)
		for _, entry := range folder.Entries {
			name, ok := moduleOfFile(entry.Name)
			if folder.Kind(entry.Name) == disk.Directory {
				name, ok = strings.TrimSuffix(entry.Name, "-stubs"), true
			}
			if ok && isIdentifier(name) && name != "__init__" && name != "__pycache__" {
				names = append(names, composed(name))
			}
		}
	}
	return sortedSet(names)
}

func moduleOfFile(file string) (string, bool) {
	if isPythonName(file) {
		return file[:strings.LastIndexByte(file, '.')], true
	}
	return compiledModule(file)
}

// PackageFiles returns every .py and .pyi file below the folders of an installed package, sorted.
// It skips folders named tests and folders of translations, and does not follow links to folders.
func (p *Project) PackageFiles(dirs []string) []string {
	var files []string
	for _, dir := range dirs {
		files = append(files, slices.Concat(inParallel(visit{path: dir}, p.readPackageFolder)...)...)
	}
	return sortedSet(files)
}

func (p *Project) readPackageFolder(v visit, pending []visit, files *[]string) []visit {
	folder, _ := p.folders.view.List(v.path)
	// Translations account for nine in ten of Django's folders.
	isTranslations := filepath.Base(v.path) == "locale" && !isPackage(folder)
	for _, entry := range folder.Entries {
		switch name := entry.Name; {
		case entry.Kind == disk.Directory:
			if !isTranslations && name != "tests" && !skipsFolder(folder, name) {
				pending = append(pending, visit{path: folder.Join(name)})
			}
		case isPythonName(name) && folder.Kind(name) == disk.Regular:
			*files = append(*files, folder.Join(name))
		}
	}
	return pending
}
