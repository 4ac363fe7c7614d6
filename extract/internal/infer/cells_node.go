package infer

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
)

// nodeCells holds the values of a file's nodes. Only the kinds of node that are often evaluated take room, and only
// in the pages that are used: of most files, and by most evaluators, few lines ever are.
type nodeCells struct {
	once sync.Once // holds no answer
	// usual has a bit for each node of those kinds, and before counts the bits in the words before each.
	usual  []uint64
	before []uint32
	pages  [variants]atomic.Pointer[pageTable] // holds no answer
	others memo.Table[[2]uint32, valueCell]
}

type valueCell = memo.Cell[types.Type]

type page [cellsPerPage]valueCell

type pageTable []atomic.Pointer[page]

const cellsPerPage = 8

func isUsuallyEvaluated(kind syntax.Kind) bool {
	switch kind {
	case syntax.Name, syntax.Attribute, syntax.Call, syntax.Subscript, syntax.Param, syntax.Alias, syntax.FunctionDef, syntax.ClassDef,
		syntax.Await, syntax.BinOp, syntax.BoolOp, syntax.IfExp, syntax.Tuple, syntax.List, syntax.Dict:
		return true
	default:
		return false
	}
}

func (c *nodeCells) number(nodes []syntax.Node) {
	c.usual, c.before = make([]uint64, len(nodes)/64+1), make([]uint32, len(nodes)/64+2)
	for i := range nodes {
		if isUsuallyEvaluated(nodes[i].Kind) {
			c.usual[i/64] |= 1 << (i % 64)
		}
	}
	for i, word := range c.usual {
		c.before[i+1] = c.before[i] + uint32(bits.OnesCount64(word))
	}
}

func cell(f *world.File, e *Evaluator, node syntax.ID) *valueCell {
	c, variant := &ofFile(f).values, e.variant()
	c.once.Do(func() { c.number(f.Nodes) })
	word, bit := c.usual[node/64], uint64(1)<<(node%64)
	if word&bit == 0 {
		return c.others.Get([2]uint32{uint32(node), uint32(variant)}, nil)
	}
	pages := &c.pages[variant]
	if pages.Load() == nil {
		pages.CompareAndSwap(nil, new(make(pageTable, c.before[len(c.usual)]/cellsPerPage+1)))
	}
	slot := c.before[node/64] + uint32(bits.OnesCount64(word&(bit-1)))
	own := &(*pages.Load())[slot/cellsPerPage]
	if own.Load() == nil {
		own.CompareAndSwap(nil, new(page))
	}
	return &own.Load()[slot%cellsPerPage]
}
