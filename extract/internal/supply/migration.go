package supply

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file compares a model with its migrations. Code that still assigns to a field which the model has lost
// is one more use of that field, and gives no other object the name.

// Has reports whether a receiver spells out a member, other than by assigning to a lost field.
func (e Finder) Has(receiver *types.Type, name string) bool {
	if receiver.Class == nil || receiver.Class.File.Origin != schema.InProject {
		return e.Evaluator.Members.Has(receiver, name)
	}
	owner := e.Classes.Owner(receiver, name)
	if owner == nil {
		return false
	}
	member := owner.Own()[name]
	return member == nil || member.Symbol != nil || !e.IsLostField(receiver, name)
}

// IsLostField reports whether the migrations give a model a field that its source no longer declares.
func (e Finder) IsLostField(receiver *types.Type, name string) bool {
	class := receiver.Class
	if class == nil || class.File.Origin != schema.InProject {
		return false
	}
	return e.Libraries.KnownAncestors(class, func(base *world.Class, known *library.Class) bool {
		if known.Naming == nil || known.Naming.Migrations == "" || e.Classes.Metaclass(class) != e.Classes.Metaclass(base) {
			return false
		}
		n, order := namer{e, base, known.Naming}, e.Classes.Order(class)
		return !slices.ContainsFunc(order, func(c *world.Class) bool { return c.IsGap() || givesEveryInstance(c, name) }) &&
			slices.ContainsFunc(order, func(c *world.Class) bool { return n.isMigrated(c, name) })
	})
}

// modelOpenings returns a receiver's openings. Neither a query nor a method's setattr makes up for a lost field.
func (e Finder) modelOpenings(receiver *types.Type, name string) []infer.Opening {
	openings := e.Dynamic.Openings(receiver, name)
	if !infer.HasOpening(openings, schema.OpenReads, schema.OpenSetattr) || !e.IsLostField(receiver, name) {
		return openings
	}
	mayDeclare := slices.ContainsFunc(e.Dynamic.Setattrs(receiver, name), func(o infer.Opening) bool {
		f := o.At.File
		method := f.ScopeAt(o.At.Node).Method()
		return f.Kind(o.At.Node) != syntax.Call || f.Text(f.Kid(o.At.Node, 1)) != "self" || method == nil || f.Text(f.Kid(method.Node, 0)) == "__init__"
	})
	return slices.DeleteFunc(openings, func(o infer.Opening) bool {
		return o.Kind == schema.OpenReads || o.Kind == schema.OpenSetattr && !mayDeclare
	})
}

// givesEveryInstance reports whether a class has a name other than through `self.name = ...` in an ordinary method.
func givesEveryInstance(c *world.Class, name string) bool {
	f, member := c.File, c.Own()[name]
	return member != nil && (member.Symbol != nil || slices.ContainsFunc(member.Writes, func(write python.Write) bool {
		method := f.ScopeAt(write.Node).Method()
		return method == nil || f.Text(write.Object) != "self" || f.Text(f.Kid(method.Node, 0)) == "__init__"
	}))
}

// isMigrated replays the migrations beside a model's module, and reports whether they leave it with a field.
func (n namer) isMigrated(model *world.Class, field string) bool {
	if model.File.Origin != schema.InProject || model.Scope == nil || model.Scope.Outer() != model.File.Module {
		return false
	}
	return *memo.In[namerCells](&model.Supplied).migrated.Get(field, func() *bool {
		has := false
		for _, f := range n.migrationsOf(model, field) {
			for i := range f.Scan() {
				if call := syntax.ID(i); f.Kind(call) == syntax.Call {
					has = n.after(f.At(call), model.Name, field, has)
				}
			}
		}
		return &has
	})
}

// migrationsOf returns, in order, those that may bear on a model's field.
func (n namer) migrationsOf(model *world.Class, field string) (files []*world.File) {
	// The fields of a model that the library does not manage change without a migration.
	if n.mentionsUnmanaged(model) {
		return nil
	}
	project := n.World.ProjectIndex()
	paths := slices.Concat(project.Files(python.Quoted, field), project.Files(python.Quoted, model.Name))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		folder := filepath.Dir(path)
		rest, inApp := strings.CutPrefix(model.File.Path, filepath.Join(filepath.Dir(folder), n.Models))
		if filepath.Base(folder) == n.Migrations && inApp && (rest == ".py" || strings.HasPrefix(rest, string(filepath.Separator))) {
			f := n.World.File(path)
			if f.File == nil || f.Err != nil {
				return nil
			}
			files = append(files, f)
		}
	}
	return files
}

func (n namer) mentionsUnmanaged(model *world.Class) bool {
	return slices.ContainsFunc(n.Classes.Order(model), func(c *world.Class) bool {
		if c.Scope == nil || c.File.Origin != schema.InProject {
			return false
		}
		return slices.ContainsFunc(c.File.Scopes, func(s *python.Scope) bool { return s.Outer() == c.Scope && s.Own(n.Managed) != nil })
	})
}

// after reports whether a model has a field after one operation. One that names both and is not known may remove it.
func (n namer) after(call world.Place, model, field string, has bool) bool {
	f := call.File
	var words []string
	for _, argument := range f.Kids(call.Node)[1:] {
		if f.Kind(argument) == syntax.Keyword {
			argument = f.Kid(argument, 1)
		}
		if text, ok := f.StringValue(argument); ok {
			words = append(words, text)
		} else if f.Kind(argument) == syntax.List {
			for _, pair := range f.Kids(argument) {
				if text, ok := f.StringValue(f.Kid(pair, 0)); ok && f.Kind(pair) == syntax.Tuple {
					words = append(words, text)
				}
			}
		}
	}
	if len(words) == 0 || !strings.EqualFold(words[0], model) {
		return has
	}
	operation, named := python.CalleeName(f.Tree, call.Node), slices.Contains(words[1:], field)
	switch {
	case slices.Contains(n.Replaces, operation):
		return named
	case !named:
		return has
	case operation == n.Renames:
		if to, ok := f.StringValue(python.KeywordValue(f.Tree, f.Kids(call.Node), "new_name")); ok {
			return to == field
		}
		return len(f.Kids(call.Node)) == 4 && f.Kind(f.Kid(call.Node, 3)) == syntax.Str && words[len(words)-1] == field
	default:
		return slices.Contains(n.Declares, operation)
	}
}

// isOnPastModel reports whether a store on an unknown object stands in a migration, which works on copies of the models.
func isOnPastModel(store infer.Store) bool {
	folder := filepath.Base(filepath.Dir(store.File.Path))
	for _, known := range library.Known().Class {
		if known.Naming != nil && known.Naming.Migrations == folder {
			return true
		}
	}
	return false
}

// mayBeOnClass reports whether a store could give a name to all instances at once.
func mayBeOnClass(store infer.Store) bool {
	return store.Write.Unplaced || store.Receiver.Some(func(t *types.Type) bool { return t.Kind == types.ClassObject })
}
