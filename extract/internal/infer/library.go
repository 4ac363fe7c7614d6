package infer

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

//go:embed libraries.toml
var librariesTOML string

// knowledge is libraries.toml, which explains each field.
type knowledge struct {
	Injected   []string
	Decorators struct {
		Transparent []string
		Properties  []string
		Fields      map[string]string
	}
	Functions struct {
		Fill, Opaque, Converts []string
		Attach                 []struct{ Method, Except string }
	}
	Aliases    map[string][]string
	ImportedAs map[string]string `toml:"imported-as"`
	Hooks      map[string]string
	Class      map[string]*classKnowledge
	Module     map[string]*moduleKnowledge
}

type classKnowledge struct {
	Closed      bool
	Anything    bool
	Reads       bool
	ReadsWhen   []string `toml:"reads-when-spread"`
	Bases       []string
	Members     []string
	Spelt       []string
	Templates   map[string]string
	OpenWhen    []string `toml:"open-when"`
	Attributes  map[string]string
	Results     map[string]string
	Keeps       []string
	Keywords    string
	RenamesWhen []string `toml:"renames-when"`
	Lookups     []string
}

type moduleKnowledge struct{ Tables []string }

var library = sync.OnceValue(func() *knowledge {
	known := &knowledge{}
	if err := toml.NewDecoder(strings.NewReader(librariesTOML)).DisallowUnknownFields().Decode(known); err != nil {
		panic(fmt.Sprintf("libraries.toml: %v", err))
	}
	return known
})

func libraryClass(c *Class) *classKnowledge { return c.known }

// knownAncestors calls visit for each class of the order that libraries.toml describes, until it returns true.
func (e *Evaluator) knownAncestors(class *Class, visit func(c *Class, known *classKnowledge) bool) bool {
	return slices.ContainsFunc(e.Order(class), func(c *Class) bool { return c.known != nil && visit(c, c.known) })
}

// named returns the top-level value with a dotted name, as seen from a file.
func (e *Evaluator) named(from *File, dotted string) *Type {
	parts := strings.Split(dotted, ".")
	modules, reached := e.world.Import(from, nil, parts[:len(parts)-1])
	if reached < len(parts)-1 {
		return unknown
	}
	return e.quick().Attribute(ModulesType(modules), parts[len(parts)-1])
}

// libraryType reads a type of libraries.toml for a receiver.
func (e *Evaluator) libraryType(from *File, text string, receiver *Type) *Type {
	name, argument, generic := strings.Cut(strings.TrimSuffix(text, "]"), "[")
	switch name {
	case "?":
		return unknown
	case "Row":
		return argAt(receiver.Args, 0)
	case "Self":
		return receiver.Class.instance(Inferred)
	}
	instance := e.instancesOf(e.named(from, name)).inferred()
	if generic && instance.Kind == Instance {
		var args []*Type
		for item := range strings.SplitSeq(argument, ", ") {
			args = append(args, e.libraryType(from, item, receiver))
		}
		if name == "builtins.tuple" {
			instance = instance.with(fixed)
		}
		return instance.withArgs(args)
	}
	return instance
}

func (e *Evaluator) libraryTypes(c *Class, texts []string) []*Type {
	types := make([]*Type, len(texts))
	for i, text := range texts {
		types[i] = e.libraryType(c.File, text, nil).without(Inferred)
	}
	return types
}

// libraryAttribute returns the value that a library gives an attribute, or nil. found is what the source says, if anything.
func (e *Evaluator) libraryAttribute(receiver *Type, name string, found *Type) (value *Type) {
	if found != nil && found.Kind != Unknown {
		return nil
	}
	e.knownAncestors(receiver.Class, func(c *Class, known *classKnowledge) bool {
		owner := e.owner(e.Order(receiver.Class), name)
		if known.Anything && owner == nil && !strings.HasPrefix(name, "__") {
			value = c.instance(0)
		} else if text := known.Attributes[name]; text != "" && (owner == nil || e.Inherits(c, owner)) {
			value = e.libraryType(c.File, text, receiver)
		} else if len(known.Keeps) > 0 && owner != nil && owner.assigned(name) != syntax.None {
			value = e.keptValue(e.Value(owner.File, owner.assigned(name)), known.Keeps, receiver)
		}
		return value != nil
	})
	return value
}

