package infer

import (
	"sync/atomic"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
)

// The cells in which answers are kept.
type (
	fileCells struct {
		values      nodeCells
		walks       memo.Table[walkKey, memo.Cell[types.Type]]
		globals     memo.Table[string, Cell[types.Type]]
		annotations memo.Table[syntax.ID, memo.Cell[types.Type]]
		openings    memo.Cell[[]Opening]
		openStars   memo.Cell[[]syntax.ID]
		usages      memo.Table[string, memo.Cell[usage]]
		tests       memo.Cell[testFacts]
		conftests   memo.Cell[[]*world.File]
	}
	classCells struct {
		hierarchy  memo.Cell[hierarchy]
		decoration memo.Cell[decoration]
		traits     memo.Cell[traits]
		openings   memo.Cell[[]Opening]
		subclasses memo.Cell[[]*world.Class]
		children   memo.Cell[[]*world.Class]
		redefiners memo.Cell[redefiners]
		names      memo.Cell[memberNames]
		spreads    memo.Cell[[]spread]
	}
	memberCells   struct{ onClass, onInstance Cell[types.Type] }
	functionCells struct {
		result               Cell[types.Type]
		effect               memo.Cell[effect]
		callers, nearCallers memo.Cell[Callers]
	}
	worldCells struct {
		definers memo.Table[definersKey, memo.Cell[[]*world.Class]]
		storedOn memo.Table[storedOnKey, memo.Cell[types.Type]]
		stores   memo.Table[writesKey, memo.Cell[[]Store]]
	}
)

func ofFile(f *world.File) *fileCells { return memo.In[fileCells](&f.Inferred) }

func ofClass(c *world.Class) *classCells { return memo.In[classCells](&c.Inferred) }

func ofMember(m *world.Member) *memberCells { return memo.In[memberCells](&m.Inferred) }

func ofFunction(fn *world.Function) *functionCells { return memo.In[functionCells](&fn.Inferred) }

func ofWorld(w *world.World) *worldCells { return memo.In[worldCells](&w.Inferred) }

// Cell holds an answer for each sort of evaluator. Most only ever hold the quick one's.
type Cell[T any] struct {
	quick  memo.Cell[T]
	others atomic.Pointer[[variants - 1]memo.Cell[T]]
}

// For returns an evaluator's own part of the cell.
func (c *Cell[T]) For(e *Evaluator) *memo.Cell[T] {
	variant := e.variant()
	if variant == 0 {
		return &c.quick
	}
	if c.others.Load() == nil {
		c.others.CompareAndSwap(nil, new([variants - 1]memo.Cell[T]))
	}
	return &c.others.Load()[variant-1]
}
