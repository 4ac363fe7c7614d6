package python

import (
	"encoding/binary"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/hc/hc/extract/internal/syntax"
)

// Role is what a file does with a word.
type Role uint32

// Roles of a word.
const (
	// Defined is bound in a module or class, or stored on self.
	Defined Role = iota + 1
	// Stored is written to an object other than a method's own self.
	Stored
	Quoted
	// Keyworded is the name of a keyword argument.
	Keyworded
	// Inherited stands among a class's bases, or is given another name that might.
	Inherited
	// Constructed is a capitalised name that is called.
	Constructed
	// ClassNamed is the name of a class, in lower case.
	ClassNamed
	// Patched stands near a write whose name is computed.
	Patched
	// Patching is a function in which such a write stands.
	Patching
	// Registry is a capitalised name whose register method is used.
	Registry
	// Spread is a function that is called with `**`.
	Spread
	// Dynamic is one of the dynamic features below.
	Dynamic
	// Unparsed stands anywhere in a file that does not parse.
	Unparsed
)

// Dynamic features through which a file can supply names that it does not spell.
const (
	WritesComputedName = "setattr"
	ChangesSysPath     = "sys.path"
	ChangesSysModules  = "sys.modules"
	AddsImportHook     = "sys.meta_path"
	InstallsGettext    = "gettext.install"
	UsesBuiltins       = "builtins"
)

// Word is the hash of a name in a role. Collisions only ever make a name look better known.
type Word uint32

// WordOf returns the hash of a name in a role.
func WordOf(role Role, name string) Word {
	return Word(uint32(xxhash.Sum64String(name)) + uint32(role)*0x9E3779B1)
}

// Summary tells, without parsing a file again, whether it can matter to a failed lookup.
// It is a count, that many sorted words, and the top-level packages imported, joined by spaces.
type Summary []byte

// Len returns the number of words.
func (s Summary) Len() int {
	if len(s) < 4 {
		return 0
	}
	return int(binary.LittleEndian.Uint32(s))
}

// Word returns one word.
func (s Summary) Word(i int) Word { return Word(binary.LittleEndian.Uint32(s[4+4*i:])) }

// Has reports whether the file has the word.
func (s Summary) Has(word Word) bool {
	n := s.Len()
	i := sort.Search(n, func(i int) bool { return s.Word(i) >= word })
	return i < n && s.Word(i) == word
}

// Imports returns the top-level packages that the file imports, joined by spaces.
func (s Summary) Imports() []byte { return s[min(len(s), 4+4*s.Len()):] }

// Summarize parses a file and returns its summary.
func Summarize(src []byte) Summary {
	var summary Summary
	if syntax.Skim(src, func(t *syntax.Tree) { summary = SummarizeTree(t) }) == nil {
		return summary
	}
	text, err := syntax.Decode(src)
	if err != nil {
		text = string(src)
	}
	s := &summarizer{}
	for word := range strings.FieldsFuncSeq(text, notInName) {
		s.add(Unparsed, norm.NFKC.String(word))
	}
	return s.encode()
}

var summarizers = sync.Pool{New: func() any { return new(summarizer) }}

// SummarizeTree returns the summary of a file that is already parsed.
func SummarizeTree(t *syntax.Tree) Summary {
	s, _ := summarizers.Get().(*summarizer)
	defer summarizers.Put(s)
	s.tree, s.words, s.imports = t, s.words[:0], nil
	for i := range t.Nodes {
		s.node(syntax.ID(i))
	}
	scanWrites(t, s.write)
	s.tree = nil
	return s.encode()
}

type summarizer struct {
	tree    *syntax.Tree
	words   []Word
	imports []string
}

func (s *summarizer) add(role Role, name string) { s.words = append(s.words, WordOf(role, name)) }

func (s *summarizer) encode() Summary {
	slices.Sort(s.words)
	words := slices.Compact(s.words)
	slices.Sort(s.imports)
	imports := strings.Join(slices.Compact(s.imports), " ")
	out := binary.LittleEndian.AppendUint32(make([]byte, 0, 4+4*len(words)+len(imports)), uint32(len(words)))
	for _, word := range words {
		out = binary.LittleEndian.AppendUint32(out, uint32(word))
	}
	return append(out, imports...)
}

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
		if t.Op(node) == 0 {
			s.imports = append(s.imports, t.Text(t.Kid(t.Kid(node, 0), 0)))
		}
	case syntax.Keyword:
		s.add(Keyworded, t.Text(t.Kid(node, 0)))
	case syntax.Str:
		s.quoted(node)
	case syntax.Call:
		s.call(node)
	case syntax.Attribute:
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
	}
	if as := t.Kid(node, 1); as != syntax.None && t.Text(as) != first {
		s.add(Inherited, first)
	}
	s.add(Defined, BoundName(t, node))
}

func (s *summarizer) call(node syntax.ID) {
	t := s.tree
	switch name := CalleeName(t, node); {
	case LooksLikeClass(name):
		s.add(Constructed, name)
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
		slices.Contains([]string{"append", "insert", "extend", "update", "setdefault"}, LastName(t, parent))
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
