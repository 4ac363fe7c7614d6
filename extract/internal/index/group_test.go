package index

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hc/hc/extract/python"
)

func TestSearchesAgreeBeforeAndAfterInverting(t *testing.T) {
	const files = 60
	paths, summaries := []string{"unreadable.py"}, [][]byte{nil}
	for i := 1; i <= files; i++ {
		src := fmt.Sprintf("import lib%d\n", i%2)
		for divisor := 1; divisor <= i; divisor++ {
			if i%divisor == 0 {
				src += fmt.Sprintf("by_%d = 1\n", divisor)
			}
		}
		paths, summaries = append(paths, fmt.Sprintf("%d.py", i)), append(summaries, python.Summarize([]byte(src)))
	}
	group := NewGroup(paths, summaries)
	for search := range 2 * scansBeforeInverting {
		divisor := search%(files+5) + 1
		var want []string
		for i := divisor; i <= files; i += divisor {
			want = append(want, fmt.Sprintf("%d.py", i))
		}
		name := fmt.Sprintf("by_%d", divisor)
		if got := group.Files(python.Defined, name); !slices.Equal(got, want) || group.Has(python.Quoted, name) {
			t.Fatalf("search %d for %s: got %v, want %v", search, name, got, want)
		}
	}
	if got := group.Imports(); !slices.Equal(got, []string{"lib0", "lib1"}) {
		t.Errorf("imports: %v", got)
	}
}
