package schema

// Definition is a row of _definitions.
type Definition struct {
	ID       int            `col:"id,key" doc:"Its number."`
	OwnerID  int            `col:"owner_id,index" doc:"The module or class that holds it; 0 for a whole file."`
	Kind     DefinitionKind `col:"kind" doc:"function, class, method or variable; module for a file's top-level code; text for a file that is read only for its words."`
	File     string         `col:"file" doc:"File that defines it."`
	Line     int            `col:"line" doc:"Line of its name, where it is first defined."`
	Col      int            `col:"col" doc:"Column of its name."`
	Lines    int            `col:"line_count" doc:"Number of lines, over all its definitions."`
	Name     string         `col:"name" doc:"Its own name."`
	Qualname string         `col:"qualname" doc:"Dotted name, from the module on."`
	InTest   bool           `col:"in_test" doc:"Whether its file belongs to the tests."`
}

// Use is a row of _uses.
type Use struct {
	UserID   int     `col:"user_id,index" doc:"The definition that uses. A negative id stands for a name or for the public methods of a class, and leads on to those."`
	UsedID   int     `col:"used_id" doc:"The definition or name that it may use."`
	How      UseKind `col:"how" doc:"reference, attribute, word, export, reflection, hook, subclass, public members, interface, global of that name or method of that name."`
	HolderID int     `col:"holder_id,index,null" doc:"The user, or its class if it is a method; NULL where the row leads only to methods, or repeats another of that holder."`
	ClassID  int     `col:"class_id,null" doc:"For a method of that name, its class."`
	InTest   bool    `col:"in_test" doc:"Whether the user belongs to the tests."`
}

// UserList is a row of _user_lists. It is kept apart from _definitions, whose rows are read far more often.
type UserList struct {
	DefinitionID int           `col:"definition_id,key" doc:"The definition."`
	Users        func() string `col:"users,null" doc:"JSON array of the first definitions that may use it, by qualified name."`
}

// Trait is a row of _traits.
type Trait struct {
	DefinitionID int       `col:"definition_id,index" doc:"The definition."`
	Trait        TraitKind `col:"trait" doc:"decorated, registered, convention, typed, documented or ignored."`
	Detail       string    `col:"detail,null" doc:"The decorator, base, convention or file behind it."`
}

// The helper tables of dead_code.
var (
	Definitions = Declare[Definition]("_definitions", "What can be dead, and the files that can keep it alive.")
	Uses        = Declare[Use]("_uses", "Every way in which one definition may use another. It errs towards more.")
	UserLists   = Declare[UserList]("_user_lists", "Who may use each definition, for evidence.")
	Traits      = Declare[Trait]("_traits", "Signs that a definition is used from outside the project's code.")
)
