package python

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hc/hc/extract/internal/syntax"
)

func (s *summarizer) node(node syntax.ID) {
	t := s.tree
	switch t.Kind(node) {
	case syntax.Name:
		if t.Has(node, syntax.FlagStore) {
			s.binding(node)
		} else if name := t.Text(node); name == "builtins" || name == "__builtins__" {
			s.add(Dynamic, UsesBuiltins)
		}
	case syntax.FunctionDef:
		s.add(Defined, mangledAt(t, t.Kid(node, 0)))
	case syntax.ClassDef:
		s.add(Defined, t.Text(t.Kid(node, 0)))
		s.add(ClassNamed, strings.ToLower(t.Text(t.Kid(node, 0))))
		s.bases(t.Kid(node, 3))
	case syntax.Global:
		for _, ident := range t.Kids(node) {
			s.add(Defined, t.Text(ident))
		}
	case syntax.Alias:
		s.alias(node)
	case syntax.ImportFrom:
		s.imported(node, t.Kids(t.Kid(node, 0)))
		if t.Op(node) == 0 {
			s.imports = append(s.imports, t.Text(t.Kid(t.Kid(node, 0), 0)))
		}
	case syntax.Keyword:
		s.add(Keyworded, t.Text(t.Kid(node, 0)))
	case syntax.Str:
		s.quoted(node)
	case syntax.Call:
		s.call(node)
	case syntax.Param:
		if s.add(Parameter, t.Text(t.Kid(node, 0))); t.Op(node) == syntax.ParamVarKeywords {
			s.add(AnyKeyword, t.Text(t.Kid(t.Parent(t.Parent(node)), 0)))
		}
	case syntax.Attribute:
		if owner := LastName(t, t.Kid(node, 0)); owner != "" && owner != "self" {
			s.words = append(s.words, WordOfPair(owner, LastName(t, node)))
		}
		if feature := ImportSystemChange(t, node); feature != "" {
			s.add(Dynamic, feature)
		} else if owner := LastName(t, t.Kid(node, 0)); LastName(t, node) == "register" && LooksLikeClass(owner) {
			s.add(Registry, owner)
		}
	case syntax.DoubleStarred:
		s.add(Spread, CalleeName(t, t.Parent(node)))
	default:
	}
}

func (s *summarizer) binding(name syntax.ID) {
	t := s.tree
	if value := AssignedValue(t, name); IsAlias(t, value) {
		s.bases(value)
	}
	owner := t.Parent(name)
	for owner != syntax.None && t.Kind(owner) != syntax.FunctionDef && t.Kind(owner) != syntax.ClassDef {
		owner = t.Parent(owner)
	}
	if t.Kind(owner) != syntax.FunctionDef {
		s.add(Defined, mangledAt(t, name))
	}
}

// IsAlias reports whether an expression looks as if it only gives a class another name.
func IsAlias(t *syntax.Tree, value syntax.ID) bool {
	switch t.Kind(value) {
	case syntax.IfExp:
		return IsAlias(t, t.Kid(value, 1)) || IsAlias(t, t.Kid(value, 2))
	case syntax.Subscript:
		return IsAlias(t, t.Kid(value, 0))
	default:
		return LooksLikeClass(LastName(t, value))
	}
}

// LooksLikeClass reports whether a name is capitalised, leading underscores aside.
func LooksLikeClass(name string) bool {
	for _, first := range strings.TrimLeft(name, "_") {
		return !unicode.IsLower(first)
	}
	return false
}

func (s *summarizer) bases(node syntax.ID) {
	Walk(s.tree, node, func(each syntax.ID) bool {
		if name := LastName(s.tree, each); name != "" {
			s.add(Inherited, name)
		}
		return true
	})
}

func (s *summarizer) alias(node syntax.ID) {
	t := s.tree
	first := t.Text(t.Kid(t.Kid(node, 0), 0))
	if t.Kind(t.Parent(node)) == syntax.Import {
		s.imports = append(s.imports, first)
		s.imported(syntax.None, t.Kids(t.Kid(node, 0)))
	}
	if as := t.Kid(node, 1); as != syntax.None && t.Text(as) != first {
		s.add(Inherited, first)
	}
	s.add(Defined, BoundName(t, node))
}

func (s *summarizer) call(node syntax.ID) {
	t := s.tree
	name := CalleeName(t, node)
	switch s.add(Called, name); {
	case name == "type" && len(t.Kids(node)) == 4:
		s.bases(t.Kid(node, 2))
	case name == "install" && strings.Contains(t.Source, "gettext"):
		s.add(Dynamic, InstallsGettext)
	case name == "addsitedir" || name == "syspath_prepend":
		s.add(Dynamic, ChangesSysPath)
	}
}

