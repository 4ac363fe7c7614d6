package sqldb

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// toJSON returns a value as a part of a document. Text is a string.
func (p *planner) toJSON(value any) any {
	switch value := plain(value).(type) {
	case sql.JSONWrapper:
		return must(value.ToInterface(p.ctx))
	case nil, string, bool, int64, uint64, float64:
		return value
	case *apd.Decimal:
		return p.toFloat(value)
	}
	return p.toText(value, types.DatetimeMaxPrecision)
}

// document returns a JSON value's parts. Text is parsed.
func (p *planner) document(value any) any {
	if familyOfValue(value) == texts {
		parsed, _, err := types.JSON.Convert(p.ctx, value)
		value = must(parsed, err)
	} else if familyOfValue(value) != documents {
		fail("%s is neither JSON nor text", p.toText(value, types.Datetime))
	}
	return p.toJSON(value)
}

// jsonPath finds parts of a document. The engine's gives wrong answers for wildcards and scalars.
type jsonPath struct {
	legs []func(value any) []any
	// several is set if the path has a wildcard or a range.
	several bool
}

var pathLeg = sync.OnceValue(func() *regexp.Regexp {
	const place = `(\d+|last(?:\s*-\s*\d+)?)`
	return regexp.MustCompile(`^\s*(?:\*\*|\.\s*(\*|"(?:[^"\\]|\\.)*"|[\pL_$][\pL\pN_$]*)|\[\s*(?:\*|` + place + `(?:\s+to\s+` + place + `)?)\s*\])`)
})

func parsePath(text string) (path jsonPath) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(text), "$")
	for ok && rest != "" {
		match := pathLeg().FindStringSubmatch(rest)
		if ok = match != nil; !ok {
			break
		}
		rest = rest[len(match[0]):]
		leg, several := membersOf, true
		switch name, first, last := match[1], match[2], match[3]; {
		case name == "*":
		case name != "":
			ok = name[0] != '"' || json.Unmarshal([]byte(name), &name) == nil
			several, leg = false, func(value any) []any {
				object, _ := value.(map[string]any)
				if member, found := object[name]; found {
					return []any{member}
				}
				return nil
			}
		case first != "":
			several, leg = last != "", func(value any) []any { return elementsOf(value, first, cmp.Or(last, first)) }
		case strings.HasSuffix(match[0], "]"):
			leg = func(value any) []any {
				array, _ := value.([]any)
				return array
			}
		default:
			leg, ok = descendantsOf, rest != ""
		}
		path.legs, path.several = append(path.legs, leg), path.several || several
	}
	if !ok {
		fail("invalid JSON path %q", text)
	}
	return path
}

