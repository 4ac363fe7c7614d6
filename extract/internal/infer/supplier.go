package infer

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/index"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
)

// Ways in which other code may give a receiver a name that it lacks.
const (
	BySubclass            = "subclass"
	ByOpenSubclass        = "open subclass"
	ByOpenLibrarySubclass = "open subclass in a library"
	ByImplementer         = "implementer"
	ByDouble              = "test double"
	ByBinary              = "compiled code"
	ByStore               = "store"
	ByStoreOnUnknown      = "store on unknown receiver"
	ByComputedStore       = "computed store"
	ByQuoteAndSetattr     = "quoted beside a computed store"
	ByBrokenFile          = "word in a broken file"
	ByLibrary             = "library"
	ByBuiltinsStore       = "store on builtins"
	ByGettext             = "gettext.install"
)

// Supplier is one piece of code that may give a receiver a name.
type Supplier struct {
	How string
	// Source is the class, or the file, that does it.
	Source string
}

// Suppliers returns the first witness of each way in which other code may give one concrete receiver a name.
// The search ends early at a subclass that has it. The file is the one that asks.
func (e *Evaluator) Suppliers(from *File, receiver *Type, name string) []Supplier {
	e = e.quick()
	var found []Supplier
	add := func(how, source string) {
		if how != "" && !slices.ContainsFunc(found, func(s Supplier) bool { return s.How == how }) {
			found = append(found, Supplier{how, source})
		}
	}
	if receiver.Has(StandIn) {
		return nil
	}
	if source := e.subclassSupplier(receiver, name); source != "" {
		return []Supplier{{BySubclass, source}}
	}
	homes := e.homes(receiver)
	groups, r := e.World.groupsOf(homes...), runtimeOf(receiver)
	if receiver.Class != nil {
		if source := e.librarySupplier(receiver, name, groups); source != "" {
			return []Supplier{{ByLibrary, source}}
		}
		e.addHierarchySuppliers(add, receiver, name, groups)
		add(e.double(from, receiver, name))
	}
	add(e.compiledSupplier(homes, name))
	for _, store := range append(e.stores(groups, r, name), e.storesAmong(from, from.Writes().ByName[name])...) {
		add(e.reaches(store, receiver), store.file.Name)
	}
	for _, f := range e.patchers(from, receiver, homes, groups) {
		for _, store := range e.storesAmong(f, f.Writes().Computed) {
			if e.reaches(store, receiver) == ByStore && !addsNoNames(f, store.write) && !e.isExplained(f, receiver) && mayBe(e.writtenNames(f, store.write), name) {
				add(ByComputedStore, f.Name)
			}
		}
	}
	if e.GainsFromHelper(from, receiver, name) {
		add(ByComputedStore, "a helper")
	}
	for _, path := range groups[0].Files(python.Quoted, name) {
		if slices.Contains(groups[0].Files(python.Dynamic, python.WritesComputedName), path) {
			add(ByQuoteAndSetattr, e.World.Project.ModuleName(path))
		}
	}
	for _, path := range groups[0].Files(python.Unparsed, name) {
		add(ByBrokenFile, e.World.Project.ModuleName(path))
	}
	return found
}

// subclassSupplier returns a class that the receiver may really be, and that has a name; or "".
func (e *Evaluator) subclassSupplier(receiver *Type, name string) string {
	if receiver.Class == nil || receiver.Has(Exact) {
		return ""
	}
	supplies := func(subclass *Class) bool {
		if receiver.Kind == Super {
			return e.owner(e.orderAfter(subclass, receiver.Class), name) != nil
		}
		return e.Owner(&Type{Kind: receiver.Kind, Class: subclass}, name) != nil
	}
	// The class's own file often has the answer, and then the project need not be searched.
	if home := receiver.Class.File; home.Origin != InStdlib {
		for _, subclass := range home.Inheritors()[receiver.Class.Name] {
			if home.Kind(subclass) == syntax.ClassDef && e.Inherits(home.ClassAt(subclass), receiver.Class) && supplies(home.ClassAt(subclass)) {
				return home.ClassAt(subclass).Qualname
			}
		}
	}
	subclasses := e.Subclasses(receiver.Class)
	if i := slices.IndexFunc(subclasses, supplies); i >= 0 {
		return subclasses[i].Qualname
	}
	return stdlibSupplier(receiver.Class, name)
}

func (e *Evaluator) addHierarchySuppliers(add func(how, source string), receiver *Type, name string, groups []*index.Group) {
	if receiver.Has(Exact) {
		return
	}
	if e.IsProtocol(receiver.Class) && receiver.Class.File.Origin != InStdlib {
		if class := e.implementer(receiver.Class, name, e.World.Everywhere(receiver.Class.File.Runtime)); class != nil {
			add(ByImplementer, class.Qualname)
		}
	}
	for _, subclass := range e.Subclasses(receiver.Class) {
		other := &Type{Kind: receiver.Kind, Class: subclass}
		if receiver.Kind == Super && hasGap(e.orderAfter(subclass, receiver.Class)) ||
			receiver.Kind != Super && (len(e.Openings(other, name)) > 0 || e.librarySupplier(other, name, groups) != "") {
			if subclass.File.Origin != InProject || receiver.Class.File.Name == "builtins" {
				add(ByOpenLibrarySubclass, subclass.Qualname)
				continue
			}
			add(ByOpenSubclass, subclass.Qualname)
			return
		}
	}
}

