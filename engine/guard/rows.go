package guard

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// These are the plain writes that HonestCode's EffectStore offers beside its guard. They run nothing and grant no claim.

// insertRow returns nil if the record's id or key is taken.
func (s *Store) insertRow(r *Record) (added *Record, err error) {
	if r == nil || r.ID == "" || !r.Class.known() {
		return nil, fmt.Errorf("%w: insert needs a record with an id and a class", ErrBadRequest)
	}
	if err := r.Status.check(); err != nil {
		return nil, err
	}
	names, _ := json.Marshal(append([]string{}, r.Preconditions...)) // It has only strings.
	err = s.write(func(tx *sql.Tx) error {
		err := tx.QueryRow(`INSERT INTO side_effects (effect_id, session_id, idempotency_key, action_type, target, effect_class,
			payload_hash, preconditions, status, scope, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?11, ?11)
			ON CONFLICT DO NOTHING RETURNING 1`, r.ID, r.Session, r.Key, r.Action, r.Target, strings.ToUpper(string(r.Class)),
			r.PayloadHash, string(names), r.Status, r.Scope, time.Now().UnixMilli()).Scan(new(int))
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err == nil {
			added, err = byID(tx, r.ID)
		}
		return err
	})
	return added, err
}

// overwriteStatus sets any status. With onlyFrom, it returns nil unless the effect exists and had one of those.
func (s *Store) overwriteStatus(id string, status Status, responseHash string, onlyFrom []Status) (*Record, error) {
	if err := status.check(); err != nil {
		return nil, err
	}
	record, err := s.change(id, func(tx *sql.Tx, r *Record) error {
		switch {
		case onlyFrom != nil && !slices.Contains(onlyFrom, r.Status):
			return ErrNotFound
		case status == r.Status && responseHash == "":
			return nil // A write would drop the result.
		}
		return setStatus(tx, id, status, Outcome{ResponseHash: responseHash})
	})
	if onlyFrom != nil && errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return record, err
}
