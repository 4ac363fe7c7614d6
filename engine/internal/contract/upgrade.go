package contract

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Another build of hc may see other rows in the same code. That is not the work's doing, and must not block it.

// changesAcrossBuilds compares a query's rows with those that this build finds in the code as it was sealed.
func (o *observer) changesAcrossBuilds(ctx context.Context, check Check, s *seal, observed map[string]rowGroup) ([]rowChange, error) {
	sealed := s.Rows[check.ID]
	changes := changesOf(sealed, observed)
	if !slices.ContainsFunc(changes, rowChange.isGain) && (check.Expect != "same_rows" || len(changes) == 0) {
		return changes, nil
	}
	old, whole, err := o.tables.AsSealed(ctx, time.UnixMicro(int64(float64(o.contract.SealedAt)*1e6)))
	if old == nil || err != nil {
		return changes, err
	}
	before, _, err := o.groupsOf(ctx, old, check.Query)
	if err != nil {
		return nil, err
	} else if whole && check.Expect != "empty" {
		return changesOf(before, observed), nil
	}
	// A row that is in neither is surely the work's.
	either := maps.Clone(before)
	for key, group := range sealed {
		if group.Count > either[key].Count {
			either[key] = group
		}
	}
	if sure := changesOf(either, observed); slices.ContainsFunc(sure, rowChange.isGain) {
		return sure, nil
	}
	for _, change := range changes {
		if change.isGain() && s.everyBuildReports(change.Text) {
			return changes, nil
		}
	}
	for _, key := range slices.Sorted(maps.Keys(observed)) {
		if group := observed[key]; group.Count > sealed[key].Count && (strings.HasPrefix(key, "fingerprint ") || strings.Contains(strings.ToLower(check.Query), "findings")) {
			return nil, fmt.Errorf("another build of hc sealed this, so the code may already have had rows such as %s", group.Text)
		}
	}
	return changes, nil
}

func (c rowChange) isGain() bool { return c.Observed > c.Sealed }

// everyBuildReports knows the findings that need no inference, in a file that the sealing build could read.
func (s *seal) everyBuildReports(row string) bool {
	file, _, _ := strings.Cut(row, ":")
	return strings.Contains(row, ": SyntaxError: ") || strings.Contains(row, "` is not defined in this project") && !slices.Contains(s.Unchecked, file)
}
