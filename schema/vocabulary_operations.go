package schema

import "slices"

// Kinds of failed lookup that concern what is done with a value, and not its members.
const (
	// MissOperation is a value that lacks the special method of a subscript, await, with, len or the like.
	MissOperation MissKind = "operation"
	// MissOperands is an operator, or a built-in sequence's subscript, that rejects its two operands.
	MissOperands MissKind = "operands"
	// MissUnpacking is a tuple that is unpacked to another number of targets.
	MissUnpacking MissKind = "unpacking"
	// MissStore is an assignment to an attribute that cannot be set.
	MissStore MissKind = "store"
	// MissDropped is a coroutine that is a statement of its own, and MissTested one that stands for its result.
	MissDropped MissKind = "dropped"
	MissTested  MissKind = "tested"
	// MissAbstract is the construction of a class with abstract methods left.
	MissAbstract MissKind = "abstract"
	// MissOverride is a call that fits a method, and not one of its overrides.
	MissOverride MissKind = "override"
)

// Refusal says why an attribute cannot be assigned to.
type Refusal string

// Reasons to refuse a store.
const (
	NoSetter   Refusal = "a property without a setter"
	Frozen     Refusal = "part of a frozen dataclass"
	TupleField Refusal = "part of a named tuple"
	NoSlot     Refusal = "not in `__slots__`"
)

// ByClassChange is code that changes a class once it is made, so that what its body forbids may be allowed.
const ByClassChange SupplierKind = "changed class"

// FollowsName reports whether a miss is about what is done with a value, which comes after looking its name up.
func (k MissKind) FollowsName() bool {
	return slices.Contains([]MissKind{
		MissCall, MissArgument, MissCallee, MissIteration, MissOperation, MissOperands, MissUnpacking, MissStore,
		MissDropped, MissTested, MissAbstract, MissOverride, MissBroken,
	}, k)
}
