package sqldb

import (
	"strings"
	"testing"
)

func TestOnlyUsingColumnsAreQuoted(t *testing.T) {
	// Each ~ is a backtick that must be added.
	for _, marked := range []string{
		"a JOIN b USING (~file~, ~line~) WHERE f(x)",
		"a JOIN b using(`file`,~position~ /* c */) JOIN c Using\n(~é~)",
		`'using (a)', "\" using (a)", 'it''s using (a)' -- using (a)`,
		"CONVERT(x USING utf8mb4), causing(x), `using`(x)",
		`using ('\`,
	} {
		if got, want := quoteUsingColumns(strings.ReplaceAll(marked, "~", "")), strings.ReplaceAll(marked, "~", "`"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
