package contract

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/observe"
	"github.com/hc/hc/schema"
)

// Tables holds the rows of the ledger's tables.
type Tables struct {
	contracts    []schema.Contract
	verdicts     []schema.Verdict
	observations []schema.Observation
	reviews      []schema.Review
	sightings    []sighting
}

// TableList returns the tables that Tables serves.
func TableList() []*schema.Table {
	return []*schema.Table{schema.Contracts, schema.Verdicts, schema.Observations, schema.Reviews, schema.TestResults, schema.ExecutedLines}
}

// Rows returns one of the tables.
func (t *Tables) Rows(table *schema.Table) (schema.Rows, error) {
	switch table {
	case schema.Contracts:
		return schema.RowsOf(table, t.contracts), nil
	case schema.Verdicts:
		return schema.RowsOf(table, t.verdicts), nil
	case schema.Observations:
		return schema.RowsOf(table, t.observations), nil
	case schema.Reviews:
		return schema.RowsOf(table, t.reviews), nil
	case schema.TestResults:
		return schema.RowsOf(table, rowsOf(t.sightings, sighting.testResults)), nil
	case schema.ExecutedLines:
		return schema.RowsOf(table, rowsOf(t.sightings, sighting.executedLines)), nil
	}
	return nil, fmt.Errorf("table %s is not part of the ledger", table.Name)
}

// Read fills the tables from an audited ledger.
func (t *Tables) Read(tx *ledger.Tx) error {
	contracts, err := allContracts(tx)
	if err != nil {
		return err
	}
	for _, contract := range contracts {
		t.contracts = append(t.contracts, contract.row())
	}
	slices.SortFunc(t.contracts, func(a, b schema.Contract) int { return a.Seq - b.Seq })
	if err := eachVerdict(tx, contracts, "", func(v *recorded) error {
		t.verdicts = append(t.verdicts, v.row())
		t.add(int(v.record.Seq), v.contract, &v.seen)
		return nil
	}); err != nil {
		return err
	}
	return tx.Each(ledger.Reviews, "", func(record ledger.Record) error {
		r := reviewOf(record)
		t.reviews = append(t.reviews, schema.Review{
			TaskID: r.TaskID, VerdictHash: r.VerdictHash, CheckID: r.CheckID, Decision: r.Decision, Reviewer: r.Reviewer, Note: r.Note, ReviewedAt: r.ReviewedAt.Cell(),
		})
		return nil
	})
}

func (c *sealed) row() schema.Contract {
	terms, _ := json.Marshal(c.Terms)
	return schema.Contract{
		Seq: int(c.record.Seq), TaskID: c.TaskID, Intent: c.Intent, ProtectedPaths: c.protectedPaths(), Checks: len(c.DoneWhen),
		SealedAt: ledger.Seconds(c.SealedAt).Cell(), Hash: c.record.Hash, Contract: string(terms),
	}
}

func (v *recorded) row() schema.Verdict {
	evidence, _ := json.Marshal(v.Evidence)
	return schema.Verdict{
		Seq: int(v.record.Seq), TaskID: v.contract.TaskID, Status: v.Status, DecidedBy: v.DecidedBy, Reason: v.Reason,
		ObservedAt: ledger.Seconds(v.record.Time("observed_at")).Cell(), ContractHash: v.ContractHash, RuleVersion: v.RuleVersion,
		Hash: v.record.Hash, Evidence: string(evidence), Root: v.seen.place().Root,
	}
}

// observationRows joins what was seen with what the contract sealed. It is the verdict's whole input.
func (c *sealed) observationRows(seq int, seen *observations) []schema.Observation {
	var rows []schema.Observation
	add := func(group ...schema.Observation) {
		position := len(rows) + 1
		for _, row := range group {
			row.VerdictSeq, row.TaskID, row.Position = seq, c.TaskID, position
			rows = append(rows, row)
		}
	}
	watches := c.watches()
	if seen.HC == nil && c.HC != nil {
		watches = c.digestWatches()
	}
	for i, w := range watches {
		for _, row := range w.rows(seen, i) {
			add(row)
		}
	}
	for _, check := range c.DoneWhen {
		add(append(c.checkRows(check, seen), check.reportRows(seen)...)...)
	}
	for _, row := range c.signRows(seen) {
		add(row)
	}
	return rows
}

func (w watchedFiles) rows(seen *observations, index int) []schema.Observation {
	before, after := map[string]observe.File{}, map[string]observe.File{}
	switch {
	case seen.HC != nil && index < min(len(seen.HC.Before), len(seen.HC.After)):
		for _, file := range w.Named {
			before[file] = w.Files[file]
		}
		maps.Copy(before, seen.HC.Before[index])
		after = seen.HC.After[index]
	case seen.Current[strconv.Itoa(index)] != nil:
		// INVARA judged, and saw only the digests of named files.
		for _, file := range w.Named {
			before[file] = observe.File{Digest: seen.Current[strconv.Itoa(index)][file]}
		}
	}
	var rows []schema.Observation
	list := func(phase string, states map[string]observe.File) {
		for _, file := range slices.Sorted(maps.Keys(states)) {
			rows = append(rows, schema.Observation{
				Kind: "path", Subject: file, Expect: w.Kind, Phase: phase, Allowed: w.allows(file), Reason: w.Reason,
				Sealed: w.Files[file].Digest, SealedForm: w.Files[file].Form, Observed: states[file].Digest, ObservedForm: states[file].Form,
			})
		}
	}
	list("before", before)
	list("after", after)
	return rows
}

func (c *sealed) checkRows(check Check, seen *observations) []schema.Observation {
	row := schema.Observation{Kind: "command", Subject: check.ID, Reason: check.Reason, Detail: "never run"}
	if i := slices.IndexFunc(seen.Items, func(item Item) bool { return item.ID == check.ID }); i >= 0 {
		item := seen.Items[i]
		if row.Ran, row.Detail = item.Ran, item.Detail; item.ExitCode != nil {
			row.Observed = strconv.Itoa(*item.ExitCode)
		}
	}
	switch {
	case check.Human:
		row.Kind = "human"
	case check.Query == "":
		row.Sealed = strconv.Itoa(check.ExpectExit)
	default:
		row.Kind, row.Expect = "query", check.Expect
		if row.Ran = row.Ran && seen.HC != nil && c.HC != nil; row.Ran {
			return c.queryRows(row, seen.HC.Queries[check.ID])
		}
	}
	return []schema.Observation{row}
}

func (c *sealed) queryRows(query schema.Observation, result queryResult) []schema.Observation {
	query.Observed = strconv.Itoa(result.Rows)
	rows := []schema.Observation{query}
	add := func(kind, detail string, sealed, observed int) {
		rows = append(rows, schema.Observation{Kind: kind, Subject: query.Subject, Detail: detail, Sealed: strconv.Itoa(sealed), Observed: strconv.Itoa(observed)})
	}
	for _, change := range result.Changes {
		add("row", change.Text, change.Sealed, change.Observed)
	}
	for _, file := range slices.Sorted(maps.Keys(result.Unchecked)) {
		atSealing := 0
		if _, found := slices.BinarySearch(c.HC.Unchecked, file); found {
			atSealing = 1
		}
		add("unchecked", file+": "+result.Unchecked[file], atSealing, 1)
	}
	return rows
}