// double looks, in a file of tests, for a class of its own that has a name and may stand in for a declared one.
func (e *Evaluator) double(from *File, receiver *Type, name string) (how, source string) {
	if !from.isTest() || receiver.Kind != Instance || receiver.Has(Exact|Self) || receiver.Class.File == from || !e.TakesAttributes(receiver) {
		return "", ""
	}
	for _, scope := range from.Scopes {
		if scope.Kind == python.ClassScope && from.ClassAt(scope.Node).Own()[name] != nil && !strings.HasPrefix(name, "test") {
			return ByDouble, from.ClassAt(scope.Node).Qualname
		}
	}
	return "", ""
}

func (f *File) isTest() bool {
	base := filepath.Base(f.Path)
	return strings.HasPrefix(base, "test") || strings.HasSuffix(base, "_test.py") || base == "conftest.py"
}

// Mocked reports whether an expression may be a mock: the file patches a name in it, or is a test that
// reads what only a mock has.
func (e *Evaluator) Mocked(f *File, expression syntax.ID, name string) bool {
	for node := expression; node != syntax.None; node = f.Kid(node, 0) {
		if slices.ContainsFunc(f.Writes().ByName[python.LastName(f.Tree, node)], func(w python.Write) bool { return w.Replaces }) {
			return true
		}
	}
	if name == "" || strings.HasPrefix(name, "_") || !f.isTest() && !strings.Contains(f.Source, "mock") {
		return false
	}
	return e.ClassHas(f.Runtime.class("unittest.mock.AsyncMock"), name)
}

// compiledSupplier looks for a name in the compiled code beside a stub, as stubs leave things out.
func (e *Evaluator) compiledSupplier(homes []*File, name string) (how, source string) {
	for _, f := range homes {
		if f == nil || !f.Stub || f.Origin == InStdlib || e.World.twin(f) != nil {
			continue
		}
		if bytes.Contains(f.binary(), []byte(name+"\x00")) {
			return ByBinary, f.Name
		}
	}
	return "", ""
}

// patchers returns the files whose writes with computed names may be aimed at a receiver.
func (e *Evaluator) patchers(from *File, receiver *Type, homes []*File, groups []*index.Group) []*File {
	files := append([]*File{from}, homes...)
	var names []string
	switch {
	case receiver.Kind == ModuleObject:
		names = []string{receiver.Module.Name[strings.LastIndexByte(receiver.Module.Name, '.')+1:]}
	case receiver.Class != nil:
		for _, c := range e.Order(receiver.Class) {
			if c == receiver.Class || !c.IsGap() && c.File.Name != "builtins" {
				names = append(names, c.Name)
			}
		}
	}
	for _, name := range names {
		files = append(files, e.World.filesWith(groups, runtimeOf(receiver), python.Patched, name)...)
	}
	return slices.DeleteFunc(files, func(f *File) bool { return f == nil || f.File == nil || f.Stub })
}

// NameSuppliers returns what may give a file a global name that it does not bind.
func (e *Evaluator) NameSuppliers(f *File, name string) []Supplier {
	e = e.quick()
	if slices.Contains(library().Injected, name) {
		return []Supplier{{ByLibrary, "the host program"}}
	}
	var found []Supplier
	groups := e.World.groupsOf(f)
	for _, store := range append(e.stores(groups, f.Runtime, name), e.storesAmong(f, f.Writes().ByName[name])...) {
		switch {
		case isBuiltins(store):
			found = append(found, Supplier{ByBuiltinsStore, store.file.Name})
		case store.receiver.some(func(t *Type) bool { return t.Kind == ModuleObject && t.Module.File() == f }):
			found = append(found, Supplier{ByStore, store.file.Name})
		}
	}
	for _, patcher := range e.World.ProjectFilesWith(python.Dynamic, python.UsesBuiltins) {
		for _, store := range e.storesAmong(patcher, patcher.Writes().Computed) {
			if isBuiltins(store) && mayBe(e.writtenNames(patcher, store.write), name) {
				found = append(found, Supplier{ByComputedStore, patcher.Name})
			}
		}
		if strings.Contains(patcher.Source, "__builtins__[") && slices.Contains(groups[0].Files(python.Quoted, name), patcher.Path) {
			found = append(found, Supplier{ByBuiltinsStore, patcher.Name})
		}
	}
	if name == "_" || strings.HasSuffix(name, "gettext") {
		for _, path := range groups[0].Files(python.Dynamic, python.InstallsGettext) {
			found = append(found, Supplier{ByGettext, e.World.Project.ModuleName(path)})
		}
	}
	for _, path := range groups[0].Files(python.Unparsed, name) {
		if slices.Contains(groups[0].Files(python.Unparsed, "builtins"), path) {
			found = append(found, Supplier{ByBrokenFile, e.World.Project.ModuleName(path)})
		}
	}
	return found
}

func isBuiltins(store Store) bool {
	return strings.Contains(store.file.Text(store.write.Object), "builtin") ||
		store.receiver.some(func(t *Type) bool { return t.Kind == ModuleObject && t.Module.Name == "builtins" })
}
