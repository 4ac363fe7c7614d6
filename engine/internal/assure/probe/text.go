package probe

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hc/hc/extract/observe"
)

// cutMargin is how much is read past a limit, so that a secret that lies across the limit is seen whole.
const cutMargin = 4 << 10

// A shorter value is more likely a word or a count than a secret.
const shortestSecret, shortestSecretNumber = 4, 6

// secretEndings end the names of keys, columns and headers that hold credentials.
func secretEndings() []string {
	return []string{"password", "passwd", "passphrase", "secret", "token", "credential", "authorization",
		"apikey", "api_key", "api-key", "access_key", "accesskey", "private_key", "privatekey", "secret_key", "secretkey"}
}

// secretMember finds a credential in JSON text: a whole string, spaces and all, or a number.
var secretMember = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(fmt.Sprintf(`(?i)(?:%s)"\s*:\s*(?:"((?:[^"\\\n]|\\.){%d,})"|(-?\d[\d.e+-]{%d,}))`,
		strings.Join(secretEndings(), "|"), shortestSecret, shortestSecretNumber-1))
})

// redactor makes what a system produced fit to be stored.
type redactor struct {
	// secrets are the entries of the child's environment that may hold a credential.
	secrets []string
}

func newRedactor(environment []string) redactor {
	return redactor{slices.DeleteFunc(slices.Clone(environment), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !observe.IsSecretName(name)
	})}
}

// text returns valid UTF-8 with no secret in it. Text that was JSON still is.
func (r redactor) text(raw string) string {
	return observe.Redact(redactMembers(validText(raw)), r.secrets)
}

func redactMembers(text string) string {
	if !strings.Contains(text, `"`) {
		return text
	}
	lower := strings.ToLower(text)
	if !slices.ContainsFunc(secretEndings(), func(ending string) bool { return strings.Contains(lower, ending+`"`) }) {
		return text
	}
	var out strings.Builder
	done := 0
	for _, match := range secretMember().FindAllStringSubmatchIndex(text, -1) {
		if start, end := match[2], match[3]; start >= 0 {
			out.WriteString(text[done:start] + observe.Placeholder("credential", text[start:end]))
			done = end
		} else {
			out.WriteString(text[done:match[4]] + `"` + observe.Placeholder("number", text[match[4]:match[5]]) + `"`)
			done = match[5]
		}
	}
	return out.String() + text[done:]
}

// head is text for the start of something longer, given up to cutMargin bytes more of it than the limit.
func (r redactor) head(raw []byte, limit int) string {
	if len(raw) <= limit {
		return r.text(string(raw))
	}
	// The last word may be the start of a secret, and redaction may move it to before the limit.
	if end := bytes.LastIndexAny(raw[limit:], " \t\n,"); end >= 0 && len(raw) >= limit+cutMargin {
		raw = raw[:limit+end]
	}
	text := r.text(string(raw))
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// value redacts a JSON tree that stands under a name.
func (r redactor) value(name string, value any) any {
	switch value := value.(type) {
	case tree:
		members := make(tree, len(value))
		for key, member := range value {
			members[r.text(key)] = r.value(key, member)
		}
		return members
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = r.value(name, item)
		}
		return items
	case string:
		if len(value) >= shortestSecret && namesSecret(name) {
			return observe.Placeholder("credential", value)
		}
		return r.text(value)
	case json.Number:
		if len(value) >= shortestSecretNumber && namesSecret(name) {
			return observe.Placeholder("number", string(value))
		}
	}
	return value
}

func namesSecret(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(secretEndings(), func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// validText writes a byte that is not UTF-8 as U+FFFD, x and two hex digits. A U+FFFD that
// an x really follows is written as three such bytes, so that different texts stay different.
func validText(raw string) string {
	const escape = "\uFFFDx"
	if utf8.ValidString(raw) && !strings.Contains(raw, escape) {
		return raw
	}
	var out []byte
	for raw != "" {
		char, size := utf8.DecodeRuneInString(raw)
		if char == utf8.RuneError && size == 1 || strings.HasPrefix(raw, escape) {
			out, size = hex.AppendEncode(append(out, escape...), []byte{raw[0]}), 1
		} else {
			out = append(out, raw[:size]...)
		}
		raw = raw[size:]
	}
	return string(out)
}

func number[N int | int64](n N) json.Number { return json.Number(strconv.FormatInt(int64(n), 10)) }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
