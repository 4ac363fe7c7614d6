package manifest

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/canon"
	"github.com/hc/hc/engine/internal/ledger"
)

// Limits on what a manifest may ask for.
const (
	// MaxBytes is the size of the largest manifest or amendment.
	MaxBytes     = 16 << 20
	maxCount     = 1_000_000_000
	maxMembers   = 1_000_000
	maxRepeats   = 1000
	maxCapture   = 1 << 30
	maxIDLength  = 128
	maxListItems = 1000
	daySeconds   = 24 * 60 * 60
	maxSeconds   = 7 * daySeconds
)

// reader gives the first fault of a document its refusal code.
type reader struct {
	root canon.Node
	code string
}

func newReader(data []byte) (*reader, error) {
	if len(data) > MaxBytes {
		return nil, tooLarge()
	}
	r := &reader{}
	text, err := canon.Text(data)
	if err == nil {
		r.root, err = canon.Read(text)
	}
	if err == nil {
		r.root.Value, err = exact.Parse(text)
	}
	if err != nil {
		return nil, ledger.Refuse("bad_json", "%v", err)
	}
	return r, nil
}

func tooLarge() error {
	return ledger.Refuse("bad_manifest", "a manifest may be %d MiB at most; let the program read large inputs from its own directory", MaxBytes>>20)
}

func (r *reader) err() error {
	switch fault := r.root.Fault(); {
	case fault == nil:
		return nil
	case fault.Unknown && !strings.HasSuffix(r.code, "_params"):
		return ledger.Refuse("unknown_field", "%v", fault)
	default:
		return ledger.Refuse(r.code, "%v", fault)
	}
}

// blame gives a code to a fault that is noted before the returned function is called, unless an inner part claims it.
func (r *reader) blame(code string) func() {
	wasClean := r.root.Fault() == nil
	return func() {
		if wasClean && r.code == "" && r.root.Fault() != nil {
			r.code = code
		}
	}
}

func (r *reader) refuse(n canon.Node, code, format string, arguments ...any) {
	defer r.blame(code)()
	n.Refuse(format, arguments...)
}

func (r *reader) need(n canon.Node, code string) canon.Node {
	if n.Value == nil {
		r.refuse(n, code, "is required")
	}
	return n
}

// choice reads one of some words. The fallback is "" where a word is required.
func (r *reader) choice(n canon.Node, code, fallback string, words ...string) string {
	defer r.blame(code)()
	word := textOr(n, fallback)
	if n.Value == nil && fallback == "" {
		n.Refuse("is required; use one of %s", strings.Join(words, ", "))
	} else if !slices.Contains(words, word) {
		n.Refuse("cannot be %.60q; %s", word, canon.Suggest(word, words))
	}
	return word
}

// idSet holds the ids of one list.
type idSet map[string]bool

func (r *reader) newID(n canon.Node, seen idSet, duplicateCode string) string {
	name := id(n, "")
	if seen[name] {
		r.refuse(n, duplicateCode, "the id %q is used twice", name)
	}
	seen[name] = true
	return name
}

// IsRefName reports whether an id can name a session or a unit, and so a directory and a git ref.
func IsRefName(text string) bool {
	return isID(text) && !strings.Contains(text, "..") && !strings.HasSuffix(text, ".lock")
}

func isID(text string) bool {
	return text != "" && len(text) <= maxIDLength && isAlphanumeric(rune(text[0])) &&
		!strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("._-", r) })
}

func id(n canon.Node, fallback string) string {
	text := textOr(n, fallback)
	if !isID(text) {
		n.Refuse("must be 1 to %d letters, digits, dots, dashes or underscores, and start with a letter or a digit", maxIDLength)
	}
	return text
}

// items reads a list of the things that are checked against each other, and so must be few.
func items(n canon.Node) []canon.Node {
	all := n.Items()
	if len(all) > maxListItems {
		n.Refuse("may have %d items at most", maxListItems)
		return nil
	}
	return all
}

func textOr(n canon.Node, fallback string) string {
	if n.Value == nil {
		return fallback
	}
	return n.Text()
}

// filled reads a string that is not blank. The fallback is "" where one is required.
func filled(n canon.Node, fallback string) string {
	text := textOr(n, fallback)
	if strings.TrimSpace(text) == "" {
		n.Refuse("needs some text")
	}
	return text
}

func textsOr(n canon.Node, fallback ...string) []string {
	if n.Value == nil {
		return fallback
	}
	return n.Texts()
}

func boolOr(n canon.Node, fallback bool) bool {
	if n.Value == nil {
		return fallback
	}
	return n.Bool()
}

func count(n canon.Node, fallback, least, most int) int {
	if n.Value == nil {
		return fallback
	}
	number := n.Int()
	if number < least || number > most {
		n.Refuse("must be from %d to %d", least, most)
	}
	return number
}

// amount reads a number from zero up.
func amount(n canon.Node, fallback float64, most int) float64 {
	if n.Value == nil {
		return fallback
	}
	text, _ := n.Value.(json.Number)
	number, err := text.Float64()
	if err != nil || number < 0 || number > float64(most) {
		n.Refuse("must be a number from 0 to %d", most)
	}
	return number
}

func (r *reader) timeout(n canon.Node, fallback float64) float64 {
	defer r.blame("bad_timeout")()
	seconds := amount(n, fallback, maxSeconds)
	if n.Value != nil && seconds == 0 {
		n.Refuse("must be more than 0 seconds")
	}
	return seconds
}

// object reads an object whose keys are data. It is never nil.
func object(n canon.Node) map[string]any {
	n.Get("")
	if members, ok := n.Value.(map[string]any); ok {
		return members
	}
	return map[string]any{}
}

func keys(n canon.Node) []string { return slices.Sorted(maps.Keys(object(n))) }

// params reads an object of known keys, without its comments and nulls.
func params(n canon.Node, known ...string) map[string]any {
	members := maps.Clone(object(n.Only(known...)))
	maps.DeleteFunc(members, func(key string, value any) bool { return value == nil || !slices.Contains(known, key) })
	return members
}

func textMap(n canon.Node) map[string]string {
	texts := map[string]string{}
	for _, key := range keys(n) {
		member := n.Get(key)
		if texts[key] = member.Text(); member.Value == nil {
			member.Refuse("must be a string, not null")
		}
	}
	return texts
}
