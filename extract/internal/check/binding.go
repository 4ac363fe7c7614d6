package check

// bindings looks at names that may not be bound when they are read.
func (o *observer) bindings() {}
