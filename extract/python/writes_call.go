package python

import (
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
)

// callWrite recognises the calls that set attributes.
func callWrite(t *syntax.Tree, call syntax.ID, emit func(Write)) {
	kids := t.Kids(call)
	callee, args := kids[0], kids[1:]
	switch name := LastName(t, callee); {
	case name == "setattr" && t.Kind(callee) == syntax.Attribute && t.Text(t.Kid(callee, 0)) != "builtins":
		patchWrite(t, call, "raising", emit)
	case name == "patch" || name == "object" && LastName(t, t.Kid(callee, 0)) == "patch":
		patchWrite(t, call, "create", emit)
	case (name == "setattr" || name == "__setattr__") && len(args) >= 3:
		emit(namedWrite(t, call, args[0], args[1], args[2]))
	case name == "__setattr__" && len(args) == 2 && t.Kind(callee) == syntax.Attribute:
		emit(namedWrite(t, call, t.Kid(callee, 0), args[0], args[1]))
	case name == "dataclass" && t.Kind(t.Kid(call, 1)) == syntax.Name:
		emit(Write{Node: call, Object: args[0], Pattern: "__init__"})
	case name == "add_to_class" && len(args) == 2 && t.Kind(callee) == syntax.Attribute && NamePattern(t, args[0]) != "*":
		emit(namedWrite(t, call, t.Kid(callee, 0), args[0], syntax.None))
	case name == "type" && len(args) == 3:
		classWrites(t, call, emit)
	case name == "exec" || name == "exec_" || name == "execfile":
		if t.Kind(callee) == syntax.Name && len(args) == 1 && enclosing(t, call, syntax.FunctionDef) == syntax.None {
			emit(Write{Node: call, Local: true, Pattern: "*"})
		}
	case strings.Contains(name, "register_"):
		// A name that is registered may become an attribute: `@register_accessor("geo")`.
		for _, argument := range args[:min(len(args), 2)] {
			if text, ok := t.StringValue(argument); ok && !strings.Contains(text, "*") {
				emit(Write{Node: argument, Object: callee, Pattern: text, Unplaced: true})
			}
		}
	}
}

func namedWrite(t *syntax.Tree, call, object, name, value syntax.ID) Write {
	return Write{Node: call, Object: object, Pattern: NamePattern(t, name), Namer: name, Value: value}
}

// patchWrite reads a test's patch of `"a.b.name"` or of `object, "name"`. A keyword lets it create the name.
func patchWrite(t *syntax.Tree, call syntax.ID, creates string, emit func(Write)) {
	write := namedWrite(t, call, t.Kid(call, 1), t.Kid(call, 2), syntax.None)
	if target := NamePattern(t, t.Kid(call, 1)); strings.Contains(target, ".") {
		write = Write{Node: call, Object: t.Kid(call, 0), Pattern: target[strings.LastIndexByte(target, '.')+1:], Unplaced: true}
	}
	write.Replaces = KeywordValue(t, t.Kids(call), creates) == syntax.None
	if !write.Computed() && write.Object != syntax.None {
		emit(write)
	}
}

// classWrites lists the members of a class that `type(name, bases, members)` makes on the spot.
func classWrites(t *syntax.Tree, call syntax.ID, emit func(Write)) {
	Walk(t, t.Kid(call, 3), func(node syntax.ID) bool {
		write, key := Write{Node: node, Object: t.Kid(call, 0), Unplaced: true}, t.Kid(node, 0)
		switch t.Kind(node) {
		case syntax.Pair:
			write.Pattern = NamePattern(t, key)
		case syntax.Keyword:
			write.Pattern = t.Text(key)
		default:
			return true
		}
		if !write.Computed() {
			emit(write)
		}
		return false
	})
}
