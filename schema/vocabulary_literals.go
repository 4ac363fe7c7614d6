package schema

// Kinds of failed lookup in literals and tests.
const (
	// MissKey is a key that a TypedDict does not declare, and MissEnumName the name of no member of an Enum.
	MissKey      MissKind = "key"
	MissEnumName MissKind = "enum_name"
	// MissOption is an attribute of an argparse namespace that its parser does not set.
	MissOption MissKind = "option"

	// MissFormatSyntax is a malformed format string. The next three are its values: too many or too few, one
	// that is absent by name, and one of the wrong class.
	MissFormatSyntax MissKind = "format_syntax"
	MissFormatCount  MissKind = "format_count"
	MissFormatKey    MissKind = "format_key"
	MissFormatValue  MissKind = "format_value"

	// MissFixture is a request for a fixture, and MissParametrized a name in parametrize that its test does not take.
	MissFixture      MissKind = "fixture"
	MissParametrized MissKind = "parametrized_name"
	// MissSpec is a member that a mock's spec lacks, and MissAssertion a name that only looks like one of a mock's assertions.
	MissSpec      MissKind = "mock_spec"
	MissAssertion MissKind = "mock_assertion"
)

// Kinds of opening for literals and tests.
const (
	// OpenOutsideData is a dictionary that comes from a library or from data, and so may have more keys than are declared.
	OpenOutsideData OpeningKind = "data from outside"
	// OpenMapping is the one value of a logging call, if it may be a mapping.
	OpenMapping OpeningKind = "may be a mapping"
	// OpenPlugin is a pytest plugin that cannot be read, and OpenDependency an absent package that may hold one.
	OpenPlugin     OpeningKind = "unreadable plugin"
	OpenDependency OpeningKind = "absent dependency"
)

// Kinds of supplier for literals and tests.
const (
	ByKey        SupplierKind = "key written"
	ByFormatter  SupplierKind = "own formatting"
	ByFixture    SupplierKind = "fixture"
	ByPytestHook SupplierKind = "pytest hook"
	ByCaller     SupplierKind = "caller"
)

// GuardLogLevel is a logging call at a level that is off by default.
const GuardLogLevel GuardKind = "log level"
