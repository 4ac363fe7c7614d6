package liveness

import (
	"slices"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// pluginSigns is what one file shows of a plugin system, whose parts usually lie in several (rule 10).
type pluginSigns struct {
	// loaders load a module by a computed name.
	loaders  []*definition
	imported []*source
	// isImported is set by findPlugins if code other than tests imports it.
	isImported bool
	// searchers look for the subclasses of a class that they are given.
	searchers []*definition
	// passed are the base classes that it gives to a function.
	passed []*world.Class
}

func (s *source) noteImport(modules []*world.Module, child string) {
	for _, module := range modules {
		if child != "" {
			module = module.Child(child)
		}
		if module != nil && module.Origin == schema.InProject && s.byFile[module.File()] != nil {
			s.plugins.imported = append(s.plugins.imported, s.byFile[module.File()])
		}
	}
}

func (s *source) noteLoading(call syntax.ID) {
	callee, arguments := python.CalleeName(s.Tree, call), s.Kids(call)[1:]
	if callee == "isinstance" || callee == "issubclass" || callee == "super" || s.top.InTest && !s.byPart {
		return
	}
	if slices.ContainsFunc(arguments, func(node syntax.ID) bool { return s.Kind(node) != syntax.Str }) && s.Loaders.matches(callee) {
		s.plugins.loaders = append(s.plugins.loaders, s.userOf(call))
	}
	for _, argument := range arguments {
		if s.Kind(argument) == syntax.Keyword {
			argument = s.Kid(argument, 1)
		}
		if named := s.byName[python.LastName(s.Tree, argument)]; named != nil && len(named.globals) > 0 {
			if value := s.e.Value(s.File, argument); value.Kind == types.ClassObject && len(s.subclasses[value.Class]) > 0 {
				s.plugins.passed = append(s.plugins.passed, value.Class)
			}
		}
	}
}

func findPlugins(sources []*source) {
	var passed []*world.Class
	loader := ""
	for _, s := range sources {
		if len(s.plugins.loaders) > 0 && loader == "" {
			loader = s.file.Rel
		}
		passed = append(passed, s.plugins.passed...)
		for _, module := range s.plugins.imported {
			module.plugins.isImported = module.plugins.isImported || !s.top.InTest && module != s
		}
	}
	for _, s := range sources {
		for _, searcher := range slices.Compact(s.plugins.searchers) {
			for _, class := range passed {
				s.useHeirs(searcher, class)
			}
		}
		if loader == "" || s.plugins.isImported || s.top.InTest {
			continue
		}
		// Only a loader can reach this module, and it may pick out a class by its base.
		for _, class := range s.classes {
			if d := s.userAt[class.Node]; d != nil && isPublic(d.Name) && s.extendsAnotherFile(class) {
				s.mark(d, schema.TraitRegistered, loader)
			}
		}
	}
}

func (s *source) extendsAnotherFile(class *world.Class) bool {
	return slices.ContainsFunc(s.e.Classes.Order(class), func(base *world.Class) bool {
		return base.File != s.File && base.File.Origin != schema.InStdlib
	})
}
