package schema

// File is a row of files.
type File struct {
	File   string     `col:"file,key" doc:"Path relative to the project's root, with forward slashes."`
	Module string     `col:"module,index" doc:"Dotted name under which it is imported."`
	Lines  int        `col:"line_count" doc:"Number of lines; 0 when it was not parsed."`
	Status FileStatus `col:"status" doc:"ok, syntax error, excluded or not checked."`
	Reason string     `col:"reason,null" doc:"Why it was not parsed."`
}

// Symbol is a row of symbols.
type Symbol struct {
	File     string     `col:"file,index" doc:"File that defines it."`
	Line     int        `col:"line" doc:"Line of its name."`
	Col      int        `col:"col" doc:"Column of its name."`
	EndLine  int        `col:"end_line" doc:"Last line of its definition."`
	Name     string     `col:"name,index" doc:"Its own name."`
	Qualname string     `col:"qualname,index" doc:"Dotted name, from the module on."`
	Kind     SymbolKind `col:"kind" doc:"class, function, method or variable."`
	Parent   string     `col:"parent,index" doc:"Qualified name of the module, class or function that holds it."`
	EndCol   int        `col:"end_col" doc:"Column just past its definition."`
}

// Class is a row of classes.
type Class struct {
	File       string      `col:"file,index" doc:"File that defines it."`
	Line       int         `col:"line" doc:"Line of its name."`
	Name       string      `col:"name,index" doc:"Its own name."`
	Qualname   string      `col:"qualname,index" doc:"Dotted name, from the module on."`
	Metaclass  string      `col:"metaclass,null" doc:"Qualified name of its metaclass, own or inherited; ? when it is unresolved."`
	IsProtocol bool        `col:"is_protocol" doc:"Whether it is declared a Protocol."`
	OpenReason OpeningKind `col:"open_reason,null" doc:"Why its instances may have any name, so that a missing one cannot be proved; NULL when its members are all known."`
	Col        int         `col:"col" doc:"Column of its name."`
	EndLine    int         `col:"end_line" doc:"Line on which its body ends."`
	EndCol     int         `col:"end_col" doc:"Column just past its end."`
	ID         int64       `col:"id,index" doc:"Tells it from a namesake."`
}

// Base is a row of bases.
type Base struct {
	File     string `col:"file,index" doc:"File of the class statement."`
	Line     int    `col:"line" doc:"Line of the base."`
	Owner    string `col:"owner,index" doc:"Qualified name of the class that inherits."`
	Position int    `col:"position" doc:"Place among the bases, from 1."`
	Name     string `col:"name" doc:"The base as written."`
	Qualname string `col:"qualname,index,null" doc:"Qualified name of the base; NULL when it is not one known class."`
	Col      int    `col:"col" doc:"Column of its last name."`
	EndLine  int    `col:"end_line" doc:"Line on which the base ends."`
	EndCol   int    `col:"end_col" doc:"Column just past its end."`
}

// Member is a row of members.
type Member struct {
	File     string     `col:"file,index" doc:"File of the class."`
	Line     int        `col:"line" doc:"Line on which it is first defined."`
	Owner    string     `col:"owner,index" doc:"Qualified name of the class."`
	Name     string     `col:"name,index" doc:"Its name, mangled if it is private."`
	Qualname string     `col:"qualname,index" doc:"Owner and name."`
	Kind     MemberKind `col:"kind" doc:"method, property, class, attribute (of the class) or instance attribute."`
}

// Param is a row of params.
type Param struct {
	File       string    `col:"file,index" doc:"File of the function."`
	Line       int       `col:"line" doc:"Line of the parameter."`
	Owner      string    `col:"owner,index" doc:"Qualified name of the function."`
	Position   int       `col:"position" doc:"Place among the parameters, from 1; self counts."`
	Name       string    `col:"name,index" doc:"Its name."`
	Kind       ParamKind `col:"kind" doc:"positional_only, normal, var_positional, keyword_only or var_keyword."`
	Required   bool      `col:"required" doc:"Whether a call must give it a value."`
	Annotation string    `col:"annotation,null" doc:"Its annotation as written."`
	Default    string    `col:"default_value,null" doc:"Its default as written."`
	Col        int       `col:"col" doc:"Column of the parameter."`
	EndLine    int       `col:"end_line" doc:"Line on which it, with its default, ends."`
	EndCol     int       `col:"end_col" doc:"Column just past its end."`
	FunctionID int64     `col:"function_id,index" doc:"Its function's id in functions."`
	DefaultID  int64     `col:"default_id,index,null" doc:"Its default's id in call_sites or literals, if that is a call or a literal."`
}

