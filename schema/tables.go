package schema

import "slices"

// Tables returns every table: those that describe code, the stored ones, then the helpers.
func Tables() []*Table {
	return slices.Concat(
		codeTables(),
		[]*Table{Changes},
		StoredTables(),
		[]*Table{Misses, Receivers, Openings, Suppliers, Spellings, Guards, Dependencies, Signatures, Parameters, Keywords, Pairings, Ignores, SyntaxNotes},
		[]*Table{Definitions, Uses, UserLists, Traits, Shapes, APICounts, Nodes, FileLinks},
		[]*Table{Parts, PartUses, Mentions, TestCases},
	)
}

func codeTables() []*Table {
	return []*Table{Files, Symbols, Classes, Bases, Members, Params, Imports, Refs, CallSites, SourceLines, Distributions, Edges, FrameworkNames,
		Defs, Decorators, Arguments, Subscripts, Literals, Handlers, Raises, Assignments, Ancestors}
}

// AddedTables returns the public tables that the first release lacked.
func AddedTables() []*Table {
	return []*Table{FrameworkNames, Changes, TestResults, ExecutedLines, Defs, Decorators, Arguments, Subscripts, Literals, Handlers, Raises, Assignments, Ancestors}
}

// StoredTables returns those that come from the ledger and the store of effects, and not from code.
func StoredTables() []*Table {
	return []*Table{Contracts, Verdicts, Observations, TestResults, ExecutedLines, Reviews, Sessions, Claims, Divergences, Effects, Demands, Concerns}
}

// FindingColumns returns the columns of findings, and of the view of each kind.
func FindingColumns() []Column {
	return []Column{
		{Name: "kind", Type: Text, Doc: "The rule that reports it."},
		{Name: "file", Type: Text, Doc: "Path relative to the project's root."},
		{Name: "line", Type: Integer, Doc: "Line, from 1."},
		{Name: "col", Type: Integer, Doc: "Column in characters, from 1."},
		{Name: "symbol", Type: Text, Doc: "The name that does not exist, or the label of the call."},
		{Name: "owner", Type: Text, Nullable: true, Doc: "The class (by short name) or module in which it was sought."},
		{Name: "message", Type: Text, Doc: "What is wrong, in a sentence."},
		{Name: "evidence", Type: JSON, Doc: "What exists instead, and where."},
		{Name: "confidence", Type: Text, Doc: "deterministic, high or likely."},
		{Name: "action", Type: Text, Doc: "revise, inspect or review."},
		{Name: "fingerprint", Type: Text, Doc: "Stays the same when lines move, the file is renamed or the evidence changes."},
	}
}

// ExcuseColumns returns the columns of the excuses view.
func ExcuseColumns() []Column {
	return []Column{
		{Name: "file", Type: Text, Doc: "File of the reference that did not resolve."},
		{Name: "line", Type: Integer, Doc: "Its line, from 1."},
		{Name: "col", Type: Integer, Doc: "Its column in characters, from 1."},
		{Name: "symbol", Type: Text, Doc: "The name that was sought, or the label of the call."},
		{Name: "excuse", Type: Text, Doc: "The excuse's name, which hc explain takes."},
		{Name: "effect", Type: Text, Doc: "silence, or likely if it only lowers the finding's confidence."},
		{Name: "witness_file", Type: Text, Nullable: true, Doc: "File of the code that the excuse rests on; NULL if there is none to see."},
		{Name: "witness_line", Type: Integer, Nullable: true, Doc: "Its line; NULL for a whole file, and in the standard library."},
	}
}
