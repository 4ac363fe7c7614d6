package guard

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, path string) *Store {
	s := must(Open(path))
	t.Cleanup(func() { _ = s.Close() })
	return s
}

var charge = Call{Session: "s1", Action: "charge", Target: "cus_123", Payload: `{"cents":4200}`, Approve: true}

func TestKeysAndClasses(t *testing.T) {
	if key := charge.keys().Key; key != "s1:fa21a39d6985b67dbc29cb04fc10339d" {
		t.Errorf("the key is %s", key)
	}
	for action, want := range map[string]Class{" Read-File ": Pure, "put": Idempotent, "append": Reversible, "charge": Irreversible, "shred_file": Irreversible} {
		if got := Classify(action); got != want {
			t.Errorf("%q is %s", action, got)
		}
	}
}

func FuzzAPayloadIsASCIIAndReadsBack(f *testing.F) {
	f.Add("é😀\"\\\b\x7f\x00\ufffd", "")
	f.Fuzz(func(t *testing.T, a, b string) {
		var words []string
		payload := wordsPayload([]string{a, b})
		if err := json.Unmarshal([]byte(payload), &words); err != nil || words[0] != string([]rune(a)) || words[1] != string([]rune(b)) ||
			strings.ContainsFunc(payload, func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Fatalf("%s reads as %q, %v", payload, words, err)
		}
	})
}

func TestOnlyTheNewestAttemptIsSettledAndOnlyAVerdictAllowsAnother(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := must(Open(Memory))
		defer func() { _ = s.Close() }()
		first := must(s.Claim(charge))
		id, claims, held, status := first.Record.ID, []string{first.Claim}, first.Claim, Executing
		t.Repeat(map[string]func(*rapid.T){
			"claim": func(t *rapid.T) {
				answer, err := s.Claim(charge)
				if answer.Run != (status == Compensated) || errors.Is(err, ErrNotRunnable) != (status == Executing || status == Failed) {
					t.Fatalf("%s gave %+v, %v", status, answer, err)
				}
				if answer.Run {
					claims, held, status = append(claims, answer.Claim), answer.Claim, Executing
				}
			},
			"settle": func(t *rapid.T) {
				claim, settle, next := rapid.SampledFrom(claims).Draw(t, "claim"), s.Commit, Committed
				if rapid.Bool().Draw(t, "fails") {
					if settle, next = s.Fail, status; status == Executing {
						next = Failed
					}
				}
				if _, err := settle(id, claim, Outcome{}); errors.Is(err, ErrStaleClaim) != (claim != held) {
					t.Fatal(err)
				} else if err == nil {
					held, status = "", next
				}
			},
			"resolve": func(t *rapid.T) {
				to := rapid.SampledFrom([]Status{Pending, Executing, Committed, Failed, Compensated}).Draw(t, "to")
				allowed := to == Committed || to == Compensated || to == Failed && (status == Executing || status == Failed)
				if _, err := s.Resolve(id, to, Outcome{}); errors.Is(err, ErrBadTransition) == allowed {
					t.Fatalf("%s to %s: %v", status, to, err)
				} else if allowed {
					status = to
				}
			},
			"": func(t *rapid.T) {
				if got := must(s.Get(id)).Status; got != status {
					t.Fatalf("it is %s, not %s", got, status)
				}
			},
		})
	})
}

func TestOneOfManyRetriesWins(t *testing.T) {
	path := filepath.Join(t.TempDir(), "effects.db")
	s := open(t, path)
	first := must(s.Claim(charge))
	must(s.Fail(first.Record.ID, first.Claim, Outcome{}))
	if _, err := s.Retry(first.Record.ID, false); !errors.Is(err, ErrNeedsApproval) {
		t.Errorf("without approval: %v", err)
	}
	var winners atomic.Int32
	var all sync.WaitGroup
	for range 16 {
		rival := open(t, path)
		all.Go(func() {
			if answer, err := rival.Retry(first.Record.ID, true); answer.Run {
				winners.Add(1)
			} else if !errors.Is(err, ErrNotRunnable) {
				t.Error(err)
			}
		})
	}
	if all.Wait(); winners.Load() != 1 {
		t.Errorf("%d retries won", winners.Load())
	}
}

