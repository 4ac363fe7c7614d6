package manifest

import "strings"

// Token is a name, a string's contents, a line end outside brackets, or one other character.
type Token struct {
	Text     string
	IsString bool
}

// Is reports whether the token is this name or punctuation.
func (t Token) Is(text string) bool { return !t.IsString && t.Text == text }

// Tokenize splits Python source finely enough to pick literals out of it.
func Tokenize(source string) []Token {
	var tokens []Token
	depth := 0
	for source != "" {
		length := 1
		switch c := source[0]; {
		case c == '#':
			comment, _, _ := strings.Cut(source, "\n")
			length = len(comment)
		case c == '"' || c == '\'':
			var text string
			text, length = scanString(source)
			tokens = append(tokens, Token{text, true})
		case isWordByte(c):
			for length < len(source) && isWordByte(source[length]) {
				length++
			}
			if !isPlainPrefix(source[:length], source[length:]) {
				tokens = append(tokens, Token{Text: source[:length]})
			}
		case c == '\\':
			length = min(2, len(source))
		case c == ' ' || c == '\t' || c == '\f' || c == '\n' && depth > 0:
		default:
			token := Token{Text: source[:1]}
			depth = max(0, depth+token.nesting())
			tokens = append(tokens, token)
		}
		source = source[length:]
	}
	return tokens
}

func (t Token) nesting() int {
	switch {
	case t.Is("("), t.Is("["), t.Is("{"):
		return 1
	case t.Is(")"), t.Is("]"), t.Is("}"):
		return -1
	}
	return 0
}

func isWordByte(c byte) bool { return isAlphanumeric(c) || c == '_' || c >= 0x80 }

// isPlainPrefix is false for an f-string, whose prefix stays as a sign that it is computed.
func isPlainPrefix(word, rest string) bool {
	return len(word) == 1 && strings.Contains("rRuU", word) && rest != "" && (rest[0] == '"' || rest[0] == '\'')
}

func scanString(source string) (text string, length int) {
	quote := source[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(source, triple) {
		quote = triple
	}
	var contents strings.Builder
	for i := len(quote); i < len(source); i++ {
		if strings.HasPrefix(source[i:], quote) {
			return contents.String(), i + len(quote)
		}
		if source[i] == '\\' && i+1 < len(source) && strings.IndexByte("\\'\"\n", source[i+1]) >= 0 {
			i++
		}
		contents.WriteByte(source[i])
	}
	return contents.String(), len(source)
}

// expression returns the tokens up to the first comma, line end or closing bracket at their level.
func expression(tokens []Token) []Token {
	depth := 0
	for i, token := range tokens {
		depth += token.nesting()
		if depth < 0 || depth == 0 && (token.Is(",") || token.Is("\n")) {
			return tokens[:i]
		}
	}
	return tokens
}

// StringPairs returns each `"key": "value"` among the tokens.
func StringPairs(tokens []Token) [][2]string {
	var pairs [][2]string
	for i := 0; i+2 < len(tokens); i++ {
		if tokens[i].IsString && tokens[i+1].Is(":") && tokens[i+2].IsString {
			pairs = append(pairs, [2]string{tokens[i].Text, tokens[i+2].Text})
		}
	}
	return pairs
}
