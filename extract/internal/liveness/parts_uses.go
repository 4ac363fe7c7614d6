package liveness

import (
	"path"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

func (s *source) observeParts() {
	s.mentioned, s.relatives = map[schema.Mention]bool{}, map[*world.Class]map[int]bool{}
	s.assignStatements()
	s.references()
	for _, class := range s.classes {
		s.observeClass(class)
		s.noteClassCreation(class)
	}
	for _, d := range s.top.members {
		if d.Kind == schema.DefinesClass || d.Kind == schema.DefinesFunction && d.symbol != nil {
			s.noteRegistration(d)
		}
		if d.InTest && s.AroundTests.matches(d.Name) || d.Name == "__getattr__" {
			s.use(s.top, d.ID, schema.UseHook)
		}
		if strings.HasPrefix(d.Name, "pytest_") && !s.isTestFile() && d.Kind != schema.DefinesImport {
			s.use(&definition{}, d.ID, schema.UseHook) // its id is everyTest
		}
		for _, method := range d.members {
			if !isTest(method) {
				s.use(d, method.ID, schema.UseMember)
			}
		}
	}
}

func (s *source) isTemplate() bool { return project.IsTemplate(s.file.Path) }

// isOnlyType reports whether a node stands where it makes no object: in an annotation that nothing reads,
// or as the class of an isinstance or except.
func (s *source) isOnlyType(node syntax.ID) (inAnnotation, inTest bool) {
	for isPlain := true; node != syntax.None; node = s.Parent(node) {
		switch parent := s.Parent(node); s.Kind(parent) {
		case syntax.Attribute, syntax.Tuple:
		case syntax.Subscript, syntax.BinOp, syntax.List:
			isPlain = false
		case syntax.Call:
			name := python.CalleeName(s.Tree, parent)
			return name == "cast" && s.Kid(parent, 1) == node, isPlain && (name == "isinstance" || name == "issubclass") && s.Kid(parent, 2) == node
		case syntax.Handler:
			return false, isPlain && s.Kid(parent, 0) == node
		case syntax.Param:
			return s.Kid(parent, 1) == node && s.isUnread(s.Parent(s.Parent(parent))), false
		case syntax.FunctionDef:
			return s.Kid(parent, 4) == node && s.isUnread(parent), false
		case syntax.AnnAssign:
			scope := s.ScopeAt(parent)
			return s.Kid(parent, 1) == node && (scope.Kind != python.ClassScope || s.isUnread(scope.Node) && len(s.outsideOf(s.ClassAt(scope.Node))) == 1), false
		default:
			return false, false
		}
	}
	return false, false
}

// isUnread reports whether nothing in sight builds objects from a definition's annotations.
func (s *source) isUnread(definition syntax.ID) bool {
	return !s.readsAnnotations && !slices.ContainsFunc(python.Decorators(s.Tree, definition), func(decorator syntax.ID) bool {
		return s.Kind(definition) == syntax.ClassDef || !s.InertDecorators.matches(python.LastName(s.Tree, decorator))
	})
}

// howUsed weakens a use by the node in hand, if that only names a type.
func (s *source) howUsed(used int, how schema.UseKind) schema.UseKind {
	if s.at == syntax.None || how != schema.UseReference && how != schema.UseWord && how != schema.UseAttribute || used < 0 {
		return how
	}
	if inAnnotation, inTest := s.isOnlyType(s.at); inAnnotation ||
		inTest && s.all[used-1].Kind == schema.DefinesClass && s.byName["__instancecheck__"] == nil && s.byName["__subclasshook__"] == nil {
		return schema.UseType
	}
	return how
}

// useQuoted records the definitions that a string may name.
func (s *source) useQuoted(user *definition, node syntax.ID, text string) {
	for _, module := range s.modules[text] {
		if module.top.InTest && !module.isTestFile() && strings.Contains(text, ".") {
			s.usePublic(user, module.top, schema.UseWord)
		}
	}
	isType, _ := s.isOnlyType(node)
	if s.isMessage(node, text) {
		return
	}
	for start, end := range words(text) {
		named := s.byName[text[start:end]]
		if named == nil {
			continue
		}
		s.useSymbol(user, s.File, s.Module.Own(text[start:end]), schema.UseWord, 0)
		if isType {
			continue
		}
		if strings.ContainsAny(text, " \n") && !looksLikeCode(text, start, end) {
			s.use(user, named.methodsID, schema.UseWord)
			continue
		}
		s.use(user, named.allID, schema.UseWord)
		for _, d := range named.globals {
			if d.InTest && s.top.InTest && start > 0 && strings.ContainsRune(".:", rune(text[start-1])) {
				s.use(user, d.ID, schema.UseWord)
			}
		}
	}
}

// isMessage reports whether a string is only for people to read.
func (s *source) isMessage(node syntax.ID, text string) bool {
	for ; node != syntax.None; node = s.Parent(node) {
		if kind := s.Kind(node); kind == syntax.Raise || kind == syntax.Keyword && slices.Contains([]string{"help", "match", "reason"}, s.Text(s.Kid(node, 0))) {
			return strings.Contains(text, " ")
		}
	}
	return false
}

// ownAttribute records `self.name`, which only the methods of related classes can answer. It reports whether it was one.
func (s *source) ownAttribute(user *definition, node syntax.ID) bool {
	object, name := s.Kid(node, 0), s.Spelling(s.Kid(node, 1))
	named := s.byName[name]
	if named == nil {
		return false
	}
	if strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") && len(named.globals) == 0 {
		return true // special methods come with their class
	}
	receiver := s.e.Value(s.File, object)
	if receiver.Kind != types.Instance || receiver.Class == nil {
		return false
	}
	if qualname := receiver.Class.Qualname; qualname == "builtins.str" || qualname == "builtins.bytes" {
		return s.Kind(object) == syntax.Str || s.Kind(object) == syntax.Bytes
	}
	if !receiver.Has(types.Self) || s.Text(object) != "self" || s.e.Classes.Owner(receiver, name) == nil {
		return false
	}
	for _, method := range s.answering(receiver.Class, named) {
		s.use(user, method.ID, schema.UseAttribute)
	}
	return true
}

