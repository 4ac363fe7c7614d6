package python

import (
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/syntax"
)

// Ignore is a `# hc: ignore[kind]` comment. Kind is "" for a bare `# hc: ignore`.
type Ignore struct {
	Line int
	Kind string
}

// Ignores returns a file's ignore comments, one for each kind that they name.
func Ignores(t *syntax.Tree) []Ignore {
	var ignores []Ignore
	for _, span := range t.Comments {
		for part := range strings.SplitSeq(t.Source[span.Start:span.End], "#") {
			for _, kind := range ignoredKinds(part) {
				ignores = append(ignores, Ignore{Line: t.Line(span.Start), Kind: kind})
			}
		}
	}
	return ignores
}

// SilencesAnotherChecker reports whether a comment tells another tool that a name is fine.
func SilencesAnotherChecker(comment string) bool {
	text := strings.ReplaceAll(comment, " ", "")
	hasAny := func(text string, markers ...string) bool {
		return slices.ContainsFunc(markers, func(marker string) bool { return strings.Contains(text, marker) })
	}
	_, exempt, _ := strings.Cut(strings.ToLower(text), "noqa")
	_, disabled, _ := strings.Cut(text, "disable")
	disabled, _, _ = strings.Cut(disabled, "enable")
	return hasAny(text, "type:ignore", "pyright:ignore", "ty:ignore", "pyrefly:ignore") || hasAny(exempt, "f821") ||
		hasAny(disabled, "no-member", "undefined-variable", "no-name-in-module", "import-error")
}

// IsExcuse reports whether a comment can remove a finding or lower its confidence.
func IsExcuse(comment string) bool {
	return SilencesAnotherChecker(comment) || slices.ContainsFunc(strings.Split(comment, "#"), func(part string) bool { return ignoredKinds(part) != nil })
}

func ignoredKinds(comment string) []string {
	rest, ok := strings.CutPrefix(strings.TrimSpace(comment), "hc:")
	if !ok {
		return nil
	}
	if rest, ok = strings.CutPrefix(strings.TrimSpace(rest), "ignore"); !ok {
		return nil
	}
	list, bracketed := strings.CutPrefix(strings.TrimSpace(rest), "[")
	if !bracketed {
		if rest == "" || rest[0] == ' ' {
			return []string{""}
		}
		return nil
	}
	if list, _, ok = strings.Cut(list, "]"); !ok {
		return nil
	}
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}
