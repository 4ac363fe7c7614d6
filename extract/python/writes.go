package python

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
)

// Write is a place that gives an object an attribute, or a namespace a name.
type Write struct {
	// Node is the Attribute, Subscript or Call that writes.
	Node syntax.ID
	// Object is what is written to. None means the namespace of the module, or with Local of the scope.
	Object syntax.ID
	Local  bool
	// Pattern is the name, with `*` for each part that is computed.
	Pattern string
	// Namer is the expression that computes the name, or the mapping that holds the names.
	Namer syntax.ID
	// Value is the value given, where an expression spells it out and Node is not an Attribute.
	Value syntax.ID
	// Replaces is set for a mock's patch, which fails unless the attribute is there already.
	Replaces bool
	// Unplaced is set when no expression is the object written to, so that Object says nothing.
	Unplaced bool
}

// Computed reports whether the name is not spelt out.
func (w Write) Computed() bool { return strings.Contains(w.Pattern, "*") }

// Writes holds a file's writes, in source order.
type Writes struct {
	All      []Write
	ByName   map[string][]Write
	Computed []Write
}

// Writes lists the places where the file sets attributes.
func (f *File) Writes() *Writes {
	f.writesOnce.Do(func() {
		w := &f.writes
		scanWrites(f.Tree, func(write Write) { w.All = append(w.All, write) })
		slices.SortStableFunc(w.All, func(a, b Write) int { return int(f.Nodes[a.Node].Start) - int(f.Nodes[b.Node].Start) })
		w.ByName = map[string][]Write{}
		for _, write := range w.All {
			if write.Computed() {
				w.Computed = append(w.Computed, write)
			} else {
				w.ByName[write.Pattern] = append(w.ByName[write.Pattern], write)
			}
		}
	})
	return &f.writes
}

// Within returns the writes that lie inside a node.
func (f *File) Within(node syntax.ID) []Write {
	all := f.Writes().All
	at := func(offset uint32) int {
		i, _ := slices.BinarySearchFunc(all, offset, func(w Write, offset uint32) int { return int(f.Nodes[w.Node].Start) - int(offset) })
		return i
	}
	return all[at(f.Nodes[node].Start):at(f.Nodes[node].End)]
}

func scanWrites(t *syntax.Tree, emit func(Write)) {
	for i := range t.Nodes {
		node := syntax.ID(i)
		switch t.Nodes[i].Kind {
		case syntax.Attribute:
			// `x.n += 1` needs n to be there already.
			if t.Has(node, syntax.FlagStore) && t.Kind(t.Parent(node)) != syntax.AugAssign {
				attributeWrite(t, node, emit)
			}
		case syntax.Call:
			callWrite(t, node, emit)
		default:
			continue
		}
		if object, local, ok := namespaceOwner(t, node); ok {
			namespaceWrite(t, node, Write{Object: object, Local: local}, emit)
		}
	}
}

func attributeWrite(t *syntax.Tree, node syntax.ID, emit func(Write)) {
	write := Write{Node: node, Object: t.Kid(node, 0), Pattern: mangledAt(t, t.Kid(node, 1))}
	if write.Pattern == "__dict__" || write.Pattern == "__class__" {
		value := AssignedValue(t, node)
		// Taking over the state of a peer brings no new names.
		// Nor does a new class for a local variable, which the control flow follows.
		if strings.Contains(t.Text(value), "__dict__") || write.Pattern == "__class__" && isLocal(t, write.Object) {
			return
		}
		write.Pattern, write.Namer = "*", value
	}
	emit(write)
}

// isLocal reports whether a node is a name inside a function, and not one of its parameters.
func isLocal(t *syntax.Tree, name syntax.ID) bool {
	function := enclosing(t, name, syntax.FunctionDef)
	return t.Kind(name) == syntax.Name && function != syntax.None &&
		!slices.ContainsFunc(Params(t, function), func(param syntax.ID) bool { return t.Text(t.Kid(param, 0)) == t.Text(name) })
}

func mangledAt(t *syntax.Tree, ident syntax.ID) string {
	name := t.Text(ident)
	if !strings.HasPrefix(name, "__") {
		return name
	}
	return mangle(t.Text(t.Kid(enclosing(t, t.Parent(t.Parent(ident)), syntax.ClassDef), 0)), name)
}

// enclosing returns the nearest node of a kind at or above node.
func enclosing(t *syntax.Tree, node syntax.ID, kind syntax.Kind) syntax.ID {
	for node != syntax.None && t.Kind(node) != kind {
		node = t.Parent(node)
	}
	return node
}

// namespaceOwner recognises `x.__dict__`, `vars(x)`, `globals()` and `locals()`.
func namespaceOwner(t *syntax.Tree, node syntax.ID) (object syntax.ID, local, ok bool) {
	if t.Kind(node) == syntax.Attribute {
		return t.Kid(node, 0), false, LastName(t, node) == "__dict__" && !t.Has(node, syntax.FlagStore)
	}
	if t.Kind(t.Kid(node, 0)) != syntax.Name {
		return syntax.None, false, false
	}
	switch name := CalleeName(t, node); name {
	case "vars", "locals", "globals":
		return t.Kid(node, 1), t.Kid(node, 1) == syntax.None && name != "globals", true
	default:
		return syntax.None, false, false
	}
}