// keptValue returns a class attribute that the library leaves in place, tied to the receiver's class; or nil.
func (e *Evaluator) keptValue(assigned *Type, classes []string, receiver *Type) *Type {
	if assigned.Kind != Instance || !slices.ContainsFunc(classes, func(name string) bool { return e.inheritsNamed(assigned.Class, name) }) {
		return nil
	}
	return assigned.Class.instance(Inferred).withArgs([]*Type{receiver.Class.instance(Inferred)})
}

// libraryResult returns what a library's method gives, or nil.
func (e *Evaluator) libraryResult(callee *Type) *Type {
	owner := callee.Func.Class
	if owner == nil && callee.Func.File.Origin == Installed && slices.Contains(library().Functions.Opaque, callee.Func.Qualname()) {
		return unknown
	}
	if owner == nil || owner.known == nil || callee.Inner == nil || callee.Inner.Class == nil || owner.known.Results[callee.Func.Name] == "" {
		return nil
	}
	return e.libraryType(owner.File, owner.known.Results[callee.Func.Name], callee.Inner)
}

func (e *Evaluator) libraryOpenings(receiver *Type) []string {
	var reasons []string
	class, fetched := receiver.Class, receiver.Kind == Instance && !receiver.Has(Exact|Self)
	e.knownAncestors(class, func(c *Class, known *classKnowledge) bool {
		if known.Anything {
			reasons = append(reasons, OpenByDesign)
		}
		if known.Reads || fetched && slices.ContainsFunc(known.ReadsWhen, func(method string) bool { return e.world.ProjectIndex().Has(python.Spread, method) }) {
			reasons = append(reasons, OpenReads)
		}
		if slices.ContainsFunc(known.OpenWhen, func(word string) bool { return e.mentionedBelow(class, c, word) }) {
			reasons = append(reasons, OpenLibrary)
		}
		return false
	})
	return reasons
}

// mentionedBelow reports whether a word stands in the body of a class, or of one between it and a base.
func (e *Evaluator) mentionedBelow(class, base *Class, word string) bool {
	return slices.ContainsFunc(e.Order(class), func(c *Class) bool {
		if c.gap || e.Inherits(base, c) {
			return false
		}
		found := false
		python.Walk(c.File.Tree, c.Node, func(node syntax.ID) bool {
			found = found || e.spells(c.File, node, word)
			return !found && (c.File.Kind(node) != syntax.FunctionDef || c.File.Text(c.File.Kid(node, 0)) == word)
		})
		return found
	})
}

// spells reports whether a node is the word, or a constant defined with it.
func (e *Evaluator) spells(f *File, node syntax.ID, word string) bool {
	switch f.Kind(node) {
	case syntax.Str:
		text, _ := f.StringValue(node)
		return text == word
	case syntax.Ident:
		return f.Text(node) == word
	case syntax.Name:
		return f.Text(node) == word || !f.Has(node, syntax.FlagStore) && slices.ContainsFunc(e.Definitions(f, node), func(p Place) bool {
			return p.File.Origin == InProject && strings.Contains(p.File.Text(python.AssignedValue(p.File.Tree, p.Node)), word)
		})
	default:
		return false
	}
}

// librarySupplier returns the library class that gives a class a name at run time, or "".
func (e *Evaluator) librarySupplier(class *Class, name string, groups []*index.Group) (source string) {
	e.knownAncestors(class, func(c *Class, known *classKnowledge) bool {
		supplied := known.Attributes[name] != "" || e.listsMember(known, class, name, groups) ||
			slices.Contains(known.Spelt, "quoted") && groups[0].Has(python.Quoted, name) ||
			slices.Contains(known.Spelt, "keyword") && groups[0].Has(python.Keyworded, name)
		if supplied {
			source = c.Qualname
		}
		return supplied
	})
	return source
}

