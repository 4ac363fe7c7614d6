package schema

// SourceLine is a row of source_lines.
type SourceLine struct {
	File     string        `col:"file,index" doc:"File that holds it."`
	Line     int           `col:"line" doc:"Its number, from 1. In a notebook, as in every table, lines are counted through all the code cells."`
	Text     string        `col:"text" doc:"The line, decoded and without its ending."`
	Symbol   func() string `col:"symbol,null" doc:"Qualified name of the innermost function or class around it; NULL outside any, and in a file that does not parse."`
	Cell     int           `col:"cell,null" doc:"In a notebook, its cell, counting those of every type from 1; NULL elsewhere."`
	CellLine int           `col:"cell_line,null" doc:"Its number within that cell."`
}

// Distribution is a row of dependencies.
type Distribution struct {
	Name        string `col:"name,key" doc:"Normalised name of the distribution; the import name, where no distribution is known."`
	Installed   bool   `col:"installed" doc:"Whether the environment has it."`
	Version     string `col:"version,null" doc:"The installed version."`
	ImportNames string `col:"import_names" doc:"JSON array of the names that it provides; guessed from its name, if it is neither installed nor well known."`
	Manifest    string `col:"manifest,null" doc:"The file that declares it; NULL when none does."`
	Importers   int    `col:"importing_files" doc:"Number of the project's files that import it."`
	FirstImport string `col:"first_import,null" doc:"The first of those imports, as file:line."`
	DeclaredAs  string `col:"declared_as,null" doc:"Its name as the manifest spells it."`
}

// APICount is a row of _api_counts.
type APICount struct {
	Dependency string `col:"dependency,key" doc:"Name of the dependency."`
	APIs       int    `col:"api_count" doc:"Number of rows that _package_apis gives for it."`
}

// Shape is a row of _shapes.
type Shape struct {
	ID       int    `col:"id,key" doc:"Identifies the row within one snapshot; it grows with file and line."`
	File     string `col:"file" doc:"File that defines the function."`
	Line     int    `col:"line" doc:"Line of its name."`
	EndLine  int    `col:"end_line" doc:"Its last line."`
	Qualname string `col:"qualname" doc:"Its dotted name, from the module on."`
	Shingles int    `col:"shingles" doc:"Number of pairs of adjacent tokens in its normalised form."`
}

// Overlap is a row of _overlaps.
type Overlap struct {
	A      int `col:"a" doc:"The earlier of two _shapes."`
	B      int `col:"b" doc:"The later one."`
	Shared int `col:"in_common" doc:"Number of shingles that both have."`
}

// PackageAPI is a row of _package_apis.
type PackageAPI struct {
	Qualname string `col:"qualname" doc:"A public name of the package, or of a public module directly in it."`
}

// Lookup is a row of _lookup.
type Lookup struct {
	Found       bool          `col:"found" doc:"Whether every part of the name was found."`
	Reached     string        `col:"reached,null" doc:"The leading parts that were."`
	Qualname    string        `col:"qualname,null" doc:"Dotted name of the definition."`
	Kind        LookupKind    `col:"kind,null" doc:"module, class, function, method, property, attribute or variable."`
	Origin      Origin        `col:"origin,null" doc:"project, installed or stdlib."`
	File        string        `col:"file,null" doc:"The project's file that defines it, or else that imports or inherits it."`
	Line        int           `col:"line,null" doc:"Line in that file."`
	DefinedAt   string        `col:"defined_at,null" doc:"Where it is defined, in or outside the project."`
	Signatures  func() string `col:"signatures,null" doc:"JSON array of the ways to call it."`
	Installed   func() string `col:"installed,null" doc:"Name and version of the library, or Python, that was searched."`
	Advice      func() string `col:"advice,null" doc:"What the library says about the missing part, or the Python versions that have it."`
	Suggestions func() string `col:"suggestions,null" doc:"JSON array of up to three near names."`
	MissID      int           `col:"miss_id,null" doc:"If it was not found, its row of _lookup_misses."`
	Fields      func() string `col:"fields,null" doc:"JSON array of a Django model's fields, each as 'name: Class'."`
}

// The tables behind search, similar and deps.
var (
	SourceLines = Declare[SourceLine]("source_lines", "Every line of the project's Python files and notebooks' code cells, those with syntax errors included.",
		"SELECT file, line, symbol FROM source_lines WHERE regex_find(text, 'TODO|FIXME') IS NOT NULL")
	Distributions = Declare[Distribution]("dependencies", "Each outside package that the project declares or imports.",
		"SELECT name, first_import FROM dependencies WHERE manifest IS NULL")
	APICounts = Declare[APICount]("_api_counts", "How many public names each installed dependency has.")
	Shapes    = Declare[Shape]("_shapes", "Each function that is long enough to compare with others.")
)
