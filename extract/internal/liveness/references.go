package liveness

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// references records the uses that a file spells out (rules 3 to 6).
func (s *source) references() {
	read := map[*python.Symbol]bool{}
	var imports []syntax.ID
	var dynamic reflection
	var visit func(node syntax.ID, user *definition)
	visit = func(node syntax.ID, user *definition) {
		s.at = node
		switch kind := s.Kind(node); kind {
		case syntax.FunctionDef, syntax.ClassDef, syntax.Assign, syntax.AnnAssign, syntax.TypeAlias, syntax.ExprStmt, syntax.Block:
			if d := s.userAt[node]; d != nil {
				user = d
			}
		case syntax.Name:
			if !s.Has(node, syntax.FlagStore) || s.Kind(s.Parent(node)) == syntax.AugAssign {
				read[s.name(user, node)] = true
			}
		case syntax.Attribute:
			if !s.byPart || !s.ownAttribute(user, node) {
				s.attribute(user, node)
			}
			dynamic.noteAttribute(s, user, node)
		case syntax.MatchClass:
			for _, part := range s.Kids(node) {
				if s.Kind(part) == syntax.Keyword {
					s.useName(user, s.Text(s.Kid(part, 0)), schema.UseAttribute)
				}
			}
		case syntax.Param:
			// A test asks for a fixture by a parameter's name, and `name = fixture(...)` has no decorator.
			if s.top.InTest {
				s.useVariables(user, s.Text(s.Kid(node, 0)))
			}
		case syntax.Call:
			s.handOver(user, node)
			s.noteLoading(node)
			dynamic.noteCall(s, user, node)
		case syntax.Str, syntax.FString, syntax.TString:
			s.quoted(user, node)
			dynamic.noteString(s, user, node)
		case syntax.Import:
			for _, alias := range s.Kids(node) {
				s.noteImport(s.world.Sources(s.File, alias), "")
			}
		case syntax.ImportFrom:
			imports = append(imports, node)
		default:
		}
		if s.byPart {
			s.notePart(user, node)
		}
		for _, kid := range s.Kids(node) {
			if kid != syntax.None {
				visit(kid, user)
			}
		}
	}
	visit(s.Root, s.top)
	s.at = syntax.None
	for _, statement := range imports {
		s.reexports(statement, read)
	}
	dynamic.record(s)
	for _, span := range s.Comments {
		if hint, ok := strings.CutPrefix(s.Source()[span.Start:span.End], "# type:"); ok && !s.byPart {
			s.useWords(s.top, hint, false)
		}
	}
}

// name returns the symbol that is read, or nil.
func (s *source) name(user *definition, node syntax.ID) *python.Symbol {
	scope, spelling := s.ScopeAt(node), s.Spelling(node)
	symbol := scope.Lookup(spelling)
	if strings.HasSuffix(spelling, "DeprecationWarning") && user != s.top && !s.byPart {
		s.deprecated(user, node)
	}
	if symbol == nil || symbol.Scope == s.Module && len(s.Module.Stars) > 0 {
		if len(s.Module.Stars) > 0 || s.byName[spelling] != nil && !s.Runtime.HasBuiltin(spelling) {
			s.useGlobals(user, spelling, schema.UseReference)
		}
	}
	s.useSymbol(user, s.File, symbol, schema.UseReference, 0)
	if symbol != nil && symbol.Scope.Kind == python.ClassScope {
		// In a class's body, `x = x` reads the module's.
		s.useSymbol(user, s.File, s.Module.Own(spelling), schema.UseReference, 0)
	}
	return symbol
}

const longestReexport = 8

// useSymbol follows every import that may bind a symbol.
func (s *source) useSymbol(user *definition, f *world.File, symbol *python.Symbol, how schema.UseKind, hops int) {
	if symbol == nil {
		return
	}
	if d := s.bySymbol[symbol]; d != nil {
		s.use(user, d.ID, how)
	}
	for _, binding := range symbol.Bindings {
		if f.Kind(binding) == syntax.Alias && f.Kind(f.Parent(binding)) == syntax.ImportFrom {
			s.useImported(user, s.world.Sources(f, f.Parent(binding)), f.Text(f.Kid(binding, 0)), how, hops+1)
		}
	}
}