func (e *Evaluator) listsMember(known *classKnowledge, class *Class, name string, groups []*index.Group) bool {
	patterns := known.Members
	for template, pattern := range known.Templates {
		if groups[0].Has(python.Quoted, template) {
			patterns = append(slices.Clip(patterns), pattern)
		}
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool { return e.fitsTemplate(pattern, name, class, groups) })
}

// fitsTemplate matches a pattern in which {member} is a member of the class, and {class} any class's name in lower case.
func (e *Evaluator) fitsTemplate(pattern, name string, class *Class, groups []*index.Group) bool {
	before, rest, templated := strings.Cut(pattern, "{")
	if !templated {
		return python.Matches(pattern, name)
	}
	hole, after, _ := strings.Cut(rest, "}")
	for start := range name {
		if !python.Matches(before, name[:start]) {
			continue
		}
		for end := start + 1; end <= len(name); end++ {
			part := name[start:end]
			if python.Matches(after, name[end:]) && (hole == "member" && e.ClassHas(class, part) || hole == "class" && anyHas(groups, python.ClassNamed, part)) {
				return true
			}
		}
	}
	return false
}

// isExplained reports whether a file belongs to a library whose effects on the receiver are all listed.
func (e *Evaluator) isExplained(f *File, receiver *Type) bool {
	return receiver.Class != nil && e.knownAncestors(receiver.Class, func(c *Class, known *classKnowledge) bool {
		return known.Closed && topOf(c.File.Name) == topOf(f.Name)
	})
}

// librarySignature returns the constructor of a class that takes, by keyword, just the names that it has.
func (e *Evaluator) librarySignature(class *Class) (signature Signature, known bool) {
	e.knownAncestors(class, func(c *Class, about *classKnowledge) bool {
		initializer := e.owner(e.Order(class), "__init__")
		known = about.Keywords == "members" && c != class && !hasGap(e.Order(class)) && e.Inherits(c, initializer) &&
			!slices.ContainsFunc(e.Order(class), e.generatesInit) && len(e.Openings(class.instance(0), "")) == 0
		return known
	})
	if !known {
		return Signature{}, false
	}
	signature.Definition = class.Place
	for _, c := range e.Order(class) {
		for name := range c.Own() {
			if !strings.HasPrefix(name, "__") && keywordTarget(signature.Params, name) < 0 {
				signature.Params = append(signature.Params, Param{Name: name, Kind: syntax.ParamKeywordOnly})
			}
		}
	}
	slices.SortFunc(signature.Params, func(a, b Param) int { return strings.Compare(a.Name, b.Name) })
	return signature, true
}

// TakesMembers reports whether a signature's keywords are its class's members, which other code may add to.
func (s Signature) TakesMembers(e *Evaluator) bool {
	if s.Class == nil || s.Func != nil {
		return false
	}
	_, known := e.librarySignature(s.Class)
	return known
}

// tableKeys returns the names that a lazy module serves from the dictionaries listed for it.
func (e *Evaluator) tableKeys(f *File, tables []string) []string {
	var names []string
	for _, table := range tables {
		dot := strings.LastIndexByte(table, '.')
		parts := strings.Split(table[:dot], ".")
		modules, reached := e.world.Import(f, nil, parts)
		if reached < len(parts) {
			return anyName()
		}
		places := e.globalDefinitions(modules[0].File(), table[dot+1:], 0)
		if len(places) == 0 {
			return anyName()
		}
		keys, ok := python.StringList(places[0].File.Tree, python.AssignedValue(places[0].File.Tree, places[0].Node))
		if !ok {
			return anyName()
		}
		for _, key := range keys {
			// A key is a name, or module:name.
			if module, name, qualified := strings.Cut(key, ":"); !qualified {
				names = append(names, key)
			} else if module == f.Name {
				names = append(names, name)
			}
		}
	}
	return names
}

// UsualAlias returns the module that is commonly imported under a short name, or "".
func UsualAlias(name string) string { return library().ImportedAs[name] }

// StartUpHook returns the installed module that makes a top-level name importable from a .pth file, or "".
func StartUpHook(name string) string { return library().Hooks[name] }

