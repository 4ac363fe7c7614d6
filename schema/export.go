package schema

// CodeTables returns the public tables that come from the code alone.
func CodeTables() []*Table { return codeTables() }

// Export is a row of exports.
type Export struct {
	CommittedAt int64  `col:"committed_at,null" doc:"When the commit was made, in seconds since 1970; NULL outside git."`
	ExportedAt  int64  `col:"exported_at_ms" doc:"When it was exported, in milliseconds since 1970."`
	Dirty       bool   `col:"dirty" doc:"Whether the files differed from the commit."`
	Version     string `col:"hc_version,null" doc:"The hc that wrote it."`
}

// Exports is a table that only hc export writes.
var Exports = Declare[Export]("exports", "One row for each export that is complete.")
