package liveness

import (
	"path"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/notebook"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// source is one file, and what was seen in it.
type source struct {
	*index
	// File is nil for one that is read only for its words.
	*world.File
	e           *infer.Evaluator
	file        project.File
	top         *definition
	conventions []convention
	classes     []*world.Class
	// userAt holds the statements whose content runs only for the sake of one definition.
	userAt map[syntax.ID]*definition
	// ignored holds the definitions under a `# hc: ignore`.
	ignored []*definition

	plugins pluginSigns

	uses   []schema.Use
	seen   map[schema.Use]bool
	traits []schema.Trait

	// The rest serves parts. relatives holds the ids of the classes whose methods an instance of a class may have.
	mentions  []schema.Mention
	mentioned map[schema.Mention]bool
	relatives map[*world.Class]map[int]bool
	isStarred bool
	// at is the node whose uses are being recorded.
	at syntax.ID
}

// read lists what a file defines (rule 1).
func (x *index) read(file project.File, isPython bool) *source {
	s := &source{index: x, file: file, userAt: map[syntax.ID]*definition{}, seen: map[schema.Use]bool{}}
	s.top = &definition{source: s, Definition: schema.Definition{Kind: schema.DefinesText, File: file.Rel, Qualname: file.Rel, InTest: x.Tests.matches(file.Rel)}}
	s.top.InTest = s.top.InTest || s.isCollected()
	// A notebook's definitions are there to be tried by hand, so it only keeps others alive.
	if !isPython || file.Excluded && !x.byPart || file.Problem != "" || notebook.IsName(file.Path) {
		return s
	}
	f := x.world.File(file.Path)
	if f.Err != nil || f.Stub {
		return s
	}
	s.File, s.e = f, infer.New(x.world)
	s.top.Kind, s.top.Name, s.top.Qualname = schema.DefinesModule, f.Name, f.Name
	s.conventions = slices.DeleteFunc(slices.Clone(x.Conventions), func(c convention) bool { return !c.Path.matches(file.Rel) })
	s.define(s.top, f.Module, python.Ignores(f.Tree))
	if x.byPart {
		s.defineParts()
	}
	for _, scope := range f.Scopes {
		if scope.Kind == python.ClassScope {
			s.classes = append(s.classes, f.ClassAt(scope.Node))
			s.e.Classes.Order(f.ClassAt(scope.Node))
		}
	}
	return s
}

func (s *source) define(owner *definition, scope *python.Scope, ignores []python.Ignore) {
	for _, symbol := range scope.Symbols {
		var d *definition
		for _, binding := range symbol.Bindings {
			kind, name, statement := s.classify(scope, binding)
			if kind == "" {
				continue
			}
			if d == nil {
				d = &definition{source: s, symbol: symbol, Definition: schema.Definition{
					Kind: kind, File: s.file.Rel, Name: s.Text(name), InTest: s.top.InTest,
					Qualname: strings.TrimPrefix(owner.Qualname+"."+s.Text(name), "."),
				}}
				d.Line, d.Col = s.Position(s.Nodes[name].Start)
				owner.members = append(owner.members, d)
			}
			first, last := s.Line(s.Nodes[statement].Start), s.Line(s.Nodes[statement].End-1)
			d.Lines += last - first + 1
			if kind != schema.DefinesVariable || s.onlyBinds(statement) {
				s.userAt[statement] = d
			}
			if kind != schema.DefinesVariable {
				last = s.headerEnd(statement)
			}
			if slices.ContainsFunc(ignores, func(i python.Ignore) bool {
				return first <= i.Line && i.Line <= last && (i.Kind == "" || i.Kind == "dead_code")
			}) {
				s.ignored = append(s.ignored, d)
			}
			if kind == schema.DefinesClass {
				s.define(d, s.ScopeOf(binding), ignores)
			}
		}
	}
}

// headerEnd returns the last line of a def or class before its body.
func (s *source) headerEnd(statement syntax.ID) int {
	kids := s.Kids(statement)
	return max(s.Line(s.Nodes[kids[0]].Start), s.Line(s.Nodes[kids[len(kids)-1]].Start)-1)
}

// classify gives no kind to a binding that is never reported.
func (s *source) classify(scope *python.Scope, binding syntax.ID) (kind schema.DefinitionKind, name, statement syntax.ID) {
	inClass, parent := scope.Kind == python.ClassScope, s.Parent(binding)
	switch node := s.Kind(binding); {
	case node == syntax.FunctionDef && inClass:
		return schema.DefinesMethod, s.Kid(binding, 0), binding
	case inClass || s.ScopeAt(binding) != scope:
	case node == syntax.FunctionDef:
		return schema.DefinesFunction, s.Kid(binding, 0), binding
	case node == syntax.ClassDef:
		return schema.DefinesClass, s.Kid(binding, 0), binding
	case node != syntax.Name:
	case s.Kind(parent) == syntax.TypeAlias, s.Kind(parent) != syntax.NamedExpr && python.AssignedValue(s.Tree, binding) != syntax.None:
		return schema.DefinesVariable, binding, parent
	}
	return "", syntax.None, syntax.None
}

// onlyBinds reports whether an assignment has one target and calls nothing.
func (s *source) onlyBinds(statement syntax.ID) bool {
	plain := s.Kind(statement) != syntax.Assign || len(s.Kids(statement)) == 2
	python.Walk(s.Tree, statement, func(node syntax.ID) bool {
		plain = plain && s.Kind(node) != syntax.Call && s.Kind(node) != syntax.NamedExpr
		return plain && s.Kind(node) != syntax.Lambda
	})
	return plain
}

func (s *source) observe() {
	if s.File == nil {
		s.readText()
		return
	}
	if s.byPart {
		s.observeParts()
		return
	}
	s.references()
	for _, class := range s.classes {
		s.observeClass(class)
	}
	for _, d := range s.ignored {
		s.mark(d, schema.TraitIgnored, "")
	}
	typed := s.isTypedInterface()
	for _, d := range s.top.members {
		if of := conventionOf(d, nil); of != "" {
			s.mark(d, schema.TraitConvention, of)
		}
		if decorator := s.registeringDecorator(d); decorator != "" {
			s.mark(d, schema.TraitDecorated, decorator)
		}
		if typed && isPublic(d.Name) {
			s.mark(d, schema.TraitTyped, "")
		}
		s.offerInstance(d)
	}
}

// isTypedInterface reports whether the typing rules make the module's public names a library's interface.
func (s *source) isTypedInterface() bool {
	return s.Module.Own("__all__") == nil && !s.top.InTest && slices.ContainsFunc(s.typed, func(folder string) bool {
		below, inside := strings.CutPrefix(s.file.Rel, folder)
		return inside && !strings.Contains("/"+strings.TrimSuffix(below, "__init__.py"), "/_")
	})
}

func (s *source) isPackage() bool { return path.Base(s.file.Rel) == "__init__.py" }

func (s *source) userOf(node syntax.ID) *definition {
	for ; node != syntax.None; node = s.Parent(node) {
		if d := s.userAt[node]; d != nil {
			return d
		}
	}
	return s.top
}

func (s *source) use(user *definition, used int, how schema.UseKind) {
	if s.byPart {
		how = s.howUsed(used, how)
	}
	row := schema.Use{UserID: user.ID, UsedID: used, How: how, InTest: s.top.InTest}
	if used != user.ID && !s.seen[row] {
		s.seen[row], s.uses = true, append(s.uses, row)
	}
}

// useName records a use of everything that has a name.
func (s *source) useName(user *definition, name string, how schema.UseKind) {
	if named := s.byName[name]; named != nil {
		s.use(user, named.allID, how)
	}
}

// useGlobals records a use of what has a name at the top level of any module.
func (s *source) useGlobals(user *definition, name string, how schema.UseKind) {
	if named := s.byName[name]; named != nil {
		for _, d := range named.globals {
			s.use(user, d.ID, how)
		}
		for _, d := range named.imports {
			if d.source.isStarred {
				s.use(user, d.ID, how)
			}
		}
	}
}

func (s *source) mark(d *definition, trait schema.TraitKind, detail string) {
	s.traits = append(s.traits, schema.Trait{DefinitionID: d.ID, Trait: trait, Detail: detail})
}

// definitionAt returns the definition that a binding belongs to, or nil.
func (x *index) definitionAt(place world.Place) *definition {
	f, name := place.File, place.Node
	if x.byFile[f] == nil {
		return nil
	}
	switch f.Kind(name) {
	case syntax.FunctionDef, syntax.ClassDef:
		name = f.Kid(name, 0)
	case syntax.Name:
	default:
		return nil
	}
	scope := f.ScopeAt(place.Node)
	return x.bySymbol[scope.Lookup(scope.Mangle(f.Text(name)))]
}
