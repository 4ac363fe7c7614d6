package library

// Naming describes the code that gives a library's models names which their bodies do not define.
type Naming struct {
	// Keywords holds keywords, keys and variables whose strings become names. The first names the way back of a Relation.
	Keywords []string
	// Calls holds functions whose strings become names, and Labels those whose keywords do.
	Calls, Labels []string
	// Positions holds functions that make a name of just one positional argument, counted from 1.
	Positions map[string]int
	// Templates stand in such a string for the name of a class in lower case, and Wildcards for any text.
	Templates, Wildcards []string
	// Relation is the class of the fields that point at a model. Unless such a field names the way back, that
	// model gains the name of the field's class in lower case, with one of the suffixes in Accessors.
	Relation  string
	Accessors []string
	// Migrations is the folder whose files describe models as they once were.
	Migrations string
	// Models is the module or package, beside that folder, that holds them. Managed is the option that can exempt one.
	Models, Managed string
	// Declares holds the operations that give a model the field that they name, and Replaces those after which it has
	// no others. Renames is the one that names an old field and then a new one.
	Declares, Replaces []string
	Renames            string
}
