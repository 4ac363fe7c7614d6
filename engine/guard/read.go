package guard

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// Filter chooses records. An empty field allows anything.
type Filter struct {
	// Session also covers the scoped effects that the session claimed.
	Session string
	// Scope also covers the scopes that begin with it and a colon.
	Scope  string
	Status Status
	Limit  int
}

// Where a query finds hc's additions.
const (
	attempts = "hc_effect_attempts"
	// attemptsInBrief leaves out results, which may be large.
	attemptsInBrief = "(SELECT effect_id, claimant, claim, previous, host, pid, NULL AS result FROM hc_effect_attempts)"
	noAttempts      = "(SELECT NULL AS effect_id, NULL AS claimant, NULL AS claim, NULL AS previous, NULL AS host, NULL AS pid, NULL AS result)"
	// noAttemptsOrScope also stands in for the column that an older table lacks.
	noAttemptsOrScope = "(SELECT *, NULL AS scope FROM " + noAttempts + ")"
)

// List returns records, oldest first.
func (s *Store) List(filter Filter) ([]Record, error) { return s.list(attempts, filter) }

// Get returns the record with this id.
func (s *Store) Get(id string) (*Record, error) {
	record, err := byID(s.db, id)
	if errors.Is(err, ErrNotFound) {
		for _, other := range s.others() {
			if found, unread := first(selectIn(other, "e.effect_id = ?", id)); found != nil || unread != nil {
				return found, unread
			}
		}
	}
	return record, s.explain(err)
}

// Survey lists the records of the store at path without their results. It changes nothing, and a store that does not exist is empty.
func Survey(path string, filter Filter) ([]Record, error) {
	if err := filter.check(); err != nil {
		return nil, err
	}
	return readOnly(path, attemptsInBrief, func(s *Store, additions string) ([]Record, error) { return s.list(additions, filter) })
}

// readOnly passes read the store at path, with the additions that are wanted if it has any.
func readOnly(path, additions string, read func(s *Store, additions string) ([]Record, error)) ([]Record, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return []Record{}, nil
	} else if err != nil {
		return nil, err
	}
	options := "mode=rw&_query_only=1"
	// Beside a read-only file SQLite would leave a read-only log, which stops later writers.
	if _, err := os.Stat(path + "-wal"); err != nil && isReadOnly(info) {
		options = "mode=ro&immutable=1"
	}
	s, err := connect(path, options)
	if err != nil {
		return nil, err
	}
	defer func() { _ = s.Close() }()
	var version int
	var found, old bool
	switch err := whileBusy(func() (err error) {
		if version, err = versionOf(s.db); err == nil {
			found, err = hasTable(s.db, "side_effects")
		}
		if err == nil && version == 0 {
			old, err = lacksScope(s.db)
		}
		return err
	}); {
	case err != nil:
		return nil, s.explain(err)
	case version > 0:
		return read(s, additions)
	case old:
		return read(s, noAttemptsOrScope)
	case found:
		return read(s, noAttempts)
	}
	return []Record{}, nil
}

func (f Filter) check() error { return cmp.Or(f.Status, Committed).check() }

func (s *Store) list(additions string, f Filter) ([]Record, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	records, err := selectRecords(s.db, additions, `(?1 = '' OR ?1 IN (session_id, claimant))
		AND (?2 = '' OR scope = ?2 OR instr(scope, ?2 || ':') = 1) AND ?3 IN ('', status)
		ORDER BY created_at, e.rowid LIMIT ?4`, f.Session, f.Scope, f.Status, cmp.Or(f.Limit, -1))
	return records, s.explain(err)
}

func byID(q querier, id string) (*Record, error) {
	record, err := first(selectRecords(q, attempts, "e.effect_id = ?", id))
	if record == nil && err == nil {
		err = fmt.Errorf("%w: %q", ErrNotFound, id)
	}
	return record, err
}

// byKey returns nil for an effect that was never claimed.
func byKey(q querier, keys Record) (*Record, error) {
	return first(selectRecords(q, attempts, "session_id = ? AND idempotency_key = ?", keys.Session, keys.Key))
}

func first(records []Record, err error) (*Record, error) {
	if err != nil || len(records) == 0 {
		return nil, err
	}
	return &records[0], nil
}

func selectRecords(q querier, additions, condition string, arguments ...any) ([]Record, error) {
	rows, err := q.Query(`SELECT e.effect_id, session_id, idempotency_key, action_type, target, lower(effect_class), payload_hash,
		preconditions, status, ifnull(scope, ''), ifnull(response_hash, ''), ifnull(compensation, ''), created_at, updated_at,
		ifnull(committed_at, 0), ifnull(result, ''), ifnull(claim, ''), ifnull(previous, ''), ifnull(host, ''), ifnull(pid, 0)
		FROM side_effects e LEFT JOIN `+additions+` a ON a.effect_id = e.effect_id WHERE `+condition, arguments...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	records := []Record{}
	for rows.Next() {
		var r Record
		var preconditions, host string
		var pid int
		if err := rows.Scan(&r.ID, &r.Session, &r.Key, &r.Action, &r.Target, &r.Class, &r.PayloadHash,
			&preconditions, &r.Status, &r.Scope, &r.ResponseHash, &r.Compensation, &r.CreatedAt, &r.UpdatedAt,
			&r.CommittedAt, &r.Result, &r.claim, &r.previous, &host, &pid); err != nil {
			return nil, err
		}
		if r.Status.check() != nil || !r.Class.known() || json.NewDecoder(strings.NewReader(preconditions)).Decode(&r.Preconditions) != nil {
			return nil, fmt.Errorf("the record of effect %q is damaged", r.ID)
		}
		if r.unfinished() && r.claim != "" && pid > 0 && host == thisHost() && isAlive(pid) {
			r.RunningPID = pid
		}
		records = append(records, r)
	}
	return records, rows.Err()
}

func thisHost() string {
	name, _ := os.Hostname()
	return name
}
