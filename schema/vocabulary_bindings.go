package schema

// More ways to be unbound.
const (
	// BoundOnSomePaths has in actual the line of the branch or deletion that leaves the name without a value.
	BoundOnSomePaths Unbound = "on some paths"
	// BoundOnSomeValues is a member that one alternative of a union lacks. actual is the receiver as written.
	BoundOnSomeValues Unbound = "on some values"
	// BoundOnlyExported is an entry of __all__.
	BoundOnlyExported Unbound = "only exported"
	// BoundInCycle is a name of a module that is still being loaded. actual lists the cycle.
	BoundInCycle Unbound = "in a cycle"
	// BoundByImport is a submodule that nothing imports.
	BoundByImport Unbound = "not imported"
)

// Suppliers that serve on some runs only.
const (
	ByOtherPath        SupplierKind = "binding on another path"
	ByOtherAlternative SupplierKind = "another alternative"
	ByOtherEntry       SupplierKind = "another order of imports"
	ByUnseenImport     SupplierKind = "submodule, if imported"
)

// ByImport is an import, anywhere, that loads the submodule.
const ByImport SupplierKind = "import"
