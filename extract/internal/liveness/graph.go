// Package liveness observes what a project defines and every way in which it may be used.
// queries/dead_code.sql decides what is alive; the rules cited here are those of docs/dead-code.md.
package liveness

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/workers"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Graph holds the rows of _definitions, _uses, _user_lists and _traits.
type Graph struct {
	Definitions []schema.Definition
	Uses        []schema.Use
	UserLists   []schema.UserList
	Traits      []schema.Trait
}

type definition struct {
	schema.Definition
	source *source
	// symbol is nil for a whole file.
	symbol  *python.Symbol
	members []*definition
}

// namesakes are the definitions that share a name. Two ids stand for them in _uses, so that a use by
// name takes one row: one for the methods, and one for all.
type namesakes struct {
	methodsID, allID int
	methods, globals []*definition
	// imports are only found as globals.
	imports []*definition
}

// index is all that the project defines. It does not change while uses are sought.
type index struct {
	*knowledge
	world    *world.World
	all      []*definition
	bySymbol map[*python.Symbol]*definition
	byName   map[string]*namesakes
	names    []string
	byFile   map[*world.File]*source
	modules  map[string][]*source
	// subclasses holds the direct and indirect subclasses of the project's classes.
	subclasses map[*world.Class][]*world.Class
	// typed holds the folders that have a py.typed.
	typed []string
	// byPart is set when the uses are sought for choosing tests, and not for dead code; see parts.go.
	byPart bool
	// readsAnnotations is set for parts if any file shows that annotations may be used at run time.
	readsAnnotations bool
	naming           naming
}

// Observe reads the whole project.
func Observe(w *world.World) (*Graph, error) {
	x, sources, err := readAll(w, false)
	if err != nil {
		return nil, err
	}
	findPlugins(sources)
	return x.graph(sources), nil
}

func readAll(w *world.World, byPart bool) (*index, []*source, error) {
	x := &index{
		knowledge: known(), world: w, byPart: byPart, bySymbol: map[*python.Symbol]*definition{}, byName: map[string]*namesakes{},
		byFile: map[*world.File]*source{}, modules: map[string][]*source{}, subclasses: map[*world.Class][]*world.Class{},
	}
	if byPart {
		x.naming = readNaming(w.Project.Project)
	}
	files := slices.Concat(w.Project.Files(), x.texts())
	nameOf := func(i int) string { return files[i].Rel }
	sources, err := workers.Map(w.Workers, len(files), nameOf, func(i int) *source { return x.read(files[i], i < len(w.Project.Files())) })
	if err != nil {
		return nil, nil, err
	}
	for _, s := range sources {
		x.add(s)
	}
	if byPart {
		x.survey(sources)
	}
	x.names = slices.Sorted(maps.Keys(x.byName))
	return x, sources, w.Workers.Try(len(files), nameOf, func(i int) { sources[i].observe() })
}

// Limits on the text that is read besides Python.
const (
	largestText = 1 << 20
	allText     = 64 << 20
)

func (x *index) texts() (files []project.File) {
	var total int64
	for _, file := range x.world.Project.OtherFiles() {
		if folder, name := path.Split(file.Rel); name == "py.typed" {
			x.typed = append(x.typed, folder)
		}
		if x.Unread.matches(file.Rel) || x.byPart && !project.IsTemplate(file.Path) {
			continue
		}
		if size := x.world.Project.Size(file); size > 0 && size <= largestText && (total+size <= allText || x.Manifests.matches(file.Rel)) {
			files, total = append(files, file), total+size
		}
	}
	return files
}

func (x *index) add(s *source) {
	x.number(s.top, 0)
	if s.File == nil {
		return
	}
	x.byFile[s.File], x.modules[s.Name] = s, append(x.modules[s.Name], s)
	for _, class := range s.classes {
		for _, ancestor := range s.e.Classes.Order(class)[1:] {
			if ancestor.File.Origin == schema.InProject {
				x.subclasses[ancestor] = append(x.subclasses[ancestor], class)
			}
		}
	}
}

func (x *index) number(d *definition, owner int) {
	x.all = append(x.all, d)
	d.ID, d.OwnerID = len(x.all), owner
	if d.symbol != nil {
		x.bySymbol[d.symbol] = d
		named := x.byName[d.Name]
		if named == nil {
			named = &namesakes{methodsID: -2*len(x.byName) - 1, allID: -2*len(x.byName) - 2}
			x.byName[d.Name] = named
		}
		// From outside its class, a private method goes by its mangled name.
		if x.byName[d.symbol.Name] == nil {
			x.byName[d.symbol.Name] = named
		}
		switch d.Kind {
		case schema.DefinesMethod:
			named.methods = append(named.methods, d)
		case schema.DefinesImport:
			named.imports = append(named.imports, d)
		default:
			named.globals = append(named.globals, d)
		}
	}
	for _, member := range d.members {
		x.number(member, d.ID)
	}
}

