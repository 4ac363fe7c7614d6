package infer

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Libraries applies what the data on libraries says.
type Libraries struct{ *Evaluator }

// KnownAncestors calls visit for each class of the order that the data on libraries describes, until it returns true.
func (e Libraries) KnownAncestors(class *world.Class, visit func(c *world.Class, known *library.Class) bool) bool {
	return slices.ContainsFunc(e.Classes.Order(class), func(c *world.Class) bool { return c.Known != nil && visit(c, c.Known) })
}

// AnswersAnyName reports whether a class's very purpose is to answer to names from outside the code, as a mock does.
func (e Libraries) AnswersAnyName(class *world.Class) bool {
	return e.KnownAncestors(class, func(_ *world.Class, known *library.Class) bool { return known.Anything })
}

func (e Libraries) openings(receiver *types.Type, name string) (found []Opening) {
	class, fetched := receiver.Class, receiver.Kind == types.Instance && !receiver.Has(types.Exact|types.Self)
	e.KnownAncestors(class, func(c *world.Class, known *library.Class) bool {
		if known.Anything {
			found = append(found, anyName(schema.OpenByDesign, c.Place)...)
		}
		if slices.ContainsFunc(known.Delegates, func(delegate string) bool { return e.delegateHas(c.File, delegate, name) }) {
			found = append(found, Opening{Kind: schema.OpenLibrary, Pattern: name, At: c.Place})
		}
		if f := e.registrant(known, name); f != nil {
			found = append(found, Opening{Kind: schema.OpenLibrary, Pattern: name, At: f.Mention(name)})
		}
		if known.Reads && receiver.Kind == types.Instance {
			found = append(found, anyName(schema.OpenReads, c.Place)...)
		}
		if fetched && len(known.ReadsWhen) > 0 {
			found = append(found, e.spreadOpenings(c, class, name)...)
		}
		if slices.ContainsFunc(known.OpenWhen, func(word string) bool { return e.mentionedBelow(class, c, word) }) {
			found = append(found, anyName(schema.OpenLibrary, class.Place)...)
		}
		return false
	})
	return found
}

// registrant returns a file of the project that may register a member of that name with a library's class, or nil.
func (e Libraries) registrant(known *library.Class, name string) *world.File {
	if len(known.Registrars) == 0 || name == "" {
		return nil
	}
	for _, role := range []python.Role{python.Quoted, python.Defined} {
		for _, f := range e.World.ProjectFilesWith(role, name) {
			if slices.ContainsFunc(known.Registrars, func(word string) bool { return f.Mentions(word) }) {
				return f
			}
		}
	}
	return nil
}

func (e Libraries) delegateHas(from *world.File, delegate, name string) bool {
	class, prefix, _ := strings.Cut(delegate, ":")
	object := e.Named(from, class)
	return name != "" && (object.Kind != types.ClassObject || object.Class == nil || e.Classes.ClassHas(object.Class, prefix+name))
}

// mentionedBelow reports whether a word stands in the body of a class, or of one between it and a base.
func (e Libraries) mentionedBelow(class, base *world.Class, word string) bool {
	return slices.ContainsFunc(e.Classes.Order(class), func(c *world.Class) bool {
		if c.IsGap() || e.Classes.Inherits(base, c) {
			return false
		}
		found := false
		c.File.Walk(c.Node, func(node syntax.ID) bool {
			found = found || e.isWord(c.File, node, word)
			// A method's decorators count, and its body only if the word is its name.
			method := c.File.Parent(node)
			return !found && (c.File.Kind(method) != syntax.FunctionDef || c.File.Kid(method, 1) == node || c.File.Text(c.File.Kid(method, 0)) == word)
		})
		return found
	})
}

// isWord reports whether a node is the word, or a constant defined with it.
func (e Libraries) isWord(f *world.File, node syntax.ID, word string) bool {
	switch f.Kind(node) {
	case syntax.Str:
		text, _ := f.StringValue(node)
		return text == word
	case syntax.Ident:
		return f.Text(node) == word
	case syntax.Name:
		return f.Text(node) == word || !f.Has(node, syntax.FlagStore) && slices.ContainsFunc(e.Modules.Definitions(f, node), func(p world.Place) bool {
			return p.File.Origin == schema.InProject && strings.Contains(p.File.Text(python.AssignedValue(p.File.Tree, p.Node)), word)
		})
	default:
		return false
	}
}

// tableKeys returns the names that a lazy module serves from the dictionaries listed for it.
func (e Libraries) tableKeys(f *world.File, tables []string) []string {
	var names []string
	for _, table := range tables {
		dot := strings.LastIndexByte(table, '.')
		parts := strings.Split(table[:dot], ".")
		modules, reached := e.World.Import(f, nil, parts)
		if reached < len(parts) {
			return anyPattern()
		}
		places := e.World.GlobalDefinitions(modules[0].File(), table[dot+1:], 0)
		if len(places) == 0 {
			return anyPattern()
		}
		keys, ok := python.StringList(places[0].File.Tree, python.AssignedValue(places[0].File.Tree, places[0].Node))
		if !ok {
			return anyPattern()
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

// FieldOwner returns the instance whose fields a call's keywords must name, going by what is known of
// a library; or nil. With lookup, a keyword may go on after `__`.
func (e Libraries) FieldOwner(callee *types.Type) (owner *types.Type, lookup bool) {
	if callee.Kind == types.FunctionObject && callee.Inner != nil && callee.Func.Class != nil && callee.Func.Class.Known != nil {
		if row := types.ArgAt(callee.Inner.Args, 0); row.Kind == types.Instance && slices.Contains(callee.Func.Class.Known.Lookups, callee.Func.Name) {
			return row, true
		}
	}
	if callee.Kind != types.ClassObject || !callee.Has(types.Exact) {
		return nil, false
	}
	class := callee.Class
	drops := e.KnownAncestors(class, func(c *world.Class, known *library.Class) bool {
		return known.Keywords == "dropped" && e.Classes.OwnerIn(e.Classes.Order(class), "__init__") == c &&
			!slices.ContainsFunc(known.RenamesWhen, func(word string) bool { return e.mentionedBelow(class, c, word) })
	})
	if drops {
		return types.Of(class, types.Exact), false
	}
	return nil, false
}
