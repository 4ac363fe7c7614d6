package format

import (
	"strconv"
	"strings"
)

// Field is one replacement field of a string for str.format.
type Field struct {
	Text string
	// Position is that of its argument, or -1 if Keyword names that.
	Position int
	Keyword  string
	// Path is what follows the argument's name, such as `.size[0]`.
	Path string
	// Type is the last character of its spec, if that applies to the argument itself; or 0.
	Type byte
}

// Braces returns the fields of a string for str.format, up to the first that is malformed, and that one's text.
func Braces(template string) (fields []Field, malformed string) {
	var r braceReader
	malformed = r.read(template, 0)
	return r.fields, malformed
}

type braceReader struct {
	fields []Field
	// automatic counts the fields without a number. They do not mix with numbered ones.
	automatic int
	numbered  bool
}

func (r *braceReader) read(text string, depth int) (malformed string) {
	for malformed == "" {
		start := strings.IndexAny(text, "{}")
		if start < 0 {
			break
		}
		switch text = text[start:]; {
		case len(text) > 1 && text[1] == text[0]:
			text = text[2:]
		case text[0] == '}':
			return "}"
		default:
			text, malformed = r.field(text, depth)
		}
	}
	return malformed
}

// field reads the field with which a text starts.
func (r *braceReader) field(text string, depth int) (rest, malformed string) {
	at := 1
	for ; at < len(text) && !strings.ContainsRune("{}:!", rune(text[at])); at++ {
		if text[at] == '[' {
			index, _, _ := strings.Cut(text[at:], "]")
			at += len(index)
		}
	}
	if at >= len(text) {
		return "", text
	}
	length := closing("{"+text[at:], '{', '}')
	if length < 0 {
		return "", text
	}
	field, name := Field{Text: text[:at+length]}, text[1:at]
	conversion, spec, _ := strings.Cut(text[at:at+length-1], ":")
	if cut := strings.IndexAny(name, ".["); cut >= 0 {
		name, field.Path = name[:cut], name[cut:]
	}
	field.Position, field.Keyword = r.argument(name)
	converts := conversion == "!r" || conversion == "!s" || conversion == "!a"
	if depth > 1 || conversion != "" && !converts || r.numbered && r.automatic > 0 || !isPath(field.Path) {
		return "", field.Text
	}
	if spec != "" && !converts && field.Path == "" {
		field.Type = spec[len(spec)-1]
	}
	r.fields = append(r.fields, field)
	return text[len(field.Text):], r.read(spec, depth+1)
}

func (r *braceReader) argument(name string) (position int, keyword string) {
	if name == "" {
		r.automatic++
		return r.automatic - 1, ""
	}
	position, err := strconv.Atoi(name)
	if err != nil || strings.Trim(name, digits) != "" {
		return -1, name
	}
	r.numbered = true
	return position, ""
}

// isPath reports whether a text is a chain of attributes and indexes, none of them empty.
func isPath(path string) bool {
	for path != "" {
		end := strings.IndexAny(path[1:]+".", ".[") + 1
		if path[0] == '[' {
			if end = strings.IndexByte(path, ']') + 1; end < len("[0]") {
				return false
			}
		} else if path[0] != '.' || end == 1 {
			return false
		}
		path = path[end:]
	}
	return true
}
