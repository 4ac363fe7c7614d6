package guard

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// Stores is the store that several folders share, as the worktrees of a repository do, and those that some of them have
// of their own. New effects are claimed in the shared one, but no effect runs if any of them says that it must not.
type Stores struct {
	Path   string
	Others []string
}

// Open opens the shared store, and copies into it the effects that only another has, so that they outlive their folder.
func (all Stores) Open() (*Store, error) {
	s, err := Open(all.Path)
	if err != nil {
		return nil, err
	}
	s.all = &all
	for _, other := range all.Others {
		if err := s.copyFrom(other); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

func (s *Store) others() []string { return cmp.Or(s.all, &Stores{}).Others }

// Survey lists the records of every store, oldest first. Of a record and its copy, it gives the one that changed last.
func (all Stores) Survey(filter Filter) ([]Record, error) {
	if err := filter.check(); err != nil || len(all.Others) == 0 {
		return Survey(all.Path, filter)
	}
	records, places := []Record{}, map[string]int{}
	for _, path := range append([]string{all.Path}, all.Others...) {
		found, err := Survey(path, Filter{Session: filter.Session, Scope: filter.Scope})
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			if i, seen := places[r.ID]; !seen {
				places[r.ID], records = len(records), append(records, r)
			} else if r.UpdatedAt > records[i].UpdatedAt {
				records[i] = r
			}
		}
	}
	records = slices.DeleteFunc(records, func(r Record) bool { return r.Status != cmp.Or(filter.Status, r.Status) })
	slices.SortStableFunc(records, func(a, b Record) int { return cmp.Compare(a.CreatedAt, b.CreatedAt) })
	if filter.Limit > 0 {
		records = records[:min(len(records), filter.Limit)]
	}
	return records, nil
}

func selectIn(path, condition string, arguments ...any) ([]Record, error) {
	return readOnly(path, attempts, func(s *Store, additions string) ([]Record, error) {
		records, err := selectRecords(s.db, additions, condition, arguments...)
		return records, s.explain(err)
	})
}

func (s *Store) copyFrom(other string) error {
	theirs, err := Survey(other, Filter{})
	own, ownErr := s.list(attemptsInBrief, Filter{})
	if err = cmp.Or(err, ownErr); err != nil {
		return err
	}
	known := map[[2]string]bool{}
	for _, r := range own {
		known[[2]string{r.Session, r.Key}] = true
	}
	// One that is running gets its outcome where it is.
	isSkipped := func(r Record) bool { return known[[2]string{r.Session, r.Key}] || r.RunningPID != 0 }
	if len(slices.DeleteFunc(theirs, isSkipped)) == 0 {
		return nil
	}
	if theirs, err = selectIn(other, "TRUE"); err != nil {
		return err
	}
	return s.write(func(tx *sql.Tx) error {
		for _, r := range slices.DeleteFunc(theirs, isSkipped) {
			if err := copyRecord(tx, r); err != nil {
				return err
			}
		}
		return nil
	})
}

// copyRecord leaves alone an effect that another process has claimed or copied meanwhile.
func copyRecord(tx *sql.Tx, r Record) error {
	names, _ := json.Marshal(append([]string{}, r.Preconditions...)) // It has only strings.
	err := tx.QueryRow(`INSERT INTO side_effects (effect_id, session_id, idempotency_key, action_type, target, effect_class, payload_hash,
		preconditions, status, scope, response_hash, compensation, created_at, updated_at, committed_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), nullif(?, ''), nullif(?, ''), ?, ?, nullif(?, 0)) ON CONFLICT DO NOTHING RETURNING 1`,
		r.ID, r.Session, r.Key, r.Action, r.Target, strings.ToUpper(string(r.Class)), r.PayloadHash,
		string(names), r.Status, r.Scope, r.ResponseHash, r.Compensation, r.CreatedAt, r.UpdatedAt, r.CommittedAt).Scan(new(int))
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err == nil {
		_, err = tx.Exec("INSERT OR REPLACE INTO hc_effect_attempts (effect_id, result) VALUES (?, nullif(?, ''))", r.ID, r.Result)
	}
	return err
}

// heedOthers takes the store's own answer, and gives that of another store which knows better than to run the call.
func (s *Store) heedOthers(call Call, answer Answer, refusal error) (Answer, error) {
	keys := call.keys()
	for _, other := range s.others() {
		if !answer.Run && refusal == nil {
			break
		}
		r, err := first(selectIn(other, "session_id = ? AND idempotency_key = ?", keys.Session, keys.Key))
		if err != nil {
			return Answer{}, err
		}
		if theirs, err := admit(r, call, false); !theirs.Run && !errors.Is(err, ErrNeedsApproval) {
			answer, refusal = theirs, err
		}
	}
	return answer, refusal
}

// resolveInOthers takes the result of resolving an effect in the store itself. Its original would go on counting.
func (s *Store) resolveInOthers(id string, status Status, outcome Outcome, record *Record, refusal error) (*Record, error) {
	for _, other := range s.others() {
		if refusal != nil && !errors.Is(refusal, ErrNotFound) {
			break
		}
		if held, err := selectIn(other, "e.effect_id = ?", id); err != nil {
			return nil, err
		} else if len(held) == 0 {
			continue
		}
		store, err := Open(other)
		if err != nil {
			return nil, err
		}
		record, refusal = store.resolve(id, status, outcome)
		_ = store.Close()
	}
	return record, refusal
}
