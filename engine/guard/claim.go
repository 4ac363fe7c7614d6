package guard

import (
	"cmp"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"
)

// Answer says whether to make a call. With ErrNotRunnable, it still holds the record.
type Answer struct {
	// Run is false for a repeat, whose outcome is in Record.
	Run    bool    `json:"run"`
	Record *Record `json:"record"`
	// Claim is the right to settle this attempt, with one of Commit, Fail, Abandon and Release.
	Claim string `json:"claim,omitempty"`
}

// admit decides every call. The record is nil for a new effect; retry is an operator's wish to repeat a failure.
func admit(r *Record, call Call, retry bool) (Answer, error) {
	irreversible := call.class() == Irreversible || r != nil && r.Class == Irreversible
	switch {
	case r == nil:
	case r.Status == Committed, r.Status == Failed && r.Result != "" && !retry:
		return Answer{Record: r}, nil
	case r.RunningPID != 0:
		return Answer{Record: r}, fmt.Errorf("%w: effect %s has no outcome yet, and seems to be still running in process %d", ErrNotRunnable, r.ID, r.RunningPID)
	case r.unfinished():
		return Answer{Record: r}, fmt.Errorf("%w: outcome unknown: effect %s began, and its end was not recorded; find out whether it happened, and resolve it", ErrNotRunnable, r.ID)
	case r.Status == Failed && irreversible && !retry:
		return Answer{Record: r}, fmt.Errorf("%w: effect %s is irreversible and failed, perhaps part-way; find out whether it happened, and resolve it", ErrNotRunnable, r.ID)
	}
	if irreversible && !call.Approve {
		return Answer{Record: r}, fmt.Errorf("%w: the action %q is irreversible", ErrNeedsApproval, call.Action)
	}
	return Answer{Run: true, Record: r}, nil
}

// Look returns what Claim would, and writes nothing. It lets a caller check preconditions only for an effect that would run.
func (s *Store) Look(call Call) (Answer, error) {
	if err := call.check(); err != nil {
		return Answer{}, err
	}
	r, err := byKey(s.db, call.keys())
	if err != nil {
		return Answer{}, s.explain(err)
	}
	answer, err := admit(r, call, false)
	return s.heedOthers(call, answer, err)
}

// Claim decides whether the call is to be made and, in the same step, puts the claim on disk.
func (s *Store) Claim(call Call) (Answer, error) {
	// A repeat need not wait for the write lock.
	if answer, err := s.Look(call); !answer.Run {
		return answer, err
	}
	return s.claim(false, func(tx *sql.Tx) (*Record, Call, error) {
		r, err := byKey(tx, call.keys())
		return r, call, err
	})
}

// Retry is Claim for a recorded effect. It also claims one that failed, however irreversible.
func (s *Store) Retry(id string, approve bool) (Answer, error) {
	return s.claim(true, func(tx *sql.Tx) (*Record, Call, error) {
		r, err := byID(tx, id)
		if err != nil {
			return nil, Call{}, err
		}
		return r, Call{Action: r.Action, Class: r.Class, Approve: approve}, nil
	})
}

func (s *Store) claim(retry bool, find func(*sql.Tx) (*Record, Call, error)) (answer Answer, err error) {
	err = s.write(func(tx *sql.Tx) error {
		r, call, err := find(tx)
		if err != nil {
			return err
		}
		if answer, err = admit(r, call, retry); !answer.Run {
			return err
		}
		if r == nil {
			r = &Record{ID: "se_" + randomHex()}
			err = insert(tx, r.ID, call)
		} else {
			err = setStatus(tx, r.ID, Executing, Outcome{})
		}
		if err != nil {
			return err
		}
		answer.Claim = randomHex()
		if _, err := tx.Exec(`INSERT INTO hc_effect_attempts (effect_id, claimant, claim, previous, host, pid) VALUES (?1, nullif(?2, ''), ?3, ?4, ?5, ?6)
			ON CONFLICT DO UPDATE SET claimant = ifnull(nullif(?2, ''), claimant), claim = ?3, previous = ?4, host = ?5, pid = ?6`,
			r.ID, call.Session, answer.Claim, r.Status, thisHost(), os.Getpid()); err != nil {
			return err
		}
		answer.Record, err = byID(tx, r.ID)
		return err
	})
	if err != nil && answer.Run {
		answer = Answer{}
	}
	return answer, err
}

