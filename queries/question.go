package queries

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Arguments gives a value to each :name of a question: a string, int, float64, bool, []string or nil.
type Arguments map[string]any

// placeholders also matches what can hide a colon: comments, strings and quoted names.
const placeholders = "--[^\n]*|'(?:[^'\\\\]|\\\\.)*'|`[^`]*`|:[a-z_]+"

// Question returns the canned query in questions/NAME.sql, comments included, with its arguments
// written in as literals. The text is what runs, and what --sql prints.
func Question(name string, arguments Arguments) (string, error) {
	text, err := read("questions/" + name)
	if err != nil {
		return "", err
	}
	text = withLookupExcuses(text)
	bound := regexp.MustCompile(placeholders).ReplaceAllStringFunc(text, func(token string) string {
		if token[0] != ':' {
			return token
		}
		value, given := arguments[token[1:]]
		written, ok := literal(value)
		if !given || !ok {
			err = fmt.Errorf("question %s has no usable value for %s", name, token)
		}
		return written
	})
	return strings.TrimSpace(bound), err
}

// literal writes a list as its items, for use in IN (:name).
func literal(value any) (text string, ok bool) {
	switch value := value.(type) {
	case nil:
		return "NULL", true
	case bool:
		return strings.ToUpper(strconv.FormatBool(value)), true
	case int:
		return strconv.Itoa(value), true
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64), true
	case string:
		return Quote(value), true
	case []string:
		if len(value) == 0 {
			return "NULL", true
		}
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = Quote(item)
		}
		return strings.Join(items, ", "), true
	}
	return "", false
}

// Quote returns text as a string literal. Bytes that are not UTF-8 become U+FFFD, as they do in tables.
func Quote(text string) string {
	escape := strings.NewReplacer(`\`, `\\`, `'`, `''`, "\x00", `\0`, "\n", `\n`, "\r", `\r`, "\x1a", `\Z`)
	return "'" + escape.Replace(strings.ToValidUTF8(text, "\uFFFD")) + "'"
}
