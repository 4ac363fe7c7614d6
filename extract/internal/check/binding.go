package check

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// bindings looks at the names that a file spells in strings: in __all__, and in annotations; and at loops over what
// may be None.
func (o *observer) bindings() {
	f := o.file
	o.exports()
	advises := o.advice.annotations
	for i := range f.Scan() {
		holder := syntax.ID(i)
		if kind := f.Kind(holder); o.advice.alternatives && (kind == syntax.For || kind == syntax.CompFor) && !f.Has(holder, syntax.FlagAsync) && !f.IsDamaged(holder) {
			o.missingFromAlternative(f.Kid(holder, 1), f.Kid(holder, 1), "__iter__")
		}
		if annotation := guard.AnnotationOf(f, holder); annotation != syntax.None && (advises || isField(f, holder)) && !f.IsDamaged(holder) {
			quotedTypes(f.Tree, annotation, func(quoted syntax.ID) { o.quotedNames(holder, quoted, advises) })
		}
	}
}

// exports looks at each entry of __all__, which a star import of the module will ask for.
func (o *observer) exports() {
	f := o.file
	for _, entry := range exportedEntries(f) {
		name, _ := f.StringValue(entry)
		symbol := f.Module.Own(name)
		deleted := symbol != nil && symbol.Deleted && !symbol.Shared && f.IsUnboundAt(f.Module.End, symbol)
		if !deleted && o.world.FileHas(f, name) || o.world.Provides(f, f.Module, name, false) == f.Name+"."+name || o.world.ModuleOf(f).Child(name) != nil {
			continue
		}
		o.fail(schema.MissName, entry, name, func(q *inquiry) {
			q.Unbound, q.Raises = schema.BoundOnlyExported, "AttributeError"
			q.open(q.e.Dynamic.FileOpenings(f, name, true, nil)...)
			if q.lookIntoGlobal(f.Module, name); len(q.world.ModuleOf(f).Dirs()) > 0 {
				q.addMissingChild(q.world.ModuleOf(f), name)
			}
			q.findGuards(entry, syntax.None, name)
			q.askSpelling(name)
			w := q.world
			q.DidYouMean = func() string { return hint.Best(name, w.FileNames(f)) }
			if !deleted {
				q.ImportLine = func() string { return hint.ImportLine(w, f, name, "", true) }
			}
		})
	}
}

// exportedEntries returns the strings that the top level puts in __all__; none if any code may take one out again.
func exportedEntries(f *world.File) (entries []syntax.ID) {
	symbol := f.Module.Own("__all__")
	if symbol == nil || symbol.Deleted || f.IsNotebook() || f.Mentions("__all__.remove") || f.Mentions("__all__[") {
		return nil
	}
	for _, statement := range f.Kids(f.Root) {
		added, call := syntax.None, f.Kid(statement, 0)
		switch callee := f.Text(f.Kid(call, 0)); {
		case f.Kind(call) == syntax.Call && (callee == "__all__.extend" || callee == "__all__.append"):
			added = f.Kid(call, 1)
		case slices.Contains(symbol.Bindings, f.Kid(statement, 0)):
			added = f.Kid(statement, len(f.Kids(statement))-1)
		}
		f.Walk(added, func(node syntax.ID) bool {
			kind := f.Kind(node)
			if kind == syntax.Str && (node != added || f.Text(f.Kid(call, 0)) == "__all__.append") {
				entries = append(entries, node)
			}
			return kind == syntax.List || kind == syntax.Tuple || kind == syntax.BinOp && f.Op(node) == syntax.OpAdd
		})
	}
	return slices.DeleteFunc(entries, func(entry syntax.ID) bool {
		return slices.ContainsFunc(symbol.Bindings, func(binding syntax.ID) bool {
			return f.Nodes[binding].Start > f.Nodes[entry].Start && f.Kind(f.Parent(binding)) != syntax.AugAssign
		})
	})
}

// quotedTypes visits the strings of an annotation that stand for types.
func quotedTypes(t *syntax.Tree, annotation syntax.ID, visit func(syntax.ID)) {
	python.Walk(t, annotation, func(node syntax.ID) bool {
		if t.Kind(node) == syntax.Str {
			visit(node)
		}
		if t.Kind(node) != syntax.Subscript {
			return t.Kind(node) != syntax.Call
		}
		head := python.LastName(t, t.Kid(node, 0))
		if head == "Annotated" {
			quotedTypes(t, t.Kid(t.Kid(node, 1), 0), visit)
		}
		return head != "Annotated" && !strings.HasSuffix(head, "Literal")
	})
}

func isField(f *world.File, holder syntax.ID) bool {
	return f.Kind(holder) == syntax.AnnAssign && f.ScopeAt(holder).Kind == python.ClassScope
}

// quotedNames looks at the names in a string annotation. Only a model that resolves its fields is sure to need them.
func (o *observer) quotedNames(holder, quoted syntax.ID, advises bool) {
	f, scope := o.file, o.file.ScopeAt(quoted)
	text, _ := f.StringValue(quoted)
	tree, err := syntax.ParseExpression(text)
	if err != nil {
		return
	}
	var seen []string
	for i := range tree.Nodes {
		node := syntax.ID(i)
		name, member := tree.Text(node), python.LastName(tree, tree.Parent(node))
		// A plain word, or a letter, may be a description or the name of an array's axis.
		if tree.Kind(node) != syntax.Name || member == "" && (!python.LooksLikeClass(name) || name == strings.ToUpper(name)) || slices.Contains(seen, name) ||
			scope.Lookup(scope.Mangle(name)) != nil || o.world.Provides(f, scope, name, true) != "" || o.isLiteralValue(quoted) {
			continue
		}
		seen = append(seen, name)
		resolved := isField(f, holder) && o.resolvesField(holder)
		if !resolved && !advises {
			continue
		}
		o.fail(schema.MissName, quoted, name, func(q *inquiry) {
			q.Unbound = schema.BoundNowhere
			q.lookIntoGlobal(scope, name)
			q.findGuards(quoted, syntax.None, name)
			q.guards = slices.DeleteFunc(q.guards, func(g guard.Guard) bool { return g.Kind == schema.GuardAnnotation })
			// A model may be completed later, from the names of whichever module first uses it.
			if !resolved || q.world.ProjectIndex().Has(python.Defined, name) {
				q.guards = append(q.guards, guard.Guard{Kind: schema.GuardAnnotation, Line: q.Line})
			}
			if isField(f, holder) {
				q.supply(supply.With(q.e).RelatedModel(f.ClassAt(scope.Node), name))
			}
			q.askSpelling(name)
			q.suggestNames(scope, name, member)
		})
	}
}

// isLiteralValue reports whether a string is subscripted to Literal under another name.
func (o *observer) isLiteralValue(quoted syntax.ID) bool {
	f := o.file
	holder := f.Parent(quoted)
	if f.Kind(holder) == syntax.Tuple {
		holder = f.Parent(holder)
	}
	return f.Kind(holder) == syntax.Subscript && o.e.Value(f, f.Kid(holder, 0)).Literal == "Literal"
}

// resolvesField reports whether a library evaluates the annotation of a field before its class can be constructed.
func (o *observer) resolvesField(field syntax.ID) bool {
	f := o.file
	return !strings.HasPrefix(f.Text(f.Kid(field, 0)), "_") && !strings.Contains(f.Text(f.Kid(field, 1)), "ClassVar") &&
		slices.ContainsFunc(o.e.Classes.Order(f.ClassAt(f.ScopeAt(field).Node)), func(c *world.Class) bool { return c.Known != nil && c.Known.Resolves })
}
