package schema

// This file holds the words that Go writes into rows and that the queries compare with. A column of one
// of these types holds only that type's constants, and a test checks the SQL's literals against them.

// Origin says where code comes from.
type Origin string

// Origins of code.
const (
	InProject Origin = "project"
	Installed Origin = "installed"
	InStdlib  Origin = "stdlib"
)

// MissKind says what sort of lookup failed.
type MissKind string

// Kinds of failed lookup.
const (
	MissAttribute MissKind = "attribute"
	// MissPatch is the target of a mock's patch, and MissField a keyword that must name a model's field.
	MissPatch MissKind = "patch"
	MissField MissKind = "field"
	MissName  MissKind = "name"
	// MissPackage is the first part of an import's dotted name, MissSubmodule a later one, and MissImport a name after `import`.
	MissPackage   MissKind = "package"
	MissSubmodule MissKind = "submodule"
	MissImport    MissKind = "import"
	// MissCall is a call that fits no signature, and MissArgument an argument of another class than is declared.
	MissCall     MissKind = "call"
	MissArgument MissKind = "argument"
	// MissCallee and MissIteration are values that lack __call__ and __iter__.
	MissCallee    MissKind = "callee"
	MissIteration MissKind = "iteration"
)

// Unbound says why a name has no value.
type Unbound string

// Ways to be unbound.
const (
	BoundNowhere     Unbound = "nowhere"
	BoundNotYet      Unbound = "not yet"
	BoundForCheckers Unbound = "type checking"
)

// ReceiverKind says what sort of value a receiver is.
type ReceiverKind string

// Kinds of receiver.
const (
	ReceiverInstance ReceiverKind = "instance"
	ReceiverClass    ReceiverKind = "class"
	ReceiverModule   ReceiverKind = "module"
	ReceiverFunction ReceiverKind = "function"
	ReceiverSuper    ReceiverKind = "super"
)

// OpeningKind is a way to have names, or parameters, that the source does not spell.
type OpeningKind string

// Kinds of opening.
const (
	OpenUnknown        OpeningKind = "unknown receiver"
	OpenUnresolvedBase OpeningKind = "unresolved base"
	OpenGetattr        OpeningKind = "__getattr__"
	OpenSetattr        OpeningKind = "computed setattr"
	OpenMetaclass      OpeningKind = "metaclass"
	OpenDecorator      OpeningKind = "decorator"
	OpenSlots          OpeningKind = "computed __slots__"
	OpenCompiled       OpeningKind = "compiled"
	OpenUnparsed       OpeningKind = "module not parsed"
	OpenStarImport     OpeningKind = "unresolved star import"
	OpenGlobals        OpeningKind = "computed globals"
	OpenImportSystem   OpeningKind = "changed import system"
	OpenStub           OpeningKind = "private name behind a stub"
	OpenVirtual        OpeningKind = "registered subclass"
	OpenConfigured     OpeningKind = "declared open"
	OpenLibrary        OpeningKind = "library"
	// OpenByDesign is a receiver whose very purpose is to answer to names from outside the code.
	OpenByDesign OpeningKind = "any name by design"
	// OpenReads is a receiver from which any name can be read, but only a member called.
	OpenReads OpeningKind = "data attributes"
	// OpenKeywords is a constructor that stores its keywords, where no call in sight passes this one.
	OpenKeywords OpeningKind = "constructor keywords"
	// OpenListed is a setattr whose names come from a list of strings.
	OpenListed OpeningKind = "setattr of listed names"
	// OpenUnreadable is an unknown receiver in a file that imports code which cannot be read.
	OpenUnreadable OpeningKind = "unreadable import"

	// OpenPartlyUnknown is a receiver that may be something known, and may be something else.
	OpenPartlyUnknown OpeningKind = "partly unknown receiver"
	// OpenOtherValues is such a receiver, if the name exists somewhere and no call is sure to bring a known value to the use.
	OpenOtherValues OpeningKind = "unknown value may have it"

	// OpenCommonName is a method whose namesakes are too many, or too dynamic, to be listed.
	OpenCommonName  OpeningKind = "common method name"
	OpenCallee      OpeningKind = "unknown callee"
	OpenWrapped     OpeningKind = "decorated callee"
	OpenConstructor OpeningKind = "generated constructor"
	OpenPatched     OpeningKind = "patched in this file"
	OpenMixin       OpeningKind = "mixin without a host"

	OpenNoEnvironment OpeningKind = "no environment"
	OpenSearchPath    OpeningKind = "changed sys.path"
	OpenElsewhere     OpeningKind = "module elsewhere in the project"
)

