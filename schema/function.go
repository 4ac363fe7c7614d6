package schema

import "context"

// Function is a table whose rows depend on arguments: `FROM _name('text', 2)`.
type Function struct {
	*Table
	Parameters []string
}

// Caller is a Source that also serves functions. Each argument is given as text, and NULL as "".
type Caller interface {
	Call(ctx context.Context, function *Function, arguments []string) (Rows, error)
}

// The functions behind the canned questions.
var (
	LookupAPI    = &Function{Declare[Lookup]("_lookup_api", "A dotted name followed from a module or built-in, one row for each place to start."), []string{"name"}}
	LookupSymbol = &Function{Declare[Lookup]("_lookup_symbol", "A name followed from a file or from the project's definitions, one row for each place to start."), []string{"name", "file"}}
	PackageAPIs  = &Function{Declare[PackageAPI]("_package_apis", "The public names of a module or an installed distribution."), []string{"package"}}
	Overlaps     = &Function{Declare[Overlap]("_overlaps", "The most alike pairs of _shapes, of those that reach a similarity and do not hold one another."), []string{"similarity", "count"}}
)

// Functions returns every function.
func Functions() []*Function { return []*Function{LookupAPI, LookupSymbol, PackageAPIs, Overlaps} }
