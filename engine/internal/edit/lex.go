package edit

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const blanks = " \t\f\r\n"

// dialect says what is layout in a file.
type dialect uint8

const (
	// plainText is anything unknown, such as shell, YAML or prose, where a space or a line break may mean something.
	plainText dialect = iota
	pythonCode
	// bracedCode is C and its kin.
	bracedCode
)

func dialectOf(name, text string) dialect {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".py", ".pyi", ".pyw":
		return pythonCode
	case ".c", ".h", ".cc", ".cpp", ".hpp", ".cs", ".go", ".java", ".kt", ".rs", ".swift",
		".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".json", ".jsonc":
		return bracedCode
	}
	if first := text[:lineEnd(text, 0)]; strings.HasPrefix(first, "#!") && strings.Contains(first, "python") {
		return pythonCode
	}
	return plainText
}

type kind uint8

const (
	symbol kind = iota
	word
	quoted
	comment
)

type token struct {
	text  string
	start int
	kind  kind
	// open and shut are the lengths of what encloses a string's or comment's body, prefix included.
	open, shut uint8
	// spaced and broken say that white space, and a line break that is not escaped, come before it.
	spaced, broken bool
	// statement marks the first token of a line whose indentation matters.
	statement bool
	// nested is for a token inside brackets, or closing them.
	nested bool
	// sign marks a unary operator.
	sign bool
	// spare marks a comma that means nothing, and a closing bracket before which one would mean nothing.
	spare bool
}

func (t token) end() int     { return t.start + len(t.text) }
func (t token) body() string { return t.text[t.open : len(t.text)-int(t.shut)] }

func (t token) isOneOf(characters string) bool {
	return len(t.text) == 1 && strings.Contains(characters, t.text)
}

// lex takes any text, including a fragment that starts or ends inside brackets.
func lex(d dialect, text string) []token {
	var tokens []token
	for at, gap := 0, (token{broken: true}); at < len(text); {
		if d == pythonCode && strings.HasPrefix(text[at:], "\\\n") {
			at, gap.spaced = at+2, true
			continue
		}
		if strings.IndexByte(blanks, text[at]) >= 0 {
			at, gap.spaced, gap.broken = at+1, true, gap.broken || text[at] == '\n'
			continue
		}
		t := d.scan(text[at:], gap.spaced || at == 0, expectsOperand(d, tokens))
		t.start, t.spaced, t.broken = at, gap.spaced, gap.broken
		tokens, at, gap = append(tokens, t), t.end(), token{}
	}
	annotate(d, tokens)
	return tokens
}

func (d dialect) scan(text string, spaced, operand bool) token {
	switch {
	case text[0] == '#' && (d == pythonCode || d == plainText && spaced):
		return token{kind: comment, text: strings.TrimRight(text[:lineEnd(text, 0)], blanks), open: 1}
	case d == bracedCode && strings.HasPrefix(text, "//"):
		return token{kind: comment, text: strings.TrimRight(text[:lineEnd(text, 0)], blanks), open: 2}
	case d == bracedCode && strings.HasPrefix(text, "/*"):
		if n := strings.Index(text[2:], "*/"); n >= 0 {
			return token{kind: comment, text: text[:n+4], open: 2, shut: 2}
		}
		return token{kind: comment, text: text, open: 2}
	}
	prefix := 0
	for d == pythonCode && prefix < min(2, len(text)-1) && strings.IndexByte("rbfutRBFUT", text[prefix]) >= 0 {
		prefix++
	}
	isPattern := d == bracedCode && text[0] == '/' && operand
	if c := text[prefix]; c == '"' || c == '\'' && (d != plainText || spaced || operand) || c == '`' && d == bracedCode || isPattern {
		if t, ok := scanString(text, prefix); ok {
			return t
		}
	}
	return d.scanAtom(text)
}

// scanString fails on a one-line string that is not closed.
func scanString(text string, prefix int) (token, bool) {
	quote := text[prefix : prefix+1]
	if triple := strings.Repeat(quote, 3); quote != "`" && strings.HasPrefix(text[prefix:], triple) {
		quote = triple
	}
	t := token{kind: quoted, text: text, open: uint8(prefix + len(quote))}
	long, formats, fields := len(quote) == 3 || quote == "`", strings.ContainsAny(text[:prefix], "ftFT"), 0
	for at := int(t.open); at < len(text) && (long || text[at] != '\n'); at++ {
		switch rest := text[at:]; {
		case rest[0] == '\\' && !strings.HasPrefix(rest, `\{`), formats && fields == 0 && strings.HasPrefix(rest, "{{"):
			at++
		case formats && rest[0] == '{':
			fields++
		case fields > 0 && rest[0] == '}':
			fields--
		case (fields == 0 || long) && strings.HasPrefix(rest, quote):
			t.text, t.shut = text[:at+len(quote)], uint8(len(quote))
			return t, true
		}
	}
	return t, long
}