// answering returns the methods of a name that an instance of a class, or of a subclass, may have.
func (s *source) answering(class *world.Class, named *namesakes) (methods []*definition) {
	if s.relatives[class] == nil {
		s.relatives[class] = map[int]bool{}
		for _, each := range append([]*world.Class{class}, s.subclasses[class]...) {
			for _, ancestor := range s.e.Classes.Order(each) {
				if members := s.methodsOf(ancestor); len(members) > 0 {
					s.relatives[class][members[0].OwnerID] = true
				}
			}
		}
	}
	for _, method := range named.methods {
		if s.relatives[class][method.OwnerID] {
			methods = append(methods, method)
		}
	}
	return methods
}

// notePart records what one node adds for parts: calls, and names that lead to no definition.
func (s *source) notePart(user *definition, node syntax.ID) {
	switch s.Kind(node) {
	case syntax.Call:
		s.noteCall(user, s.Kid(node, 0))
	case syntax.FunctionDef, syntax.ClassDef:
		for _, decorator := range python.Decorators(s.Tree, node) {
			s.noteCall(user, decorator)
		}
	case syntax.Name:
		s.noteRunner(user, node)
		if name := s.Spelling(node); s.ScopeAt(node).Lookup(name) == nil {
			s.noteUnbound(user, node, name)
		}
	case syntax.Attribute:
		s.noteRunner(user, node)
		if s.isImported(s.Kid(node, 0)) && python.IsRead(s.Tree, node) {
			for _, value := range s.e.Value(s.File, s.Kid(node, 0)).Alternatives() {
				if value.Kind == types.ModuleObject {
					s.noteMissing(user, node, value.Module, s.Text(s.Kid(node, 1)))
				}
			}
		}
	case syntax.Alias:
		if statement := s.Parent(node); s.Kind(statement) == syntax.ImportFrom {
			if d := s.bySymbol[s.ScopeAt(statement).Own(python.BoundName(s.Tree, node))]; d != nil {
				user = d
			}
			for _, module := range s.world.Sources(s.File, statement) {
				s.noteMissing(user, node, module, s.Text(s.Kid(node, 0)))
			}
		}
	case syntax.Str:
		// It may be the target of a patch, or the name of a file.
		if text, _ := s.StringValue(node); text != "" && len(text) < 200 && !strings.ContainsAny(text, " \n") {
			s.mention(user, node, path.Base(text), schema.MentionString, "")
			if dot := strings.LastIndexAny(text, ".:"); dot >= 0 {
				s.mention(user, node, text[dot+1:], schema.MentionString, "")
			}
		}
	default:
	}
}

