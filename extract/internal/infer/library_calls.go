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

// This file applies what the data on libraries says about calls.

// entry returns what one of the tables says of a function, or of a method of a class, or "".
// The nearest class that has an entry gives it, but not for an override outside its library.
func (e Libraries) entry(fn *world.Function, class *world.Class, table func(*library.Calls) map[string]string) (text string) {
	if fn.Class == nil {
		if known := library.Known().Module[fn.File.Name]; known != nil && fn.Outer() == fn.File.Module {
			return table(&known.Calls)[fn.Name]
		}
		return ""
	}
	if class != nil {
		e.KnownAncestors(class, func(c *world.Class, known *library.Class) bool {
			if found := table(&known.Calls)[fn.Name]; found != "" && world.TopOf(c.File.Name) == world.TopOf(fn.File.Name) {
				text = found
			}
			return text != ""
		})
	}
	return text
}

func (e Libraries) chooseFor(callee *types.Type, arguments []Argument, table func(*library.Calls) map[string]string) *types.Type {
	fn := callee.Func
	u := use{from: fn.File, receiver: callee.Inner, params: fn.Params, arguments: arguments}
	var class *world.Class
	if callee.Inner != nil && len(fn.Params) > 0 {
		class, u.params = callee.Inner.Class, fn.Params[1:]
	}
	return e.choose(e.entry(fn, class, table), u)
}

// libraryResult returns what a library's function or method gives, or nil.
func (e Libraries) libraryResult(callee *types.Type, arguments []Argument) *types.Type {
	if fn := callee.Func; fn.Class == nil && fn.File.Origin == schema.Installed && slices.Contains(library.Known().Functions.Opaque, fn.Qualname()) {
		return types.Anything
	}
	return e.chooseFor(callee, arguments, func(c *library.Calls) map[string]string { return c.Results })
}

// specialResult returns what an operator or a constructor of a library's class gives, or nil.
func (e Libraries) specialResult(receiver *types.Type, method string, arguments []Argument) (result *types.Type) {
	e.KnownAncestors(receiver.Class, func(c *world.Class, known *library.Class) bool {
		if text := known.Results[method]; text != "" && e.definedInLibrary(receiver.Class, c, method) {
			result = e.choose(text, use{from: c.File, receiver: receiver, arguments: arguments})
		}
		return result != nil
	})
	if result != nil && receiver.Has(types.Maybe) {
		return flagInstances(result, types.Maybe)
	}
	return result
}

// definedInLibrary reports whether a class leaves a member as it is in the library of one of its ancestors.
func (e Libraries) definedInLibrary(class, ancestor *world.Class, name string) bool {
	owner := e.Classes.OwnerIn(e.Classes.Order(class), name)
	return owner == nil || e.Classes.Inherits(ancestor, owner) || ancestor.File.Origin == schema.Installed && world.TopOf(owner.File.Name) == world.TopOf(ancestor.File.Name)
}

// LambdaParameter returns what a library passes to the first parameter of a lambda that it is given, or nil.
func (e Libraries) LambdaParameter(f *world.File, param syntax.ID) *types.Type {
	lambda := f.Parent(f.Parent(param))
	if f.Kind(lambda) != syntax.Lambda || python.Params(f.Tree, lambda)[0] != param || f.Op(param) > syntax.ParamNormal {
		return nil
	}
	call := CallOf(f, lambda)
	if call == syntax.None || f.Kind(f.Kid(call, 0)) != syntax.Attribute || f.Kid(call, 1) != lambda && f.Kind(f.Kid(call, 1)) != syntax.Keyword || !library.Known().CallsBack(python.CalleeName(f.Tree, call)) {
		return nil
	}
	receiver := e.Value(f, f.Kid(f.Kid(call, 0), 0))
	passed := e.Quick().Members.Attribute(receiver, python.CalleeName(f.Tree, call)).Each(func(callee *types.Type) *types.Type {
		if callee.Kind != types.FunctionObject {
			return types.Anything
		}
		if value := e.chooseFor(callee, Arguments(f, call), func(c *library.Calls) map[string]string { return c.Passes }); value != nil {
			return likeReceiver(callee, value)
		}
		return types.Anything
	})
	return passed.OrUnknownIfNever()
}

