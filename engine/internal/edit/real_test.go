package edit

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each passage of real code is sought with its indentation taken off, and a statement is added after it.
func TestRealCodeIsReindented(t *testing.T) {
	env := os.Getenv("HC_TEST_ENV")
	if env == "" && os.Getenv("CI") != "true" {
		t.Skip("HC_TEST_ENV is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(env, "lib/python3.*/site-packages/rich/[a-p]*.py"))
	random, landed := rand.New(rand.NewPCG(8, 2)), 0
	for _, path := range paths {
		content, err := os.ReadFile(path)
		must(t, err)
		text := string(content)
		var starts []int
		for _, token := range lex(pythonCode, text) {
			if token.statement {
				starts = append(starts, lineStart(text, token.start))
			}
		}
		for range min(10, max(0, len(starts)-5)) {
			i := random.IntN(len(starts) - 5)
			start, end := starts[i], starts[i+1+random.IntN(4)]
			passage := strings.TrimRight(text[start:end], blanks)
			find := dedent("\n" + passage)[1:]
			change, err := Apply(path, content, find, find+"\n"+indentOf(find)+"added()")
			want := text[:start] + passage + "\n" + indentOf(passage) + "added()" + text[start+len(passage):]
			if err == nil && string(change.Content) == want {
				landed++
			} else if err == nil && change.Line >= lineOf(text, start) && change.Line <= lineOf(text, end) {
				t.Errorf("%s:%d: %q became %q", path, change.Line, passage, change.After)
			} else if err != nil && !strings.Contains(err.Error(), "more than one") {
				t.Errorf("%s: %q: %v", path, find, err)
			}
		}
	}
	if landed < 100 {
		t.Errorf("only %d edits landed", landed)
	}
}
