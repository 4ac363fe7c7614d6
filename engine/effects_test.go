package engine_test

import (
	"fmt"
	"testing"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/engine/guard"
)

func TestAWatcherSeesNewEffects(t *testing.T) {
	s := unpack(t, []byte("-- shop.py --\n"), "")
	opts := s.options(t, "")
	latest := watch(t, opts)
	expect := func(want string, err error) {
		t.Helper()
		if got := fmt.Sprint(rowsOf(t, latest(), "SELECT status FROM effects")); got != want || err != nil {
			t.Fatalf("effects holds %s, not %s: %v", got, want, err)
		}
	}
	expect("[]", nil)
	store, err := guard.Open(engine.EffectStore(opts))
	expect("[]", err)
	answer, err := store.Claim(guard.Call{Scope: "s", Action: "put"})
	expect("[[executing]]", err)
	_, err = store.Commit(answer.Record.ID, answer.Claim, guard.Outcome{})
	expect("[[committed]]", err)
	expect("[[committed]]", store.Close())
}