// SupplierKind is a way in which other code may give a receiver a name that it lacks.
type SupplierKind string

// Kinds of supplier.
const (
	// ByOtherValue is something else that the receiver may be, by an override or a store in another file.
	ByOtherValue          SupplierKind = "other value"
	BySubclass            SupplierKind = "subclass"
	ByOpenSubclass        SupplierKind = "open subclass"
	ByOpenLibrarySubclass SupplierKind = "open subclass in a library"
	ByImplementer         SupplierKind = "implementer"
	// ByMixinName, ByAbstractClass and ByHost are signs of a mixin. A host has several of the names that it needs.
	ByMixinName       SupplierKind = "named as a mixin or base"
	ByAbstractClass   SupplierKind = "abstract class"
	ByHost            SupplierKind = "possible host"
	ByDouble          SupplierKind = "test double"
	ByBinary          SupplierKind = "compiled code"
	ByStore           SupplierKind = "store"
	ByStoreOnUnknown  SupplierKind = "store on unknown receiver"
	ByComputedStore   SupplierKind = "computed store"
	ByQuoteAndSetattr SupplierKind = "quoted beside a computed store"
	ByBrokenFile      SupplierKind = "damaged statement"
	ByPython2         SupplierKind = "Python 2"
	ByLibrary         SupplierKind = "library"
	ByBuiltinsStore   SupplierKind = "store on builtins"
	ByGettext         SupplierKind = "gettext.install"
	BySearchPath      SupplierKind = "sys.path"
	BySysModules      SupplierKind = "sys.modules"
	ByImportHook      SupplierKind = "import hook"
	ByBuild           SupplierKind = "build step"
)

// GuardKind is a sort of handler or test that stands around a reference.
type GuardKind string

// Kinds of guard.
const (
	// GuardCatches is a handler for the exception in detail; GuardCatchesAlone when it guards just one statement.
	GuardCatches      GuardKind = "catches"
	GuardCatchesAlone GuardKind = "catches alone"
	// GuardAsserts is the body of assertRaises or pytest.raises, which also catch.
	GuardAsserts GuardKind = "asserts raises"
	// GuardExpectsFailure is a test, or a helper's block, that is meant to fail in a way not spelt out.
	GuardExpectsFailure GuardKind = "expects failure"
	// GuardFallback is the body of a handler for the exception in detail.
	GuardFallback GuardKind = "fallback"
	// GuardProbe is a test for the name itself, or for what the receiver has.
	GuardProbe GuardKind = "probe"
	// GuardOtherPython is a branch that this Python does not take, and GuardPythonVersion one that it may not.
	GuardOtherPython    GuardKind = "other Python"
	GuardPythonVersion  GuardKind = "Python version"
	GuardLibraryVersion GuardKind = "library version"
	GuardPlatform       GuardKind = "platform"
	GuardAvailability   GuardKind = "availability"
	GuardTypeChecking   GuardKind = "type checking"
	// GuardAnnotation is one that is not evaluated where it stands. GuardInspected is one that a framework may
	// evaluate later: on a field of a library's subclass, or on a decorated function.
	GuardAnnotation GuardKind = "annotation"
	GuardInspected  GuardKind = "inspected annotation"
	GuardNeverRuns  GuardKind = "never runs"
	// GuardImported is an import, in the same file, of the submodule that is read.
	GuardImported GuardKind = "imported"
	// GuardTested is a condition that mentions a receiver whose class comes from callers.
	GuardTested GuardKind = "tests the receiver"
	// GuardPredicate is a condition with a function or flag named like is_sparse.
	GuardPredicate GuardKind = "predicate"
	// GuardAcknowledged is a comment that silences another checker on the same line.
	GuardAcknowledged GuardKind = "acknowledged"
)

// Relation says how the class of an argument is related to the declared one.
type Relation string

// Relations between classes.
const (
	Subclass       Relation = "subclass"
	Superclass     Relation = "superclass"
	SharedSubclass Relation = "shared subclass"
	// Convertible covers numbers, binary data, and whatever stands for a TypedDict.
	Convertible Relation = "convertible"
)

// ExcuseEffect is what an excuse does to a failed lookup.
type ExcuseEffect string

// Effects of an excuse.
const (
	Silence ExcuseEffect = "silence"
	// Doubt lowers the finding's confidence to likely.
	Doubt ExcuseEffect = "likely"
)
