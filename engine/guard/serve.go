package guard

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// protocol is the version of the requests and replies.
const protocol = 1

type request struct {
	Op string `json:"op"`
	Call
	Outcome
	ID           string   `json:"effect_id"`
	Key          string   `json:"idempotency_key"`
	Claim        string   `json:"claim"`
	Status       Status   `json:"status"`
	Limit        *int     `json:"limit"`
	Text         string   `json:"text"`
	Compensation string   `json:"compensation"`
	Record       *Record  `json:"record"`
	OnlyFrom     []Status `json:"only_from"`
}

type failure struct {
	Code    string  `json:"code"`
	Message string  `json:"message"`
	Record  *Record `json:"record,omitempty"`
}

// refusalCode returns "" for an error that is no refusal.
func refusalCode(err error) string {
	for code, refusal := range map[string]error{
		"needs_approval": ErrNeedsApproval, "not_runnable": ErrNotRunnable, "not_found": ErrNotFound,
		"bad_transition": ErrBadTransition, "stale_claim": ErrStaleClaim, "bad_request": ErrBadRequest,
	} {
		if errors.Is(err, refusal) {
			return code
		}
	}
	return ""
}

// Serve answers the JSON-lines protocol of docs/effects.md for the store at path, until in ends.
func Serve(path string, in io.Reader, out io.Writer) error { return Stores{Path: path}.Serve(in, out) }

// Serve answers the same protocol for the shared store.
func (all Stores) Serve(in io.Reader, out io.Writer) error {
	server := &server{stores: all}
	defer func() {
		if server.store != nil {
			_ = server.store.Close()
		}
	}()
	for lines, replies := bufio.NewReader(in), json.NewEncoder(out); ; {
		line, err := lines.ReadBytes('\n')
		if len(bytes.TrimSpace(line)) > 0 {
			if err := replies.Encode(server.reply(line)); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

type server struct {
	stores Stores
	// store is nil until a request needs it.
	store *Store
}

func (s *server) reply(line []byte) map[string]any {
	var r request
	var value any
	err := json.Unmarshal(line, &r)
	if err != nil {
		err = fmt.Errorf("%w: %w", ErrBadRequest, err)
	} else if value, err = s.answer(r); err == nil {
		return map[string]any{"ok": value}
	}
	answer, _ := value.(Answer)
	code := refusalCode(err)
	if code == "" {
		code = "store"
	}
	return map[string]any{"error": failure{code, err.Error(), answer.Record}}
}

func (s *server) answer(r request) (value any, err error) {
	switch {
	case r.Op == "classify":
		return Classify(r.Action), nil
	case r.Op == "hash":
		return hash(r.Text), nil
	case r.Op == "durable_scope":
		return durableScope(r.Scope, r.Payload), nil
	case r.Op == "keys":
		keys := r.keys()
		return map[string]string{"session_id": keys.Session, "idempotency_key": keys.Key, "payload_hash": keys.PayloadHash}, nil
	case r.Op == "decide" && r.Record != nil:
		if !r.Record.Class.known() {
			return nil, fmt.Errorf("%w: %q is no class of effect", ErrBadRequest, r.Record.Class)
		}
		return Decide(*r.Record), r.Record.Status.check()
	case s.store == nil:
		if s.store, err = s.stores.Open(); err != nil {
			return nil, err
		}
	}
	return s.store.answer(r)
}

func (s *Store) answer(r request) (any, error) {
	filter := Filter{Session: r.Session, Scope: r.Scope, Status: r.Status}
	switch r.Op {
	case "open":
		return map[string]int{"protocol": protocol}, nil
	case "look":
		return s.Look(r.Call)
	case "claim":
		return s.Claim(r.Call)
	case "retry":
		return s.Retry(r.ID, r.Approve)
	case "commit":
		return s.Commit(r.ID, r.Claim, r.Outcome)
	case "fail":
		return s.Fail(r.ID, r.Claim, Outcome{})
	case "abandon":
		return s.Abandon(r.ID, r.Claim)
	case "release":
		return nil, s.Release(r.ID, r.Claim)
	case "resolve":
		return s.Resolve(r.ID, r.Status, r.Outcome)
	case "set_compensation":
		return s.SetCompensation(r.ID, r.Compensation)
	case "insert":
		return s.insertRow(r.Record)
	case "set_status":
		return s.overwriteStatus(r.ID, r.Status, r.ResponseHash, r.OnlyFrom)
	case "get":
		record, err := first(selectRecords(s.db, attempts, "e.effect_id = ? OR session_id = ? AND idempotency_key = ?", r.ID, r.Session, r.Key))
		return record, s.explain(err)
	case "decide":
		record, err := s.Get(r.ID)
		if err != nil {
			return nil, err
		}
		return Decide(*record), nil
	case "list":
		if r.Limit != nil {
			if filter.Limit = *r.Limit; filter.Limit == 0 {
				return []Record{}, nil
			}
		}
		return s.List(filter)
	case "recover":
		records, err := s.list(attemptsInBrief, filter)
		return Recover(records), err
	case "summary":
		records, err := s.list(attemptsInBrief, filter)
		counts := map[Status]int{}
		for _, record := range records {
			counts[record.Status]++
		}
		return counts, err
	}
	return nil, fmt.Errorf("%w: unknown op %q", ErrBadRequest, r.Op)
}
