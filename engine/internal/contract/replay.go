package contract

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/ledger"
)

// replayBatch is how many observations one run of the query takes, which keeps time linear and memory flat.
const replayBatch = 2000

// Replay is a stored verdict, decided again from its stored observations.
type Replay struct {
	TaskID string `json:"task_id"`
	Intent string `json:"intent"`
	Decision
	Matches      bool   `json:"matches"`
	StoredStatus string `json:"stored_status"`
	// StoredDecidedBy is nil for a row of an early version of INVARA.
	StoredDecidedBy *string `json:"stored_decided_by"`
	StoredReason    string  `json:"stored_reason"`
	Seq             int64   `json:"seq"`
	ObservedAt      Seconds `json:"observed_at"`
}

// Replays sums up many replays.
type Replays struct {
	Matches  bool `json:"matches"`
	Replayed int  `json:"replayed"`
	// Skipped counts the verdicts that were stored without the digests to replay them from.
	Skipped    int      `json:"skipped"`
	Mismatches []Replay `json:"mismatches"`
}

// Replay decides a contract's latest verdict again. It reads no file but the ledger, and runs nothing.
func (o Office) Replay(ctx context.Context, id string) (*Replay, error) {
	var latest *recorded
	if err := o.audited(ctx, func(tx *ledger.Tx, _ *ledger.Audit) (err error) {
		latest, err = latestVerdict(tx, id)
		return err
	}); err != nil {
		return nil, err
	}
	if latest.seen.Current == nil {
		return nil, refuse("no_current_stored", "the verdict was stored without the digests that it saw, so it cannot be replayed; judge again")
	}
	replays, err := o.replay(ctx, []*recorded{latest})
	if err != nil {
		return nil, err
	}
	return &replays[0], nil
}

func latestVerdict(tx *ledger.Tx, id string) (*recorded, error) {
	contract, err := findContract(tx, id)
	if err != nil {
		return nil, err
	}
	record, err := tx.Last(ledger.Verdicts, id)
	if err != nil {
		return nil, err
	} else if record.Seq == 0 {
		return nil, refuse("never_judged", "%s has never been judged", id)
	}
	return decodeVerdict(record, contract)
}

// ReplayAll replays every verdict on a contract, or in the whole ledger if id is "".
func (o Office) ReplayAll(ctx context.Context, id string) (*Replays, error) {
	all := &Replays{Mismatches: []Replay{}}
	var batch []*recorded
	size := 0
	flush := func() error {
		replays, err := o.replay(ctx, batch)
		all.Replayed, batch, size = all.Replayed+len(replays), nil, 0
		all.Mismatches = append(all.Mismatches, slices.DeleteFunc(replays, func(r Replay) bool { return r.Matches })...)
		return err
	}
	err := o.audited(ctx, func(tx *ledger.Tx, _ *ledger.Audit) error {
		if id != "" {
			if _, err := latestVerdict(tx, id); err != nil {
				return err
			}
		}
		contracts, err := allContracts(tx)
		if err != nil {
			return err
		}
		err = eachVerdict(tx, contracts, id, func(v *recorded) error {
			if v.seen.Current == nil {
				all.Skipped++
				return nil
			}
			if batch, size = append(batch, v), size+v.contract.protectedPaths()+len(v.contract.DoneWhen); size < replayBatch {
				return nil
			}
			return flush()
		})
		if err != nil {
			return err
		}
		return flush()
	})
	all.Matches = len(all.Mismatches) == 0
	return all, err
}

func (o Office) replay(ctx context.Context, batch []*recorded) ([]Replay, error) {
	type use struct {
		version int
		id      string
	}
	inputs, listed := map[int]*Tables{}, map[use]bool{}
	for _, v := range batch {
		// Version 1 gives INVARA's verdicts for all that INVARA can observe.
		version := cmp.Or(v.RuleVersion, 1)
		if inputs[version] == nil {
			inputs[version] = &Tables{}
		}
		t := inputs[version]
		if key := (use{version, v.contract.TaskID}); !listed[key] {
			listed[key], t.contracts = true, append(t.contracts, v.contract.row())
		}
		t.observations = append(t.observations, v.contract.observationRows(int(v.record.Seq), &v.seen)...)
	}
	decided := map[int]map[int]*verdict{}
	for version, tables := range inputs {
		var err error
		if decided[version], err = o.decide(ctx, version, tables); err != nil {
			return nil, err
		}
	}
	replays := make([]Replay, len(batch))
	for i, v := range batch {
		again := cmp.Or(decided[cmp.Or(v.RuleVersion, 1)][int(v.record.Seq)], &verdict{})
		replays[i] = Replay{
			TaskID: v.contract.TaskID, Intent: v.contract.Intent, Decision: again.Decision, Matches: v.isGivenBy(again),
			StoredStatus: v.Status, StoredDecidedBy: orNull(v.DecidedBy), StoredReason: v.Reason,
			Seq: v.record.Seq, ObservedAt: Seconds(v.record.Time("observed_at")),
		}
	}
	return replays, nil
}

func (v *recorded) isGivenBy(again *verdict) bool {
	if v.Status != again.Status || cmp.Or(v.DecidedBy, again.DecidedBy) != again.DecidedBy {
		return false
	}
	// INVARA words a verdict from whole details, and then stores them cut short.
	return v.Reason == again.Reason || v.RuleVersion == 0 && again.DecidedBy == "unrunnable" &&
		!slices.Equal(v.Unrunnable, again.Unrunnable) && slices.EqualFunc(v.Unrunnable, again.Unrunnable, strings.HasPrefix)
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
