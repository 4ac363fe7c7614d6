package schema

// FrameworkName is a row of framework_names.
type FrameworkName struct {
	File       string   `col:"file,index" doc:"File that defines or uses it; for an installed one, from the folder of installed packages."`
	Line       int      `col:"line,null" doc:"Its line; NULL for a whole file, such as a template."`
	Kind       string   `col:"kind" doc:"url, endpoint, template, setting, field, or a kind from [tool.hc.names]."`
	Name       string   `col:"name,index" doc:"The name, with its namespace or blueprint. A path of fields has a row for each step."`
	Owner      string   `col:"owner,null" doc:"For a field, the qualified name of the model that declares it, or else in which it is sought."`
	Role       NameRole `col:"role" doc:"definition, use, or pattern for a definition in which * stands for computed text."`
	Origin     Origin   `col:"origin" doc:"project or installed."`
	TargetFile string   `col:"target_file,null" doc:"For a use, the file of its definition; NULL if it has none, or only fits a pattern."`
	TargetLine int      `col:"target_line,null" doc:"Its line."`
}

// FrameworkNames holds the names that frameworks look up in strings.
var FrameworkNames = Declare[FrameworkName]("framework_names", "One row for each definition and each use of a URL name, endpoint, template, setting or model field.",
	"SELECT file, line, name FROM framework_names WHERE kind = 'url' AND role = 'definition' AND name NOT IN (SELECT name FROM framework_names WHERE kind = 'url' AND role = 'use')")
