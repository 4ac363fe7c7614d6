package infer

import (
	"sync"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
)

// The cells in which answers are kept.
type (
	fileCells struct {
		values      [variants]lazyCells
		globals     memo.Table[string, Cell[types.Type]]
		annotations memo.Table[syntax.ID, atomic.Pointer[types.Type]]
		openings    atomic.Pointer[[]Opening]
		openStars   atomic.Pointer[[]syntax.ID]
		usages      memo.Table[string, atomic.Pointer[usage]]
		tests       atomic.Pointer[testFacts]
		conftests   atomic.Pointer[[]*world.File]
	}
	classCells struct {
		hierarchy  atomic.Pointer[hierarchy]
		decoration atomic.Pointer[decoration]
		traits     atomic.Pointer[traits]
		openings   atomic.Pointer[[]Opening]
		subclasses atomic.Pointer[[]*world.Class]
		children   atomic.Pointer[[]*world.Class]
		redefiners atomic.Pointer[redefiners]
		names      atomic.Pointer[memberNames]
		spreads    atomic.Pointer[[]spread]
	}
	memberCells   struct{ onClass, onInstance Cell[types.Type] }
	functionCells struct {
		result               Cell[types.Type]
		effect               atomic.Pointer[effect]
		callers, nearCallers atomic.Pointer[Callers]
	}
	worldCells struct {
		definers memo.Table[definersKey, atomic.Pointer[[]*world.Class]]
		storedOn memo.Table[storedOnKey, atomic.Pointer[types.Type]]
		stores   memo.Table[writesKey, atomic.Pointer[[]Store]]
	}
)

func ofFile(f *world.File) *fileCells { return memo.In[fileCells](&f.Inferred) }

func ofClass(c *world.Class) *classCells { return memo.In[classCells](&c.Inferred) }

func ofMember(m *world.Member) *memberCells { return memo.In[memberCells](&m.Inferred) }

func ofFunction(fn *world.Function) *functionCells { return memo.In[functionCells](&fn.Inferred) }

func ofWorld(w *world.World) *worldCells { return memo.In[worldCells](&w.Inferred) }

// Cell holds an answer for each sort of evaluator. Most only ever hold the quick one's.
type Cell[T any] struct {
	quick  atomic.Pointer[T]
	others atomic.Pointer[[variants - 1]atomic.Pointer[T]]
}

// For returns an evaluator's own part of the cell.
func (c *Cell[T]) For(e *Evaluator) *atomic.Pointer[T] {
	variant := e.variant()
	if variant == 0 {
		return &c.quick
	}
	if c.others.Load() == nil {
		c.others.CompareAndSwap(nil, new([variants - 1]atomic.Pointer[T]))
	}
	return &c.others.Load()[variant-1]
}

// lazyCells holds a value for each node, in pages: of most files only a few lines are ever evaluated.
type lazyCells struct {
	once  sync.Once
	pages []atomic.Pointer[[cellsPerPage]atomic.Pointer[types.Type]]
}

const cellsPerPage = 64

func cell(f *world.File, e *Evaluator, node syntax.ID) *atomic.Pointer[types.Type] {
	values := &ofFile(f).values[e.variant()]
	values.once.Do(func() {
		values.pages = make([]atomic.Pointer[[cellsPerPage]atomic.Pointer[types.Type]], len(f.Nodes)/cellsPerPage+1)
	})
	page := &values.pages[node/cellsPerPage]
	if page.Load() == nil {
		page.CompareAndSwap(nil, new([cellsPerPage]atomic.Pointer[types.Type]))
	}
	return &page.Load()[node%cellsPerPage]
}
