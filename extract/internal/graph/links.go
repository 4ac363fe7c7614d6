package graph

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// linkLister lists the files and modules that one file depends on, each once.
type linkLister struct {
	*Graph
	f    *world.File
	path string
	rows []schema.FileLink
	seen map[schema.FileLink]bool
}

// allLinks adds, to each file's links to modules, those to its packages and along its edges, which are in the order of the files.
func allLinks(files []project.File, edges edgeRows, imports [][]schema.FileLink) (rows []schema.FileLink) {
	for i, file := range files {
		l := &linkLister{path: file.Rel, rows: rows, seen: map[schema.FileLink]bool{}}
		for folder := file.Rel; folder != "." && folder != "/"; {
			folder = path.Dir(folder)
			l.add(schema.FileLink{How: schema.LinkPackage, TargetFile: path.Join(folder, "__init__.py")})
		}
		for ; len(edges) > 0 && edges[0].file.rel == file.Rel; edges = edges[1:] {
			switch to := edges.Text(0, targetFileColumn); {
			case to == "" || edges[0].kind == edgeValue:
			case edges[0].kind == edgeDispatch:
				l.add(schema.FileLink{How: schema.LinkDispatch, TargetFile: to})
			default:
				l.add(schema.FileLink{How: schema.LinkEdge, TargetFile: to})
			}
		}
		rows = append(l.rows, imports[i]...)
	}
	return rows
}

// imports returns a file's links to modules. f may be nil.
func (g *Graph) imports(file project.File, f *world.File) []schema.FileLink {
	if f == nil {
		return nil
	}
	l := &linkLister{Graph: g, f: f, path: file.Rel, seen: map[schema.FileLink]bool{}}
	for node := range f.Scan() {
		l.node(syntax.ID(node))
	}
	return l.rows
}

func (l *linkLister) add(row schema.FileLink) {
	if row.File = l.path; row.TargetFile != l.path && !l.seen[row] {
		l.seen[row], l.rows = true, append(l.rows, row)
	}
}

func (l *linkLister) node(node syntax.ID) {
	f := l.f
	switch kind := f.Kind(node); {
	case kind == syntax.Alias && f.Kind(f.Parent(node)) == syntax.Import:
		from, _, parts := l.world.ImportPath(f, node)
		l.follow(schema.LinkImport, from, parts)
	case kind == syntax.ImportFrom:
		from, _, parts := l.world.ImportPath(f, node)
		l.follow(schema.LinkImport, from, parts)
		for _, alias := range f.Kids(node)[1:] {
			l.follow(schema.LinkImport, from, append(slices.Clip(parts), f.Text(f.Kid(alias, 0))))
		}
		if f.Has(node, syntax.FlagStar) {
			l.starred(node)
		}
	case kind == syntax.Str:
		l.quoted(node)
	}
}

// starred links the submodules that a package's __all__ makes a star import load.
func (l *linkLister) starred(statement syntax.ID) {
	e := infer.New(l.world)
	for _, source := range l.world.Sources(l.f, statement) {
		if source.Origin != schema.InProject {
			continue
		}
		for _, name := range source.ChildNames() {
			if e.World.StarSource(l.f, name) == source {
				l.follow(schema.LinkImport, []*world.Module{source}, []string{name})
			}
		}
	}
}

// quoted links a string that names one of the project's modules, as settings, plugin lists and patches do.
func (l *linkLister) quoted(node syntax.ID) {
	f := l.f
	text, _ := f.StringValue(node)
	text, _, _ = strings.Cut(text, ":")
	if strings.ContainsFunc(text, func(r rune) bool { return r != '.' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return
	}
	loaded := isLoaded(f, node)
	if !loaded && !strings.Contains(text, ".") {
		return
	}
	var from []*world.Module
	if name := strings.TrimLeft(text, "."); loaded && name != text {
		from, text = l.world.Package(f, len(text)-len(name)), name
	}
	parts := strings.Split(text, ".")
	if !slices.Contains(parts, "") {
		l.follow(schema.LinkString, from, parts)
	}
}

// isLoaded reports whether a string is handed to something that imports it.
func isLoaded(f *world.File, node syntax.ID) bool {
	holder := f.Parent(node)
	if f.Kind(holder) == syntax.List || f.Kind(holder) == syntax.Tuple {
		holder = f.Parent(holder)
	}
	switch python.LastName(f.Tree, f.Kid(holder, 0)) {
	case "import_module", "__import__", "importorskip", "run_module", "pytest_plugins", "INSTALLED_APPS":
		return true
	default:
		return false
	}
}

// follow links each module on the way along a dotted name, as importing it runs them all.
func (l *linkLister) follow(how schema.LinkKind, from []*world.Module, parts []string) {
	name := ""
	if len(from) > 0 {
		name = from[0].Name
		l.modulesAt(how, name, from)
	}
	for i, part := range parts {
		name = strings.TrimPrefix(name+"."+part, ".")
		found, reached := l.world.Import(l.f, from, parts[:i+1])
		if reached <= i {
			found = nil
		}
		l.modulesAt(how, name, found)
	}
}

func (l *linkLister) modulesAt(how schema.LinkKind, name string, modules []*world.Module) {
	row := schema.FileLink{How: how, Module: name, Found: slices.ContainsFunc(modules, func(m *world.Module) bool { return !m.IsNamespace() })}
	linked := false
	for _, module := range modules {
		if module.Origin == schema.InProject {
			for _, f := range module.Files() {
				row.TargetFile, linked = l.world.Project.Rel(f.Path), true
				l.add(row)
			}
		}
	}
	if !linked {
		l.add(row)
	}
}
