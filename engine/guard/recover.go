package guard

import (
	"database/sql"
	"fmt"
	"time"
)

// Decision is advice on one record. Nothing acts on it.
type Decision struct {
	ID     string `json:"effect_id"`
	Status Status `json:"status"`
	Class  Class  `json:"effect_class"`
	// Strategy is replay, compensate or query_and_confirm.
	Strategy string `json:"strategy"`
	// Action is use_cached, replay, retry, compensate_and_replay or query_external.
	Action string `json:"action"`
	Detail string `json:"detail"`
	Record Record `json:"record"`
}

// Decide says what to do about a record.
func Decide(r Record) Decision {
	d := Decision{ID: r.ID, Status: r.Status, Class: r.Class, Strategy: "replay", Action: "replay", Record: r}
	switch {
	case r.Status == Committed:
		d.Action, d.Detail = "use_cached", "it happened; use its recorded result"
	case r.Status == Compensated:
		d.Detail = "it was undone or never happened, and may run again"
		switch r.Class {
		case Irreversible:
			d.Strategy = "query_and_confirm"
		case Reversible:
			d.Strategy = "compensate"
		}
	case r.Class == Irreversible:
		d.Strategy, d.Action, d.Detail = "query_and_confirm", "query_external", "outcome unknown; ask the outside system whether it happened, then resolve it"
		if r.Status == Failed {
			d.Detail = "it failed, perhaps part-way; ask the outside system whether it happened, then resolve it"
		}
	case r.Status == Failed:
		d.Action, d.Detail = "retry", "it failed; to run a command again, resolve it as compensated"
		if r.Class == Reversible {
			d.Strategy = "compensate"
		}
	case r.Class == Reversible && r.Compensation != "" && r.Compensation != "{}":
		d.Strategy, d.Action, d.Detail = "compensate", "compensate_and_replay", "outcome unknown; undo it with its compensation data, resolve it as compensated, and run it again"
	case r.Class == Reversible:
		d.Detail = "outcome unknown; undo whatever it did, resolve it as compensated, and run it again"
	default:
		d.Detail = "outcome unknown, but it is safe to repeat; resolve it as compensated, and run it again"
	}
	if r.RunningPID != 0 {
		d.Detail = fmt.Sprintf("it seems to be still running in process %d; wait for that before you resolve it", r.RunningPID)
	}
	return d
}

// Recover advises on those of the records that are unfinished or failed.
func Recover(records []Record) []Decision {
	decisions := []Decision{}
	for _, r := range records {
		if r.unfinished() || r.Status == Failed {
			decisions = append(decisions, Decide(r))
		}
	}
	return decisions
}

// Resolve records an operator's verdict: Committed, Compensated or, for an unfinished effect, Failed.
// Repeating a verdict changes nothing.
func (s *Store) Resolve(id string, status Status, outcome Outcome) (*Record, error) {
	record, err := s.resolve(id, status, outcome)
	return s.resolveInOthers(id, status, outcome, record, err)
}

func (s *Store) resolve(id string, status Status, outcome Outcome) (*Record, error) {
	return s.change(id, func(tx *sql.Tx, r *Record) error {
		switch {
		case status != Committed && status != Failed && status != Compensated:
			return fmt.Errorf("%w effect %s as %q: use committed, failed or compensated", ErrBadTransition, id, status)
		case status != Committed && outcome.Result != "":
			return fmt.Errorf("%w effect %s as %s: only a committed effect takes a result", ErrBadTransition, id, status)
		case status == r.Status:
			if outcome.Result != "" && outcome.Result != r.Result || outcome.ResponseHash != "" && outcome.ResponseHash != r.ResponseHash {
				return fmt.Errorf("%w effect %s: it is already %s, with another result", ErrBadTransition, id, status)
			}
			return nil
		case status == Failed && !r.unfinished():
			return fmt.Errorf("%w effect %s as failed: it is %s", ErrBadTransition, id, r.Status)
		}
		return setStatus(tx, id, status, outcome)
	})
}

// SetCompensation keeps JSON text that says how to undo an effect. Undoing it is the caller's work.
func (s *Store) SetCompensation(id, data string) (*Record, error) {
	if err := checkJSON("compensation", data); err != nil {
		return nil, err
	}
	return s.change(id, func(tx *sql.Tx, _ *Record) error {
		_, err := tx.Exec("UPDATE side_effects SET compensation = nullif(?, ''), updated_at = ? WHERE effect_id = ?", data, time.Now().UnixMilli(), id)
		return err
	})
}
