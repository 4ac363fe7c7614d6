package tables

import (
	"context"
	"fmt"
	"strconv"

	"github.com/hc/hc/extract/internal/shingle"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/schema"
)

// shapes holds the functions that are worth comparing, and their shingles in the same order.
type shapes struct {
	rows []schema.Shape
	sets *shingle.Collection
}

func (q *Code) findShapes() (*shapes, error) {
	type shape struct {
		schema.Shape
		set []uint64
	}
	all, err := listAll(q, func(l lister) (found []shape) {
		for _, scope := range l.definitions(syntax.FunctionDef) {
			if set := shingle.Of(l.File.File, scope.Node); set != nil {
				found = append(found, shape{schema.Shape{
					File: l.rel, Line: l.lineOf(scope.Node), EndLine: l.Line(l.Nodes[scope.Node].End - 1),
					Qualname: l.Qualname(scope), Shingles: len(set),
				}, set})
			}
		}
		return found
	})
	rows, sets := make([]schema.Shape, len(all)), make([][]uint64, len(all))
	for i, each := range all {
		each.ID = i + 1
		rows[i], sets[i] = each.Shape, each.set
	}
	return &shapes{rows, shingle.Collect(sets)}, err
}

// mostOverlaps bounds the memory that one call takes.
const mostOverlaps = 1_000_000

// Overlaps returns the rows of _overlaps.
func (q *Code) Overlaps(ctx context.Context, similarity, count string) (schema.Rows, error) {
	least, err := strconv.ParseFloat(similarity, 64)
	if inRange := least >= 0 && least <= 1; err != nil || !inRange {
		return nil, fmt.Errorf("the similarity must be from 0 to 1; got %q", similarity)
	}
	most, err := strconv.Atoi(count)
	if err != nil || most < 1 || most > mostOverlaps {
		return nil, fmt.Errorf("the count must be from 1 to %d; got %q", mostOverlaps, count)
	}
	found, err := q.shapes()
	if err != nil {
		return nil, err
	}
	nested := func(a, b int) bool {
		return found.rows[b].Line <= found.rows[a].EndLine && found.rows[a].File == found.rows[b].File
	}
	pairs, err := found.sets.Overlaps(ctx, least, most, nested)
	rows := make([]schema.Overlap, len(pairs))
	for i, pair := range pairs {
		rows[i] = schema.Overlap{A: found.rows[pair.A].ID, B: found.rows[pair.B].ID, Shared: pair.Shared}
	}
	return schema.RowsOf(schema.Overlaps.Table, rows), err
}