// FieldOwner returns the instance whose fields a call's keywords must name, going by what is known of
// a library; or nil. With lookup, a keyword may go on after `__`.
func (e *Evaluator) FieldOwner(callee *Type) (owner *Type, lookup bool) {
	if callee.Kind == FunctionObject && callee.Inner != nil && callee.Func.Class != nil && callee.Func.Class.known != nil {
		if row := argAt(callee.Inner.Args, 0); row.Kind == Instance && slices.Contains(callee.Func.Class.known.Lookups, callee.Func.Name) {
			return row, true
		}
	}
	if callee.Kind != ClassObject || !callee.Has(Exact) {
		return nil, false
	}
	class := callee.Class
	drops := e.knownAncestors(class, func(c *Class, known *classKnowledge) bool {
		return known.Keywords == "dropped" && e.owner(e.Order(class), "__init__") == c &&
			!slices.ContainsFunc(known.RenamesWhen, func(word string) bool { return e.mentionedBelow(class, c, word) })
	})
	if drops {
		return class.instance(Exact), false
	}
	return nil, false
}

// FieldSupplier returns what may make a name a field of a class, other than its own use as a keyword in such a call; or "".
func (e *Evaluator) FieldSupplier(class *Class, name string, lookup bool) string {
	groups := e.world.groupsOf(class.File)
	if groups[0].Has(python.Quoted, name) || class.File.Origin == Installed && anyHas(groups, python.Quoted, name) {
		return "a string"
	}
	if !lookup {
		return ""
	}
	var lookups []string
	if e.knownAncestors(class, func(_ *Class, known *classKnowledge) bool {
		return e.listsMember(known, class, name, groups)
	}) {
		return "the library"
	}
	for _, known := range library().Class {
		lookups = append(lookups, known.Lookups...)
	}
	for _, f := range e.world.ProjectFilesWith(python.Keyworded, name) {
		for i := range f.Nodes {
			if node := syntax.ID(i); f.Kind(node) == syntax.Keyword && f.Text(f.Kid(node, 0)) == name && !slices.Contains(lookups, python.CalleeName(f.Tree, f.Parent(node))) {
				return f.Name
			}
		}
	}
	return ""
}

// mayConvert reports whether a validator or converter may keep something else in a field than it declares.
func (e *Evaluator) mayConvert(owner *Class, member *Member, declared *Type, receiver *Class) bool {
	f := owner.File
	if member.Symbol == nil || f.Stub || !e.rewritesBody(owner) {
		return false
	}
	converts := func(text string) bool {
		return slices.ContainsFunc(library().Functions.Converts, func(word string) bool { return strings.Contains(text, word) })
	}
	binding := member.Symbol.Bindings[0]
	if converts(f.Text(f.Parent(binding))) || slices.ContainsFunc(e.Definitions(f, python.Annotation(f.Tree, binding)), func(alias Place) bool {
		return alias.File.Kind(alias.Node) == syntax.Name && converts(alias.File.Text(alias.File.Parent(alias.Node)))
	}) {
		return true
	}
	isEnum := declared.some(func(t *Type) bool { return t.Class != nil && e.inheritsNamed(t.Class, "enum.Enum") })
	return slices.ContainsFunc(e.Order(receiver), func(c *Class) bool {
		if c.gap || c.File.Origin != InProject {
			return false
		}
		text := c.File.Text(c.Node)
		return isEnum && strings.Contains(text, "use_enum_values") ||
			strings.Contains(text, "validator(") && (strings.Contains(text, `"`+member.Name+`"`) || strings.Contains(text, "'"+member.Name+"'"))
	})
}

// libraryMakes reports whether a library that the project imports makes names of this shape for its users' classes.
func (w *World) libraryMakes(name string) bool {
	for class, known := range library().Class {
		for _, template := range known.Members {
			pattern := strings.ReplaceAll(strings.ReplaceAll(template, "{member}", "*"), "{class}", "*")
			if pattern != template && pattern != "*" && python.Matches(pattern, name) && slices.Contains(w.ProjectIndex().Imports(), topOf(class)) {
				return true
			}
		}
	}
	return false
}
