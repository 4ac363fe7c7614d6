package engine

import (
	"context"
	"fmt"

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

// SimilarPairs is the answer of Similar.
type SimilarPairs struct {
	Pairs []SimilarPair `json:"pairs"`
	Count int           `json:"count"`
	// Truncated says that there are more pairs, none of them better.
	Truncated bool `json:"truncated"`
}

// SimilarPair is two functions that are nearly the same.
type SimilarPair struct {
	A          FunctionSpan `json:"symbol_a"`
	B          FunctionSpan `json:"symbol_b"`
	Similarity float64      `json:"similarity"`
}

// FunctionSpan is a function with its first and last line.
type FunctionSpan struct {
	File  string `json:"file"`
	Name  string `json:"name"`
	Lines [2]int `json:"lines"`
}

func (o SimilarOptions) arguments() (queries.Arguments, error) {
	if inRange := o.Threshold > 0 && o.Threshold <= 1; !inRange {
		return nil, fmt.Errorf("the threshold must be above 0 and at most 1; got %v", o.Threshold)
	}
	limit, err := checkLimit(o.Limit)
	return queries.Arguments{"threshold": o.Threshold, "limit": limit}, err
}

// SimilarSQL returns the query of Similar.
func (s *Snapshot) SimilarSQL(opts SimilarOptions) (string, error) {
	arguments, err := opts.arguments()
	if err != nil {
		return "", err
	}
	return queries.Question("similar", arguments)
}

// Similar returns the pairs of near-duplicate functions, best first.
func (s *Snapshot) Similar(ctx context.Context, opts SimilarOptions) (*SimilarPairs, error) {
	arguments, err := opts.arguments()
	if err != nil {
		return nil, err
	}
	rows, err := ask[struct {
		FileA      string  `json:"file_a"`
		NameA      string  `json:"name_a"`
		LineA      int     `json:"line_a"`
		EndLineA   int     `json:"end_line_a"`
		FileB      string  `json:"file_b"`
		NameB      string  `json:"name_b"`
		LineB      int     `json:"line_b"`
		EndLineB   int     `json:"end_line_b"`
		Similarity float64 `json:"similarity"`
	}](ctx, s, "similar", arguments)
	if err != nil {
		return nil, err
	}
	count := min(len(rows), arguments["limit"].(int))
	found := &SimilarPairs{Pairs: make([]SimilarPair, count), Count: count, Truncated: len(rows) > count}
	for i, row := range rows[:count] {
		found.Pairs[i] = SimilarPair{
			A:          FunctionSpan{row.FileA, row.NameA, [2]int{row.LineA, row.EndLineA}},
			B:          FunctionSpan{row.FileB, row.NameB, [2]int{row.LineB, row.EndLineB}},
			Similarity: row.Similarity,
		}
	}
	return found, nil
}
