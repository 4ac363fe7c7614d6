package schema

// Part is a row of _parts.
type Part struct {
	ID   int            `col:"id,key" doc:"Its number."`
	File string         `col:"file,index" doc:"File that holds it."`
	Name string         `col:"name" doc:"Its name within the file: f, C or C.method; empty for the file's own code."`
	Kind DefinitionKind `col:"kind" doc:"As in _definitions, or import for a name that an import binds."`
}

// PartUse is a row of _part_uses.
type PartUse struct {
	UsedID int     `col:"used_id,index" doc:"The part that may be used. A negative id stands for a name."`
	UserID int     `col:"user_id" doc:"The part, name or test that may use it; 0 for every test."`
	How    UseKind `col:"how" doc:"As in _uses, or member (of a class), type (that is only named), call (that is resolved), registry, fixture, test or template."`
}

// Mention is a row of _mentions.
type Mention struct {
	Name   string      `col:"name,index" doc:"The name."`
	PartID int         `col:"part_id,index" doc:"The part or test that has it; 0 for every test."`
	How    MentionKind `col:"how" doc:"missing (where it is sought), elsewhere (not there, but built in or brought by a star), string, fixture or process (which may run any of the project)."`
	Home   string      `col:"home,null" doc:"The file in which it is sought; NULL for any."`
	OnLoad bool        `col:"on_load" doc:"Whether it is needed while its file loads."`
}

// TestCase is a row of _test_cases.
type TestCase struct {
	ID     int    `col:"id,key" doc:"Its number, which no part has."`
	File   string `col:"file,index" doc:"File in which pytest collects it."`
	NodeID string `col:"node_id" doc:"What pytest takes to run it: the file alone, where only running the file tells the test's name."`
}

// The helper tables of hc affected --by symbol.
var (
	Parts     = Declare[Part]("_parts", "The pieces of code that can change on their own.")
	PartUses  = Declare[PartUse]("_part_uses", "Every way in which a part or a test may depend on a part. It errs towards more.")
	Mentions  = Declare[Mention]("_mentions", "The names that may have meant something that is gone, or that is outside the code.")
	TestCases = Declare[TestCase]("_test_cases", "Each test of each test file, inherited ones too.")
)

// Edit is a part that differs between two states of a file.
type Edit struct {
	File string
	// Name is as in Part.
	Name string
	Kind DefinitionKind
	// What is added, removed or changed.
	What string
	// Acts says that what differs runs when the file loads, and may do more than bind the name.
	Acts bool
}
