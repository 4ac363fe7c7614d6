package check

// testNames looks at the fixtures and mocks of a test.
func (o *observer) testNames() {}
