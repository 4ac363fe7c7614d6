package schema

// MissFrameworkName is a name that a framework looks up, such as a URL name. Its kind is in the column expected.
const MissFrameworkName MissKind = "framework"

// Ways in which a framework may have a name that nothing is seen to define.
const (
	OpenComputedName OpeningKind = "computed name"
	// OpenUnconfigured is code that another project configures, as a reusable app is.
	OpenUnconfigured OpeningKind = "no configuration"
	// OpenOutOfSight is a source of names that could not be read, and shows no sign of this one.
	OpenOutOfSight OpeningKind = "names out of sight"
	// OpenUnplaced is a definition of the name that is not seen to take effect.
	OpenUnplaced OpeningKind = "not seen to be included"
	// OpenUnused is code that may keep the name from being looked up as it is written.
	OpenUnused OpeningKind = "may not be looked up"
)

// NameRole says what a row of framework_names does with its name.
type NameRole string

// Roles of a name.
const (
	NameDefinition NameRole = "definition"
	// NamePattern is a definition in which `*` stands for computed text.
	NamePattern NameRole = "pattern"
	NameUse     NameRole = "use"
)
