package gitignore

import "strings"

// outcome tells a star further left whether taking more text could help. Without that,
// a pattern with many stars takes exponential time.
type outcome uint8

const (
	matched outcome = iota
	mismatch
	blockedBySlash // only a ** can go on
	hopeless
)

// matchGlob matches glob[at:] against text, byte by byte.
func matchGlob(glob string, at int, text string) outcome {
	for ; at < len(glob); at, text = at+1, text[1:] {
		if glob[at] == '*' {
			return matchStars(glob, at, text)
		}
		if text == "" {
			return hopeless
		}
		ok := false
		switch glob[at] {
		case '?':
			ok = text[0] != '/'
		case '[':
			if at, ok = matchClass(glob, at, text[0]); at < 0 {
				return hopeless
			}
		case '\\':
			at++
			ok = at < len(glob) && glob[at] == text[0]
		default:
			ok = glob[at] == text[0]
		}
		if !ok {
			return mismatch
		}
	}
	if text != "" {
		return mismatch
	}
	return matched
}

func matchStars(glob string, start int, text string) outcome {
	end := len(glob) - len(strings.TrimLeft(glob[start:], "*"))
	wholeName := end-start > 1 && (start == 0 || glob[start-1] == '/') && (end == len(glob) || glob[end] == '/')
	if wholeName {
		if end == len(glob) {
			return matched
		}
		return matchAtAnyDepth(glob, end+1, text)
	}
	for i := 0; ; i++ {
		if result := matchGlob(glob, end, text[i:]); result != mismatch {
			return result
		}
		if i == len(text) {
			return hopeless
		}
		if text[i] == '/' {
			return blockedBySlash
		}
	}
}

func matchAtAnyDepth(glob string, at int, text string) outcome {
	for more := true; more; _, text, more = strings.Cut(text, "/") {
		if result := matchGlob(glob, at, text); result == matched || result == hopeless {
			return result
		}
	}
	return hopeless
}

// matchClass matches the bracket expression at glob[start], and returns the index of its closing
// bracket, or -1 if it is malformed.
func matchClass(glob string, start int, c byte) (end int, ok bool) {
	i := start + 1
	negated := i < len(glob) && (glob[i] == '!' || glob[i] == '^')
	if negated {
		i++
	}
	for first := i; i < len(glob); i++ {
		if glob[i] == ']' && i > first {
			return i, ok != negated && c != '/'
		}
		if name, isNamed := className(glob[i:]); isNamed {
			ranges := namedRanges(name)
			if ranges == "" {
				return -1, false
			}
			for ; ranges != ""; ranges = ranges[2:] {
				ok = ok || ranges[0] <= c && c <= ranges[1]
			}
			i += len("[::]") + len(name) - 1
			continue
		}
		i = skipEscape(glob, i)
		low, high := glob[i], glob[i]
		if i+2 < len(glob) && glob[i+1] == '-' && glob[i+2] != ']' {
			i = skipEscape(glob, i+2)
			high = glob[i]
		}
		ok = ok || c == low || low <= c && c <= high
	}
	return -1, false
}

func skipEscape(glob string, i int) int {
	if glob[i] == '\\' && i+1 < len(glob) {
		return i + 1
	}
	return i
}

// className returns "alpha" for text that starts with "[:alpha:]".
func className(text string) (string, bool) {
	rest, ok := strings.CutPrefix(text, "[:")
	if !ok {
		return "", false
	}
	inside, _, closed := strings.Cut(rest, "]")
	name, ok := strings.CutSuffix(inside, ":")
	return name, ok && closed
}

// namedRanges returns a POSIX class as pairs of first and last byte.
func namedRanges(name string) string {
	for _, class := range [...][2]string{
		{"alnum", "09AZaz"}, {"alpha", "AZaz"}, {"blank", "  \t\t"}, {"cntrl", "\x00\x1f\x7f\x7f"},
		{"digit", "09"}, {"graph", "!~"}, {"lower", "az"}, {"print", " ~"},
		{"punct", "!/:@[`{~"}, {"space", "  \t\n\r\r"}, {"upper", "AZ"}, {"xdigit", "09AFaf"},
	} {
		if class[0] == name {
			return class[1]
		}
	}
	return ""
}
