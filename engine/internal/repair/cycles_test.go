package repair

import (
	"fmt"
	"testing"
)

func TestCyclesThatAreLinkedOneWayStayApart(t *testing.T) {
	imports := []Import{{"x", "y"}, {"y", "x"}, {"y", "c"}, {"c", "a"}, {"a", "b"}, {"b", "c"}, {"b", "leaf"}, {"top", "x"}}
	if got, want := fmt.Sprint(Cycles(imports)), "[[a b c] [x y]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
