package observe

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// secretShape is a kind of credential. Where the pattern has a group, only that is secret.
type secretShape struct {
	kind string
	// hints are lower-case texts of which a match holds one; looking for them is far quicker than the pattern.
	hints   []string
	pattern *regexp.Regexp
}

var secretShapes = sync.OnceValue(func() []secretShape {
	shape := func(kind, hints, pattern string) secretShape {
		return secretShape{kind, strings.Fields(hints), regexp.MustCompile(pattern)}
	}
	return []secretShape{
		shape("private_key", "-----begin", `(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\z)`),
		shape("aws_access_key", "akia asia", `\b(?:AKIA|ASIA)[0-9A-Z]{16}\b`),
		shape("github_token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})`),
		shape("slack_token", "xox", `\bxox[abeprs]-[A-Za-z0-9-]{10,}`),
		shape("api_key", "sk- k_live_ k_test_ aiza glpat- pypi-", `\b(?:sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}|AIza[\w-]{30,}|glpat-[\w-]{20,}|pypi-[\w-]{40,})`),
		shape("jwt", "eyj", `\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}`),
		shape("bearer_token", "bearer authorization", `(?i)(?:\bbearer|authorization["']?\s*[:=]\s*["']?basic)\s+([\w.~+/-]{12,}=*)`),
		shape("url_password", "://", `://[^\s/:@"']*:([^\s/@"'<]+)@`),
		shape("credential", "passw secret token api_key apikey api-key access_key private_key",
			`(?i)(?:passw(?:or)?d|secret|token|api[_-]?key|(?:access|private|secret)_key)\\?["']?[ \t]*[:=][ \t]*\\?["']?([^\s"'\\,;&<>(){}\[\]]{6,})`),
	}
})

// IsSecretName reports whether a variable or key of this name is likely to hold a credential.
func IsSecretName(name string) bool {
	name = strings.ToUpper(name)
	return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "CREDENTIAL", "AUTH", "SIGNATURE", "DATABASE", "DSN"},
		func(word string) bool { return strings.Contains(name, word) })
}

// Redact replaces what looks like a credential, and the value of each secret variable of the environment,
// with <redacted:KIND#DIGEST>. Different secrets stay different.
func Redact(text string, environment []string) string {
	const shortestSecret = 8
	var values []string
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		// GIT_AUTHOR_NAME and SSH_AUTH_SOCK are no secrets.
		if IsSecretName(strings.NewReplacer("AUTHOR_", "", "AUTH_SOCK", "").Replace(name)) && len(value) >= shortestSecret {
			values = append(values, value)
		}
	}
	slices.SortFunc(values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, value := range values {
		text = strings.ReplaceAll(text, value, Placeholder("environment", value))
	}
	lower := strings.ToLower(text)
	for _, shape := range secretShapes() {
		if slices.ContainsFunc(shape.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			text = shape.redact(text)
		}
	}
	return text
}

func (s secretShape) redact(text string) string {
	var out strings.Builder
	done := 0
	for _, match := range s.pattern.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[len(match)-2], match[len(match)-1]
		out.WriteString(text[done:start] + Placeholder(s.kind, text[start:end]))
		done = end
	}
	return out.String() + text[done:]
}

// Placeholder is what stands for a secret.
func Placeholder(kind, secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return fmt.Sprintf("<redacted:%s#%x>", kind, sum[:8])
}
