// Package framework finds the names that frameworks look up in strings: where they are defined, and where used.
package framework

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/lazy"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// The kinds of name that have a reader of their own. Any other is defined by calls alone.
const (
	kindURL      = "url"
	kindEndpoint = "endpoint"
	kindTemplate = "template"
	kindSetting  = "setting"
	kindField    = "field"
)

func known() *library.Strings { return &library.Known().Strings }

// A definition gives one name, or with an opening may give those that fit a pattern.
type definition struct {
	name    string
	at      world.Place
	opening schema.OpeningKind
	// aside is set if it counts only for tests and examples.
	aside bool
}

// A set holds some of the definitions of one kind.
type set struct {
	all      []definition
	exact    map[string][]definition
	patterns []definition
}

func (s *set) add(d definition) {
	if d.opening == "" && strings.Contains(d.name, "*") {
		d.opening = schema.OpenComputedName
	}
	switch {
	case d.opening != "" && !slices.Contains(s.patterns, d):
		s.patterns = append(s.patterns, d)
	case d.opening == "" && !slices.Contains(s.exact[d.name], d):
		if s.exact == nil {
			s.exact = map[string][]definition{}
		}
		s.exact[d.name] = append(s.exact[d.name], d)
	default:
		return
	}
	s.all = append(s.all, d)
}

// Answer is what became of a use.
type Answer struct {
	// Target is the definition. It has no File if there is none.
	Target world.Place
	// Openings holds the ways in which the name may exist, or go unused, all the same.
	Openings []infer.Opening
}

// Found reports whether the name is defined.
func (a Answer) Found() bool { return a.Target.File != nil }

func (a *Answer) open(kind schema.OpeningKind, at world.Place) {
	a.Openings = append(a.Openings, infer.Opening{Kind: kind, At: at})
}

// search looks for a name in a set, and reports whether the search is over.
func (a *Answer) search(s *set, name string, aside bool) bool {
	for _, d := range s.exact[name] {
		if aside || !d.aside {
			a.Target = d.at
			return true
		}
	}
	for _, d := range s.patterns {
		if (aside || !d.aside) && python.Matches(d.name, name) {
			a.open(d.opening, d.at)
		}
	}
	return infer.HasOpening(a.Openings, schema.OpenComputedName)
}

// Names knows the definitions of one world. Each part is read when a use first needs it.
type Names struct {
	world *world.World
	// calls holds what the libraries' data and the project's settings say, and users those of them by a callee's last name.
	calls []library.Names
	users map[string][]user

	settings           func() *settings
	urls               func() *urls
	endpoints, plugins func() *set
	templates          func() *templates
	// apps holds the calls that make an application.
	apps   func() []world.Place
	called memo.Table[string, set]
}

type user struct {
	library.Argument
	call, kind, raises string
}

// Of returns the names of a world.
func Of(w *world.World) *Names {
	cell := memo.In[struct {
		sync.Once // holds no answer
		Names
	}](&w.Frameworks)
	cell.Do(func() {
		n := &cell.Names
		n.world, n.calls, n.users = w, slices.Concat(known().Names, w.Project.Config.Names), map[string][]user{}
		for _, names := range n.calls {
			for _, argument := range names.Uses {
				for _, call := range argument.Calls {
					n.users[lastPart(call)] = append(n.users[lastPart(call)], user{argument, call, names.Kind, names.Raises})
				}
			}
		}
		n.settings, n.urls, n.templates = memo.Once(n.readSettings), memo.Once(n.readURLs), memo.Once(n.readTemplates)
		n.apps, n.endpoints, n.plugins = memo.Once(n.findApps), memo.Once(n.readEndpoints), memo.Once(n.readPlugins)
	})
	return &cell.Names
}

// LookUp finds what defines a use's name.
func (n *Names) LookUp(use Use) Answer {
	a, aside := use.answer, n.isAside(use.From)
	switch use.Kind {
	case kindField:
	case kindSetting:
		n.lookUpSetting(&a, use, aside)
	case kindURL:
		n.lookUpURL(&a, use.Name, aside)
	case kindEndpoint:
		n.lookUpEndpoint(&a, use.Name, aside)
	case kindTemplate:
		n.lookUpTemplate(&a, use, aside)
	default:
		if defined := n.definedByCalls(use.Kind); !a.search(defined, use.Name, aside) && len(defined.all) == 0 {
			a.open(schema.OpenUnconfigured, world.Place{})
		}
	}
	return a
}

