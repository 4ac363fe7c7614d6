package schema

import (
	"context"
	"maps"
	"slices"
)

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
	LookUp      = &Function{Declare[Lookup]("_lookup", "A dotted name, followed as an api or as a symbol of the project: one row for each place to start."), lookupParameters}
	PackageAPIs = &Function{Declare[PackageAPI]("_package_apis", "The public names of a module or an installed distribution."), []string{"package"}}
	Overlaps    = &Function{Declare[Overlap]("_overlaps", "The most alike pairs of _shapes, of those that reach a similarity and do not hold one another."), []string{"similarity", "count"}}
)

var lookupParameters = []string{"api or symbol", "name", "file"}

// LookupHelpers maps the functions that describe a look-up's misses to the helper tables whose columns they have.
var LookupHelpers = func() map[*Function]*Table {
	helpers := map[*Function]*Table{}
	for _, table := range []*Table{Misses, Receivers, Openings, Suppliers, Spellings, Dependencies} {
		helpers[&Function{&Table{Name: LookUp.Name + table.Name, Doc: table.Doc, Columns: table.Columns}, lookupParameters}] = table
	}
	return helpers
}()

// Functions returns every function.
func Functions() []*Function {
	return slices.AppendSeq([]*Function{LookUp, PackageAPIs, Overlaps, SyntaxMatches}, maps.Keys(LookupHelpers))
}
