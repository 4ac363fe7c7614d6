package memo

import (
	"sync"
	"testing"
)

func TestAnAnswerIsWorkedOutOnceAndShared(t *testing.T) {
	var cell Cell[int]
	runs := 0
	for range 2 {
		if got := *Get(new(Stack), &cell, nil, func() *int { runs++; return new(7) }); got != 7 || runs != 1 {
			t.Errorf("got %d after %d runs", got, runs)
		}
	}
}

// ring is a cycle of questions, each of which adds its number to the next one's answer.
type ring []Cell[int]

func (r ring) ask(s *Stack, i int) int {
	return *Get(s, &r[i], new(0), func() *int { return new(i + r.ask(s, (i+1)%len(r))) })
}

func TestACycleGivesTheSameWhoeverEnteredItBefore(t *testing.T) {
	for _, length := range []int{2, shallowStack, 3 * shallowStack} {
		r, want := make(ring, length), length*(length-1)/2
		for _, start := range []int{0, length - 1, 1} {
			if got := r.ask(new(Stack), start); got != want {
				t.Errorf("a ring of %d, from %d: got %d, want %d", length, start, got, want)
			}
		}
	}
}

func TestOnlyWhatRestsOnACycleStaysPrivate(t *testing.T) {
	var s Stack
	var reader, bystander Cell[int]
	r := make(ring, 2)
	r.ask(&s, 0)
	Get(&s, &reader, nil, func() *int {
		return new(r.ask(&s, 1) + *Get(&s, &bystander, nil, func() *int { return new(1) }))
	})
	if reader.value.Load() != nil || bystander.value.Load() == nil {
		t.Errorf("shared: the cycle's reader %t, the bystander %t", reader.value.Load() != nil, bystander.value.Load() != nil)
	}
}

func TestNestingIsCountedAfreshForEachAnswer(t *testing.T) {
	var s Stack
	for s.Descend() {
	}
	if !*Get(&s, new(Cell[bool]), nil, func() *bool { return new(s.Descend()) }) {
		t.Error("an answer depends on how deep its asker was")
	}
	if s.Descend() {
		t.Error("the asker's depth was forgotten")
	}
}

func TestGoroutinesGetOneValue(t *testing.T) {
	var table Table[string, int]
	var slot Slot
	var got [8][2]*int
	var group sync.WaitGroup
	for i := range got {
		group.Go(func() { got[i] = [2]*int{table.Get("key", nil), In[int](&slot)} })
	}
	group.Wait()
	for _, each := range got {
		if each != got[0] {
			t.Errorf("got %v and %v", each, got[0])
		}
	}
	if table.Peek("other") != nil {
		t.Error("Peek made a value")
	}
}
