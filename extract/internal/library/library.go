// Package library holds what hc knows about libraries that their source does not show to a reader who does
// not run it: one file in data for each. Names are those under which a class or function is defined, not those
// that it is imported by.
//
// A type is written as an annotation is, with dotted names or the short ones of Types. Besides:
//
//	?          anything
//	Self       the receiver's class
//	Row, Item  the receiver's first and last type argument; Leaf is the Item of its innermost Item
//	exact T    T and no subclass
//	maybe T    an alternative that counts only for the names that it has
//
// Where a type depends on the arguments, it is a list of cases, one on each line:
//
//	nrows is 1 | absent and squeeze is absent -> Axes
//	1 is builtins.slice -> Self
//	?
//
// A condition names a parameter, a position or self. It asks for a class, a literal, `several` (a number above 1),
// `absent`, or ? for any argument. As with overloads, the value is that of the first case that surely holds, or of
// any before it that may. If none can, the source decides.
package library

import (
	"bytes"
	"embed"
	"fmt"
	"reflect"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed data/*.toml
var files embed.FS

// Data is what the files say, merged. Their keys are these fields' names in lower case, unless a tag gives another.
type Data struct {
	// Injected holds the names that a host program puts among the builtins of the code that it runs.
	Injected []string
	// InjectedInto holds such names for the files whose names match a pattern.
	InjectedInto map[string][]string `toml:"injected-into"`
	Notebook     struct {
		// Names are those that IPython defines, and Hosts has more by a kernel's name or a key of the notebook's metadata.
		Names []string
		Hosts map[string][]string
		// Modules are there wherever the notebook is meant to run. Importers let it import other notebooks.
		Modules, Importers []string
	}
	Decorators struct {
		// Transparent ones leave the parameters and the result alone.
		Transparent []string
		// Renames ones do too, but also take the keywords that their arguments quote, or that a function passed to them takes.
		Renames []string
		// Aliases give a class a member for each of these prefixes and each string in their arguments.
		Aliases map[string][]string
		// Properties make a method into an attribute. So does any decorator named cached_property.
		Properties []string
		// Resolvers call a method with any object as self.
		Resolvers []string
		// Tasks make a function into an object whose methods, as listed here, call it. With bind=True it also gets that object.
		Tasks map[string]map[string]Forward
		// Fields make a constructor from a class's annotations: "attrs" by its rules, "other" by rules unknown.
		Fields map[string]string
	}
	Functions struct {
		// Fill, by last name, give any attribute to an object that is passed to them.
		Fill []string
		// Maps, by last name, give any attribute to the class that is their first argument, wherever they are called.
		Maps []string
		// Opaque ones make a class that has more than their declaration says.
		Opaque []string
		// Converts holds words that, in a field's declaration, make it hold another class than its annotation names.
		Converts []string
		// AnyKeyword holds packages of the standard library whose **kwargs take more than their stubs list.
		AnyKeyword []string `toml:"any-keyword"`
		// Needs gives the special method that their first argument must have, or after a `*` each positional one.
		Needs map[string]string
		// Forwards holds those that call a function which they are given, with arguments that they are given.
		Forwards map[string]Forward
		// Attach holds methods that get the class in whose body their object stands, outside the package Except.
		Attach []struct{ Method, Except string }
	}
	// Strict holds the modules of the standard library whose operators take just the operands that they declare.
	Strict []string
	// Abstract holds the abstract methods of the standard library's classes, which its table does not mark.
	Abstract map[string][]string
	// Aliases holds the other names under which a class of the standard library is used as a base.
	Aliases map[string][]string
	// ImportedAs serves the import line that is offered for a missing name.
	ImportedAs map[string]string `toml:"imported-as"`
	// Fixtures gives the types of the fixtures of pytest and its plugins, written as in Class.
	Fixtures map[string]string
	// CommonFixtures holds those whose names mean a fixture only in a file that mentions pytest.
	CommonFixtures []string `toml:"common-fixtures"`
	// FixturePackages holds the distributions with fixtures that are named after neither them nor pytest.
	FixturePackages []string `toml:"fixture-packages"`
	// Hooks holds the modules that exist because another, if it is installed, hooks into imports at start-up.
	Hooks map[string]string
	// LoadedBy holds submodules of the standard library that importing their package does not load, each with the
	// modules that do load it, with spaces between. It has no cycle.
	LoadedBy map[string]string `toml:"loaded-by"`
	// Types holds short names for types and conditions.
	Types  map[string]string
	Class  map[string]*Class
	Module map[string]*Module
	// Strings describes the names that frameworks look up in strings.
	Strings Strings

	callers map[string]bool
}

// Forward says how one call leads to another.
type Forward struct {
	// Function is the parameter that gets the callee.
	Function string
	// Args and Kwargs are those that get its arguments, as a tuple and a dict. Without them, *args and **kwargs do.
	Args, Kwargs string
	// Partial says that more arguments may follow.
	Partial bool
}

// CallsBack reports whether any function of this name has an entry in Passes.
func (d *Data) CallsBack(name string) bool { return d.callers[name] }

// StartsTask reports whether any entry of Tasks has a method of this name.
func (d *Data) StartsTask(name string) bool {
	for _, methods := range d.Decorators.Tasks {
		if _, ok := methods[name]; ok {
			return true
		}
	}
	return false
}

// Calls describes the methods of a class, or the functions of a module. A key may hold several names, with spaces between.
type Calls struct {
	// Results gives the types that they return. That of __new__ is what calling the class gives.
	Results map[string]string
	// Passes gives the type of the first argument with which they call a function that they are given.
	Passes map[string]string
	// Takes lists all that they take as **kwargs. `Line.set_*` stands for the rest of each such member's name.
	Takes map[string]string
	// Omits lists the keywords that they take although their declarations leave them out.
	Omits map[string]string
}

// Class holds for a class and its subclasses.
type Class struct {
	Calls
	// Closed says that its own dynamic features, its bases' and its metaclass's supply only what is listed here.
	Closed bool
	// Anything says that its names, and theirs in turn, come from outside the code: not even one found nowhere is suspect.
	Anything bool
	// Reads says that any name can be read from it, but only a member called.
	Reads bool
	// ReadsWhen holds methods that, called with `**`, have the same effect on the rows of their receiver.
	ReadsWhen []string `toml:"reads-when-spread"`
	// OpenWhen holds words that, in a subclass's body, let that subclass have any name.
	OpenWhen []string `toml:"open-when"`
	// Bases are its real ones, where the source computes them.
	Bases []string
	// Subclasses holds those that its library keeps in another top-level package.
	Subclasses []string
	// Registrars holds functions that give it a member, whose name the file that uses them quotes or defines.
	Registrars []string
	// Delegates holds classes whose members it may have, each with an optional `:prefix` that they bear there.
	Delegates []string

	// Members holds patterns of the names that it gains. `*` is any text, {member} one of its members, and
	// {class} the name of any class in lower case.
	Members []string
	// Plugins holds more such patterns, each for a project that imports the key.
	Plugins map[string]string
	// Columns says that a field, read from the class, is an expression for queries and not of its annotated type.
	Columns bool
	// Resolves says that a subclass cannot be constructed until each quoted name in its fields' annotations is found.
	Resolves bool
	// Naming says how code asks for further names on it.
	Naming *Naming
	// Spelt lets it gain any name that the project has "quoted", or passes as a "keyword".
	Spelt []string
	// Alike is the class that libraries may really return in its place, if the project imports one of AlikeWith.
	Alike     string
	AlikeWith []string `toml:"alike-with"`

	// Attributes gives the types of attributes.
	Attributes map[string]string
	// Factory is the attribute that holds the class of its Row.
	Factory string
	// Misdeclared gives the real types of attributes that the library annotates wrongly.
	Misdeclared map[string]string
	// Keeps holds classes whose instances stay as they are in a subclass's body, with that subclass as their Row.
	Keeps []string
	// Values gives, for an instance of some class in a subclass's body, the type that the subclass's own instances
	// see. First is an instance of the first argument.
	Values map[string]string

	// Keywords says what the constructor does with a keyword that is no member: "members" refuses it, "dropped" ignores it.
	Keywords string
	// Requires names the exception that the constructor raises if a field without a default is not passed, where the
	// class has the member RequiresWith. Field is the function that describes a field.
	Field        string
	Requires     string
	RequiresWith string `toml:"requires-with"`
	// Positional says that the constructor takes positional arguments too.
	Positional bool
	// RenamesWhen holds words that, in a subclass's body, let its constructor use keywords that are not members.
	RenamesWhen []string `toml:"renames-when"`
	// Lookups holds methods whose keywords begin with the name of a member of Row.
	Lookups []string
}

// Module describes a module.
type Module struct {
	Calls
	// Tables holds the dictionaries whose keys are all that its __getattr__ serves.
	Tables []string
	// FilledBy is the extension module, beside it, that gives it names.
	FilledBy string `toml:"filled-by"`
}

// Known returns the data on every library.
func Known() *Data { return known() }

var known = sync.OnceValue(func() *Data {
	all := &Data{}
	entries, _ := files.ReadDir("data")
	for _, entry := range entries {
		text, _ := files.ReadFile("data/" + entry.Name())
		var one Data
		if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&one); err != nil {
			panic(fmt.Sprintf("library/data/%s: %v", entry.Name(), err))
		}
		merge(reflect.ValueOf(all).Elem(), reflect.ValueOf(one))
	}
	all.callers = map[string]bool{}
	for _, class := range all.Class {
		spreadKeys(class.Attributes, class.Results, class.Passes, class.Takes, class.Omits)
		for name := range class.Passes {
			all.callers[name] = true
		}
	}
	for _, module := range all.Module {
		spreadKeys(module.Results, module.Takes, module.Omits)
	}
	return all
})

// merge joins the lists and tables of two values of one type.
func merge(into, from reflect.Value) {
	switch {
	case from.IsZero():
	case into.IsZero():
		into.Set(from)
	case into.Kind() == reflect.Slice:
		into.Set(reflect.AppendSlice(into, from))
	case into.Kind() == reflect.Map:
		for key, value := range from.Seq2() {
			into.SetMapIndex(key, value)
		}
	default:
		for i := range into.NumField() {
			merge(into.Field(i), from.Field(i))
		}
	}
}
