package liveness

// The parts*.go files observe the same uses for another question: which tests may depend on a piece of code.
// queries/questions/affected_symbols.sql decides that.

import (
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// everyTest is the user of what runs for all tests.
const everyTest = 0

// partGraph holds the rows of _parts, _part_uses, _mentions and _test_cases.
type partGraph struct {
	parts    []schema.Part
	uses     []schema.PartUse
	mentions []schema.Mention
	tests    []schema.TestCase
}

func addPartBuilders(all map[*schema.Table]func() (schema.Rows, error), w *world.World) {
	graph := sync.OnceValues(func() (*partGraph, error) { return partsOf(w) })
	for table, rows := range map[*schema.Table]func(*partGraph) schema.Rows{
		schema.Parts:     func(g *partGraph) schema.Rows { return schema.RowsOf(schema.Parts, g.parts) },
		schema.PartUses:  func(g *partGraph) schema.Rows { return schema.RowsOf(schema.PartUses, g.uses) },
		schema.Mentions:  func(g *partGraph) schema.Rows { return schema.RowsOf(schema.Mentions, g.mentions) },
		schema.TestCases: func(g *partGraph) schema.Rows { return schema.RowsOf(schema.TestCases, g.tests) },
	} {
		all[table] = func() (schema.Rows, error) {
			g, err := graph()
			if err != nil {
				return nil, err
			}
			return rows(g), nil
		}
	}
}

func partsOf(w *world.World) (*partGraph, error) {
	x, sources, err := readAll(w, true)
	if err != nil {
		return nil, err
	}
	findPlugins(sources)
	g := &partGraph{}
	for _, d := range x.all {
		name := d.Name
		switch {
		case d.OwnerID == 0:
			name = ""
		case d.Kind == schema.DefinesMethod:
			name = x.all[d.OwnerID-1].Name + "." + name
		}
		g.parts = append(g.parts, schema.Part{ID: d.ID, File: d.File, Name: name, Kind: d.Kind})
	}
	used := map[int]bool{}
	for _, s := range sources {
		for _, use := range s.uses {
			// To offer a name is not to use it, and a class does not run its own tests.
			if use.How == schema.UseExport || use.How == schema.UsePublicMembers || use.How == schema.UseHook && isTest(x.all[use.UsedID-1]) {
				continue
			}
			g.use(use.UserID, use.UsedID, use.How)
			used[use.UsedID] = true
		}
		g.mentions = append(g.mentions, s.mentions...)
	}
	for _, use := range x.fanOut(used) {
		// Only tests know the names of their own globals.
		if use.How != schema.UseGlobalOfThatName || !x.all[use.UsedID-1].InTest || x.all[use.UsedID-1].source.plugins.isImported {
			g.use(use.UserID, use.UsedID, use.How)
		}
	}
	for i, use := range g.uses {
		// A test method is no member that comes with its class, so whoever names it refers to it.
		if (use.How == schema.UseAttribute || use.How == schema.UseMethodOfThatName) && use.UsedID > 0 && isTest(x.all[use.UsedID-1]) {
			g.uses[i].How = schema.UseReference
		}
	}
	g.addUnseenLoads(sources)
	g.addTests(x, sources)
	return g, nil
}

func (g *partGraph) use(user, used int, how schema.UseKind) {
	g.uses = append(g.uses, schema.PartUse{UserID: user, UsedID: used, How: how})
}

// addUnseenLoads adds the files that are run or read with no import in sight.
func (g *partGraph) addUnseenLoads(sources []*source) {
	hasDjango := false
	var loaders []*definition
	for _, s := range sources {
		loaders = append(loaders, s.plugins.loaders...)
		hasDjango = hasDjango || s.File != nil && (s.Mentions("from django") || s.Mentions("import django"))
	}
	// One id stands for what a loader may load, so that the rows do not multiply. No name has it.
	const loadable = -1 << 30
	for _, loader := range loaders {
		g.use(loader.ID, loadable, schema.UseReflection)
	}
	for _, s := range sources {
		user := everyTest
		switch {
		case s.isTemplate():
			g.use(everyTest, s.top.ID, schema.UseTemplate)
			continue
		case hasDjango && s.LoadedByDjango.matches(s.file.Rel) && !s.isTestFile():
		case len(loaders) > 0 && s.File != nil && !s.plugins.isImported && !s.isTestFile() && strings.Contains(s.Name, "."):
			user = loadable
		default:
			continue
		}
		g.use(user, s.top.ID, schema.UseReflection)
		for _, d := range s.top.members {
			g.use(user, d.ID, schema.UseReflection)
		}
	}
}

// survey notes what any one file means for the others.
func (x *index) survey(sources []*source) {
	readers := map[string]bool{}
	for _, name := range x.AnnotationReaders {
		readers[name] = true
	}
	for _, s := range sources {
		if s.File == nil {
			continue
		}
		for id, node := range s.Nodes {
			if node.Kind == syntax.Ident && readers[s.Text(syntax.ID(id))] {
				x.readsAnnotations = true
			}
		}
		for _, star := range s.Module.Stars {
			for _, module := range x.world.Sources(s.File, star) {
				if from := x.byFile[module.File()]; from != nil {
					from.isStarred = true
				}
			}
		}
	}
}

// defineParts adds what cannot be dead, but can change: imports, and the code of a script.
func (s *source) defineParts() {
	defined := map[*python.Symbol]*definition{}
	for _, d := range s.top.members {
		defined[d.symbol] = d
	}
	add := func(name string, kind schema.DefinitionKind, symbol *python.Symbol) *definition {
		d := &definition{source: s, symbol: symbol, Definition: schema.Definition{Kind: kind, File: s.file.Rel, Name: name, InTest: s.top.InTest}}
		s.top.members = append(s.top.members, d)
		return d
	}
	for _, symbol := range s.Module.Symbols {
		d := defined[symbol]
		if d == nil && slices.ContainsFunc(symbol.Bindings, func(b syntax.ID) bool { return s.Kind(b) == syntax.Alias }) {
			add(symbol.Name, schema.DefinesImport, symbol)
		}
		for _, binding := range symbol.Bindings {
			if d != nil && python.SoleTarget(s.Tree, s.Parent(binding)) == binding && s.ScopeAt(binding) == s.Module && symbol.Name != "_" {
				s.userAt[s.Parent(binding)] = d
			}
		}
	}
	for _, statement := range s.Kids(s.Root) {
		if block := s.Kid(statement, 1); python.IsMainGuard(s.Tree, block) {
			s.userAt[block] = add("__main__", schema.DefinesFunction, nil)
		}
	}
}