func randomHex() string {
	var bytes [16]byte
	_, _ = rand.Read(bytes[:]) // It never fails.
	return hex.EncodeToString(bytes[:])
}

func insert(tx *sql.Tx, id string, call Call) error {
	names, err := json.Marshal(append([]string{}, call.Preconditions...))
	if err != nil {
		return err
	}
	keys, now := call.keys(), time.Now().UnixMilli()
	_, err = tx.Exec(`INSERT INTO side_effects (effect_id, session_id, idempotency_key, action_type, target, effect_class,
		payload_hash, preconditions, status, scope, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?)`,
		id, keys.Session, keys.Key, call.Action, call.Target, strings.ToUpper(string(call.class())), keys.PayloadHash, string(names), Executing, call.Scope, now, now)
	return err
}

func setStatus(tx *sql.Tx, id string, status Status, outcome Outcome) error {
	if err := checkJSON("result", outcome.Result); err != nil {
		return err
	}
	if outcome.Result != "" {
		outcome.ResponseHash = cmp.Or(outcome.ResponseHash, hash(outcome.Result))
	}
	// An effect that was undone keeps the trace of having happened until it is claimed again.
	_, err := tx.Exec(`UPDATE side_effects SET status = ?1, updated_at = ?2,
		response_hash = ifnull(nullif(?3, ''), CASE ?1 WHEN 'compensated' THEN response_hash END),
		committed_at = CASE ?1 WHEN 'committed' THEN ?2 WHEN 'compensated' THEN committed_at END
		WHERE effect_id = ?4`, status, time.Now().UnixMilli(), outcome.ResponseHash, id)
	if err == nil && outcome.Result != "" {
		_, err = tx.Exec("INSERT INTO hc_effect_attempts (effect_id, result) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET result = ?2", id, outcome.Result)
	}
	return err
}

// change lets work alter one record, and returns the record as it then is.
func (s *Store) change(id string, work func(*sql.Tx, *Record) error) (changed *Record, err error) {
	err = s.write(func(tx *sql.Tx) error {
		r, err := byID(tx, id)
		if err != nil {
			return err
		}
		if err := work(tx, r); err != nil {
			return err
		}
		changed, err = first(selectRecords(tx, attempts, "e.effect_id = ?", id))
		return err
	})
	if err != nil {
		return nil, err
	}
	return changed, nil
}

// settle spends a claim, which must be that of the newest attempt.
func (s *Store) settle(id, claim string, work func(*sql.Tx, *Record) error) (*Record, error) {
	return s.change(id, func(tx *sql.Tx, r *Record) error {
		if claim == "" || claim != r.claim {
			return fmt.Errorf("%w: effect %s was settled or claimed again meanwhile, and is now %s", ErrStaleClaim, id, r.Status)
		}
		if _, err := tx.Exec("UPDATE hc_effect_attempts SET claim = NULL WHERE effect_id = ?", id); err != nil {
			return err
		}
		return work(tx, r)
	})
}

// Commit records that the call succeeded. That overrules a resolution made while it ran, which could let it run twice.
func (s *Store) Commit(id, claim string, outcome Outcome) (*Record, error) {
	return s.settle(id, claim, func(tx *sql.Tx, _ *Record) error { return setStatus(tx, id, Committed, outcome) })
}

// Fail records that the call failed. A failure with a result is the answer to repeats; one without may run again, unless it is irreversible.
func (s *Store) Fail(id, claim string, outcome Outcome) (*Record, error) {
	return s.settle(id, claim, func(tx *sql.Tx, r *Record) error {
		if !r.unfinished() {
			return nil
		}
		return setStatus(tx, id, Failed, outcome)
	})
}

// Abandon records that the call is over, and that nobody knows whether it took effect.
func (s *Store) Abandon(id, claim string) (*Record, error) {
	return s.settle(id, claim, func(*sql.Tx, *Record) error { return nil })
}

// Release withdraws a claim whose call never began.
func (s *Store) Release(id, claim string) error {
	_, err := s.settle(id, claim, func(tx *sql.Tx, r *Record) error {
		switch {
		case !r.unfinished():
			return nil
		case r.previous != "":
			return setStatus(tx, id, r.previous, Outcome{})
		}
		_, err := tx.Exec("DELETE FROM hc_effect_attempts WHERE effect_id = ?; DELETE FROM side_effects WHERE effect_id = ?", id, id)
		return err
	})
	return err
}