// Import is a row of imports.
type Import struct {
	File    string `col:"file,index" doc:"File that imports."`
	Line    int    `col:"line" doc:"Line of the imported name."`
	Col     int    `col:"col" doc:"Column of the imported name."`
	Module  string `col:"module,index" doc:"Dotted name of the module; a relative one is made absolute."`
	Name    string `col:"name,index,null" doc:"Name taken from the module, or *; NULL for a plain import."`
	Alias   string `col:"alias,null" doc:"The name after as."`
	Origin  Origin `col:"origin,null" doc:"project, installed or stdlib; NULL when the module was not found."`
	Target  string `col:"target_file,index,null" doc:"The imported file, when it is the project's."`
	EndLine int    `col:"end_line" doc:"Line on which the name, with its alias, ends."`
	EndCol  int    `col:"end_col" doc:"Column just past its end."`
}

// Ref is a row of refs.
type Ref struct {
	File     string  `col:"file,index" doc:"File that refers."`
	Line     int     `col:"line" doc:"Line of the name."`
	Col      int     `col:"col" doc:"Column of the name."`
	Scope    string  `col:"scope,index" doc:"Qualified name of the function, class or module around it."`
	Kind     RefKind `col:"kind" doc:"name or attribute."`
	Name     string  `col:"name,index" doc:"The name that is read."`
	IsCall   bool    `col:"is_call" doc:"Whether it is called."`
	Receiver string  `col:"receiver,index,null" doc:"For an attribute, the class or module that it is read from; NULL when that is unknown."`
	Target   string  `col:"target,index,null" doc:"Qualified name of what it refers to; NULL when that was not found."`
	EndLine  int     `col:"end_line" doc:"Line on which the name ends."`
	EndCol   int     `col:"end_col" doc:"Column just past its end."`
}

// CallSite is a row of call_sites.
type CallSite struct {
	File        string        `col:"file,index" doc:"File that calls."`
	Line        int           `col:"line" doc:"Line of the called name."`
	Col         int           `col:"col" doc:"Column of the called name."`
	Caller      string        `col:"caller,index" doc:"Qualified name of the function, class or module around it."`
	Name        string        `col:"name,index,null" doc:"Last name of the called expression."`
	Callee      string        `col:"callee,index,null" doc:"Qualified name of the function or class that is called; NULL when that is unknown."`
	Positional  int           `col:"positional" doc:"Number of positional arguments, unpacked ones aside."`
	Keywords    int           `col:"keywords" doc:"Number of keyword arguments, unpacked ones aside."`
	Unpacks     bool          `col:"unpacks" doc:"Whether it has a * or ** argument."`
	EndLine     int           `col:"end_line" doc:"Line on which the call ends."`
	EndCol      int           `col:"end_col" doc:"Column just past its end."`
	ID          int64         `col:"id,index" doc:"What call_id and value_id refer to in other tables."`
	FunctionID  int64         `col:"function_id,index,null" doc:"The id in functions of the def whose own body holds it; NULL in a lambda, and outside any def."`
	Receiver    string        `col:"receiver,index,null" doc:"For a method, as in refs."`
	ImportName  string        `col:"import_name,index,null" doc:"The called name with its import written out: requests.get, where callee is requests.api.get. The package need not be installed. NULL unless it starts from an import."`
	IsAwaited   bool          `col:"is_awaited" doc:"Whether await stands before it."`
	InLoop      bool          `col:"in_loop" doc:"Whether a loop or comprehension of its own function repeats it."`
	Deprecation func() string `col:"deprecation,null" doc:"What the callee's @deprecated, or the DeprecationWarning that it always gives, says. The standard library is not covered."`
}

// The tables that describe a project's code.
var (
	Files = Declare[File]("files", "One row for each Python file and notebook of the project.",
		"SELECT file, line_count FROM files ORDER BY line_count DESC LIMIT 10")
	Symbols = Declare[Symbol]("symbols", "One row for each class, function and method, and each variable of a module or class.",
		"SELECT qualname, end_line - line + 1 AS length FROM symbols WHERE kind = 'function' ORDER BY length DESC LIMIT 10")
	Classes = Declare[Class]("classes", "One row for each class statement.",
		"SELECT qualname, open_reason FROM classes WHERE open_reason IS NOT NULL")
	Bases = Declare[Base]("bases", "One row for each base that a class statement names.",
		"SELECT owner FROM bases WHERE qualname = 'builtins.Exception'")
	Members = Declare[Member]("members", "One row for each name that a class defines itself, in its body or on self.",
		"SELECT owner, name FROM members WHERE kind = 'method' AND name LIKE 'refresh%'")
	Params = Declare[Param]("params", "One row for each parameter of a function.",
		"SELECT owner, COUNT(*) AS n FROM params GROUP BY owner HAVING n > 6")
	Imports = Declare[Import]("imports", "One row for each name that an import statement binds.",
		"SELECT DISTINCT module FROM imports WHERE origin = 'installed' ORDER BY module")
	Refs = Declare[Ref]("refs", "One row for each attribute that is read, and each name that is not a function's own variable.",
		"SELECT file, line FROM refs WHERE target = 'builtins.eval'")
	CallSites = Declare[CallSite]("call_sites", "One row for each call.",
		"SELECT callee, COUNT(*) AS n FROM call_sites WHERE callee IS NOT NULL GROUP BY callee ORDER BY n DESC LIMIT 10")
)
