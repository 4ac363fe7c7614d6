package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/hc/hc/extract/python"
)

// document is a file's text, and what it takes to turn that into the same bytes again.
type document struct {
	name string
	// decoded has the file's own line ends, and text has "\n".
	decoded, text string
	bom, codec    string
	// table is nil where the text is the bytes themselves.
	table encoding.Encoding
}

func checkTexts(find, replace string) error {
	switch {
	case isBlank(find):
		return errors.New("the text to find is empty or blank")
	case len(find) > MaxFindBytes:
		return fmt.Errorf("the text to find is over the limit of %d KiB", MaxFindBytes>>10)
	case len(replace) > MaxFileBytes:
		return fmt.Errorf("the replacement is over the limit of %d MiB", MaxFileBytes>>20)
	case !utf8.ValidString(find) || !utf8.ValidString(replace) || strings.Contains(replace, "\x00"):
		return errors.New("the text to find and its replacement must be UTF-8, without null bytes")
	}
	return nil
}

// Text returns a file's content as UTF-8 with "\n" for line ends, going by its byte order mark.
func Text(content []byte) (string, error) {
	doc, err := decode("", content)
	if err != nil {
		return "", err
	}
	return doc.text, nil
}

func decode(name string, content []byte) (*document, error) {
	d := &document{name: name, decoded: string(content)}
	switch {
	case strings.HasPrefix(d.decoded, "\uFEFF"):
		d.bom = "\uFEFF"
	case strings.HasPrefix(d.decoded, "\xff\xfe"):
		d.bom, d.codec, d.table = "\xff\xfe", "UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(d.decoded, "\xfe\xff"):
		d.bom, d.codec, d.table = "\xfe\xff", "UTF-16", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case dialectOf(name, d.decoded) == pythonCode:
		d.codec, d.table = python.DeclaredEncoding(d.decoded)
	}
	d.decoded = d.decoded[len(d.bom):]
	if d.table != nil {
		var err error
		if d.decoded, err = d.table.NewDecoder().String(d.decoded); err == nil {
			var again []byte
			if again, err = d.encode(d.decoded); !bytes.Equal(again, content) {
				err = errors.New("other bytes")
			}
		}
		if err != nil {
			return nil, fmt.Errorf("it is not valid %s, so its other bytes could not be kept", d.codec)
		}
	}
	if strings.Contains(d.decoded, "\x00") {
		return nil, errors.New("it has null bytes, so it is binary, or in UTF-32, or in UTF-16 without a byte order mark")
	}
	d.text = unixLines(d.decoded)
	return d, nil
}

func (d *document) encode(text string) (content []byte, err error) {
	if d.table != nil {
		text, err = d.table.NewEncoder().String(text)
	}
	return []byte(d.bom + text), err
}

// canHold refuses to put anything but ASCII in a file whose encoding is ASCII or unknown.
func (d *document) canHold(old, text string) error {
	isWide := func(r rune) bool { return r >= utf8.RuneSelf }
	if d.table != nil || d.codec == "" && utf8.ValidString(d.text) || !strings.ContainsFunc(text, isWide) {
		return nil
	}
	if d.codec == "ascii" {
		return errors.New("its encoding, ascii, cannot hold the replacement")
	}
	return fmt.Errorf("its encoding (%s) is unknown, so only ASCII can be put in place of %q", cmp.Or(d.codec, "not UTF-8"), excerpt(old))
}

// splice returns the file's bytes with text in place of d.text[start:end].
func (d *document) splice(start, end int, text string) ([]byte, error) {
	start, end = d.decodedOffset(start), d.decodedOffset(end)
	var out strings.Builder
	out.WriteString(d.decoded[:start])
	// Each line break takes the form of the one that it replaces, or else of the nearest.
	next := start
	for line := range strings.Lines(text) {
		line, breaks := strings.CutSuffix(line, "\n")
		if out.WriteString(line); breaks {
			var ending string
			ending, next = d.endingFrom(next, end)
			out.WriteString(ending)
		}
	}
	out.WriteString(d.decoded[end:])
	content, err := d.encode(out.String())
	if err != nil {
		return nil, fmt.Errorf("its encoding, %s, cannot hold the replacement", d.codec)
	}
	if again, err := decode(d.name, content); err != nil || again.decoded != out.String() {
		return nil, errors.New("the edit would change how the file's other bytes are decoded")
	}
	return content, nil
}

// endingFrom returns the first line end from an offset on, or else the last, and where to look for the next.
func (d *document) endingFrom(at, limit int) (ending string, next int) {
	if n := strings.IndexAny(d.decoded[at:], "\r\n"); n >= 0 {
		at += n
	} else if at = strings.LastIndexAny(d.decoded, "\r\n"); at < 0 {
		return "\n", len(d.decoded)
	} else if strings.HasSuffix(d.decoded[:at+1], "\r\n") {
		at--
	}
	if ending = d.decoded[at : at+1]; strings.HasPrefix(d.decoded[at:], "\r\n") {
		ending = "\r\n"
	}
	if at < limit && strings.ContainsAny(d.decoded[at+len(ending):], "\r\n") {
		at += len(ending)
	}
	return ending, at
}

func (d *document) decodedOffset(offset int) (at int) {
	for range offset {
		if at++; strings.HasPrefix(d.decoded[at-1:], "\r\n") {
			at++
		}
	}
	return at
}

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
