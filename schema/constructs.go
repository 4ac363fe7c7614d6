package schema

// Span is where a construct stands.
type Span struct {
	File    string `col:"file,index" doc:"Its file."`
	Line    int    `col:"line" doc:"Line on which it starts."`
	Col     int    `col:"col" doc:"Column at which it starts."`
	EndLine int    `col:"end_line" doc:"Line on which it ends."`
	EndCol  int    `col:"end_col" doc:"Column just past its end."`
}

// Expression is what is known of a value.
type Expression struct {
	ValueID     int64         `col:"value_id,index,null" doc:"The value's id in call_sites or literals, if it is a call or a literal."`
	Value       *string       `col:"value,null" doc:"The value as in literals, if it is a literal or a name that is bound once, to one."`
	Class       func() string `col:"class,null" doc:"Qualified name of the value's class, None aside; NULL when it is not one known class."`
	Target      func() string `col:"target,null" doc:"Qualified name of what the value names, or of what it calls."`
	IsFormatted bool          `col:"is_formatted" doc:"Whether it is a string that is built from other values, by an f-string, %, + or format(); here or in the variable that it names."`
	Text        string        `col:"text,null" doc:"The value as written."`
}

// Def is a row of functions.
type Def struct {
	File        string  `col:"file,index" doc:"File that defines it."`
	Line        int     `col:"line" doc:"Line of its name."`
	Col         int     `col:"col" doc:"Column of its name."`
	EndLine     int     `col:"end_line" doc:"Last line of its body."`
	EndCol      int     `col:"end_col" doc:"Column just past its body."`
	ID          int64   `col:"id,index" doc:"Tells it from a namesake, such as a property's setter."`
	Name        string  `col:"name,index" doc:"Its own name."`
	Qualname    string  `col:"qualname,index" doc:"Dotted name, from the module on."`
	Owner       string  `col:"owner,index,null" doc:"For a method, the qualified name of its class."`
	IsNested    bool    `col:"is_nested" doc:"Whether another function holds it."`
	IsAsync     bool    `col:"is_async" doc:"Whether it is an async def."`
	IsGenerator bool    `col:"is_generator" doc:"Whether it yields."`
	Returns     string  `col:"return_annotation,null" doc:"Its return annotation as written."`
	Docstring   *string `col:"docstring,null" doc:"Its docstring, indentation included."`
	Complexity  int     `col:"complexity" doc:"1, plus 1 for each if, elif, conditional expression, loop, except, case, and, or, and each for and if of a comprehension. A nested def counts for itself."`
}

// Decorator is a row of decorators.
type Decorator struct {
	Span
	Owner    string `col:"owner,index" doc:"Qualified name of the function or class that it decorates."`
	OwnerID  int64  `col:"owner_id,index" doc:"That one's id in functions or classes."`
	Position int    `col:"position" doc:"Place among the decorators, from 1 at the top."`
	Name     string `col:"name,index,null" doc:"Its last name: route for @app.route('/')."`
	Target   string `col:"target,index,null" doc:"Qualified name of what it names or calls; NULL when that is unknown."`
	CallID   int64  `col:"call_id,index,null" doc:"Its id in call_sites, if it is a call."`
	Text     string `col:"text" doc:"As written, without the @."`
}

// Argument is a row of arguments.
type Argument struct {
	Span
	CallID    int64         `col:"call_id,index" doc:"Its call's id in call_sites."`
	Callee    string        `col:"callee,index,null" doc:"As in call_sites."`
	Kind      ArgumentKind  `col:"kind" doc:"positional, keyword, star (*args) or double_star (**kwargs)."`
	Position  int           `col:"position,null" doc:"Place among the positional arguments, from 1; NULL for other kinds, and after a star."`
	Keyword   string        `col:"keyword,index,null" doc:"The name before the =."`
	Parameter func() string `col:"parameter,null" doc:"The keyword, or else the name of the parameter that takes it; NULL when that is unknown."`
	Expression
}

// Subscript is a row of subscripts.
type Subscript struct {
	Span
	Scope    string `col:"scope,index" doc:"Qualified name of the function, class or module around it."`
	Receiver string `col:"receiver,index,null" doc:"Class of what stands before the brackets; NULL when that is unknown."`
	IsRead   bool   `col:"is_read" doc:"False when the item is only assigned or deleted."`
	Expression
}

// Literal is a row of literals.
type Literal struct {
	Span
	ID          int64  `col:"id,index" doc:"What value_id refers to in other tables."`
	Scope       string `col:"scope,index" doc:"Qualified name of the function, class or module around it."`
	Class       string `col:"class" doc:"builtins.str, builtins.bytes, builtins.int, builtins.float, builtins.complex, builtins.bool or types.NoneType."`
	Value       string `col:"value,index" doc:"A string's content, an integer in decimal with its sign, and anything else as written, such as True."`
	IsDocstring bool   `col:"is_docstring" doc:"Whether it is a statement of its own, as a docstring is."`
}

