package schema

// This file goes on from vocabulary.go, with the words of the tables in reach.go.

// DefinesImport is a part, but nothing that can be dead.
const DefinesImport DefinitionKind = "import"

// Kinds of use that only parts have.
const (
	UseMember   UseKind = "member"
	UseType     UseKind = "type"
	UseCall     UseKind = "call"
	UseRegistry UseKind = "registry"
	UseFixture  UseKind = "fixture"
	UseTest     UseKind = "test"
	UseTemplate UseKind = "template"
)

// MentionKind says how a part has a name.
type MentionKind string

// Kinds of mention.
const (
	MentionMissing   MentionKind = "missing"
	MentionElsewhere MentionKind = "elsewhere"
	MentionString    MentionKind = "string"
	MentionFixture   MentionKind = "fixture"
	MentionProcess   MentionKind = "process"
)
