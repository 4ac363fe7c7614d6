package canon

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hc/hc/extract/similarity"
)

// Fault is what is wrong with one place of a document that a person wrote.
type Fault struct {
	// Unknown is set for a key that does not belong, and not for a value of the wrong type.
	Unknown bool
	Path    []string
	At      Position
	Problem string
}

func (f *Fault) Error() string {
	place := ""
	for _, step := range f.Path {
		if _, err := strconv.Atoi(step); err == nil {
			place += "[" + step + "]"
		} else {
			place += "." + step
		}
	}
	if place == "" {
		place = "the top level"
	}
	return fmt.Sprintf("%s at %s: %s", strings.TrimPrefix(place, "."), f.At, f.Problem)
}

// Node is one value of such a document. Reading it as the wrong type gives the zero value and notes
// a fault, so that a caller can read everything and then ask once.
type Node struct {
	// Value is nil for null, and for a key that is absent.
	Value    any
	path     []string
	document *document
}

type document struct {
	text  []byte
	fault *Fault
}

// Read parses a document.
func Read(text []byte) (Node, error) {
	value, err := Parse(text)
	return Node{Value: value, document: &document{text: text}}, err
}

// Fault returns the first fault that was noted anywhere in the document, or nil.
func (n Node) Fault() *Fault { return n.document.fault }

// Refuse notes a fault at the node, unless there is one already.
func (n Node) Refuse(format string, arguments ...any) {
	if d := n.document; d.fault == nil {
		d.fault = &Fault{Path: n.path, At: Locate(d.text, n.path), Problem: fmt.Sprintf(format, arguments...)}
	}
}

func (n Node) child(step string, value any) Node {
	return Node{value, append(slices.Clip(n.path), step), n.document}
}

func as[T any](n Node, what string) T {
	value, ok := n.Value.(T)
	if !ok && n.Value != nil {
		text, _ := json.Marshal(n.Value)
		n.Refuse("must be %s, not %.60s", what, text)
	}
	return value
}

// Only notes a fault unless the node is an object with no other keys than these. A key that starts
// with _, $, // or x- is a comment.
func (n Node) Only(keys ...string) Node {
	for _, key := range slices.Sorted(maps.Keys(as[map[string]any](n, "an object"))) {
		isComment := slices.ContainsFunc([]string{"_", "$", "//", "x-"}, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
		if !isComment && !slices.Contains(keys, key) && n.Fault() == nil {
			n.Get(key).Refuse("unknown key %.60q; %s", key, Suggest(key, keys))
			n.Fault().Unknown = true
		}
	}
	return n
}

// Suggest names the word that was probably meant, or else lists them all.
func Suggest(word string, words []string) string {
	const longest, leastRatio = 64, 0.6
	best, advice := leastRatio, "use one of "+strings.Join(words, ", ")
	for _, each := range words {
		if ratio := similarity.Ratio([]rune(strings.ToLower(word[:min(len(word), longest)])), []rune(each)); ratio >= best {
			best, advice = ratio, fmt.Sprintf("did you mean %q?", each)
		}
	}
	return advice
}

// Get returns a member of an object.
func (n Node) Get(key string) Node { return n.child(key, as[map[string]any](n, "an object")[key]) }

// Items returns the items of an array.
func (n Node) Items() []Node {
	var items []Node
	for i, item := range as[[]any](n, "an array") {
		items = append(items, n.child(strconv.Itoa(i), item))
	}
	return items
}

// Text returns a string.
func (n Node) Text() string { return as[string](n, "a string") }

// Bool returns true or false.
func (n Node) Bool() bool { return as[bool](n, "true or false") }

// Int returns a whole number.
func (n Node) Int() int {
	text := as[json.Number](n, "a whole number")
	number, err := strconv.Atoi(strings.TrimSuffix(string(text), ".0"))
	if err != nil && text != "" {
		n.Refuse("must be a whole number, not %.60s", text)
	}
	return number
}

// Texts returns an array of strings, which is never nil.
func (n Node) Texts() []string {
	texts := []string{}
	as[[]any](n, "an array of strings")
	for _, item := range n.Items() {
		if texts = append(texts, item.Text()); item.Value == nil {
			item.Refuse("must be a string, not null")
		}
	}
	return texts
}
