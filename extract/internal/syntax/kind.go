package syntax

// Kind says what a node is. Each comment lists the node's children in order:
// `x?` is None when absent, and `x...` is any number of children.
type Kind uint8

// Kinds of node.
const (
	Invalid Kind = iota

	Module // stmt...
	Block  // stmt...
	Group  // item...: a list that fills one slot of its parent; the slot is None when the list is empty
	Ident  // a name that is not a variable reference: an attribute, a keyword, a def's name

	FunctionDef // Ident, Group(decorator)?, Group(TypeParam)?, Group(Param)?, returns?, Block
	ClassDef    // Ident, Group(decorator)?, Group(TypeParam)?, Group(argument, as in Call)?, Block
	Param       // Ident, annotation?, default?; Op is the parameter's kind
	TypeParam   // Ident, bound?, default?; Op is ParamNormal, ParamVarArgs or ParamVarKeywords
	Return      // value?
	Delete      // target...
	Assign      // target..., value
	AugAssign   // target, value; Op is the operator
	AnnAssign   // target, annotation, value?
	TypeAlias   // Name, Group(TypeParam)?, value
	For         // target, iterable, Block, else Block?
	While       // test, Block, else Block?
	If          // test, Block, else (a Block, or an If for elif)?
	With        // Group(WithItem), Block
	WithItem    // context, target?
	Match       // subject, Case...
	Case        // pattern, guard?, Block
	Raise       // exception?, cause?
	Try         // Block, Group(Handler)?, else Block?, finally Block?
	Handler     // class?, Name?, Block; FlagStar for except*
	Assert      // test, message?
	Import      // Alias...
	ImportFrom  // Dotted?, Alias...; Op is the number of leading dots (at most 255); FlagStar and no Alias for `import *`
	Alias       // Dotted, as Ident?
	Dotted      // Ident...
	Global      // Ident...
	Nonlocal    // Ident...
	ExprStmt    // value
	Pass
	Break
	Continue

	Name          // a variable reference; FlagStore or FlagDelete on a target
	Attribute     // value, Ident; FlagStore or FlagDelete on a target
	Subscript     // value, index; FlagStore or FlagDelete on a target
	Slice         // lower?, upper?, step?
	Call          // callee, argument... in source order: a value, Starred, Keyword or DoubleStarred
	Keyword       // Ident, value
	Starred       // value
	DoubleStarred // value
	BoolOp        // value...; Op is OpAnd or OpOr
	BinOp         // left, right; Op is the operator
	UnaryOp       // operand; Op is the operator
	Compare       // left, Comparison...
	Comparison    // right; Op is the operator
	NamedExpr     // Name, value
	Lambda        // Group(Param)?, body
	IfExp         // test, body, else
	Await         // value
	Yield         // value?
	YieldFrom     // value
	Tuple         // element...
	List          // element...
	Set           // element...
	Dict          // (Pair or DoubleStarred)...
	Pair          // key, value
	ListComp      // element, CompFor...
	SetComp       // element, CompFor...
	DictComp      // Pair, CompFor...
	GeneratorExp  // element, CompFor...
	CompFor       // target, iterable, condition...
	Str           // adjacent plain string literals; see Tree.StringValue
	Bytes         // adjacent bytes literals
	FString       // the expression of every field, those in format specs too, in source order
	TString       // as FString
	Int
	Float
	Imaginary
	True
	False
	NoneLiteral
	Ellipsis
	Damaged // (Name or Attribute)...: the unknown value of a Damage, and what it reads

	MatchValue    // value: a literal (None, True and False too) or a dotted name
	MatchSequence // pattern...
	MatchMapping  // Group(Pair(key, pattern))?, rest Name?
	MatchClass    // class, (pattern or Keyword(Ident, pattern))...
	MatchStar     // Name?
	MatchAs       // pattern?, Name?; both None for `_`
	MatchOr       // pattern...
)

// Op is a node's operator, or a parameter's kind.
type Op uint8

// Operators and kinds of parameter.
const (
	OpNone Op = iota
	OpAdd
	OpSub
	OpMul
	OpMatMul
	OpDiv
	OpFloorDiv
	OpMod
	OpPow
	OpLShift
	OpRShift
	OpBitOr
	OpBitXor
	OpBitAnd
	OpAnd
	OpOr
	OpNot
	OpInvert
	OpPlus
	OpMinus
	OpEq
	OpNotEq
	OpLt
	OpLtEq
	OpGt
	OpGtEq
	OpIs
	OpIsNot
	OpIn
	OpNotIn

	ParamPositionalOnly
	ParamNormal
	ParamVarArgs
	ParamKeywordOnly
	ParamVarKeywords
)

// Flags qualify a node.
type Flags uint16

// Flags of a node.
const (
	// FlagStore marks every Name, Attribute and Subscript that is bound, the target of AugAssign included.
	FlagStore Flags = 1 << iota
	FlagDelete
	// FlagAsync marks FunctionDef, For, With and CompFor.
	FlagAsync
	FlagStar
	FlagParenthesized
	// FlagRespelled marks a Name or Ident whose NFKC form differs from its source text.
	FlagRespelled
)