func (x *index) graph(sources []*source) *Graph {
	g := &Graph{}
	used, inText := map[int]bool{}, map[schema.Use]bool{}
	for _, s := range sources {
		g.Traits = append(g.Traits, s.traits...)
		for _, use := range s.uses {
			if s.File == nil {
				// One text that has a word says as much as all of them.
				anywhere := schema.Use{UsedID: use.UsedID, How: use.How, InTest: use.InTest}
				if inText[anywhere] {
					continue
				}
				inText[anywhere] = true
			}
			g.Uses, used[use.UsedID] = append(g.Uses, use), true
		}
	}
	g.Uses = append(g.Uses, x.fanOut(used)...)
	x.setHolders(g.Uses)
	users := sync.OnceValue(g.usersByUsed)
	for _, d := range x.all {
		g.UserLists = append(g.UserLists, schema.UserList{DefinitionID: d.ID, Users: func() string { return x.describeUsers(d, users()) }})
		g.Definitions = append(g.Definitions, d.Definition)
	}
	return g
}

// interfaceID stands for the public methods of a class. It lies past the ids of names.
func (x *index) interfaceID(class int) int { return -2*len(x.byName) - class }

// fanOut leads from each name and interface in use to what it stands for.
func (x *index) fanOut(used map[int]bool) (uses []schema.Use) {
	for _, d := range x.all {
		// An interface goes by name, so that the overrides of a public method count too.
		if from := x.interfaceID(d.OwnerID); d.Kind == schema.DefinesMethod && isPublic(d.Name) && used[from] {
			to := x.byName[d.Name].methodsID
			uses, used[to] = append(uses, schema.Use{UserID: from, UsedID: to, How: schema.UseInterface}), true
		}
	}
	for _, d := range x.all {
		if d.symbol == nil || d.Kind == schema.DefinesImport {
			continue
		}
		named, use := x.byName[d.Name], schema.Use{UsedID: d.ID, How: schema.UseGlobalOfThatName}
		from := []int{named.allID}
		if d.Kind == schema.DefinesMethod {
			use.How, use.ClassID, from = schema.UseMethodOfThatName, d.OwnerID, append(from, named.methodsID)
		}
		for _, use.UserID = range from {
			if used[use.UserID] {
				uses = append(uses, use)
			}
		}
	}
	return uses
}

// setHolders marks the rows of the smaller graph in which a class stands for its methods.
func (x *index) setHolders(uses []schema.Use) {
	isMethod := func(id int) bool { return id > 0 && x.all[id-1].Kind == schema.DefinesMethod }
	hasGlobals, seen := map[int]bool{}, map[[2]int]bool{}
	for _, named := range x.byName {
		hasGlobals[named.allID] = len(named.globals) > 0
	}
	for i, use := range uses {
		if isMethod(use.UsedID) || use.UsedID < 0 && !hasGlobals[use.UsedID] {
			continue
		}
		holder := use.UserID
		if isMethod(holder) {
			holder = x.all[holder-1].OwnerID
		}
		if link := [2]int{holder, use.UsedID}; !seen[link] {
			seen[link], uses[i].HolderID = true, holder
		}
	}
}

func (g *Graph) usersByUsed() map[int][]int {
	users := map[int][]int{}
	for _, use := range g.Uses {
		if use.How != schema.UsePublicMembers && use.How != schema.UseInterface {
			users[use.UsedID] = append(users[use.UsedID], use.UserID)
		}
	}
	return users
}

const mostUsers = 8

func (x *index) describeUsers(d *definition, users map[int][]int) string {
	var names []string
	for _, id := range users[d.ID] {
		behind := []int{id}
		if id < 0 {
			behind = users[id]
		}
		for _, id := range behind {
			if user := x.all[id-1]; user != d && user.OwnerID != d.ID {
				names = append(names, user.Qualname)
			}
		}
	}
	if len(names) == 0 {
		return ""
	}
	slices.Sort(names)
	names = slices.Compact(names)
	encoded, _ := json.Marshal(names[:min(len(names), mostUsers)]) // strings always encode
	return string(encoded)
}

func isPublic(name string) bool { return !strings.HasPrefix(name, "_") }

// Builders returns the builders of dead_code's helper tables, which are observed together.
func Builders(w *world.World) map[*schema.Table]func() (schema.Rows, error) {
	graph := sync.OnceValues(func() (*Graph, error) { return Observe(w) })
	all := map[*schema.Table]func() (schema.Rows, error){}
	for table, rows := range map[*schema.Table]func(*Graph) schema.Rows{
		schema.Definitions: func(g *Graph) schema.Rows { return schema.RowsOf(schema.Definitions, g.Definitions) },
		schema.Uses:        func(g *Graph) schema.Rows { return schema.RowsOf(schema.Uses, g.Uses) },
		schema.UserLists:   func(g *Graph) schema.Rows { return schema.RowsOf(schema.UserLists, g.UserLists) },
		schema.Traits:      func(g *Graph) schema.Rows { return schema.RowsOf(schema.Traits, g.Traits) },
	} {
		all[table] = func() (schema.Rows, error) {
			g, err := graph()
			if err != nil {
				return nil, err
			}
			return rows(g), nil
		}
	}
	addPartBuilders(all, w)
	return all
}
