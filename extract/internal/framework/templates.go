package framework

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// templates says where a project's templates may lie. A folder is known by its last name, as the path to it is computed.
type templates struct {
	// set holds only openings.
	set
	// own and installed hold the folders that are searched.
	own, installed []string
	// anywhere is a loader whose folder is not known, so that any of the project's may be it.
	anywhere world.Place
	// others lists the project's files that are not Python, and nested those in the extensions' folders.
	others func() []project.File
	nested func() []string
}

// Checkable leaves the templates out of some files, unless the project uses a framework that renders them.
func Checkable(w *world.World, files []project.File) []project.File {
	isTemplate := func(file project.File) bool { return project.IsTemplate(file.Path) }
	if !slices.ContainsFunc(files, isTemplate) {
		return files
	}
	// The index costs less once its files are parsed. A tracked world may need few of them, and sees to that itself.
	if !w.Tracked {
		w.ParseAll(files)
	}
	if usesAny(w, known().Templates.Packages) {
		return files
	}
	return slices.DeleteFunc(slices.Clone(files), isTemplate)
}

func usesAny(w *world.World, packages []string) bool {
	return slices.ContainsFunc(packages, func(name string) bool { return slices.Contains(w.ProjectIndex().Imports(), name) })
}

func (n *Names) readTemplates() *templates {
	p, r, data := n.world.Project, n.reader(), known().Templates
	t := &templates{own: p.TemplateFolders(), others: memo.Once(p.OtherFiles)}
	s := n.settings()
	engines := union(slices.Clone(s.modules), filesOf(n.configured(s, data.Setting))...)
	folders := valuesOf(n.mentioning(data.Folder, python.Keyworded, python.Stored, python.Defined, python.Quoted), data.Folder)
	for _, value := range slices.Concat(valuesOf(engines, data.Dirs), additionsTo(engines, data.Dirs), folders) {
		n.addFolders(t, r, value)
	}
	for _, value := range slices.Concat(valuesOf(engines, data.Loaders), additionsTo(engines, data.Loaders)) {
		open := func(at world.Place) { t.add(definition{name: "*", at: at, aside: n.isAside(value.File.Path)}) }
		(&list{reader: r, lost: open, take: func(at world.Place) bool {
			text, _ := at.File.StringValue(at.Node)
			return slices.Contains(data.Standard, text)
		}}).follow(value)
	}
	for _, hook := range data.Hooks {
		for _, f := range n.mentioning(hook, python.Stored, python.Defined, python.Called) {
			t.add(definition{name: "*", at: f.Mention(hook), aside: n.isAside(f.Path)})
		}
	}
	for _, engine := range data.Engines {
		for _, f := range n.mentioning(engine, python.Called) {
			t.anywhere = f.Mention(engine)
		}
	}
	n.addInstalled(t, r)
	return t
}

// additionsTo returns what some files append to the list under a key.
func additionsTo(files []*world.File, key string) (values []world.Place) {
	for _, f := range files {
		for _, call := range slices.Concat(f.Uses("append").Calls, f.Uses("insert").Calls, f.Uses("extend").Calls) {
			if text, _ := f.StringValue(f.Kid(f.Kid(f.Kid(call, 0), 0), 1)); text == key {
				values = append(values, f.At(f.Kid(call, len(f.Kids(call))-1)))
			}
		}
	}
	return values
}

// addFolders adds the project's folders that have the last name of those in an expression.
func (n *Names) addFolders(t *templates, r reader, value world.Place) {
	lose := func(at world.Place) {
		t.anywhere = at
		t.add(definition{"*", at, schema.OpenOutOfSight, n.isAside(value.File.Path)})
	}
	(&list{reader: r, lost: lose, take: func(at world.Place) bool {
		name := lastFolder(at)
		if name == "" || slices.Contains(known().Templates.Folders, name) {
			return name != ""
		}
		found := false
		for _, file := range t.others() {
			if i := strings.Index("/"+file.Rel, "/"+name+"/"); i >= 0 {
				t.own, found = union(t.own, filepath.Join(n.world.Project.Root, file.Rel[:i], name)), true
			}
		}
		if !found {
			// A build or a deployment makes it.
			t.add(definition{name: "*", at: at, aside: n.isAside(value.File.Path)})
		}
		return true
	}}).follow(value)
}

// lastFolder returns the last name of the path that an expression builds, or "".
func lastFolder(at world.Place) string {
	f := at.File
	switch name := python.CalleeName(f.Tree, at.Node); {
	case kindOf(at) == syntax.BinOp && f.Op(at.Node) == syntax.OpDiv:
		return lastFolder(kid(at, 1))
	case slices.Contains([]string{"join", "joinpath", "str", "Path", "path", "abspath", "normpath", "realpath"}, name),
		kindOf(at) == syntax.Call && len(f.Kids(at.Node)) == 2 && kindOf(kid(at, 1)) == syntax.Str:
		return lastFolder(kid(at, max(1, len(f.Kids(at.Node))-1)))
	}
	if name := path.Base(python.NamePattern(f.Tree, at.Node)); !strings.ContainsAny(name, `*\/`) && strings.Trim(name, ".") != "" {
		return name
	}
	return ""
}

