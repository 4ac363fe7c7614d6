package schema

// Suppliers that only a notebook has.
const (
	// ByMagic is a magic or a shell line.
	ByMagic SupplierKind = "magic"
	// ByKernel is the program that runs the notebook, or its way of importing another one.
	ByKernel SupplierKind = "kernel"
	// ByCellTag is a cell that is tagged as one that fails, or is never run.
	ByCellTag SupplierKind = "cell tag"
)
