package check

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// cycle is a way in which a module that the file imports leads back to the file.
type cycle struct {
	// members go from that module to the file, and statement is the import by which the first begins it.
	members   []*world.File
	statement syntax.ID
}

// importedTooEarly records a name that the file takes, as it loads, from a module that is waiting for this file and
// has not bound the name yet. The node is an Alias or an Attribute. It reports whether it did.
func (o *observer) importedTooEarly(kind schema.MissKind, node syntax.ID, sources []*world.Module, name string) bool {
	f := o.file
	if len(sources) != 1 || !isOwnSource(sources[0]) || f.ScopeAt(node).Frame() != f.Module {
		return false
	}
	home := sources[0].File()
	if home.File == nil || home == f || home.Module.Own(name) == nil {
		return false
	}
	c, known := o.cycles[home]
	if !known {
		c = o.cycleFrom(home)
		o.cycles[home] = c
	}
	if c == nil || !isUnboundAt(home.At(c.statement), name) {
		return false
	}
	mayBeFatal := o.failsFromHere(c, node)
	if !mayBeFatal && !o.advice.cycles {
		return false
	}
	if firstFailure(o.e, home) != f.At(node) {
		return false
	}
	safe := f
	if mayBeFatal {
		safe = enter(o.e, home).safeEntry(f)
	}
	if safe != nil && (!o.advice.cycles || !o.isImportedFromOutside(c)) {
		return false
	}
	o.fail(kind, python.NameNode(f.Tree, node), name, func(q *inquiry) {
		q.Owner, q.Origin, q.Unbound, q.IsCall = home.Name, schema.InProject, schema.BoundInCycle, python.IsCallee(f.Tree, node)
		for _, member := range c.members {
			q.Actual += member.Name + " -> "
		}
		if q.Actual += home.Name; safe != nil {
			q.supply(supply.ByCode(schema.ByOtherEntry, safe.At(syntax.None)))
		}
		q.open(q.e.Dynamic.Openings(types.OfModule(sources[0]), name)...)
		q.askSpelling(name)
		q.findGuards(node, syntax.None, name)
	})
	return true
}

// failsFromHere is a quick test of whether a cycle may fail when it is entered at this file too: the member that leads
// back needs one of the file's names, or a member is its package, and so comes first.
func (o *observer) failsFromHere(c *cycle, node syntax.ID) bool {
	f, last := o.file, c.members[len(c.members)-2]
	l := &loader{e: o.e, waiting: map[*world.File]syntax.ID{f: node}, alone: true}
	l.run(last, planOf(o.e, last), true)
	return l.failure.File != nil || slices.ContainsFunc(c.members, func(member *world.File) bool { return isPackageOf(member.Name, f) })
}

func isPackageOf(module string, f *world.File) bool {
	rest, ok := strings.CutPrefix(f.Name, module)
	return ok && strings.HasPrefix(rest, ".")
}

func isOwnSource(m *world.Module) bool {
	return m.Origin == schema.InProject && m.Location.Source != ""
}

// cycleFrom looks for a cycle of two or three modules. To find longer ones would mean parsing all that a file imports.
func (o *observer) cycleFrom(home *world.File) *cycle {
	f := o.file
	mayImport := o.world.MayImport(f)
	for _, step := range topImports(o.e, home) {
		for _, next := range step.modules {
			if isPackageOf(next.Name, home) {
				continue // It has begun to load already.
			}
			if next.Location.Source == f.Path {
				return &cycle{members: []*world.File{home, f}, statement: step.node}
			}
			if next.Location.Source == home.Path || !mayImport(next) {
				continue
			}
			if between := next.File(); !isPackageOf(f.Name, between) && o.loads(between, f) {
				return &cycle{members: []*world.File{home, between, f}, statement: step.node}
			}
		}
	}
	return nil
}

// loads reports whether one file imports another at its top level.
func (o *observer) loads(f, other *world.File) bool {
	return f.File != nil && slices.ContainsFunc(topImports(o.e, f), func(step loadStep) bool {
		return slices.ContainsFunc(step.modules, func(m *world.Module) bool { return m.Location.Source == other.Path })
	})
}

// isImportedFromOutside reports whether other code imports a cycle's first member, and so may enter it there.
func (o *observer) isImportedFromOutside(c *cycle) bool {
	return slices.ContainsFunc(world.ImportWords(c.members[0]), func(word string) bool {
		return slices.ContainsFunc(o.world.ProjectFilesWith(python.Imported, word), func(f *world.File) bool { return !slices.Contains(c.members, f) && o.loads(f, c.members[0]) })
	})
}

func isUnboundAt(at world.Place, name string) bool {
	symbol := at.File.Module.Own(name)
	return symbol != nil && !symbol.Shared && at.File.IsUnboundAt(at.File.FlowAt(at.Node), symbol)
}