// Fate returns where the name of a route, or of a team's own kind, was defined in an earlier state; no File if it was not.
// The successor is a new name in that file: the one on the same line, or else a like one.
func (n *Names) Fate(use Use, before *Names) (old world.Place, successor string, at world.Place) {
	if use.Kind == kindField || use.Kind == kindSetting || use.Kind == kindTemplate {
		return old, "", at
	}
	if old = before.LookUp(use).Target; old.File == nil || old.File.Origin != schema.InProject {
		return world.Place{}, "", at
	}
	had, added := before.Available(use), map[string]world.Place{}
	for _, d := range n.definitions(use.Kind) {
		if _, found := slices.BinarySearch(had, d.name); d.opening == "" && !found && d.at.File != nil && d.at.File.Path == old.File.Path {
			if added[d.name] = d.at; d.at.Line() == old.Line() {
				successor = d.name
			}
		}
	}
	successor = cmp.Or(successor, hint.Best(use.Name, slices.Collect(maps.Keys(added))))
	return old, successor, added[successor]
}

// definedByCalls returns the names that the project's calls define, wherever they stand.
func (n *Names) definedByCalls(kind string) *set {
	return n.called.Get(kind, func() *set {
		calls := n.calls
		if kind == kindURL {
			calls = n.world.Project.Config.Names // the framework's own count only where they are included
		}
		s, r := &set{}, n.reader()
		r.definitions(calls, kind, n.world.ProjectFilesWith, func(name string, at world.Place) {
			s.add(definition{name: name, at: at, aside: n.isAside(at.File.Path)})
		})
		return s
	})
}

// definitions returns every definition of a kind other than fields.
func (n *Names) definitions(kind string) []definition {
	var own []definition
	switch kind {
	case kindSetting:
		own = n.settings().all
	case kindURL:
		own = n.urls().all
	case kindEndpoint:
		if own = n.endpoints().all; len(n.apps()) > 0 {
			own = slices.Concat(own, n.plugins().all)
		}
	case kindTemplate:
		own = n.templateFiles()
	}
	return slices.Concat(own, n.definedByCalls(kind).all)
}

// Available returns the names that a use could have had.
func (n *Names) Available(use Use) (names []string) {
	if use.Kind == kindField {
		return n.reader().fieldNames(use.Model)
	}
	for _, d := range n.definitions(use.Kind) {
		if d.opening == "" {
			names = append(names, d.name)
		}
	}
	if use.Kind == kindSetting {
		names = append(names, upperNames(n.defaults(use.At.File))...)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == use.Name })
}

// Nearest returns the name that a use most likely means, or "". Most often only its namespace, group or folder is wrong.
func (n *Names) Nearest(use Use) string {
	separator := map[string]string{kindURL: ":", kindEndpoint: ".", kindTemplate: "/"}[use.Kind]
	bare := func(name string) string { return name[strings.LastIndexAny(name, separator)+1:] }
	names := n.Available(use)
	if namesakes := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.EqualFold(bare(name), bare(use.Name)) }); len(namesakes) > 0 {
		return hint.Nearest(use.Name, namesakes)
	}
	return hint.Best(use.Name, names)
}

var asideName = lazy.Regexp(`(^|[/_.-])(tests?|testing|conftest|examples?|demos?|sandbox|docs?)([/_.-]|$)|(^|/)test(app|project|site)`)

// isAside reports whether a file belongs to tests, examples or documentation. Their configuration says nothing of the
// project that will run the rest.
func (n *Names) isAside(path string) bool {
	rel, err := filepath.Rel(n.world.Project.Root, path)
	return err == nil && asideName().MatchString(filepath.ToSlash(rel))
}

// configures reports whether any of some places counts for a use.
func (n *Names) configures(places []world.Place, aside bool) bool {
	return slices.ContainsFunc(places, func(at world.Place) bool { return aside || !n.isAside(at.File.Path) })
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }
