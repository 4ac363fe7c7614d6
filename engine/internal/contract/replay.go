package contract

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/hc/hc/engine/internal/ledger"
)

// A batch is what one run of the query takes, which keeps time linear and memory flat. It ends at either limit.
const (
	batchObservations = 2000
	batchBytes        = 1 << 20
)

// Replay is a stored verdict, decided again from its stored observations.
type Replay struct {
	TaskID string `json:"task_id"`
	Intent string `json:"intent"`
	Decision
	Place
	Matches bool `json:"matches"`
	// Differs names the first of status, decided_by, reason and evidence that is not as stored.
	Differs      string `json:"differs,omitempty"`
	StoredStatus string `json:"stored_status"`
	// StoredDecidedBy is nil for a row of an early version of INVARA.
	StoredDecidedBy *string        `json:"stored_decided_by"`
	StoredReason    string         `json:"stored_reason"`
	Seq             int64          `json:"seq"`
	ObservedAt      ledger.Seconds `json:"observed_at"`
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
func (mgr Manager) Replay(ctx context.Context, id string) (*Replay, error) {
	var latest *recorded
	if err := mgr.Ledger.Audited(ctx, func(tx *ledger.Tx, _ *ledger.Audit) (err error) {
		latest, err = latestVerdict(tx, id)
		return err
	}); err != nil {
		return nil, err
	}
	if !latest.canReplay() {
		return nil, ledger.Refuse("no_current_stored", "the verdict was stored without the digests that it saw, so it cannot be replayed; judge again")
	}
	replays, err := mgr.replay(ctx, []*recorded{latest})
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
		return nil, ledger.Refuse("never_judged", "%s has never been judged", id)
	}
	return decodeVerdict(record, contract)
}

// ReplayAll replays every verdict on a contract, or in the whole ledger if id is "".
func (mgr Manager) ReplayAll(ctx context.Context, id string) (*Replays, error) {
	all := &Replays{Mismatches: []Replay{}}
	err := mgr.Ledger.Audited(ctx, func(tx *ledger.Tx, _ *ledger.Audit) error {
		if id != "" {
			if _, err := latestVerdict(tx, id); err != nil {
				return err
			}
		}
		contracts, err := allContracts(tx)
		if err != nil {
			return err
		}
		var mu sync.Mutex
		workers, ctx := errgroup.WithContext(ctx)
		workers.SetLimit(runtime.GOMAXPROCS(0))
		err = eachBatch(tx, contracts, id, func(batch []ledger.Record) error {
			workers.Go(func() error {
				replays, err := mgr.replayRecords(ctx, contracts, batch)
				mu.Lock()
				defer mu.Unlock()
				all.Replayed, all.Skipped = all.Replayed+len(replays), all.Skipped+len(batch)-len(replays)
				all.Mismatches = append(all.Mismatches, slices.DeleteFunc(replays, func(r Replay) bool { return r.Matches })...)
				return err
			})
			return ctx.Err()
		})
		return cmp.Or(workers.Wait(), err)
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(all.Mismatches, func(a, b Replay) int { return cmp.Compare(a.Seq, b.Seq) })
	all.Matches = len(all.Mismatches) == 0
	return all, nil
}

func eachBatch(tx *ledger.Tx, contracts map[string]*sealed, id string, visit func([]ledger.Record) error) error {
	var batch []ledger.Record
	var observations, bytes int
	err := tx.Each(ledger.Verdicts, id, func(record ledger.Record) error {
		if contract := contracts[record.Text("task_id")]; contract != nil {
			observations += contract.protectedPaths() + len(contract.DoneWhen)
			for _, tests := range cmp.Or(contract.HC, &seal{}).Tests {
				observations += len(tests)
			}
		}
		// A folder or a query may have any number of observations.
		batch, bytes = append(batch, record), bytes+len(record.Text("observations_json"))
		if observations < batchObservations && bytes < batchBytes {
			return nil
		}
		full := batch
		batch, observations, bytes = nil, 0, 0
		return visit(full)
	})
	if err != nil {
		return err
	}
	return visit(batch)
}

// replayRecords leaves out those that cannot be replayed.
func (mgr Manager) replayRecords(ctx context.Context, contracts map[string]*sealed, records []ledger.Record) ([]Replay, error) {
	var batch []*recorded
	for _, record := range records {
		if v, err := decodeVerdict(record, contracts[record.Text("task_id")]); err != nil {
			return nil, err
		} else if v.canReplay() {
			batch = append(batch, v)
		}
	}
	return mgr.replay(ctx, batch)
}

// canReplay is false only for early versions of INVARA. A row of hc's cannot escape by dropping its digests.
func (v *recorded) canReplay() bool { return v.seen.Current != nil || v.isOwn() }

func (v *recorded) isOwn() bool {
	return v.RuleVersion != 0 || v.ContractHash != "" || v.seen.HC != nil
}

func (mgr Manager) replay(ctx context.Context, batch []*recorded) ([]Replay, error) {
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
		t.add(int(v.record.Seq), v.contract, &v.seen)
	}
	decided := map[int]map[int]*verdict{}
	for version, tables := range inputs {
		var err error
		if decided[version], err = mgr.decide(ctx, version, tables); err != nil {
			return nil, err
		}
	}
	replays := make([]Replay, len(batch))
	for i, v := range batch {
		again := cmp.Or(decided[cmp.Or(v.RuleVersion, 1)][int(v.record.Seq)], &verdict{})
		differs := v.differenceFrom(again)
		replays[i] = Replay{
			TaskID: v.contract.TaskID, Intent: v.contract.Intent, Decision: again.Decision, Place: v.seen.place(), Matches: differs == "", Differs: differs,
			StoredStatus: v.Status, StoredDecidedBy: orNull(v.DecidedBy), StoredReason: v.Reason,
			Seq: v.record.Seq, ObservedAt: ledger.Seconds(v.record.Time("observed_at")),
		}
	}
	return replays, nil
}

func (v *recorded) differenceFrom(again *verdict) string {
	expected := again.Reason
	sameUnrunnable := slices.Equal(v.Unrunnable, again.Unrunnable)
	// INVARA words a verdict from whole details, and then stores them cut short.
	if !v.isOwn() && !sameUnrunnable && slices.EqualFunc(v.Unrunnable, again.Unrunnable, isCutFrom) {
		quoted := func(entries []string) string { return strings.Join(entries[:min(len(entries), 3)], "; ") }
		if heading, quotes := strings.CutSuffix(expected, quoted(again.Unrunnable)); quotes && again.DecidedBy == "unrunnable" {
			expected = heading + quoted(v.Unrunnable)
		}
		sameUnrunnable = true
	}
	switch {
	case v.Status != again.Status:
		return "status"
	case v.DecidedBy != again.DecidedBy && (v.DecidedBy != "" || v.isOwn()):
		return "decided_by"
	case v.Reason != expected:
		return "reason"
	case !sameUnrunnable || !slices.Equal(v.ConstraintBreaks, again.ConstraintBreaks) || !slices.Equal(v.Failed, again.Failed) ||
		!slices.Equal(v.NeedsHuman, again.NeedsHuman) || !slices.Equal(v.Passed, again.Passed):
		return "evidence"
	}
	return ""
}

func isCutFrom(whole, cut string) bool {
	return whole == cut || strings.HasPrefix(whole, cut) && utf8.RuneCountInString(cut) > longestDetail
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