// membersOf goes in MySQL's order: short keys first.
func membersOf(value any) []any {
	object, _ := value.(map[string]any)
	keys := slices.SortedFunc(maps.Keys(object), func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	return each(keys, func(key string) any { return object[key] })
}

// elementsOf takes anything but an array for an array of one.
func elementsOf(value any, first, last string) []any {
	array, ok := value.([]any)
	if !ok {
		array = []any{value}
	}
	place := func(text string) int {
		back, fromEnd := strings.CutPrefix(text, "last")
		number, _ := strconv.ParseInt(strings.Trim(back, "- \t"), 10, 32) // LAST alone gives 0
		if fromEnd {
			return len(array) - 1 - int(number)
		}
		return int(number)
	}
	if start, end := max(place(first), 0), min(place(last)+1, len(array)); start < end {
		return array[start:end]
	}
	return nil
}

func descendantsOf(value any) []any {
	all := []any{value}
	array, _ := value.([]any)
	for _, child := range slices.Concat(array, membersOf(value)) {
		all = append(all, descendantsOf(child)...)
	}
	return all
}

func (p *planner) follow(path jsonPath, document any) []any {
	found := []any{document}
	for _, leg := range path.legs {
		var next []any
		for _, value := range found {
			next = append(next, leg(value)...)
			check(p.session.budget.admit(int64(len(next)) * cellBytes))
			p.alive()
		}
		found = next
	}
	return found
}

func (p *planner) jsonFunction(name string, a []*expr) *expr {
	switch {
	case name == "json_extract":
		texts, paths := make([]string, len(a)), make([]*jsonPath, len(a))
		return p.strict(name, types.JSON, a, func(v []any) any {
			document, several := p.document(v[0]), len(v) > 2
			var found []any
			for i := 1; i < len(v); i++ {
				if text := p.toText(v[i], a[i].kind); paths[i] == nil || text != texts[i] {
					texts[i], paths[i] = text, new(parsePath(text))
				}
				found, several = append(found, p.follow(*paths[i], document)...), several || paths[i].several
			}
			if found == nil {
				return nil
			} else if several {
				return types.JSONDocument{Val: found}
			}
			return types.JSONDocument{Val: found[0]}
		})
	case name == "json_unquote" && types.IsJSON(a[0].kind):
		e := p.strict(name, types.LongText, a, func(v []any) any { return p.unquoted(p.toJSON(v[0])) })
		e.coercibility = literalCollation
		return e
	case (name == "json_length" || name == "json_keys") && len(a) == 2:
		return p.apply(name, p.apply("json_extract", a...))
	case name == "json_contains" && len(a) == 3:
		return p.apply(name, p.apply("json_extract", a[0], a[2]), a[1])
	case name == "json_contains":
		return p.strict(name, types.Boolean, a, func(v []any) any { return p.contains(p.document(v[0]), p.document(v[1])) })
	case name == "json_contains_path":
		return p.strict(name, types.Boolean, a, func(v []any) any {
			document, mode := p.document(v[0]), strings.ToLower(p.toText(v[1], a[1].kind))
			if mode != "one" && mode != "all" {
				fail("JSON_CONTAINS_PATH takes 'one' or 'all', not %q", mode)
			}
			decides := func(path any) bool {
				return len(p.follow(parsePath(p.toText(path, types.LongText)), document)) > 0 == (mode == "one")
			}
			return slices.ContainsFunc(v[2:], decides) == (mode == "one")
		})
	case name == "json_merge_patch" && len(a) > 2:
		return p.apply(name, append([]*expr{p.apply(name, a[:2]...)}, a[2:]...)...)
	case name == "json_merge_patch":
		return p.compute(name, types.JSON, a, func() any {
			target, patch := a[0].eval(), a[1].eval()
			if patch == nil {
				return nil
			}
			patch = p.document(patch)
			if _, object := patch.(map[string]any); !object {
				return types.JSONDocument{Val: patch}
			} else if target == nil {
				return nil
			}
			return types.JSONDocument{Val: patched(p.document(target), patch)}
		})
	case name == "json_overlaps":
		return p.strict(name, types.Boolean, a, func(v []any) any { return p.overlaps(p.document(v[0]), p.document(v[1])) })
	case name == "json_value" && len(a) > 2:
		fail("JSON_VALUE takes a document and a path: CAST its result")
	case name == "json_value":
		return p.strict(name, types.LongText, []*expr{p.apply("json_extract", a...)}, func(v []any) any {
			if part := p.toJSON(v[0]); part != nil {
				return p.unquoted(part)
			}
			return nil
		})
	case name == "json_type":
		return p.strict(name, types.LongText, a, func(v []any) any { return jsonType(p.document(v[0])) })
	case name == "json_length":
		return p.strict(name, types.Int64, a, func(v []any) any {
			switch value := p.document(v[0]).(type) {
			case []any:
				return int64(len(value))
			case map[string]any:
				return int64(len(value))
			}
			return int64(1)
		})
	}
	return nil
}

func (p *planner) unquoted(part any) string {
	if text, ok := part.(string); ok {
		return text
	}
	return p.toText(types.JSONDocument{Val: part}, types.JSON)
}

func jsonType(part any) string {
	switch part := part.(type) {
	case nil:
		return "NULL"
	case bool:
		return "BOOLEAN"
	case string:
		return "STRING"
	case []any:
		return "ARRAY"
	case map[string]any:
		return "OBJECT"
	case float64:
		if part != math.Trunc(part) {
			return "DOUBLE"
		}
	case *apd.Decimal:
		return "DECIMAL"
	}
	return "INTEGER"
}

func (p *planner) contains(whole, part any) bool {
	p.alive()
	switch whole := whole.(type) {
	case map[string]any:
		members, ok := part.(map[string]any)
		for key, member := range members {
			own, found := whole[key]
			ok = ok && found && p.contains(own, member)
		}
		return ok
	case []any:
		return !slices.ContainsFunc(elementsOf(part, "0", "last"), func(element any) bool {
			return !slices.ContainsFunc(whole, func(own any) bool {
				_, ownArray := own.([]any)
				_, array := element.([]any)
				return (ownArray || !array) && p.contains(own, element)
			})
		})
	}
	return p.sameJSON(whole, part)
}

func (p *planner) sameJSON(a, b any) bool {
	p.alive()
	return must(types.CompareJSON(p.ctx, a, b)) == 0
}

func (p *planner) overlaps(a, b any) bool {
	first, isObject := a.(map[string]any)
	if second, ok := b.(map[string]any); ok && isObject {
		for key, member := range first {
			if other, found := second[key]; found && p.sameJSON(member, other) {
				return true
			}
		}
		return false
	}
	return slices.ContainsFunc(elementsOf(a, "0", "last"), func(x any) bool {
		return slices.ContainsFunc(elementsOf(b, "0", "last"), func(y any) bool { return p.sameJSON(x, y) })
	})
}

// patched follows RFC 7396.
func patched(target, patch any) any {
	changes, ok := patch.(map[string]any)
	if !ok {
		return patch
	}
	old, _ := target.(map[string]any)
	result := map[string]any{}
	maps.Copy(result, old)
	for key, change := range changes {
		if result[key] = patched(old[key], change); change == nil {
			delete(result, key)
		}
	}
	return result
}
