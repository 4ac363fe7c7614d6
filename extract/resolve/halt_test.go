package resolve_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/schema"
)

// haltingStore halts a program when it first needs the index, which is in the midst of inference.
type haltingStore struct{ program *resolve.Program }

func (h *haltingStore) Summaries(_ string, paths []string, _ int, _ func(string, []byte) []byte) [][]byte {
	h.program.Halt()
	return make([][]byte, len(paths))
}

func TestAHaltedProgramStopsAndKeepsNothing(t *testing.T) {
	p, _ := open(t, txtar.Parse([]byte("-- a.py --\ndef f(x): x.unheard_of\nlen([])\n-- b.py --\nlen([])\n")).Files...)
	store, records := &haltingStore{}, memoryRecords{}
	store.program = resolve.New(p, resolve.Options{Workers: 1, Summaries: store, Records: records})
	record := store.program.OpenRecord("test")
	record.Lookup(p.Targets())
	narrowed := store.program.Narrow(p.Targets(), nil, nil)
	for i, file := range narrowed.Files {
		if record.Put(p.Targets()[i].Rel, []byte("result"), file.Reads(), false); file.CallSites > 0 {
			t.Errorf("it went on to the call in %s", p.Targets()[i].Rel)
		}
	}
	record.Save()
	if _, err := store.program.Whole().Rows(schema.Edges); err == nil || len(records) > 0 {
		t.Errorf("edges gave the error %v, and %d records were kept", err, len(records))
	}
	fresh := store.program.Anew()
	if rows, err := fresh.Whole().Rows(schema.Files); err != nil || rows.Len() != 2 || fresh.Halted() != nil {
		t.Errorf("a new program is halted too: %v", err)
	}
}
