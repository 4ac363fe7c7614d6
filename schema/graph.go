package schema

// Edge is a row of edges.
type Edge struct {
	File       string   `col:"file,index" doc:"File that uses it."`
	Line       int      `col:"line" doc:"Line of the use."`
	Source     string   `col:"source,index" doc:"Qualified name of the function, class or module that uses it. Decorators, bases, defaults and annotations belong to their definition."`
	Kind       EdgeKind `col:"kind" doc:"call, reference, attribute, base, dispatch (to an override in a subclass) or value (from a variable of a module or class to what it is made of)."`
	Name       string   `col:"name,index" doc:"The name as it is used."`
	Target     string   `col:"target,index,null" doc:"Qualified name of the definition that is used; NULL with by_name."`
	TargetFile string   `col:"target_file,index,null" doc:"File of the target, when it is the project's."`
	ByName     bool     `col:"by_name" doc:"Whether the receiver is unknown, so that any symbol of this name may be the target."`
}

// Node is a row of _nodes.
type Node struct {
	Qualname string   `col:"qualname,index" doc:"Dotted name, as in edges."`
	Name     string   `col:"name,index" doc:"Its last part."`
	Kind     NodeKind `col:"kind" doc:"module, class, function (methods too), variable (attributes too), or outside for what the project does not define."`
	File     string   `col:"file,index,null" doc:"File that defines it; NULL for outside, and for a package that is only a folder."`
	Line     int      `col:"line,null" doc:"Line of its name."`
}

// FileLink is a row of _file_links.
type FileLink struct {
	File       string   `col:"file,index" doc:"File that depends on another."`
	How        LinkKind `col:"how" doc:"import, string (that names a module), package (an __init__.py above it, present or not), edge or dispatch."`
	Module     string   `col:"module,index,null" doc:"For import and string, the dotted name or one of its prefixes."`
	Found      bool     `col:"found" doc:"Whether a module of that name has code anywhere."`
	TargetFile string   `col:"target_file,index,null" doc:"The other file, when it is the project's."`
}

// The tables that say what uses what.
var (
	Edges = Declare[Edge]("edges", "One row for each definition that a call, a name or an attribute may reach.",
		"SELECT target, COUNT(DISTINCT source) AS users FROM edges WHERE target_file IS NOT NULL GROUP BY target ORDER BY users DESC LIMIT 10")
	Nodes     = Declare[Node]("_nodes", "One row for each definition of something that an edge can start or end at.")
	FileLinks = Declare[FileLink]("_file_links", "One row for each way in which a file depends on another file or module. Excluded files are covered, without their edges.")
)