func (s *source) mention(user *definition, node syntax.ID, name string, how schema.MentionKind, home string) {
	row := schema.Mention{Name: name, PartID: user.ID, How: how, Home: home, OnLoad: python.RunsOnLoad(s.Tree, node)}
	if !s.mentioned[row] {
		s.mentioned[row], s.mentions = true, append(s.mentions, row)
	}
}

func (s *source) noteUnbound(user *definition, node syntax.ID, name string) {
	how, home := schema.MentionMissing, s.file.Rel
	if s.Runtime.HasBuiltin(name) || strings.HasPrefix(name, "__") || s.world.StarSource(s.File, name) != nil {
		how = schema.MentionElsewhere
	}
	if len(s.Module.Stars) > 0 {
		home = ""
	}
	s.mention(user, node, name, how, home)
}

func (s *source) noteMissing(user *definition, node syntax.ID, module *world.Module, name string) {
	from := s.byFile[module.File()]
	if from == nil || from.Module.Own(name) != nil || s.world.StarSource(from.File, name) != nil {
		return
	}
	how, home := schema.MentionMissing, from.file.Rel
	if module.Child(name) != nil || strings.HasPrefix(name, "__") {
		how = schema.MentionElsewhere
	}
	if len(from.Module.Stars) > 0 {
		home = ""
	}
	s.mention(user, node, name, how, home)
}

// noteRunner records test code that may start a program.
func (s *source) noteRunner(user *definition, node syntax.ID) {
	if !s.top.InTest || s.Kind(node) == syntax.Attribute && s.Kind(s.Kid(node, 0)) != syntax.Name {
		return
	}
	name := s.Text(node)
	if symbol := s.ScopeAt(node).Lookup(name); symbol != nil && len(symbol.Bindings) > 0 && s.Kind(symbol.Bindings[0]) == syntax.Alias {
		if statement := s.Parent(symbol.Bindings[0]); s.Kind(statement) == syntax.ImportFrom {
			name = s.Text(s.Kid(statement, 0))
		}
	}
	if s.Runners.matches(name) {
		s.mention(user, node, "", schema.MentionProcess, "")
	}
}

// noteCall records what a call is known to run. A call that runs on loading is the file's own.
func (s *source) noteCall(user *definition, callee syntax.ID) {
	if python.RunsOnLoad(s.Tree, callee) {
		user = s.top
	}
	for _, value := range s.e.Value(s.File, callee).Alternatives() {
		switch {
		case value.Kind == types.FunctionObject && s.byFile[value.Func.File] != nil:
			d := s.byFile[value.Func.File].holderOf(value.Func.Node)
			if d.OwnerID != 0 {
				s.use(user, d.ID, schema.UseCall)
			}
			if d.Kind == schema.DefinesMethod && value.Func.Class != nil {
				for _, override := range s.answering(value.Func.Class, s.byName[d.Name]) {
					s.use(user, override.ID, schema.UseCall)
				}
			}
		case value.Kind == types.ClassObject && value.Class != nil:
			s.callMethods(user, value.Class, "__new__", "__init__", "__post_init__", "__attrs_post_init__", "__setattr__")
		case value.Kind == types.Instance && value.Class != nil:
			s.callMethods(user, value.Class, "__call__")
		}
	}
	// A decorated function is called although its value is the decorator's.
	if s.Kind(callee) == syntax.Name || s.isImported(callee) {
		for _, place := range s.e.Modules.Definitions(s.File, callee) {
			if d := s.definitionAt(place); d != nil {
				s.use(user, d.ID, schema.UseCall)
			}
		}
	}
}

// holderOf returns the definition whose text holds a node. Unlike userOf, it may be asked from another file's worker.
func (s *source) holderOf(node syntax.ID) *definition {
	holder := s.top
	for ; node != syntax.None && holder == s.top; node = s.Parent(node) {
		if world.IsDefinition(s.At(node)) {
			if d := s.definitionAt(s.At(node)); d != nil {
				holder = d
			}
		}
	}
	return holder
}

func (s *source) callMethods(user *definition, class *world.Class, names ...string) {
	for _, ancestor := range s.e.Classes.Order(class) {
		if ancestor.IsGap() {
			continue
		}
		if d := s.definitionAt(ancestor.Place); d != nil {
			s.use(user, d.ID, schema.UseCall)
			for _, method := range d.members {
				if slices.Contains(names, method.Name) {
					s.use(user, method.ID, schema.UseCall)
				}
			}
		}
	}
}
