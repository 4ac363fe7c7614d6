package manifest

import (
	"strconv"
	"strings"
)

// Normalize returns a distribution name in the form of PEP 503.
func Normalize(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	return strings.Join(words, "-")
}

// RequirementName returns the name, as it is spelled, that a PEP 508 requirement starts with, or "" if
// the text is something else, such as a URL or a path.
func RequirementName(requirement string) string {
	name, rest := cutName(strings.TrimSpace(requirement))
	rest = strings.TrimSpace(rest)
	if isArchive(name) || rest != "" && !strings.ContainsAny(rest[:1], "[(<>=!~;@") {
		return ""
	}
	return name
}

func cutName(text string) (name, rest string) {
	end := 0
	for end < len(text) && (isAlphanumeric(text[end]) || end > 0 && strings.IndexByte("-_.", text[end]) >= 0) {
		end++
	}
	return text[:end], text[end:]
}

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

func isArchive(name string) bool {
	for _, suffix := range []string{".whl", ".tar.gz", ".tar.bz2", ".tgz", ".zip"} {
		if strings.HasSuffix(name, suffix) {
			return true
		}
	}
	return false
}

// minMinor returns the x of the oldest Python 3.x that a PEP 440 or Poetry constraint allows,
// or 0 if it sets no such bound.
func minMinor(constraint string) int {
	oldest := 0
	for alternative := range strings.FieldsFuncSeq(constraint, func(r rune) bool { return r == '|' }) {
		if bound := lowerBound(alternative); bound > 0 && (oldest == 0 || bound < oldest) {
			oldest = bound
		}
	}
	return oldest
}

func lowerBound(clauses string) int {
	bound := 0
	for {
		start := strings.IndexAny(clauses, "0123456789")
		if start < 0 {
			return bound
		}
		operator := clauses[:start]
		version, rest := cutName(clauses[start:])
		if !strings.ContainsAny(operator, "<!") {
			bound = max(bound, Minor(version))
		}
		clauses = rest
	}
}

// Minor returns the x of a version that starts with "3.x", or else 0.
func Minor(version string) int {
	rest, ok := strings.CutPrefix(version, "3.")
	if !ok {
		return 0
	}
	minor, err := strconv.Atoi(strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789")))
	if err != nil {
		return 0
	}
	return minor
}
