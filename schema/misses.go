package schema

// Miss is a row of _misses.
type Miss struct {
	ID          int      `col:"id,key" doc:"Identifies the row within one snapshot."`
	File        string   `col:"file" doc:"File of the reference."`
	Line        int      `col:"line" doc:"Line of the name."`
	Col         int      `col:"col" doc:"Column of the name."`
	FirstLine   int      `col:"first_line" doc:"First line of the statement around it."`
	LastLine    int      `col:"last_line" doc:"Last line of that statement, if it is a simple one."`
	Scope       string   `col:"scope" doc:"Dotted name, within the file, of the function or class around it."`
	Kind        MissKind `col:"kind,index" doc:"What failed, such as attribute, name, import or call. Each rule lists the kinds that it judges."`
	Name        string   `col:"name" doc:"The name that was sought; for a call, the callee's label; for a callee or an iteration, the expression."`
	Owner       string   `col:"owner,null" doc:"The class (by short name) or module in which it was sought."`
	Origin      Origin   `col:"origin,null" doc:"Where the owner or callee comes from: project, installed or stdlib."`
	IsCall      bool     `col:"is_call" doc:"Whether the name is called."`
	Inferred    bool     `col:"inferred" doc:"Whether the receiver's class rests on assignments or return statements."`
	Traced      bool     `col:"traced" doc:"Whether it rests on what callers pass, or on what a list or dict starts with."`
	Reached     bool     `col:"reached" doc:"Whether one call certainly passes a known class, and no condition stands between the function's start and the use."`
	Unbound     Unbound  `col:"unbound,null" doc:"Why a name has no value there, such as nowhere, not yet, on some paths or type checking."`
	Parameter   string   `col:"parameter,null" doc:"For an argument, the parameter that gets it."`
	Raises      string   `col:"raises,null" doc:"The exception that the failure raises, where the kind does not settle it."`
	Expected    string   `col:"expected,null" doc:"What the code there needs, such as a count or a special method."`
	Actual      string   `col:"actual,null" doc:"What it is given instead."`
	Counterpart string   `col:"counterpart,null" doc:"For an operator, its right operand; for an override, the method that it replaces; for another operation, the async or plain form that the value does have."`

	DidYouMean func() string `col:"did_you_mean,null" doc:"The nearest name that exists."`
	Methods    func() string `col:"methods,null" doc:"JSON array of the owner's nearest methods."`
	Attributes func() string `col:"attributes,null" doc:"JSON array of the owner's nearest other names."`
	DefinedAt  func() string `col:"defined_at,null" doc:"Where the owner is defined."`
	PassedAt   func() string `col:"passed_at,null" doc:"For a traced receiver, a call that passes it."`
	ImportLine func() string `col:"import_line,null" doc:"An import that would supply the name."`
	Installed  func() string `col:"installed,null" doc:"Name and version of the library, or Python, that was searched."`
	Advice     func() string `col:"advice,null" doc:"What the library says about the name, or the Python versions that have it."`
}

// Receiver is a row of _receivers.
type Receiver struct {
	MissID          int          `col:"miss_id,index" doc:"The failed lookup."`
	Kind            ReceiverKind `col:"kind" doc:"instance, class, module, function or super."`
	Name            string       `col:"name" doc:"Short name of the class."`
	Qualname        string       `col:"qualname" doc:"Qualified name of the class, module or function."`
	Origin          Origin       `col:"origin" doc:"project, installed or stdlib."`
	Exact           bool         `col:"exact" doc:"Whether it cannot be of a subclass."`
	IsSelf          bool         `col:"is_self" doc:"Whether it is a method's own self or cls."`
	Instantiated    bool         `col:"instantiated" doc:"For self: whether any code calls the class, or a subclass, by name."`
	IsProtocol      bool         `col:"is_protocol" doc:"Whether it is a Protocol or an abstract collection, which unrelated classes satisfy."`
	TakesAttributes bool         `col:"takes_attributes" doc:"Whether attributes can be stored on it; built-in values take none."`
	File            string       `col:"file,null" doc:"File of its definition."`
	Line            int          `col:"line,null" doc:"Its line."`
}

// Opening is a row of _openings.
type Opening struct {
	MissID int         `col:"miss_id,index" doc:"The failed lookup."`
	Kind   OpeningKind `col:"kind" doc:"The dynamic feature, or the gap in what is known."`
	File   string      `col:"file,null" doc:"File of that feature."`
	Line   int         `col:"line,null" doc:"Its line."`
}

