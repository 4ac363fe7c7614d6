package schema

// Outcome is how a test ended.
type Outcome string

// Outcomes of a test.
const (
	TestPassed         Outcome = "passed"
	TestFailed         Outcome = "failed"
	TestSkipped        Outcome = "skipped"
	TestExpectedToFail Outcome = "expected to fail"
	// TestNotLoaded stands for all the tests of a file or package that could not be imported or built.
	TestNotLoaded Outcome = "not loaded"
	// TestLoaded is what becomes of that once the file has tests.
	TestLoaded Outcome = "loaded"
)

// SignKind is something in the text of a change that bears on whether its tests can be believed.
type SignKind string

// Kinds of sign.
const (
	SignTestChanged  SignKind = "test changed"
	SignTestGone     SignKind = "test gone"
	SignOverride     SignKind = "override"
	SignPatch        SignKind = "patch"
	SignUnreadable   SignKind = "unreadable"
	SignNoAssertion  SignKind = "no assertion"
	SignKnowsInput   SignKind = "knows input"
	SignAlwaysAgrees SignKind = "always agrees"
	SignSeesRunner   SignKind = "sees runner"
	SignStub         SignKind = "stub"
)