// Handler is a row of handlers.
type Handler struct {
	Span
	ID         int64  `col:"id,index" doc:"Shared by the rows of one except clause."`
	Scope      string `col:"scope,index" doc:"Qualified name of the function, class or module around it."`
	Name       string `col:"name,null" doc:"What it catches, as written; NULL for a bare except."`
	Class      string `col:"class,index,null" doc:"Qualified name of that class: builtins.BaseException for a bare except, and NULL when it is unknown."`
	Alias      string `col:"alias,null" doc:"The name after as."`
	IsEmpty    bool   `col:"is_empty" doc:"Whether its body holds only pass, continue, ... or a string."`
	TryLine    int    `col:"try_line" doc:"First line of the statements that it guards."`
	TryEndLine int    `col:"try_end_line" doc:"Their last line."`
}

// Raise is a row of raises.
type Raise struct {
	Span
	Scope     string `col:"scope,index" doc:"Qualified name of the function, class or module around it."`
	Text      string `col:"text,null" doc:"What it raises, as written; NULL for a bare raise."`
	Class     string `col:"class,index,null" doc:"Qualified name of its class; NULL when it is not one known class."`
	CallID    int64  `col:"call_id,index,null" doc:"The id in call_sites of the call that makes the exception."`
	Cause     string `col:"cause,null" doc:"What follows from, as written."`
	HandlerID int64  `col:"handler_id,index,null" doc:"The id in handlers of the nearest except clause around it, within its function."`
}

// Assignment is a row of assignments.
type Assignment struct {
	Span
	Scope      string         `col:"scope,index" doc:"Qualified name of the function, class or module around it."`
	Kind       AssignmentKind `col:"kind" doc:"variable, attribute or item."`
	Name       string         `col:"name,index,null" doc:"The variable or attribute, or the item's key if that is a literal."`
	Annotation string         `col:"annotation,null" doc:"Its annotation as written."`
	Augmented  bool           `col:"is_augmented" doc:"Whether it has an operator, as in +=. The value is then the right side."`
	Expression
}

// Ancestor is a row of ancestors.
type Ancestor struct {
	File     string `col:"file,index" doc:"File of the class statement."`
	Line     int    `col:"line" doc:"Line of the class's name."`
	Owner    string `col:"owner,index" doc:"Qualified name of the class that inherits."`
	Position int    `col:"position" doc:"Place in its method resolution order, from 1 for the class after it."`
	Qualname string `col:"qualname,index,null" doc:"Qualified name of the ancestor; NULL for a base that could not be resolved."`
	Origin   Origin `col:"origin,null" doc:"project, installed or stdlib."`
}

// The tables of the constructs within definitions.
var (
	Defs = Declare[Def]("functions", "One row for each def statement, methods included.",
		"SELECT qualname, complexity FROM functions ORDER BY complexity DESC LIMIT 10")
	Decorators = Declare[Decorator]("decorators", "One row for each decorator of a function or class.",
		"SELECT owner FROM decorators WHERE target = 'functools.lru_cache'")
	Arguments = Declare[Argument]("arguments", "One row for each argument of a call.",
		"SELECT file, line FROM arguments WHERE keyword = 'shell' AND value = 'True'")
	Subscripts = Declare[Subscript]("subscripts", "One row for each x[key], other than in a type such as list[int]. The value is the key.",
		"SELECT DISTINCT value FROM subscripts WHERE receiver = 'os._Environ'")
	Literals = Declare[Literal]("literals", "One row for each number, string, bytes, True, False and None. An f-string is none.",
		"SELECT value, COUNT(*) AS n FROM literals WHERE class = 'builtins.str' AND NOT is_docstring GROUP BY value ORDER BY n DESC LIMIT 10")
	Handlers = Declare[Handler]("handlers", "One row for each class that an except clause names, or one for a bare except. The place is that of the whole clause.",
		"SELECT file, line FROM handlers WHERE name IS NULL")
	Raises = Declare[Raise]("raises", "One row for each raise statement.",
		"SELECT class, COUNT(*) AS n FROM raises GROUP BY class ORDER BY n DESC LIMIT 10")
	Assignments = Declare[Assignment]("assignments", "One row for each target of =, :=, += and the like, and each name that is only annotated. The place runs from the target to the end of the statement.",
		"SELECT file, line, value FROM assignments WHERE name = 'DEBUG'")
	Ancestors = Declare[Ancestor]("ancestors", "One row for each class that a class inherits from, directly or not, libraries' classes included.",
		"SELECT owner FROM ancestors WHERE qualname = 'builtins.Exception'")
)
