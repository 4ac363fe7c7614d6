package framework

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// Use is one place that has a framework look up a name.
type Use struct {
	Kind, Name string
	// From is the path of the file. At is the node, unless that is a template.
	From      string
	At        world.Place
	Line, Col int
	// Raises is the exception if the name is absent, and Optional is set if there is none.
	Raises   string
	Optional bool
	// Model is the class in which a field is sought, or that declares it.
	Model *world.Class

	// answer is what finding the use has shown already.
	answer Answer
	// fallback is the pattern of the names that are tried next.
	fallback string
}

// useFinder lists the uses in one file.
type useFinder struct {
	reader
	project *Names
	file    *world.File
	uses    []Use
}

// Uses returns the names that a Python file has looked up.
func (n *Names) Uses(e *infer.Evaluator, f *world.File) []Use {
	u := &useFinder{reader: reader{Evaluator: e}, project: n, file: f}
	object := lastPart(known().Settings.Object)
	for i := range f.Scan() {
		switch node := syntax.ID(i); f.Kind(node) {
		case syntax.Call:
			if len(f.Kids(node)) == 1 || f.IsDamaged(node) {
				continue
			}
			for _, each := range n.users[python.CalleeName(f.Tree, node)] {
				u.call(f.At(node), each)
			}
			u.query(f.At(node))
		case syntax.Attribute:
			if strings.HasSuffix(python.LastName(f.Tree, f.Kid(node, 0)), object) && python.IsRead(f.Tree, node) && !f.IsDamaged(node) {
				u.setting(f.At(node))
			}
		case syntax.ClassDef:
			if class := f.ClassAt(node); len(class.Arguments()) > 0 {
				u.attributes(class)
				u.form(class)
			}
		default:
		}
	}
	return u.uses
}

func (u *useFinder) add(node syntax.ID, use Use) {
	use.From, use.At = u.file.Path, u.file.At(node)
	use.Line, use.Col = u.file.Position(u.file.Nodes[node].Start)
	u.uses = append(u.uses, use)
}

// literals visits the strings that an expression spells out as its value.
func literals(at world.Place, visit func(text string, node syntax.ID)) {
	if kindOf(at) == syntax.IfExp {
		literals(kid(at, 1), visit)
		literals(kid(at, 2), visit)
	} else if text, _ := at.File.StringValue(at.Node); text != "" {
		visit(text, at.Node)
	}
}

func (u *useFinder) call(call world.Place, by user) {
	if !u.calls(call, by.call) || slices.ContainsFunc(by.Unless, func(parameter string) bool {
		at, _ := u.argument(call, library.Argument{Keyword: parameter})
		return at.Node != syntax.None
	}) {
		return
	}
	at, _ := u.argument(call, by.Argument)
	literals(at, func(text string, node syntax.ID) {
		if !strings.ContainsAny(text, by.Without) {
			u.add(node, Use{Kind: by.kind, Name: text, Raises: by.raises})
		}
	})
}

func (u *useFinder) setting(read world.Place) {
	data, owner, name := known().Settings, kid(read, 0), python.LastName(u.file.Tree, read.Node)
	if u.is(owner, data.Object) && len(u.Modules.Definitions(u.file, owner.Node)) == 1 && !infer.MayBe(data.Own, name) {
		u.add(kid(read, 1).Node, Use{Kind: kindSetting, Name: name, Raises: "AttributeError"})
	}
}

// attributes finds the names that a library reads from a class's body.
func (u *useFinder) attributes(class *world.Class) {
	for _, names := range known().Names {
		for _, attribute := range names.Attributes {
			literals(u.file.At(class.Assigned(attribute.Name)), func(text string, node syntax.ID) {
				if !u.Classes.InheritsNamed(class, attribute.Class) {
					return
				}
				use := Use{Kind: names.Kind, Name: text, Raises: names.Raises}
				if at := u.override(class, attribute.Class, attribute.Unless); at.File != nil {
					use.answer.open(schema.OpenUnused, at)
				} else if below := u.file.Inheritors()[class.Name]; len(below) > 0 {
					use.answer.open(schema.OpenUnused, u.file.At(below[0]))
				}
				for base, pattern := range attribute.Fallbacks {
					if u.Classes.InheritsNamed(class, base) {
						use.fallback = pattern
					}
				}
				u.add(node, use)
			})
		}
	}
}
