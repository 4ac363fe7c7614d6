package report

import "testing"

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"PROVED_WITHIN /res/a 30.5 -> 3": "PROVED_WITHIN /res/a 30.5 -> 3",
		"30.5":                           "30.5",
		"<img src=x> &lt;":               "&lt;img src=x> &amp;lt;",
		"![a](b) *c* _d_ `e` ~f~ $g$":    "!\\[a\\](b) \\*c\\* \\_d\\_ \\`e\\` \\~f\\~ \\$g\\$",
		"a | b\n# c\x1b\u202e":           `a \| b\\n\# c\\x1b\\u202e`,
		"    - item":                     `\- item`,
		"12. item":                       `12\. item`,
		"> quote":                        `\> quote`,
		"___":                            `\_\_\_`,
		"http://a www.b @c":              `http\://a www\.b @&#8203;c`,
	} {
		if got := asMarkdown(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
