package check

// frameworkNames looks at the names that a framework looks up in strings.
func (o *observer) frameworkNames() {}