// namespaceWrite looks at what is done with a namespace's dictionary.
func namespaceWrite(t *syntax.Tree, namespace syntax.ID, write Write, emit func(Write)) {
	parent := t.Parent(namespace)
	write.Node, write.Pattern = parent, "*"
	switch t.Kind(parent) {
	case syntax.Subscript:
		if t.Has(parent, syntax.FlagStore) {
			write.Namer, write.Value = t.Kid(parent, 1), AssignedValue(t, parent)
			write.Pattern = NamePattern(t, write.Namer)
			emit(write)
		}
	case syntax.Attribute:
		if IsCallee(t, parent) {
			dictionaryWrite(t, t.Parent(parent), write, emit)
		}
	case syntax.Assign, syntax.AugAssign, syntax.AnnAssign:
		writesThrough(t, t.Kid(parent, 0), namespace, write, emit)
	case syntax.Call, syntax.Keyword:
		// A module's namespace handed to a function may come back with anything in it.
		reads := slices.Contains([]string{"eval", "list", "sorted", "dict", "set", "len", "print", "format_map", "__import__", "get_type_hints", "update"}, CalleeName(t, parent))
		if write.Object == syntax.None && !reads || CalleeName(t, parent) == "exec" {
			emit(write)
		}
	default:
	}
}

// writesThrough follows a local variable that holds a namespace. Any other holder may add any name.
func writesThrough(t *syntax.Tree, variable, namespace syntax.ID, write Write, emit func(Write)) {
	if LastName(t, variable) == "__dict__" {
		return
	}
	function := enclosing(t, namespace, syntax.FunctionDef)
	if t.Kind(variable) != syntax.Name || function == syntax.None {
		emit(write)
		return
	}
	Walk(t, function, func(node syntax.ID) bool {
		if t.Kind(node) == syntax.Name && node != variable && t.Text(node) == t.Text(variable) {
			if kind := t.Kind(t.Parent(node)); kind != syntax.Assign && kind != syntax.AugAssign && kind != syntax.AnnAssign {
				namespaceWrite(t, node, write, emit)
			}
		}
		return true
	})
}

func dictionaryWrite(t *syntax.Tree, call syntax.ID, write Write, emit func(Write)) {
	write.Node = call
	switch CalleeName(t, call) {
	case "setdefault", "__setitem__":
		write.Namer, write.Value = t.Kid(call, 1), t.Kid(call, 2)
		write.Pattern = NamePattern(t, write.Namer)
		emit(write)
	case "update":
		for _, argument := range t.Kids(call)[1:] {
			names, spelt := StringList(t, argument)
			if t.Kind(argument) == syntax.Keyword {
				names, spelt = []string{t.Text(t.Kid(argument, 0))}, true
			}
			if write.Namer = argument; !spelt {
				names = []string{"*"}
			}
			for _, write.Pattern = range names {
				emit(write)
			}
		}
	}
}

// NamePattern returns the strings that an expression can be, with `*` for each computed part.
func NamePattern(t *syntax.Tree, node syntax.ID) string {
	switch t.Kind(node) {
	case syntax.Str:
		text, _ := t.StringValue(node)
		return text
	case syntax.FString:
		return strings.Join(t.StringParts(node), "*")
	case syntax.BinOp:
		if t.Op(node) == syntax.OpAdd {
			return NamePattern(t, t.Kid(node, 0)) + NamePattern(t, t.Kid(node, 1))
		}
		if text, ok := t.StringValue(t.Kid(node, 0)); ok && t.Op(node) == syntax.OpMod {
			return templatePattern(text, "%", "sdr")
		}
	case syntax.Call:
		if text, ok := t.StringValue(t.Kid(t.Kid(node, 0), 0)); ok && CalleeName(t, node) == "format" {
			return templatePattern(text, "{", "}")
		}
	default:
	}
	return "*"
}

// templatePattern keeps the text before a template's first field and after its last.
func templatePattern(template, opener, closers string) string {
	first, last := strings.Index(template, opener), strings.LastIndex(template, opener)
	if first < 0 {
		return template
	}
	rest := template[last:]
	if strings.HasPrefix(rest, "%(") {
		_, rest, _ = strings.Cut(rest, ")")
	}
	end := strings.IndexAny(rest, closers)
	if end < 0 {
		return template[:first] + "*"
	}
	return template[:first] + "*" + rest[end+1:]
}

// Matches reports whether a name fits a pattern in which `*` stands for any text.
func Matches(pattern, name string) bool {
	head, rest, wild := strings.Cut(pattern, "*")
	if !wild {
		return pattern == name
	}
	name, ok := strings.CutPrefix(name, head)
	for ok {
		if head, rest, wild = strings.Cut(rest, "*"); !wild {
			return strings.HasSuffix(name, head)
		}
		_, name, ok = strings.Cut(name, head)
	}
	return false
}
