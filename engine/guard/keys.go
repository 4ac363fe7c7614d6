package guard

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/crypto/blake2b"
)

// Call is a request to run an effect. Its scope (or without one, its session), action, target and payload name the effect.
type Call struct {
	Session string `json:"session_id"`
	Scope   string `json:"scope"`
	Action  string `json:"action_type"`
	Target  string `json:"target"`
	// Payload is compact JSON text with sorted keys and only ASCII, as Python writes it; "" is null.
	Payload string `json:"payload"`
	// Class overrides the action's own.
	Class Class `json:"effect_class"`
	// Preconditions names what the caller checked, for the record.
	Preconditions []string `json:"preconditions"`
	// Approve allows an irreversible effect to run.
	Approve bool `json:"approve"`
}

func (c Call) class() Class { return cmp.Or(c.Class, Classify(c.Action)) }

func (c Call) check() error {
	switch {
	case strings.TrimSpace(c.Action) == "" || strings.Contains(c.Action, "\x00"):
		return fmt.Errorf("%w: %q is no name for an action", ErrBadRequest, c.Action)
	case c.Scope == "" && c.Session == "":
		return fmt.Errorf("%w: an effect needs a scope or a session", ErrBadRequest)
	case !c.class().known():
		return fmt.Errorf("%w: %q is no class of effect", ErrBadRequest, c.Class)
	case !utf8.ValidString(c.Session) || !utf8.ValidString(c.Scope) || !utf8.ValidString(c.Action) || !utf8.ValidString(c.Target):
		return fmt.Errorf("%w: the scope, action and target must be UTF-8", ErrBadRequest)
	}
	return nil
}

// keys returns a record that holds only where the call's effect is stored.
func (c Call) keys() Record {
	payload := hash(cmp.Or(c.Payload, "null"))
	digest := hash(c.Action + "\x00" + c.Target + "\x00" + payload)
	if c.Scope != "" {
		return Record{Session: "scope-ns:" + hash(c.Scope), Key: "scope:" + digest, PayloadHash: payload}
	}
	return Record{Session: c.Session, Key: c.Session + ":" + digest, PayloadHash: payload}
}

func hash(text string) string {
	state, _ := blake2b.New(16, nil) // It refuses only a bad size or key.
	state.Write([]byte(text))
	return hex.EncodeToString(state.Sum(nil))
}

func durableScope(run, parts string) string {
	if parts == "" || parts == "[]" {
		return run
	}
	return run + ":" + hash(parts)
}

// wordsPayload spells a command as Python's json.dumps would spell sys.argv, compactly.
func wordsPayload(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		text := []byte{'"'}
		for word != "" {
			r, size := utf8.DecodeRuneInString(word)
			switch short := strings.IndexRune("\"\\\b\f\n\r\t", r); {
			case r == utf8.RuneError && size == 1:
				text = fmt.Appendf(text, `\udc%02x`, word[0]) // Python's surrogateescape
			case short >= 0:
				text = append(text, '\\', `"\bfnrt`[short])
			case r >= ' ' && r <= '~':
				text = append(text, word[0])
			default:
				for _, unit := range utf16.AppendRune(nil, r) {
					text = fmt.Appendf(text, `\u%04x`, unit)
				}
			}
			word = word[size:]
		}
		quoted[i] = string(append(text, '"'))
	}
	return "[" + strings.Join(quoted, ",") + "]"
}

// checkJSON allows what Python reads, which includes NaN and Infinity.
func checkJSON(what, text string) error {
	if text != "" && !json.Valid([]byte(strings.NewReplacer("NaN", "0", "Infinity", "0").Replace(text))) {
		return fmt.Errorf("%w: the %s is not JSON text", ErrBadRequest, what)
	}
	return nil
}
