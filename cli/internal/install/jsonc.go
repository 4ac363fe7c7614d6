package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\uFEFF"

// keyPath leads to a value in a document, by keys (string) and indexes (int).
type keyPath []any

func (r keyPath) to(steps ...any) keyPath { return slices.Concat(r, steps) }

func (r keyPath) String() string {
	steps := make([]string, len(r))
	for i, step := range r {
		steps[i] = fmt.Sprint(step)
	}
	return strings.Join(steps, ".")
}

// jsonDocument is JSON with comments and trailing commas. It is edited by splicing its text, so all else stays as it is.
// After a failure edits do nothing, and err says why.
type jsonDocument struct {
	text    string
	root    hujson.Value
	receipt *receipt
	// made holds the paths of the containers that this run added.
	made map[string]bool
	err  error
}

func parseJSON(text string, receipt *receipt) *jsonDocument {
	d := &jsonDocument{text: text, receipt: receipt, made: map[string]bool{}}
	if isBlank(text) {
		d.text, d.made[""] = "{}\n", true
	}
	d.splice(0, 0, "")
	d.expect(nil, '{')
	return d
}

func isBlank(text string) bool {
	return strings.TrimSpace(strings.TrimPrefix(text, byteOrderMark)) == ""
}

func lineEnd(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (d *jsonDocument) splice(start, end int, text string) {
	if d.err != nil {
		return
	}
	d.text = d.text[:start] + text + d.text[end:]
	// The parser takes neither a byte order mark nor a comment that ends with the file.
	plain := []byte(d.text + "\n")
	if strings.HasPrefix(d.text, byteOrderMark) {
		copy(plain, "   ")
	}
	if d.root, d.err = hujson.Parse(plain); d.err != nil {
		d.err = fmt.Errorf("not valid JSON: %s", strings.TrimPrefix(d.err.Error(), "hujson: "))
	}
}

// item is a member of an object, or an element of an array.
type item struct {
	key   any
	start int
	value *hujson.Value
}

func itemsOf(container *hujson.Value) (items []item) {
	if container == nil {
		return nil
	}
	switch container := container.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			member := &container.Members[i]
			items = append(items, item{member.Name.Value.(hujson.Literal).String(), member.Name.StartOffset, &member.Value})
		}
	case *hujson.Array:
		for i := range container.Elements {
			items = append(items, item{i, container.Elements[i].StartOffset, &container.Elements[i]})
		}
	}
	return items
}

// lastWith finds the item that counts when a key is repeated.
func lastWith(items []item, key any) int {
	i := len(items) - 1
	for i >= 0 && items[i].key != key {
		i--
	}
	return i
}

func (d *jsonDocument) find(at keyPath) *hujson.Value {
	if d.err != nil {
		return nil
	}
	value := &d.root
	for _, step := range at {
		items := itemsOf(value)
		i := lastWith(items, step)
		if i < 0 {
			return nil
		}
		value = items[i].value
	}
	return value
}

func (d *jsonDocument) items(at keyPath) []item { return itemsOf(d.find(at)) }

// expect fails the document if the path holds something other than an object ('{') or an array ('[').
func (d *jsonDocument) expect(at keyPath, kind hujson.Kind) {
	if value := d.find(at); value != nil && value.Value.Kind() != kind {
		what, name := "the top level", map[hujson.Kind]string{'{': "an object", '[': "an array"}[kind]
		if len(at) > 0 {
			what = at.String()
		}
		d.err = fmt.Errorf("%s is not %s", what, name)
	}
}

// decode reports whether the path holds a value that fits into target.
func (d *jsonDocument) decode(at keyPath, target any) bool {
	value := d.find(at)
	if value == nil {
		return false
	}
	plain := value.Clone()
	plain.Standardize()
	return json.Unmarshal(plain.Pack(), target) == nil
}

// encode writes a value on one line if indent is "".
func encode(value any, prefix, indent string) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if indent != "" {
		encoder.SetIndent(prefix, indent)
	}
	_ = encoder.Encode(value) // only strings, numbers and structs of them come here
	return strings.TrimSuffix(text.String(), "\n")
}

// indentAt returns the indentation of the line that holds an offset.
func (d *jsonDocument) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (d *jsonDocument) indentStep() string {
	for _, item := range d.items(nil) {
		if indent := d.indentAt(item.start); indent != "" {
			return indent
		}
	}
	return "  "
}

