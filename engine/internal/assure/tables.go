package assure

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/hc/hc/schema"
)

// Tables holds the rows of the sessions' tables.
type Tables struct {
	sessions    []schema.Session
	claims      []schema.Claim
	divergences []schema.Divergence
	demands     []schema.Demand
	concerns    []schema.Concern
}

// TableList returns the tables that Tables serves.
func TableList() []*schema.Table {
	return []*schema.Table{schema.Sessions, schema.Claims, schema.Divergences, schema.Demands, schema.Concerns}
}

// Rows returns one of the tables.
func (t *Tables) Rows(table *schema.Table) (schema.Rows, error) {
	switch table {
	case schema.Sessions:
		return schema.RowsOf(table, t.sessions), nil
	case schema.Claims:
		return schema.RowsOf(table, t.claims), nil
	case schema.Divergences:
		return schema.RowsOf(table, t.divergences), nil
	case schema.Demands:
		return schema.RowsOf(table, t.demands), nil
	case schema.Concerns:
		return schema.RowsOf(table, t.concerns), nil
	}
	return nil, fmt.Errorf("table %s is not part of a session", table.Name)
}

// TablesOf returns the rows of some sessions.
func TablesOf(sessions []*Session) *Tables {
	t := &Tables{}
	for _, s := range sessions {
		t.sessions = append(t.sessions, schema.Session{
			SessionID: s.ID, Kind: s.Kind, State: s.State, ManifestDigest: s.Manifest.Digest(), BaselineDigest: s.BaselineDigest,
			SourceRoot: s.SourceRoot, TargetRoot: s.TargetRoot, CreatedAt: s.Events[0].At.Cell(),
		})
		for _, r := range s.Results {
			// Stability is worked out even when nobody claims it.
			if r.ClaimID != "" {
				t.claims = append(t.claims, s.claimRow(r))
			}
			for _, d := range r.Divergences {
				t.divergences = append(t.divergences, schema.Divergence{
					SessionID: s.ID, Number: r.Number, ClaimID: r.ClaimID, InputID: d.InputID, Path: d.Path, Source: asJSON(d.NormalizedSource),
					Target: asJSON(d.NormalizedTarget), Why: d.Why, PolicyID: d.PolicyID, Mandatory: d.Mandatory, ExcludedBy: *cmp.Or(d.ExcludedBy, new(string)),
				})
			}
		}
	}
	return t
}

func (s *Session) claimRow(r *Result) schema.Claim {
	row := schema.Claim{
		SessionID: s.ID, Number: r.Number, ClaimID: r.ClaimID, Kind: r.Kind, UnitID: r.UnitID, ManifestDigest: r.ManifestDigest, TargetDigest: r.TargetDigest,
		Status: r.Status, Detail: r.Detail, Inputs: r.Inputs, Compared: r.Compared, Diverging: r.Diverging, FirstPath: r.FirstPath,
		Obstacle: cmp.Or(r.Unsound, r.Obstacle), Unsound: r.Unsound != "", Partial: r.Partial,
		SourceMicros: r.SourceMicros, TargetMicros: r.TargetMicros, AllowedMicros: r.AllowedMicros, RecordedAt: r.RecordedAt.Cell(),
	}
	if r.Found != nil {
		row.Counterexample = asJSON(r.Found.Minimized.Input)
	} else if r.Smallest != nil {
		row.Counterexample = asJSON(r.Smallest.Value)
	}
	return row
}

// asJSON takes a value that was decoded from JSON.
func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