// Supplier is a row of _suppliers.
type Supplier struct {
	MissID int          `col:"miss_id,index" doc:"The failed lookup."`
	Kind   SupplierKind `col:"kind" doc:"subclass, open subclass, implementer, store, store on unknown receiver, library, and so on."`
	Source string       `col:"source" doc:"The class or module that does it."`
	File   string       `col:"file,null" doc:"File of the code that does it."`
	Line   int          `col:"line,null" doc:"Its line."`
}

// Spelling is a row of _spellings.
type Spelling struct {
	MissID    int           `col:"miss_id,key" doc:"The failed lookup."`
	JoinedIn  func() string `col:"joined_in,null" doc:"A module that has both halves of the name, split at an underscore, as keywords or strings."`
	SpelledIn func() string `col:"spelled_in,null" doc:"The first of project, stdlib and installed to define, store or quote the name."`
}

// Guard is a row of _guards.
type Guard struct {
	MissID int       `col:"miss_id,index" doc:"The failed lookup."`
	Kind   GuardKind `col:"kind" doc:"catches, catches alone, fallback, probe, other Python, Python version, library version, platform, availability, type checking, annotation, inspected annotation, asserts raises, expects failure, never runs, tests the receiver or acknowledged."`
	Detail string    `col:"detail,null" doc:"For catches and fallback, the exception's last name; BaseException for a bare except."`
	File   string    `col:"file,null" doc:"File of the handler, test or comment."`
	Line   int       `col:"line,null" doc:"Its line."`
}

// NotInstalled is the reason under which the imports of a declared package that is not installed count as unjudged.
const NotInstalled = "declared but not installed"

// Dependency is a row of _dependencies.
type Dependency struct {
	MissID       int    `col:"miss_id,index" doc:"The import that failed."`
	Name         string `col:"name" doc:"The distribution; ? stands for those of a manifest that could not be read in full."`
	Provides     bool   `col:"provides" doc:"Whether the missing module is among its import names."`
	Trusted      bool   `col:"trusted" doc:"Whether declared packages are trusted; HONESTCODE_AUTO_DEPS=0 turns that off."`
	ImportsKnown bool   `col:"imports_known" doc:"Whether its import names are known, not guessed."`
	DeclaredLate bool   `col:"declared_late" doc:"Whether it was declared after the contract that is being judged was sealed."`
	File         string `col:"file,null" doc:"The manifest that declares it."`
}

// Signature is a row of _signatures.
type Signature struct {
	ID             int           `col:"id,key" doc:"Identifies the row within one snapshot."`
	MissID         int           `col:"miss_id,index" doc:"The call."`
	Rank           int           `col:"nearness" doc:"0 for the signature that comes nearest to fitting."`
	Positional     int           `col:"given_positional" doc:"Positional arguments that the call passes, with a receiver for which there is no parameter."`
	Keywords       int           `col:"given_keywords" doc:"Keyword arguments that the call passes."`
	Star           bool          `col:"given_star" doc:"Whether the call unpacks positional arguments."`
	DoubleStar     bool          `col:"given_double_star" doc:"Whether the call unpacks keyword arguments."`
	Least          int           `col:"min_positional" doc:"Positional parameters without a default."`
	Most           int           `col:"max_positional" doc:"Positional parameters."`
	VarPositional  bool          `col:"var_positional" doc:"Whether it takes any number of positional arguments."`
	VarKeyword     bool          `col:"var_keyword" doc:"Whether it takes any keyword."`
	Text           func() string `col:"signature" doc:"The signature as written."`
	DefinedAt      func() string `col:"defined_at,null" doc:"Where it is defined."`
	NearestKeyword func() string `col:"did_you_mean,null" doc:"The parameter nearest to the first keyword that it lacks."`
	File           string        `col:"file,null" doc:"File of its definition."`
	Line           int           `col:"line,null" doc:"Its line."`
}

// Parameter is a row of _parameters.
type Parameter struct {
	SignatureID int    `col:"signature_id,index" doc:"The signature."`
	Name        string `col:"name" doc:"Its name."`
	Position    int    `col:"position,null" doc:"Place among the positional parameters, from 1; NULL for a keyword-only one."`
	ByKeyword   bool   `col:"by_keyword" doc:"Whether it can be passed by keyword."`
	Required    bool   `col:"required" doc:"Whether it has no default."`
}