// ImportSystemChange returns the dynamic feature that an Attribute node shows by changing the import system, or "".
func ImportSystemChange(t *syntax.Tree, attribute syntax.ID) string {
	if owner := LastName(t, t.Kid(attribute, 0)); owner != "sys" && owner != "_sys" {
		return ""
	}
	parent := t.Parent(attribute)
	changed := t.Has(attribute, syntax.FlagStore) || t.Kind(parent) == syntax.Subscript && t.Has(parent, syntax.FlagStore) ||
		slices.Contains([]string{"append", "insert", "extend", "update", "setdefault"}, LastName(t, parent)) ||
		t.Kid(parent, 1) == attribute && (CalleeName(t, parent) == "setitem" || CalleeName(t, parent) == "dict")
	if feature := "sys." + LastName(t, attribute); changed && (feature == ChangesSysPath || feature == ChangesSysModules || feature == AddsImportHook) {
		return feature
	}
	return ""
}

func notInName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Longer strings are prose or templates, not lists of names.
const longestNameList = 400

func (s *summarizer) quoted(node syntax.ID) {
	t := s.tree
	if n := &t.Nodes[node]; t.Kind(n.Parent) == syntax.ExprStmt || n.End-n.Start > longestNameList {
		return
	}
	text, _ := t.StringValue(node)
	if !strings.Contains(text, " ") {
		// An option such as --dry-run becomes the attribute dry_run.
		if option := strings.TrimLeft(text, "-"); strings.Contains(option, "-") {
			s.add(Quoted, strings.ReplaceAll(option, "-", "_"))
		}
		for _, rest, ok := strings.Cut(text, "%("); ok; _, rest, ok = strings.Cut(rest, "%(") {
			name, _, _ := strings.Cut(rest, ")")
			s.add(Quoted, "%("+name+")s")
		}
	} else if !listsNames(t, node) {
		return
	}
	for word := range strings.FieldsFuncSeq(text, notInName) {
		s.add(Quoted, word)
	}
}

// listsNames reports whether a string with spaces in it is used as a list of names, or as SQL that labels some.
func listsNames(t *syntax.Tree, node syntax.ID) bool {
	parent := t.Parent(node)
	callee := CalleeName(t, parent)
	return LastName(t, parent) == "split" || callee == "namedtuple" || callee == "text" || callee == "raw" ||
		strings.HasSuffix(callee, "Enum") || strings.HasSuffix(callee, "Flag")
}

func (s *summarizer) write(write Write) {
	own := WritesToSelf(s.tree, write)
	switch {
	case write.Replaces:
	case write.Computed():
		if !own && write.Object != syntax.None {
			s.computedWrite(write)
		}
	case own || write.Object == syntax.None:
		s.add(Defined, write.Pattern)
	default:
		s.add(Stored, write.Pattern)
	}
}

// computedWrite notes the classes and modules that a write with a computed name may be aimed at.
func (s *summarizer) computedWrite(write Write) {
	t := s.tree
	s.add(Dynamic, WritesComputedName)
	s.add(Patched, LastName(t, write.Object))
	for function := enclosing(t, write.Node, syntax.FunctionDef); function != syntax.None; function = enclosing(t, t.Parent(function), syntax.FunctionDef) {
		s.add(Patching, t.Text(t.Kid(function, 0)))
	}
	around := write.Node
	for t.Kind(around) != syntax.FunctionDef && t.Parent(around) != t.Root {
		around = t.Parent(around)
	}
	Walk(t, around, func(node syntax.ID) bool {
		if name := LastName(t, node); LooksLikeClass(name) {
			s.add(Patched, name)
		}
		return true
	})
}

// WritesToSelf reports whether a write goes to the first parameter of the method around it.
func WritesToSelf(t *syntax.Tree, write Write) bool {
	isSuper := CalleeName(t, write.Object) == "super"
	if t.Kind(write.Object) != syntax.Name && !isSuper {
		return false
	}
	for function := enclosing(t, write.Node, syntax.FunctionDef); function != syntax.None; function = enclosing(t, t.Parent(function), syntax.FunctionDef) {
		for i, param := range Params(t, function) {
			if isSuper || t.Text(t.Kid(param, 0)) == t.Text(write.Object) {
				return i == 0 && t.Kind(t.Parent(t.Parent(function))) == syntax.ClassDef && !HasDecorator(t, function, "staticmethod")
			}
		}
	}
	return false
}

// HasDecorator reports whether a definition has a decorator whose last name is this one.
func HasDecorator(t *syntax.Tree, definition syntax.ID, name string) bool {
	return slices.ContainsFunc(Decorators(t, definition), func(decorator syntax.ID) bool { return LastName(t, decorator) == name })
}
