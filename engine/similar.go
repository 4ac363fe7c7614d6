package engine

import (
	"context"

	"github.com/hc/hc/engine/internal/questions"
)

// DefaultThreshold is the similarity from which two functions are commonly called copies.
const DefaultThreshold = questions.DefaultThreshold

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
	// InCell places the first.
	InCell
}

// SimilarSQL returns the query of Similar.
func (s *Snapshot) SimilarSQL(opts SimilarOptions) (string, error) {
	return sqlOf(questions.SimilarOptions(opts).Question())
}

// Similar returns the pairs of near-duplicate functions, best first.
func (s *Snapshot) Similar(ctx context.Context, opts SimilarOptions) (*SimilarPairs, error) {
	rows, truncated, err := questions.Similar(ctx, s.internal(), questions.SimilarOptions(opts))
	if err != nil {
		return nil, err
	}
	found := &SimilarPairs{Pairs: make([]SimilarPair, len(rows)), Count: len(rows), Truncated: truncated}
	for i, row := range rows {
		found.Pairs[i] = SimilarPair{
			A:          FunctionSpan{row.FileA, row.NameA, [2]int{row.LineA, row.EndLineA}, s.InCell(row.FileA, row.LineA)},
			B:          FunctionSpan{row.FileB, row.NameB, [2]int{row.LineB, row.EndLineB}, s.InCell(row.FileB, row.LineB)},
			Similarity: row.Similarity,
		}
	}
	return found, nil
}