// Keyword is a row of _keywords.
type Keyword struct {
	MissID int    `col:"miss_id,index" doc:"The call."`
	Name   string `col:"name" doc:"The keyword."`
}

// Pairing is a row of _pairings.
type Pairing struct {
	MissID     int           `col:"miss_id,index" doc:"The argument."`
	IsFirst    bool          `col:"is_first" doc:"Whether this is the pair that a finding names."`
	Given      string        `col:"given" doc:"Qualified name of a class that the argument may have."`
	Wanted     string        `col:"wanted" doc:"Qualified name of a class that the parameter is declared to take."`
	Relation   Relation      `col:"relation,null" doc:"subclass, superclass, shared subclass or convertible; NULL when they are unrelated."`
	Structural bool          `col:"structural" doc:"Whether the given class is only a Protocol or an abstract collection, which the wanted one may satisfy."`
	Disguised  bool          `col:"disguised" doc:"Whether the given class has __getattr__ or an unresolved base, and so may pass for another."`
	Lookalike  bool          `col:"lookalike" doc:"Whether the given class has the wanted class's name, or one of its own public methods, as a fake or an adapter does."`
	Fitting    func() string `col:"fitting,null" doc:"An attribute of the argument that has the wanted class."`
	File       string        `col:"file,null" doc:"File of the given class."`
	Line       int           `col:"line,null" doc:"Its line."`
}

// Ignore is a row of _ignores.
type Ignore struct {
	File string `col:"file,index" doc:"File of the comment."`
	Line int    `col:"line" doc:"Line of the comment."`
	Kind string `col:"kind,null" doc:"The kind of finding that it names; NULL for every kind."`
}

// Syntax is a row of _syntax.
type Syntax struct {
	File        string `col:"file" doc:"The file."`
	Line        int    `col:"line" doc:"Line of the construct."`
	Col         int    `col:"col" doc:"Column of the construct."`
	Message     string `col:"message" doc:"The compiler's message, or the name of the construct."`
	FirstMinor  int    `col:"first_minor,null" doc:"The x of the first Python 3.x that accepts it, for newer syntax."`
	PythonMinor int    `col:"python_minor,null" doc:"The x of the Python 3.x that runs the file, where that is known."`
}

// The helper tables from which the built-in rules decide.
var (
	Misses       = Declare[Miss]("_misses", "One row for each lookup that failed, and each call that fits no signature at first sight.")
	Receivers    = Declare[Receiver]("_receivers", "What the receiver of a failed lookup may be, one row for each alternative.")
	Openings     = Declare[Opening]("_openings", "Ways in which a receiver could answer to a name that its source does not spell.")
	Suppliers    = Declare[Supplier]("_suppliers", "Other code that could give the receiver the name: the first witness of each way.")
	Spellings    = Declare[Spelling]("_spellings", "Whether the name of a failed lookup is known anywhere at all.")
	Guards       = Declare[Guard]("_guards", "The handlers and tests that stand around a failed lookup.")
	Dependencies = Declare[Dependency]("_dependencies", "For an import that failed, the distributions that are declared but not installed.")
	Signatures   = Declare[Signature]("_signatures", "Each signature that a call may reach, overloads and overrides included, beside what the call passes.")
	Parameters   = Declare[Parameter]("_parameters", "The named parameters of each signature, without the receiver.")
	Keywords     = Declare[Keyword]("_keywords", "The keywords that each call passes.")
	Pairings     = Declare[Pairing]("_pairings", "For an argument that is not of its parameter's nominal class at first sight: each class it may have, beside each that is declared.")
	Ignores      = Declare[Ignore]("_ignores", "The `# hc: ignore[kind]` comments.")
	SyntaxNotes  = Declare[Syntax]("_syntax", "Constructs that the Python which runs a file rejects.")
)

// Shortcut reports whether a row of some kind in a helper table is sure to excuse a kind of miss, whatever
// else is observed. It lets observing stop there. A nil Shortcut never does.
type Shortcut func(miss MissKind, witness *Table, kind string) bool

// Holds calls the shortcut, if there is one.
func (s Shortcut) Holds(miss MissKind, witness *Table, kind string) bool {
	return s != nil && s(miss, witness, kind)
}
