package schema

import "sync"

// Change is a row of changes.
type Change struct {
	What         ChangeKind `col:"what" doc:"added, removed, renamed or signature; async, stubbed or skipped for a function that became a coroutine, a stub or a skipped test."`
	Kind         string     `col:"kind" doc:"class, function or variable; in a class, method or attribute."`
	Module       string     `col:"module" doc:"Dotted name of the module."`
	Class        string     `col:"class,null" doc:"Name of the class within the module; NULL for a global."`
	Name         string     `col:"name,index" doc:"The name; for a rename, the old one."`
	NewName      string     `col:"new_name,null" doc:"For a rename, the new name."`
	File         string     `col:"file" doc:"Path relative to the project's root."`
	Line         int        `col:"line,null" doc:"Line of the definition; NULL if it was removed."`
	OldLine      int        `col:"old_line,null" doc:"Its line in the revision; NULL if it was added."`
	Signature    string     `col:"signature,null" doc:"For a function, its parameters."`
	OldSignature string     `col:"old_signature,null" doc:"Its parameters in the revision."`
	IsTest       bool       `col:"is_test" doc:"Whether it is a function named test... in a file of tests."`
}

// Changes holds the definitions that differ from a revision.
var Changes = Declare[Change]("changes", "One row for each global or member that differs from the revision given with --since. Without that flag it is empty.",
	"SELECT file, class, name, new_name FROM changes WHERE what IN ('removed', 'renamed')")

// ChangeKind says what became of a definition.
type ChangeKind string

// Kinds of change.
const (
	Added        ChangeKind = "added"
	Removed      ChangeKind = "removed"
	Renamed      ChangeKind = "renamed"
	NewSignature ChangeKind = "signature"
	MadeAsync    ChangeKind = "async"
	Stubbed      ChangeKind = "stubbed"
	Skipped      ChangeKind = "skipped"
)

// MissBroken is a use of something that a change removed, renamed, made async or gave another signature.
const MissBroken MissKind = "broken"

// Suppliers of a name that a change took away.
const (
	// ByNamesake is another definition that the use may mean, and ByMention a string or keyword that may make one.
	ByNamesake SupplierKind = "namesake"
	ByMention  SupplierKind = "mention"
	// ByConsumer is code to which a coroutine is handed, and which may await it.
	ByConsumer SupplierKind = "consumer"
)

// Before returns the table that has the same columns as one that describes code, and the rows of an earlier revision.
func Before(table *Table) *Table { return earlierTables()[table] }

// Original undoes Before. It is nil for any other table.
func Original(table *Table) *Table {
	for original, earlier := range earlierTables() {
		if earlier == table {
			return original
		}
	}
	return nil
}

var earlierTables = sync.OnceValue(func() map[*Table]*Table {
	all := map[*Table]*Table{}
	for _, table := range codeTables() {
		earlier := *table
		all[table] = &earlier
	}
	return all
})