// useImported falls back on the name where the modules do not show what it is.
func (s *source) useImported(user *definition, modules []*world.Module, name string, how schema.UseKind, hops int) {
	unclear := len(modules) == 0 || hops > longestReexport
	for _, module := range modules {
		f := module.File()
		switch {
		case unclear, module.Origin == schema.InStdlib:
		case module.Origin == schema.Installed:
			// It may be an installed copy of the project.
			unclear = s.modules[module.Name] != nil
		case s.byFile[f] == nil:
			unclear = module.Child(name) == nil
		default:
			symbol := f.Module.Own(name)
			s.useSymbol(user, f, symbol, how, hops)
			unclear = len(f.Module.Stars) > 0 || symbol == nil && module.Child(name) == nil
			// Which of two modules of one name is imported depends on how the program is started.
			for _, twin := range s.modules[f.Name] {
				if d := s.bySymbol[twin.Module.Own(name)]; d != nil {
					s.use(user, d.ID, how)
				}
			}
		}
	}
	if unclear {
		s.useGlobals(user, name, how)
	}
}

func (s *source) attribute(user *definition, node syntax.ID) {
	name := s.Text(s.Kid(node, 1))
	named := s.byName[name]
	if named == nil && !s.isImported(s.Kid(node, 0)) {
		return
	}
	if named != nil && len(named.globals) == 0 && !s.isImported(s.Kid(node, 0)) {
		s.use(user, named.methodsID, schema.UseAttribute)
		return
	}
	for _, receiver := range s.e.Value(s.File, s.Kid(node, 0)).Alternatives() {
		switch {
		case receiver.Kind == types.ModuleObject:
			s.useImported(user, []*world.Module{receiver.Module}, name, schema.UseReference, 0)
			if !s.isImported(s.Kid(node, 0)) {
				s.useName(user, name, schema.UseAttribute)
			}
		case named == nil:
		case receiver.Has(types.Self) && s.Kind(s.Kid(node, 0)) == syntax.Name && s.e.Classes.Owner(receiver, name) != nil:
			s.use(user, named.methodsID, schema.UseAttribute)
		default:
			// Whatever its annotation says, it may be a module.
			s.use(user, named.allID, schema.UseAttribute)
		}
	}
}

// isImported reports whether an expression is a dotted name that starts at an import.
func (s *source) isImported(node syntax.ID) bool {
	for s.Kind(node) == syntax.Attribute {
		node = s.Kid(node, 0)
	}
	if s.Kind(node) != syntax.Name {
		return false
	}
	symbol := s.ScopeAt(node).Lookup(s.Spelling(node))
	return symbol != nil && slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool { return s.Kind(binding) == syntax.Alias })
}

// reexports records the imports that are there for other files' sake (rule 7).
func (s *source) reexports(statement syntax.ID, read map[*python.Symbol]bool) {
	scope, modules := s.ScopeAt(statement), s.world.Sources(s.File, statement)
	s.noteImport(modules, "")
	offers := s.isPackage() && scope == s.Module
	if offers && s.Has(statement, syntax.FlagStar) {
		for _, module := range modules {
			if from := s.byFile[module.File()]; from != nil && from.Module.Own("__all__") == nil {
				s.usePublic(s.top, from.top, schema.UseExport)
			}
		}
	}
	for _, alias := range s.Kids(statement)[1:] {
		name, bound := s.Text(s.Kid(alias, 0)), python.BoundName(s.Tree, alias)
		s.noteImport(modules, name)
		switch {
		case offers && isPublic(bound), s.Text(s.Kid(alias, 1)) == name:
			s.useImported(s.top, modules, name, schema.UseExport, 0)
		case !read[scope.Lookup(bound)] && (!s.byPart || scope != s.Module):
			s.useImported(s.userOf(statement), modules, name, schema.UseReference, 0)
		}
	}
}

func (s *source) usePublic(user, owner *definition, how schema.UseKind) {
	for _, d := range owner.members {
		if isPublic(d.Name) {
			s.use(user, d.ID, how)
		}
	}
}

func (s *source) useVariables(user *definition, name string) {
	if named := s.byName[name]; named != nil {
		for _, d := range named.globals {
			if d.Kind == schema.DefinesVariable && d.InTest {
				s.use(user, d.ID, schema.UseWord)
			}
		}
	}
}