// scanAtom reads a name, a number or an operator.
func (d dialect) scanAtom(text string) token {
	digitAt := func(i int) bool { return i < len(text) && '0' <= text[i] && text[i] <= '9' }
	isNumber, at := digitAt(0) || text[0] == '.' && digitAt(1), 0
	for at < len(text) {
		size := wordRune(text[at:])
		switch c := text[at]; {
		case size > 0:
		case c == '.' && (isNumber && d == pythonCode || digitAt(at+1) && (at == 0 || digitAt(at-1))),
			at > 0 && isNumber && (c == '-' || c == '+') && text[at-1]|0x20 == 'e' && digitAt(at+1) && !strings.ContainsAny(text[:min(at, 2)], "xX"),
			at > 0 && d == plainText && c == '-' && wordRune(text[at+1:]) > 0:
			size = 1
		default:
			if at == 0 {
				return token{text: text[:operatorLength(text)]}
			}
			return token{kind: word, text: text[:at]}
		}
		at += size
	}
	return token{kind: word, text: text}
}

// wordRune returns the size of a text's first character, or 0 if that is no part of a word.
func wordRune(text string) int {
	r, size := utf8.DecodeRuneInString(text)
	if r == '_' || r == utf8.RuneError || unicode.IsDigit(r) || unicode.IsMark(r) || unicode.IsLetter(r) {
		return size
	}
	return 0
}

func operatorLength(text string) int {
	for size := min(4, len(text)); size > 1; size-- {
		switch text[:size] {
		case ">>>=", "**=", "//=", ">>=", "<<=", "===", "!==", "...", ">>>", "<=>", "&&=", "||=", "??=", "..=",
			"==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "@=", ":=", "~=", "?=",
			"**", "//", "<<", ">>", "->", "=>", "&&", "||", "??", "++", "--", "<>", `\"`, `\'`, `\\`:
			return size
		}
	}
	_, size := utf8.DecodeRuneInString(text)
	return size
}

// expectsOperand says whether what follows the tokens starts an expression, and so cannot call or subtract.
func expectsOperand(d dialect, before []token) bool {
	if len(before) == 0 {
		return true
	}
	switch last := before[len(before)-1]; last.text {
	case ")", "]", "}":
		return false
	case "and", "assert", "await", "case", "del", "elif", "else", "except", "for", "from", "if", "in", "is",
		"match", "not", "or", "raise", "return", "while", "with", "yield", "as", "let":
		return d != plainText && (len(before) < 2 || before[len(before)-2].text != ".")
	default:
		return last.kind == symbol || last.kind == comment
	}
}

// annotate marks statements, signs and spare commas.
func annotate(d dialect, tokens []token) {
	type group struct {
		// single says that one item and a comma would be a tuple.
		single, inLambda bool
		commas           int
	}
	var open []group
	previous := -1
	for i := range tokens {
		t := &tokens[i]
		t.nested = len(open) > 0
		if t.kind == comment {
			continue
		}
		t.statement = t.broken && (d == pythonCode && !t.nested || d == plainText && (i == 0 || !breaksFreely(d, tokens[i-1], *t)))
		operand := t.statement || expectsOperand(d, tokens[:previous+1])
		top := &group{}
		if t.nested {
			top = &open[len(open)-1]
		}
		switch t.text {
		case "-", "+", "~", "!", "--", "++":
			t.sign = operand || d == plainText && t.spaced
			t.sign = t.sign && i+1 < len(tokens) && (d != plainText || !tokens[i+1].spaced)
		case "(", "[", "{":
			open = append(open, group{single: t.text == "(" && operand || t.text == "[" && !operand && d == pythonCode})
		case "lambda", ":":
			top.inLambda = t.text == "lambda"
		case ",":
			if !top.inLambda {
				top.commas++
			}
		case ")", "]", "}":
			if !t.nested {
				break
			}
			last := previous
			if tokens[last].text == "," {
				top.commas, last = top.commas-1, last-1
			}
			t.spare = d != plainText || t.text == "]"
			t.spare = t.spare && !tokens[last].isOneOf("([{,") && (!top.single || top.commas > 0)
			if last != previous {
				tokens[previous].spare = t.spare
			}
			open = slices.Delete(open, len(open)-1, len(open))
		}
		previous = i
	}
}

// breaksFreely says whether a line break between two tokens means nothing.
func breaksFreely(d dialect, before, t token) bool {
	switch {
	case d == pythonCode:
		return t.nested
	case before.kind == comment:
		return true
	case d == bracedCode:
		return before.kind == symbol && !before.isOneOf(")]}") || t.kind == symbol && !t.isOneOf("([#") || before.text == "}"
	}
	return t.nested && (before.isOneOf("([{,") || t.isOneOf(")]}"))
}
