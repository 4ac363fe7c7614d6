// Package render turns the engine's answers into text, JSON, CSV and Markdown.
package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// unsafe says whether a terminal would act on a character, or reorder or break the line around it.
func unsafe(r rune) bool {
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Escape spells out control characters and bytes that are not UTF-8, so that text stays text on one line.
func Escape(text string) string {
	var escaped strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unsafe(r) || r == utf8.RuneError && size == 1 {
			escaped.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		} else {
			escaped.WriteString(text[:size])
		}
		text = text[size:]
	}
	return escaped.String()
}

// JSON returns a value as indented JSON, ending in a newline.
func JSON(value any) (string, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	// The encoder leaves DEL, C1 and bidirectional controls as they are. They occur only inside strings.
	var text strings.Builder
	text.Grow(buffer.Len())
	for _, r := range buffer.String() {
		if r != '\n' && unsafe(r) {
			fmt.Fprintf(&text, `\u%04x`, r)
		} else {
			text.WriteRune(r)
		}
	}
	return text.String(), nil
}

// page gathers lines of output.
type page struct{ strings.Builder }

func (p *page) line(format string, arguments ...any) {
	fmt.Fprintf(&p.Builder, format+"\n", arguments...)
}

// columns writes rows with their cells aligned.
func (p *page) columns(indent string, rows [][]string) {
	widths := columnWidths(rows)
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			line += cell
			if i < len(row)-1 {
				line += strings.Repeat(" ", widths[i]-displayWidth(cell)+2)
			}
		}
		p.line("%s", strings.TrimRight(line, " "))
	}
}

// maxColumnWidth keeps one long cell from padding every other row to its length.
const maxColumnWidth = 120

func columnWidths(rows [][]string) []int {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], displayWidth(cell))
		}
	}
	return widths
}

// displayWidth is how many terminal cells the text takes, up to maxColumnWidth.
func displayWidth(text string) int {
	cells := 0
	for _, r := range text {
		if r < utf8.RuneSelf {
			cells++
		} else if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			cells += 2
		} else if !unicode.Is(unicode.Mn, r) {
			cells++
		}
	}
	return min(cells, maxColumnWidth)
}
