package sqldb

import (
	"strings"
	"unicode"
)

// quoteUsingColumns puts backticks around the names in each USING (...). The engine's parser takes
// no keyword there, not even one that it accepts as a column elsewhere, such as file.
func quoteUsingColumns(text string) string {
	var out strings.Builder
	afterUsing, inList := false, false
	for text != "" {
		token := text[:tokenLength(text)]
		text = text[len(token):]
		switch first := token[0]; {
		case isWordByte(first) && inList:
			token = "`" + token + "`"
		case isWordByte(first):
			afterUsing = strings.EqualFold(token, "using")
		case first == '(' || first == ')':
			afterUsing, inList = false, afterUsing && first == '('
		case !unicode.IsSpace(rune(first)):
			afterUsing = false
		}
		out.WriteString(token)
	}
	return out.String()
}

// tokenLength returns the length of the word, string, comment or quoted name that starts text, or else 1.
func tokenLength(text string) int {
	length := 1
	switch first := text[0]; {
	case isWordByte(first):
		for length < len(text) && isWordByte(text[length]) {
			length++
		}
	case first == '\'' || first == '"':
		for ; length < len(text) && text[length] != first; length++ {
			if text[length] == '\\' {
				length++
			}
		}
		length++
	default:
		length = inertLength(text)
	}
	return min(length, len(text))
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c > unicode.MaxASCII || unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
}
