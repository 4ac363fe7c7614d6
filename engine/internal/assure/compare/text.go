package compare

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"
)

const timestampMark = "<timestamp>"

// root is a path that a token stands for.
type root struct{ token, path string }

func marks() []string {
	return []string{timestampMark, "<id:", "<nan>", "<inf>", "<-inf>", "<redacted>", "$WORKSPACE", "$ROOT"}
}

// escapeLookAlikes doubles each NUL, and puts one before raw text that normalising could also have written.
func escapeLookAlikes(text string, declared []root) string {
	if declared == nil && !strings.ContainsAny(text, "\x00<$") {
		return text
	}
	lookAlikes := marks()
	for _, r := range declared {
		lookAlikes = append(lookAlikes, r.token)
	}
	var escaped strings.Builder
	for i := range len(text) {
		rest := text[i:]
		if rest[0] == 0 || slices.ContainsFunc(lookAlikes, func(mark string) bool { return mark != "" && mark[0] == rest[0] && strings.HasPrefix(rest, mark) }) {
			escaped.WriteByte(0)
		}
		escaped.WriteByte(rest[0])
	}
	return escaped.String()
}

// longestFirst readies roots for replaceRoots, so that a folder inside another gets its own token.
func longestFirst(roots []root) []root {
	for i := range roots {
		roots[i].path = strings.TrimRight(roots[i].path, `/\`)
	}
	roots = slices.DeleteFunc(roots, func(r root) bool { return r.path == "" })
	slices.SortStableFunc(roots, func(a, b root) int { return cmp.Compare(len(b.path), len(a.path)) })
	return roots
}

// replaceRoots puts tokens for roots, and forward slashes in the rest of each such path.
func replaceRoots(text string, roots []root) string {
	if !slices.ContainsFunc(roots, func(r root) bool { return strings.Contains(text, r.path) }) {
		return text
	}
	var out strings.Builder
	for inPath := false; text != ""; {
		if i := slices.IndexFunc(roots, func(r root) bool { return startsWithPath(text, r.path) }); i >= 0 {
			out.WriteString(roots[i].token)
			text, inPath = text[len(roots[i].path):], true
			continue
		}
		c := text[0]
		if inPath = inPath && c > ' ' && !strings.ContainsRune(`"'<>|,;`, rune(c)); inPath && c == '\\' {
			c = '/'
		}
		out.WriteByte(c)
		text = text[1:]
	}
	return out.String()
}

// startsWithPath is false for /srv/app2 and /srv/app.bak, which are not in /srv/app.
func startsWithPath(text, path string) bool {
	rest, found := strings.CutPrefix(text, path)
	if !found {
		return false
	}
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(rest, "."))
	return !unicode.IsLetter(next) && !unicode.IsDigit(next) && next != '_' && next != '-'
}

var instantPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d{1,9}))?(Z|[+-]\d\d:?\d\d)?`)
})

// timestampPolicy prefers one with a tolerance, which asks more.
func timestampPolicy(policies []*policy) *policy {
	for _, p := range policies {
		if p.Kind == timestamp && p.tolerance != nil {
			return p
		}
	}
	return find(policies, timestamp)
}

// maskInstants replaces the instants in text, and keeps them in the node if the policy has a tolerance.
func (n *node) maskInstants(text string, p *policy) string {
	return instantPattern().ReplaceAllStringFunc(text, func(found string) string {
		seconds := secondsOf(found)
		if seconds == nil {
			return found
		} else if p.tolerance != nil {
			n.instants = append(n.instants, instant{seconds, p.tolerance})
		}
		return timestampMark
	})
}

// secondsOf reads a match of instantPattern, in UTC unless it has a zone. It returns nil if there is no such time.
func secondsOf(text string) *big.Rat {
	parts := instantPattern().FindStringSubmatch(text)
	at, err := time.Parse("2006-01-02 15:04:05Z0700", parts[1]+" "+parts[2]+"."+cmp.Or(parts[3], "0")+cmp.Or(strings.ReplaceAll(parts[4], ":", ""), "Z"))
	if err != nil {
		return nil
	}
	seconds := big.NewRat(int64(at.Nanosecond()), int64(time.Second))
	return seconds.Add(seconds, big.NewRat(at.Unix(), 1))
}
