package library

// Strings describes the names that frameworks look up in strings.
type Strings struct {
	Names     []Names
	Settings  Settings
	URLs      URLs
	Endpoints Endpoints
	Templates Templates
	Fields    Fields
}

// Names says which calls define and use the names of one kind.
type Names struct {
	Kind string
	// Raises is the exception for a name that is not defined.
	Raises        string
	Defines, Uses []Argument
	// Attributes holds the class attributes whose values are uses.
	Attributes []Attribute
}

// Argument is the argument that holds a name.
type Argument struct {
	// Calls holds functions, classes and methods. A method stands for those of subclasses too.
	Calls []string
	// Keyword is its parameter. With `**`, each keyword of the call is itself a name.
	Keyword string
	// Position counts from 1, without a receiver. If it is 0, the callee's def gives it.
	Position int
	// Unless holds the parameters with which the call looks elsewhere.
	Unless []string
	// Without holds the characters that make the string something other than a name.
	Without string
}

// Attribute is an attribute that a library reads from the subclasses of Class.
type Attribute struct {
	Class, Name string
	// Unless holds the members through which a subclass may leave it unread.
	Unless []string
	// Fallbacks gives, for a subclass, the pattern of the names that it tries next.
	Fallbacks map[string]string
}

// Settings describes an object whose attributes are the upper-case names of a module.
type Settings struct {
	Object, Defaults string
	// Own holds the object's other attributes.
	Own []string
	// Variable is the environment variable that names the module, and Markers holds names that only such a module defines.
	// With one of Whole it configures a project, and is not just a library's suggestion.
	Variable       string
	Markers, Whole []string
	// Configure is the method that takes the module's place, and Fills holds functions that write into the calling module.
	Configure string
	Fills     []string
	// Prefixed is the base class whose subclasses' attributes become settings, after a prefix.
	Prefixed string
	// Apps is the setting that lists the installed applications.
	Apps string
}

// URLs describes the tree of routes.
type URLs struct {
	// Roots holds the settings, attributes and keywords that name a module of routes.
	Roots []string
	// Hosts holds the arguments that name a further one.
	Hosts []Argument
	// List is such a module's variable of routes, and Namespace the one that may name them all.
	List, Namespace string
	// Include is the function that nests routes, and Instance its parameter for another namespace.
	Include, Instance string
	// Passes holds functions that return the routes which they are given, and Views those that return none with a name.
	Passes, Views []string
	// Property is the attribute that holds the routes of a site or a router.
	Property string
	// Sites gives the namespace of the classes that compute all their routes.
	Sites map[string]string
	// Optional gives the namespace of the packages and functions that projects include only where they are installed.
	Optional map[string]string
	Router   Router
}

// Router describes a class that makes routes for each set of views that is registered with it.
type Router struct {
	Class string
	// Views and Base are the arguments that give the set of views and the start of its names.
	Views, Base Argument
	// Query is the attribute of the views whose model gives that start otherwise.
	Query string
	// Own holds the names that every router has, and Suffixes those that follow each start.
	Own, Suffixes []string
	// Action is the decorator that adds a suffix for a method, and Named its parameter that spells it.
	Action, Named string
	// Custom holds the members by which a subclass makes other names.
	Custom []string
}

// Endpoints describes applications whose routes are named after their functions.
type Endpoints struct {
	// App and Group are the classes that take routes. A group's name, its first argument, goes before theirs.
	App, Group string
	// Decorators and Rule are the methods that add a route. Name and View are the parameters of Rule that name it.
	Decorators []string
	Rule       string
	Name, View Argument
	// Register is the method that adds a group, and Rename and Prefix its parameters that change the group's name.
	Register, Rename, Prefix string
	// Own holds the endpoints that every application and group has.
	Own []string
	// Hooks holds the attributes through which code can serve any endpoint.
	Hooks []string
	// Plugins is the pattern of the extensions' import names.
	Plugins string
}

// Templates describes where templates lie, and how they name one another.
type Templates struct {
	// Folders holds the names of the folders that are searched unasked, and Extensions those of the files that are checked there.
	Folders, Extensions []string
	// Packages holds the frameworks that render them, and Builtin the packages whose templates are always there.
	Packages, Builtin []string
	// Setting configures the engines. Dirs and Loaders are its keys, and Standard holds the loaders that only search folders.
	Setting, Dirs, Loaders string
	Standard               []string
	// Folder is the keyword by which an application names another folder.
	Folder string
	// Hooks holds the attributes that replace the loader, and Engines the classes that load templates for other code.
	Hooks, Engines []string
	// Tags gives the kind of name that follows each tag, and Functions the kind that each function takes.
	Tags, Functions map[string]string
}

// Fields describes the strings and keywords that name a model's fields.
type Fields struct {
	// Model, Field and Query are the base classes.
	Model, Field, Query string
	// Many is the class of the fields that a model's constructor does not take.
	Many string
	// Filters holds the methods of Query whose keywords are paths, and Paths those whose strings are.
	Filters, Paths []string
	// Shortcuts holds functions that take a model and then filters. Condition is the class that holds filters.
	Shortcuts []string
	Condition string
	// Lists holds the methods of Model that take a list of its own fields.
	Lists []Argument
	// Forms holds the classes whose `Meta.fields` names fields of `Meta.model`.
	Forms []Form
	// Always holds what may stand for a field, and Lookups what may follow a relation.
	Always, Lookups []string
	// Lookup is the attribute by which a class names a further one.
	Lookup string
}

// Form is a class whose subclasses list a model's fields beside their own.
type Form struct {
	Class, Raises string
	// Attributes says that any attribute of the model will do, and Always holds further names that will.
	Attributes bool
	Always     []string
	// Unless holds the members through which a subclass may allow others.
	Unless []string
}
