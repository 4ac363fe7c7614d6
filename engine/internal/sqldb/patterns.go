package sqldb

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// CompileRegex compiles the pattern of regex_find. The engine's own REGEXP is ICU's or Go's, as it was built.
func CompileRegex(pattern string) (*Pattern, error) {
	compiled, err := newPattern(pattern)
	var fault *syntax.Error
	if errors.As(err, &fault) {
		return nil, fmt.Errorf("Invalid regex: %s: `%s`", fault.Code, fault.Expr) //nolint:staticcheck // HonestCode's words
	}
	return compiled, err
}

// CompileGlob compiles the pattern of glob_match, which reads like a line of .gitignore with {a,b} added:
// without a slash it matches at any depth, and a folder stands for all that is in it.
func CompileGlob(glob string) (*Pattern, error) {
	rest, start := strings.TrimSuffix(glob, "/"), `(?s)^`
	if !strings.Contains(rest, "/") && rest != "." {
		start += `(?:.*/)?`
	}
	if rest = strings.TrimPrefix(strings.TrimPrefix(rest, "./"), "/"); rest == "" || rest == "." {
		rest = "*"
	}
	compiled, err := newPattern(start + translateGlob(rest) + `(?:/|$)`)
	if err != nil {
		return nil, fmt.Errorf("invalid glob %q: check its [...] and {...}", glob)
	}
	return compiled, nil
}

func translateGlob(glob string) string {
	var out strings.Builder
	for braces := 0; glob != ""; {
		piece, length := regexp.QuoteMeta(glob[:1]), 1
		switch first := glob[0]; {
		case strings.HasPrefix(glob, "**/"):
			piece, length = `(?:.*/)?`, 3
		case strings.HasPrefix(glob, "**"):
			piece, length = `.*`, 2
		case first == '*':
			piece = `[^/]*`
		case first == '?':
			piece = `[^/]`
		case first == '\\' && len(glob) > 1:
			piece, length = regexp.QuoteMeta(glob[1:2]), 2
		case first == '[':
			end := strings.IndexByte(glob, ']')
			if end < 0 {
				return "("
			}
			piece, length = strings.Replace(glob[:end+1], "[!", "[^", 1), end+1
		case first == '{':
			piece, braces = "(?:", braces+1
		case first == ',' && braces > 0:
			piece = "|"
		case first == '}' && braces > 0:
			piece, braces = ")", braces-1
		}
		out.WriteString(piece)
		glob = glob[length:]
	}
	return out.String()
}

func newRegexFind(_ *sql.Context, arguments ...sql.Expression) (sql.Expression, error) {
	return newMatcher("regex_find", types.LongText, arguments, CompileRegex, func(pattern *Pattern, text string) any {
		if at := pattern.find(text); at != nil {
			return text[at[0]:at[1]]
		}
		return nil
	})
}

func newGlobMatch(_ *sql.Context, arguments ...sql.Expression) (sql.Expression, error) {
	return newMatcher("glob_match", types.Boolean, arguments, CompileGlob, func(pattern *Pattern, path string) any {
		return pattern.MatchString(path)
	})
}

// matcher is a function of a text and a pattern, and is NULL if either is.
type matcher struct{ *function }

func (m matcher) IsNullable(*sql.Context) bool { return true }

func (m matcher) WithChildren(_ *sql.Context, children ...sql.Expression) (sql.Expression, error) {
	changed := *m.function
	changed.arguments = children
	return matcher{&changed}, nil
}

// newMatcher remembers the last pattern and text: the lines of a file come one after another.
func newMatcher(name string, result sql.Type, arguments []sql.Expression,
	compile func(string) (*Pattern, error), match func(*Pattern, string) any,
) (sql.Expression, error) {
	usage := fmt.Errorf("%s() takes a text and a pattern", name)
	if len(arguments) != 2 {
		return nil, usage
	}
	var compiled *Pattern
	var lastPattern, lastText string
	var answer any
	apply := func(values []any) (_ any, err error) {
		if values[0] == nil || values[1] == nil {
			return nil, nil
		}
		text, isText := values[0].(string)
		pattern, isPattern := values[1].(string)
		switch {
		case !isText || !isPattern:
			return nil, usage
		case compiled == nil || pattern != lastPattern:
			if compiled, err = compile(pattern); err != nil {
				return nil, err
			}
		case text == lastText:
			return answer, nil
		}
		lastPattern, lastText, answer = pattern, text, match(compiled, text)
		return answer, nil
	}
	return matcher{&function{name: name, result: result, arguments: arguments, apply: apply}}, nil
}