// likeReceiver makes what comes from a method no more certain than its receiver.
func likeReceiver(callee, value *types.Type) *types.Type {
	if callee.Inner != nil && callee.Inner.Has(types.Maybe) {
		return flagInstances(value, types.Maybe)
	}
	return value
}

// OmittedKeywords returns those that a library's function takes although its declaration leaves them out.
func (e Libraries) OmittedKeywords(fn *world.Function) []string {
	return strings.Fields(e.entry(fn, fn.Class, func(c *library.Calls) map[string]string { return c.Omits }))
}

// Keywords returns all that a library's function takes as **kwargs; ok is false if the data does not say.
func (e Libraries) Keywords(fn *world.Function) (keywords []string, ok bool) {
	text := e.entry(fn, fn.Class, func(c *library.Calls) map[string]string { return c.Takes })
	for word := range strings.FieldsSeq(text) {
		name, prefix, members := strings.Cut(strings.TrimSuffix(word, "*"), ".")
		if !members {
			keywords = append(keywords, word)
			continue
		}
		instance := e.libraryType(fn.File, name, nil)
		if instance.Kind != types.Instance {
			return nil, false
		}
		methods, others := e.Members.MemberNames(instance)
		for _, c := range e.Classes.Order(instance.Class) {
			if c.IsGap() {
				return nil, false
			}
			others = append(others, e.Decorators.traitsOf(c).generated...)
		}
		for _, member := range append(methods, others...) {
			if keyword, found := strings.CutPrefix(member, prefix); found {
				keywords = append(keywords, keyword)
			}
		}
	}
	slices.Sort(keywords)
	return slices.Compact(keywords), text != ""
}

// subclassesElsewhere returns the subclasses that a library keeps in a package which its users need not import.
func (e Libraries) subclassesElsewhere(c *world.Class) (found []*world.Class) {
	if c.Known == nil {
		return nil
	}
	for _, name := range c.Known.Subclasses {
		if object := e.Named(c.File, name); object.Kind == types.ClassObject && object.Class != nil {
			found = append(found, object.Class)
		}
	}
	return found
}

// withFactory gives a new object the Row that the statements after it choose, as `conn.row_factory = sqlite3.Row` does.
func (e Libraries) withFactory(f *world.File, call syntax.ID, made *types.Type) *types.Type {
	if made.Kind != types.Instance || made.Class.Known == nil || made.Class.Known.Factory == "" {
		return made
	}
	attribute, row := made.Class.Known.Factory, types.ArgAt(made.Args, 0)
	var target, block syntax.ID
	switch parent := f.Parent(call); f.Kind(parent) {
	case syntax.Assign:
		target, block = f.Kid(parent, 0), f.Parent(parent)
	case syntax.WithItem:
		target, block = f.Kid(parent, 1), f.Kid(f.Parent(f.Parent(parent)), 1)
	default:
	}
	for _, write := range f.Writes().ByName[attribute] {
		if target != syntax.None && f.Text(write.Object) == f.Text(target) && f.Parent(f.Parent(write.Node)) == block && f.Nodes[write.Node].Start > f.Nodes[call].Start {
			row = e.Variables.instancesOf(e.Members.written(f, write)).Inferred()
		}
	}
	if row.Kind != types.Instance {
		return made
	}
	// Any other code that gets hold of the object may choose again.
	if e.mode == thorough && slices.ContainsFunc(e.Search.Stores(e.World.GroupsOf(), f.Runtime, attribute), func(store Store) bool {
		return e.Search.storedValue(store).Class != row.Class
	}) {
		row = types.Anything
	}
	return made.WithArgs([]*types.Type{row})
}
