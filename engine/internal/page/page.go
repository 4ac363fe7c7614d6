// Package page builds HTML pages that stand alone, and in which text always stays text.
// It stands in for html/template, which adds to the start-up of every command.
package page

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

//go:embed page.css
var style string

// Node is markup. Only this package can make it, and the zero Node is empty.
type Node struct{ markup string }

// literal can be given by another package only as a constant, and so never holds a user's text.
type literal string

// Tone colours a Banner or a Badge. Its words must say the same, for print and for the colour-blind.
type Tone struct{ class literal }

// The tones.
var (
	Good    = Tone{"good"}
	Bad     = Tone{"bad"}
	Unsure  = Tone{"unsure"}
	Waiting = Tone{"waiting"}
	Neutral = Tone{"neutral"}
)

// El makes an element, named as "p" or, with a class, "p.quiet". Its content is as for Join.
func El(element literal, content ...any) Node {
	name, class, hasClass := strings.Cut(string(element), ".")
	opening := name
	if hasClass {
		opening += ` class="` + class + `"`
	}
	return Node{"<" + opening + ">" + Join(content...).markup + "</" + name + ">"}
}

// Join puts content in a row. A Node or []Node is markup; anything else is printed as text.
func Join(content ...any) Node {
	var markup strings.Builder
	for _, part := range content {
		switch part := part.(type) {
		case Node:
			markup.WriteString(part.markup)
		case []Node:
			for _, node := range part {
				markup.WriteString(node.markup)
			}
		default:
			writeText(&markup, fmt.Sprint(part))
		}
	}
	return Node{markup.String()}
}

// writeText also spells out the characters that would hide or reorder the text around them.
func writeText(markup *strings.Builder, text string) {
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case strings.ContainsRune(`<>&"'`, r):
			markup.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		case r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)):
			markup.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			markup.WriteRune(r)
		}
	}
}

// Section is a part of the page under a heading.
func Section(heading string, content ...any) Node {
	return Join(El("section", El("h2", heading), Join(content...)), "\n")
}

// Banner is the page's main message.
func Banner(tone Tone, content ...any) Node { return El("div.banner "+tone.class, content...) }

// Badge is a result in a word or two.
func Badge(tone Tone, text string) Node { return El("span.badge "+tone.class, text) }

// Fact is one entry of a "dl" element.
func Fact(name string, value ...any) Node { return Join(El("dt", name), El("dd", value...)) }

// List shows at most limit items, and says how many more there are. It is empty if there are none.
func List(items []string, limit int) Node {
	if len(items) == 0 {
		return Node{}
	}
	var shown []Node
	for _, item := range items[:min(len(items), limit)] {
		shown = append(shown, El("li", El("code", item)))
	}
	if len(items) > limit {
		shown = append(shown, El("li.quiet", "and ", len(items)-limit, " more, not shown"))
	}
	return El("ul", shown)
}

// Document is a whole page. Its policy lets a browser apply the page's own style, and load or run nothing.
func Document(title string, body ...any) string {
	// A browser hashes the style with its line ends as LF, however git checked it out.
	style := strings.ReplaceAll(style, "\r\n", "\n")
	digest := sha256.Sum256([]byte(style))
	return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-` + base64.StdEncoding.EncodeToString(digest[:]) + `'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
` + El("title", title).markup + "\n<style>" + style + "</style>\n</head>\n<body>\n" + El("main", body...).markup + "\n</body>\n</html>\n"
}
