package check

// literals looks at literals that must match a definition.
func (o *observer) literals() {}
