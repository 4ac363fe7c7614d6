package page

import (
	"crypto/sha256"
	"encoding/base64"
	"html"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzTextStaysText(f *testing.F) {
	for _, text := range []string{"<script>alert(1)</script>", `</title>"'&amp;`, "é\u202e\x1b[31m\x00\xff", "../../x", strings.Repeat("長", 200)} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		markup := Join(text).markup
		if strings.ContainsAny(markup, "<>\"'\x00\x1b\u202e") || !utf8.ValidString(markup) {
			t.Errorf("%q became %q", text, markup)
		}
		printable := !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
		if printable && html.UnescapeString(markup) != text {
			t.Errorf("%q reads as %q", text, html.UnescapeString(markup))
		}
		if name := FileName("report", text); filepath.Base(name) != name || len(name) > 120 || name == FileName("report", text+"/") {
			t.Errorf("%q is saved as %q", text, name)
		}
	})
}

func TestPolicyAllowsThePagesOwnStyle(t *testing.T) {
	document := Document("title")
	_, rest, _ := strings.Cut(document, "<style>")
	css, _, _ := strings.Cut(rest, "</style>")
	digest := sha256.Sum256([]byte(css))
	if css == "" || !strings.Contains(document, "default-src 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'") {
		t.Error("a browser would refuse the style")
	}
}

func TestListSaysWhatItLeavesOut(t *testing.T) {
	if got := List([]string{"a", "b", "c"}, 1).markup; got != `<ul><li><code>a</code></li><li class="quiet">and 2 more, not shown</li></ul>` {
		t.Error(got)
	}
}
