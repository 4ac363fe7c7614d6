package syntax

// tok is a kind of token.
type tok uint8

const (
	tEOF   tok = iota
	tError     // stands where the lexer gave up
	tNewline
	tIndent
	tDedent
	tStray // a character that no rule accepts, such as $

	tName
	tInt
	tFloat
	tImaginary
	tString
	tBytes
	tFStart // an f-string's prefix and opening quote
	tTStart
	tFEnd
	tFieldOpen
	tFieldSpec
	tFieldClose

	tLParen
	tRParen
	tLBracket
	tRBracket
	tLBrace
	tRBrace
	tComma
	tColon
	tSemicolon
	tDot
	tEllipsis
	tAssign
	tAugAssign
	tWalrus
	tArrow
	tBang
	tTilde

	tPlus
	tMinus
	tStar
	tAt
	tSlash
	tDoubleSlash
	tPercent
	tDoubleStar
	tLShift
	tRShift
	tPipe
	tCaret
	tAmpersand
	tEq
	tNotEq
	tDiamond
	tLt
	tLtEq
	tGt
	tGtEq

	tFalse
	tNone
	tTrue
	tAnd
	tAs
	tAssert
	tAsync
	tAwait
	tBreak
	tClass
	tContinue
	tDef
	tDel
	tElif
	tElse
	tExcept
	tFinally
	tFor
	tFrom
	tGlobal
	tIf
	tImport
	tIn
	tIs
	tLambda
	tNonlocal
	tNot
	tOr
	tPass
	tRaise
	tReturn
	tTry
	tWhile
	tWith
	tYield
)

type token struct {
	kind       tok
	op         Op   // the operator of a tAugAssign
	respelled  bool // a tName that is not in NFKC
	start, end uint32
}

// Precedences of operators, loosest first.
const (
	precOr = iota + 1
	precAnd
	precNot
	precCompare
	precBitOr
	precBitXor
	precBitAnd
	precShift
	precSum
	precTerm
	precUnary
	precPower
)

// infix describes each token that can stand between two operands.
var infix = [256]struct {
	prec uint8
	op   Op
}{
	tOr: {precOr, OpOr}, tAnd: {precAnd, OpAnd},
	tEq: {precCompare, OpEq}, tNotEq: {precCompare, OpNotEq}, tDiamond: {precCompare, OpNotEq},
	tLt: {precCompare, OpLt}, tLtEq: {precCompare, OpLtEq}, tGt: {precCompare, OpGt}, tGtEq: {precCompare, OpGtEq},
	tIs: {precCompare, OpIs}, tIn: {precCompare, OpIn}, tNot: {precCompare, OpNotIn},
	tPipe: {precBitOr, OpBitOr}, tCaret: {precBitXor, OpBitXor}, tAmpersand: {precBitAnd, OpBitAnd},
	tLShift: {precShift, OpLShift}, tRShift: {precShift, OpRShift},
	tPlus: {precSum, OpAdd}, tMinus: {precSum, OpSub},
	tStar: {precTerm, OpMul}, tAt: {precTerm, OpMatMul}, tSlash: {precTerm, OpDiv},
	tDoubleSlash: {precTerm, OpFloorDiv}, tPercent: {precTerm, OpMod},
	tDoubleStar: {precPower, OpPow},
}

var startsExpression = [256]bool{
	tName: true, tInt: true, tFloat: true, tImaginary: true, tString: true, tBytes: true, tFStart: true, tTStart: true,
	tLParen: true, tLBracket: true, tLBrace: true, tEllipsis: true, tTilde: true, tPlus: true, tMinus: true, tStar: true,
	tFalse: true, tNone: true, tTrue: true, tAwait: true, tLambda: true, tNot: true,
}

func (k tok) startsString() bool { return k >= tString && k <= tTStart }

// nesting is 1 for a token that opens a bracket, -1 for one that closes it, else 0.
func (k tok) nesting() int {
	switch k {
	case tLParen, tLBracket, tLBrace, tFieldOpen:
		return 1
	case tRParen, tRBracket, tRBrace, tFieldClose:
		return -1
	}
	return 0
}

// endsLine reports whether a logical line stops at the token.
func (k tok) endsLine() bool { return k <= tNewline }

// keywords is indexed by a hash that no two keywords share.
var keywords = [128]struct {
	text string
	kind tok
}{
	0: {"nonlocal", tNonlocal}, 1: {"assert", tAssert}, 3: {"not", tNot}, 4: {"try", tTry}, 5: {"None", tNone},
	8: {"await", tAwait}, 14: {"raise", tRaise}, 15: {"except", tExcept}, 17: {"True", tTrue}, 22: {"else", tElse},
	25: {"for", tFor}, 30: {"continue", tContinue}, 33: {"while", tWhile}, 39: {"or", tOr}, 43: {"from", tFrom},
	53: {"with", tWith}, 55: {"def", tDef}, 57: {"pass", tPass}, 61: {"if", tIf}, 63: {"async", tAsync},
	67: {"class", tClass}, 69: {"lambda", tLambda}, 70: {"break", tBreak}, 71: {"elif", tElif}, 76: {"as", tAs},
	80: {"return", tReturn}, 84: {"is", tIs}, 85: {"in", tIn}, 93: {"del", tDel}, 98: {"False", tFalse},
	100: {"and", tAnd}, 104: {"finally", tFinally}, 113: {"global", tGlobal}, 116: {"yield", tYield}, 125: {"import", tImport},
}

// wordKind returns a word's keyword token, or tName.
func wordKind(word string) tok {
	if len(word) < 2 {
		return tName
	}
	entry := &keywords[(uint(word[0])+uint(word[1])*2+uint(word[len(word)-1])*49+uint(len(word)))%128]
	if entry.text == word {
		return entry.kind
	}
	return tName
}