// commaAfter returns the offset of the comma that follows an item, or -1.
func (d *jsonDocument) commaAfter(it item) int {
	if at := it.value.EndOffset + len(it.value.AfterExtra); d.text[at] == ',' {
		return at
	}
	return -1
}

func (d *jsonDocument) isHollow(container *hujson.Value) bool {
	return isBlank(d.text[container.StartOffset+1 : container.EndOffset-1])
}

// add puts a value last in a container, laid out as its neighbours are. In an array, key is "".
func (d *jsonDocument) add(at keyPath, key string, value any) {
	container := d.find(at)
	if container == nil {
		return
	}
	items, closing, newline := itemsOf(container), container.EndOffset-1, lineEnd(d.text)
	if key != "" {
		key = encode(key, "", "") + ": "
	}
	outer := d.indentAt(container.StartOffset)
	indent := outer + d.indentStep()
	if len(items) > 0 && len(d.indentAt(items[len(items)-1].start)) > len(outer) {
		indent = d.indentAt(items[len(items)-1].start)
	}
	text := strings.ReplaceAll("\n"+indent+key+encode(value, indent, d.indentStep()), "\n", newline)
	if d.isHollow(container) {
		if !d.made[at.String()] {
			d.receipt.Empty[at.String()] = d.text[container.StartOffset:container.EndOffset]
		}
		d.splice(container.StartOffset+1, closing, text+newline+outer)
		return
	}
	// A comment at the end of the last line stays with that line.
	end := len(strings.TrimRight(d.text[:closing], " \t\r\n"))
	if i := strings.IndexAny(d.text[end:closing], "\r\n"); i >= 0 {
		end += i
	} else {
		text = " " + key + encode(value, "", "")
	}
	switch {
	case len(items) == 0:
		d.splice(end, end, text)
	case d.commaAfter(items[len(items)-1]) >= 0:
		d.splice(end, end, text+",")
	default:
		last := items[len(items)-1].value.EndOffset
		d.splice(last, end, ","+d.text[last:end]+text)
	}
}

// ensure adds an empty object ('{') or array ('[') unless there is one.
func (d *jsonDocument) ensure(at keyPath, kind hujson.Kind) {
	if d.expect(at, kind); d.find(at) == nil {
		d.made[at.String()] = true
		delete(d.receipt.Empty, at.String())
		d.add(at[:len(at)-1], at[len(at)-1].(string), json.RawMessage{byte(kind), map[hujson.Kind]byte{'{': '}', '[': ']'}[kind]})
	}
}

// set gives an object's member a value.
func (d *jsonDocument) set(at keyPath, key string, value any) {
	var current any
	if old := d.find(at.to(key)); old == nil {
		d.add(at, key, value)
	} else if !d.decode(at.to(key), &current) || encode(current, "", "") != encode(value, "", "") {
		d.splice(old.StartOffset, old.EndOffset, encode(value, "", ""))
	}
}

// remove undoes add. A container that it leaves with nothing goes too, unless install found it empty.
func (d *jsonDocument) remove(at keyPath) {
	parent := at[:len(at)-1]
	items := d.items(parent)
	i := lastWith(items, at[len(at)-1])
	if i < 0 {
		return
	}
	start, end, kept := len(strings.TrimRight(d.text[:items[i].start], " \t")), items[i].value.EndOffset, ""
	comma := d.commaAfter(items[i])
	if comma >= 0 {
		kept, end = d.text[end:comma], comma+1
	}
	if rest := strings.TrimLeft(d.text[end:], " \t\r"); kept == "" && rest[0] == '\n' && d.text[start-1] == '\n' {
		start = len(strings.TrimSuffix(d.text[:start-1], "\r"))
	}
	if comma < 0 && i > 0 {
		previous := d.commaAfter(items[i-1])
		start, kept = previous, d.text[previous+1:start]
	}
	d.splice(start, end, kept)
	container := d.find(parent)
	if container == nil || !d.isHollow(container) {
		return
	}
	if original, known := d.receipt.Empty[parent.String()]; known {
		d.splice(container.StartOffset, container.EndOffset, original)
	} else if len(parent) > 0 {
		d.remove(parent)
	} else if isBlank(d.text[:container.StartOffset] + d.text[container.EndOffset:]) {
		d.text, d.root = "", hujson.Value{}
	}
}
