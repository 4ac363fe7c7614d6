package schema

// This file goes on from vocabulary.go, with the words of the tables that describe code.

// FileStatus says whether a file was parsed.
type FileStatus string

// States of a file.
const (
	FileOK          FileStatus = "ok"
	FileSyntaxError FileStatus = "syntax error"
	FileExcluded    FileStatus = "excluded"
	FileNotChecked  FileStatus = "not checked"
)

// SymbolKind says what a binding defines.
type SymbolKind string

// Kinds of symbol.
const (
	SymbolClass    SymbolKind = "class"
	SymbolFunction SymbolKind = "function"
	SymbolMethod   SymbolKind = "method"
	SymbolVariable SymbolKind = "variable"
)

// MemberKind says how a class defines a name.
type MemberKind string

// Kinds of member.
const (
	MemberMethod            MemberKind = "method"
	MemberProperty          MemberKind = "property"
	MemberClass             MemberKind = "class"
	MemberAttribute         MemberKind = "attribute"
	MemberInstanceAttribute MemberKind = "instance attribute"
)

// ParamKind says how a parameter gets its value.
type ParamKind string

// Kinds of parameter.
const (
	ParamPositionalOnly ParamKind = "positional_only"
	ParamNormal         ParamKind = "normal"
	ParamVarPositional  ParamKind = "var_positional"
	ParamKeywordOnly    ParamKind = "keyword_only"
	ParamVarKeyword     ParamKind = "var_keyword"
)

// RefKind says whether a name stands alone or after a dot.
type RefKind string

// Kinds of reference.
const (
	RefName      RefKind = "name"
	RefAttribute RefKind = "attribute"
)

// EdgeKind says how an edge's source uses its target.
type EdgeKind string

// Kinds of edge.
const (
	EdgeCall      EdgeKind = "call"
	EdgeReference EdgeKind = "reference"
	EdgeAttribute EdgeKind = "attribute"
	EdgeBase      EdgeKind = "base"
	EdgeDispatch  EdgeKind = "dispatch"
	EdgeValue     EdgeKind = "value"
)

// NodeKind says what an edge starts or ends at.
type NodeKind string

// Kinds of node.
const (
	NodeModule   NodeKind = "module"
	NodeClass    NodeKind = "class"
	NodeFunction NodeKind = "function"
	NodeVariable NodeKind = "variable"
	NodeOutside  NodeKind = "outside"
)

// LinkKind is a way for a file to depend on another.
type LinkKind string

// Kinds of link.
const (
	LinkImport   LinkKind = "import"
	LinkString   LinkKind = "string"
	LinkPackage  LinkKind = "package"
	LinkEdge     LinkKind = "edge"
	LinkDispatch LinkKind = "dispatch"
)

// DefinitionKind says what can be dead, or keep other code alive.
type DefinitionKind string

// Kinds of definition.
const (
	DefinesFunction DefinitionKind = "function"
	DefinesClass    DefinitionKind = "class"
	DefinesMethod   DefinitionKind = "method"
	DefinesVariable DefinitionKind = "variable"
	DefinesModule   DefinitionKind = "module"
	DefinesText     DefinitionKind = "text"
)

// UseKind is a way for one definition to use another.
type UseKind string

// Kinds of use.
const (
	UseReference        UseKind = "reference"
	UseAttribute        UseKind = "attribute"
	UseWord             UseKind = "word"
	UseExport           UseKind = "export"
	UseReflection       UseKind = "reflection"
	UseHook             UseKind = "hook"
	UseSubclass         UseKind = "subclass"
	UsePublicMembers    UseKind = "public members"
	UseInterface        UseKind = "interface"
	UseGlobalOfThatName UseKind = "global of that name"
	UseMethodOfThatName UseKind = "method of that name"
)

// TraitKind is a sign that a definition is used from outside the project's code.
type TraitKind string

// Kinds of trait.
const (
	TraitDecorated  TraitKind = "decorated"
	TraitRegistered TraitKind = "registered"
	TraitConvention TraitKind = "convention"
	TraitTyped      TraitKind = "typed"
	TraitDocumented TraitKind = "documented"
	TraitIgnored    TraitKind = "ignored"
)

// LookupKind says what a dotted name led to.
type LookupKind string

// Kinds of thing found.
const (
	FoundModule    LookupKind = "module"
	FoundClass     LookupKind = "class"
	FoundFunction  LookupKind = "function"
	FoundMethod    LookupKind = "method"
	FoundProperty  LookupKind = "property"
	FoundAttribute LookupKind = "attribute"
	FoundVariable  LookupKind = "variable"
)

// ArgumentKind says how an argument is passed.
type ArgumentKind string

// Kinds of argument.
const (
	ArgumentPositional ArgumentKind = "positional"
	ArgumentKeyword    ArgumentKind = "keyword"
	ArgumentStar       ArgumentKind = "star"
	ArgumentDoubleStar ArgumentKind = "double_star"
)

// AssignmentKind says what an assignment's target is.
type AssignmentKind string

// Kinds of assignment.
const (
	AssignsVariable  AssignmentKind = "variable"
	AssignsAttribute AssignmentKind = "attribute"
	AssignsItem      AssignmentKind = "item"
)
