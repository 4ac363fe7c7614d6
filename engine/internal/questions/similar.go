package questions

import (
	"context"
	"fmt"

	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/queries"
)

// DefaultThreshold is the similarity from which two functions are commonly called copies.
const DefaultThreshold = 0.85

// SimilarOptions says which pairs to find.
type SimilarOptions struct {
	// Threshold is the least similarity: above 0, and at most 1.
	Threshold float64
	// Limit is the most pairs to return; 0 is DefaultLimit.
	Limit int
}

// SimilarPair is two functions that are nearly the same.
type SimilarPair struct {
	FileA      string  `json:"file_a"`
	NameA      string  `json:"name_a"`
	LineA      int     `json:"line_a"`
	EndLineA   int     `json:"end_line_a"`
	FileB      string  `json:"file_b"`
	NameB      string  `json:"name_b"`
	LineB      int     `json:"line_b"`
	EndLineB   int     `json:"end_line_b"`
	Similarity float64 `json:"similarity"`
}

// Question asks for the pairs.
func (o SimilarOptions) Question() (Question, error) {
	if inRange := o.Threshold > 0 && o.Threshold <= 1; !inRange {
		return Question{}, fmt.Errorf("the threshold must be above 0 and at most 1; got %v", o.Threshold)
	}
	limit, err := checkLimit(o.Limit)
	return Question{"similar", queries.Arguments{"threshold": o.Threshold, "limit": limit}}, err
}

// Similar returns the pairs of near-duplicate functions, best first, and whether the limit left some out.
func Similar(ctx context.Context, s *workspace.Snapshot, opts SimilarOptions) (pairs []SimilarPair, truncated bool, err error) {
	q, err := opts.Question()
	if err != nil {
		return nil, false, err
	}
	pairs, err = Ask[SimilarPair](ctx, s, q)
	count := min(len(pairs), q.Arguments["limit"].(int))
	return pairs[:count], len(pairs) > count, err
}