func (n *Names) addInstalled(t *templates, r reader) {
	s, data := n.settings(), known().Templates
	packages := slices.Clone(s.apps)
	if len(s.roots) > 0 {
		for _, name := range data.Builtin {
			packages = append(packages, r.modules(s.roots[0].File, name)...)
		}
	}
	if s.lostApp.File != nil {
		// An application keeps its templates in a folder of its own.
		t.add(definition{name: "*/*", at: s.lostApp, opening: s.lostAppOpening()})
	}
	for _, m := range packages {
		for _, dir := range m.Dirs() {
			if m.Origin == schema.Installed {
				t.installed = union(t.installed, n.foldersIn(dir)...)
			}
		}
	}
	var extensions []*world.Module
	if len(n.apps()) > 0 {
		var absent world.Place
		if extensions, absent = n.extensions(); absent.File != nil {
			t.add(definition{name: "*/*", at: absent})
		}
	}
	t.nested = memo.Once(func() (files []string) {
		var dirs []string
		for _, m := range extensions {
			for _, source := range n.world.Project.PackageFiles(m.Dirs()) {
				dirs = union(dirs, filepath.Dir(source))
			}
		}
		for _, dir := range dirs {
			for _, folder := range n.foldersIn(dir) {
				files = append(files, n.filesBelow(folder, deepestMount)...)
			}
		}
		return files
	})
}

// foldersIn returns the folders of templates that stand directly in another.
func (n *Names) foldersIn(dir string) (folders []string) {
	for _, name := range known().Templates.Folders {
		if folder := filepath.Join(dir, name); n.world.Project.Exists(folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (n *Names) filesBelow(dir string, depth int) (files []string) {
	names, err := n.world.Project.Names(dir)
	if err != nil {
		return []string{dir}
	}
	for _, name := range names {
		if depth > 0 && name[0] != '.' && name != "__pycache__" && name != "node_modules" {
			files = append(files, n.filesBelow(filepath.Join(dir, name), depth-1)...)
		}
	}
	return files
}

// fileAt returns the place of a file that is not Python.
func (n *Names) fileAt(path string) world.Place {
	f := &world.File{Path: path, Origin: schema.InProject, Runtime: n.world.RootRuntime()}
	if !n.world.Project.Contains(path) || strings.Contains(path, "site-packages") || strings.Contains(path, "dist-packages") {
		f.Origin = schema.Installed
	}
	return f.At(syntax.None)
}

func (n *Names) templateFiles() (all []definition) {
	if !usesAny(n.world, known().Templates.Packages) {
		return nil
	}
	t := n.templates()
	for _, folder := range slices.Concat(t.own, t.installed) {
		for _, file := range n.filesBelow(folder, deepestMount) {
			if rel, err := filepath.Rel(folder, file); err == nil && filepath.Ext(rel) != ".py" && rel != "." {
				all = append(all, definition{name: filepath.ToSlash(rel), at: n.fileAt(file)})
			}
		}
	}
	return append(all, t.all...)
}

func (n *Names) lookUpTemplate(a *Answer, use Use, aside bool) {
	p := n.world.Project
	name, _, _ := strings.Cut(use.Name, "#") // what follows names a part of the template
	isIn := func(folder string) bool {
		if file := filepath.Join(folder, name); p.Exists(file) {
			a.Target = n.fileAt(file)
		}
		return a.Found()
	}
	// Most lie near their use, and then the project need not be searched.
	for dir := filepath.Dir(use.From); p.Contains(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if slices.ContainsFunc(n.foldersIn(dir), isIn) {
			return
		}
	}
	t := n.templates()
	if slices.ContainsFunc(t.own, isIn) || slices.ContainsFunc(t.installed, isIn) || a.search(n.definedByCalls(kindTemplate), name, aside) {
		return
	}
	a.search(&t.set, name, aside)
	// No other application has the folder that is named after one of the project's.
	if s := n.settings(); slices.ContainsFunc(s.apps, func(m *world.Module) bool {
		return m.Origin == schema.InProject && strings.HasPrefix(name, lastPart(m.Name)+"/")
	}) {
		a.Openings = slices.DeleteFunc(a.Openings, func(o infer.Opening) bool { return o.At == s.lostApp })
	}
	if !n.configures(n.settings().roots, aside) && !n.configures(n.apps(), aside) {
		a.open(schema.OpenUnconfigured, world.Place{})
		return
	}
	endsInName := func(file string) bool { return strings.HasSuffix(filepath.ToSlash(file), path.Clean("/"+name)) }
	if i := slices.IndexFunc(t.nested(), endsInName); i >= 0 {
		a.Target = n.fileAt(t.nested()[i])
		return
	}
	if t.anywhere.File != nil && slices.ContainsFunc(t.others(), func(file project.File) bool { return endsInName(file.Path) }) {
		a.open(schema.OpenComputedName, t.anywhere)
	}
	if use.fallback != "" && slices.ContainsFunc(t.others(), func(file project.File) bool { return python.Matches(use.fallback, file.Rel) }) {
		a.open(schema.OpenUnused, use.At)
	}
}
