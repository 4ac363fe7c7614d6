package python

// Role is what a file does with a word.
type Role uint32

// Roles of a word.
const (
	// Defined is bound in a module or class, or stored on self.
	Defined Role = iota + 1
	// Stored is written to an object other than a method's own self.
	Stored
	Quoted
	// Keyworded is the name of a keyword argument.
	Keyworded
	// Inherited stands among a class's bases, or is given another name that might.
	Inherited
	// Read is `owner.name`, by the last name of what it is read from.
	Read
	// Parameter is the name of a parameter.
	Parameter
	// AnyKeyword is a function that takes **kwargs.
	AnyKeyword
	// Called is the last name of what a call calls.
	Called
	// ClassNamed is the name of a class, in lower case.
	ClassNamed
	// Patched stands near a write whose name is computed.
	Patched
	// Patching is a function in which such a write stands.
	Patching
	// Registry is a capitalised name whose register method is used.
	Registry
	// Spread is a function that is called with `**`.
	Spread
	// Dynamic is one of the dynamic features below.
	Dynamic
	// Stranded is defined or stored by a damaged statement, on a class or object that cannot be told.
	Stranded
	// Imported is a module that an import may load: see ImportedName.
	Imported
)

// Dynamic features through which a file can supply names that it does not spell.
const (
	WritesComputedName = "setattr"
	ChangesSysPath     = "sys.path"
	ChangesSysModules  = "sys.modules"
	AddsImportHook     = "sys.meta_path"
	InstallsGettext    = "gettext.install"
	UsesBuiltins       = "builtins"
)

// WordOfPair returns the hash of `owner.name` in the role Read.
func WordOfPair(owner, name string) Word { return WordOf(Read, owner)*31 + WordOf(Read, name) }