func TestAStoreIsDurableAndForgetsWhatHonestCodeSupersedes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "effects.db")
	s := open(t, path)
	var mode string
	var synchronous int
	if err := s.db.QueryRow("SELECT * FROM pragma_journal_mode, pragma_synchronous").Scan(&mode, &synchronous); mode != "wal" || synchronous != 2 {
		t.Errorf("%s, %d, %v", mode, synchronous, err)
	}
	// HonestCode knows only its own table.
	rerun := func() {
		must(s.db.Exec("UPDATE side_effects SET status = 'compensated'; UPDATE side_effects SET status = 'executing'"))
	}
	first := must(s.Claim(charge))
	id := first.Record.ID
	rerun()
	if _, err := s.Commit(id, first.Claim, Outcome{}); !errors.Is(err, ErrStaleClaim) {
		t.Errorf("a late commit: %v", err)
	}
	must(s.Resolve(id, Committed, Outcome{Result: "1"}))
	rerun()
	must(s.db.Exec("UPDATE side_effects SET status = 'committed', response_hash = 'new'"))
	if got := must(s.Claim(charge)).Record.Outcome; got != (Outcome{ResponseHash: "new"}) {
		t.Errorf("a repeat got %+v", got)
	}
	if os.Remove(path) == nil {
		if answer, err := s.Claim(Call{Scope: "new", Action: "put"}); answer.Run || err == nil {
			t.Errorf("a deleted store gave %+v, %v", answer, err)
		}
	}
}

func TestTheProtocol(t *testing.T) {
	path := filepath.Join(t.TempDir(), "effects.db")
	var last Answer
	const call = `"session_id":"s","scope":"run:1","action_type":"edit","payload":"1"`
	for _, step := range [][2]string{
		{`{"op":"hash","text":"null"}`, `{"ok":"941dffce4e4308ceb33e87326003257d"}`},
		{`{"op":"durable_scope","scope":"r","payload":"null"}`, `"r:941dffce4e4308ceb33e87326003257d"`},
		{`not JSON`, `"bad_request"`},
		{`{"op":"dance"}`, `"bad_request"`},
		{`{"op":"claim","scope":"x","action_type":"shred","target":"a file"}`, `"needs_approval"`},
		{`{"op":"look",` + call + `}`, `{"ok":{"run":true,"record":null}}`},
		{`{"op":"summary"}`, `{"ok":{}}`},
		{`{"op":"claim",` + call + `}`, `"run":true`},
		{`{"op":"release",HELD}`, `{"ok":null}`},
		{`{"op":"get",HELD}`, `{"ok":null}`},
		{`{"op":"claim",` + call + `,"preconditions":["clean"]}`, `"preconditions":["clean"]`},
		{`{"op":"claim",` + call + `}`, `still running`},
		{`{"op":"abandon",HELD}`, `"status":"executing"`},
		{`{"op":"claim",` + call + `}`, `outcome unknown`},
		{`{"op":"set_compensation",HELD,"compensation":"{\"a\":1}"}`, `"compensation":"{\"a\":1}"`},
		{`{"op":"recover","scope":"run"}`, `"compensate_and_replay"`},
		{`{"op":"recover","scope":"ru"}`, `{"ok":[]}`},
		{`{"op":"resolve",HELD,"status":"failed"}`, `"status":"failed"`},
		{`{"op":"recover","session_id":"s"}`, `"action":"retry"`},
		{`{"op":"claim",` + call + `}`, `"run":true`},
		{`{"op":"release",HELD}`, `{"ok":null}`},
		{`{"op":"summary"}`, `{"ok":{"failed":1}}`},
		{`{"op":"retry",HELD}`, `"run":true`},
		{`{"op":"commit",HELD,"result":"{"}`, `"bad_request"`},
		{`{"op":"commit",HELD,"result":"[1.0,NaN]"}`, `"status":"committed"`},
		{`{"op":"fail",HELD}`, `"stale_claim"`},
		{`{"op":"claim",` + call + `}`, `"result":"[1.0,NaN]"`},
		{`{"op":"decide",HELD}`, `"use_cached"`},
		{`{"op":"resolve","effect_id":"se_0","status":"committed"}`, `"not_found"`},
	} {
		line := step[0]
		if last.Claim != "" {
			line = strings.Replace(line, "HELD", `"effect_id":"`+last.Record.ID+`","claim":"`+last.Claim+`"`, 1)
		}
		var out bytes.Buffer
		if err := Serve(path, strings.NewReader(line), &out); err != nil || !strings.Contains(out.String(), step[1]) {
			t.Fatalf("%s gave %s, %v; want %s", line, &out, err, step[1])
		}
		var reply struct{ OK Answer }
		if json.Unmarshal(out.Bytes(), &reply) == nil && reply.OK.Claim != "" {
			last = reply.OK
		}
	}
}
