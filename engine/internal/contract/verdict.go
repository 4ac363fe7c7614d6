package contract

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/queries"
)

// Statuses of a verdict.
const (
	Pass         = "PASS"
	Block        = "BLOCK"
	Unverifiable = "UNVERIFIABLE"
	HumanReview  = "HUMAN_REVIEW"
)

// Decision is the outcome of the verdict's query.
type Decision struct {
	Status string `json:"status"`
	// DecidedBy names a list of Evidence. It is "" in rows of early versions of INVARA.
	DecidedBy string `json:"decided_by"`
	Reason    string `json:"reason"`
}

// Evidence holds the five lists, of which the first that has an entry decides.
type Evidence struct {
	ConstraintBreaks []string `json:"constraint_breaks"`
	Failed           []string `json:"failed"`
	Unrunnable       []string `json:"unrunnable"`
	NeedsHuman       []string `json:"needs_human"`
	Passed           []string `json:"passed"`
}

func noEvidence() Evidence {
	return Evidence{[]string{}, []string{}, []string{}, []string{}, []string{}}
}

// verdict is what the ledger stores as a verdict's detail.
type verdict struct {
	Decision
	Evidence
	// These are empty if INVARA judged.
	ContractHash string `json:"contract_hash,omitempty"`
	RuleVersion  int    `json:"rule_version,omitempty"`
}

// decide runs a version of the rule, and returns each verdict by its seq.
func (mgr Manager) decide(ctx context.Context, version int, tables *Tables) (map[int]*verdict, error) {
	rule, err := queries.VerdictRule("contract", version)
	if err != nil {
		return nil, err
	}
	result, err := mgr.Catalog.Open(tables).Statement(ctx, rule.SQL, sqldb.Unwanted{}).Run()
	if err != nil {
		return nil, fmt.Errorf("the verdict's query: %w", err)
	}
	verdicts := map[int]*verdict{}
	for _, row := range result.Rows {
		seq, _ := row[0].(int64)
		v := verdicts[int(seq)]
		if v == nil {
			v = &verdict{Evidence: noEvidence(), RuleVersion: version}
			verdicts[int(seq)] = v
		}
		if row[1] == true || row[1] == int64(1) {
			v.Decision = Decision{Status: plain(row[2]), DecidedBy: plain(row[3]), Reason: plain(row[4])}
		}
		if err := json.Unmarshal(fmt.Appendf(nil, "{%q: %s}", plain(row[3]), plain(row[5])), &v.Evidence); err != nil {
			return nil, fmt.Errorf("the verdict's query: %w", err)
		}
	}
	return verdicts, nil
}

// recorded is a verdict of the ledger, with what it was decided from.
type recorded struct {
	verdict
	seen     observations
	contract *sealed
	record   ledger.Record
}

func decodeVerdict(record ledger.Record, contract *sealed) (*recorded, error) {
	v := &recorded{verdict: verdict{Evidence: noEvidence()}, contract: contract, record: record}
	err := json.Unmarshal([]byte(record.Text("detail_json")), &v.verdict)
	if stored := []byte(record.Text("observations_json")); err == nil && len(stored) > 0 && stored[0] == '[' {
		err = json.Unmarshal(stored, &v.seen.Items)
	} else if err == nil {
		err = json.Unmarshal(stored, &v.seen)
	}
	v.Status, v.Reason = record.Text("status"), record.Text("reason")
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: verdict at seq %d: %w", ledger.ErrDamaged, record.Seq, err)
	case contract == nil || v.ContractHash != "" && v.ContractHash != contract.record.Hash:
		return nil, fmt.Errorf("%w: verdict: the contract that was judged at seq %d is gone", ledger.ErrDamaged, record.Seq)
	case v.seen.HC != nil && v.seen.HC.Format > format:
		return nil, fmt.Errorf("the verdict at seq %d has format %d, and this hc reads up to %d: upgrade hc", record.Seq, v.seen.HC.Format, format)
	}
	return v, nil
}

func allContracts(tx *ledger.Tx) (map[string]*sealed, error) {
	contracts := map[string]*sealed{}
	return contracts, tx.Each(ledger.Contracts, "", func(record ledger.Record) (err error) {
		contracts[record.Text("task_id")], err = decodeContract(record)
		return err
	})
}

// eachVerdict visits the verdicts on one contract, or on all if id is "".
func eachVerdict(tx *ledger.Tx, contracts map[string]*sealed, id string, visit func(*recorded) error) error {
	return tx.Each(ledger.Verdicts, id, func(record ledger.Record) error {
		v, err := decodeVerdict(record, contracts[record.Text("task_id")])
		if err != nil {
			return err
		}
		return visit(v)
	})
}
