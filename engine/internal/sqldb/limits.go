package sqldb

import (
	"context"
	"fmt"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// Limits bound one statement. The zero value bounds nothing; otherwise both must be positive.
type Limits struct {
	Time   time.Duration
	Memory int64
}

// LimitError says that a statement was stopped at a limit.
type LimitError struct {
	// Memory is false for the time limit.
	Memory bool
	limits Limits
}

func (e *LimitError) Error() string {
	if e.Memory {
		return fmt.Sprintf("the query was stopped at its memory limit of %.4g MiB: --max-memory raises it", float64(e.limits.Memory)/(1<<20))
	}
	return fmt.Sprintf("the query was stopped at its time limit of %s: --timeout raises it", e.limits.Time)
}

const (
	// checksPerLimit is how often the heap is looked at while a limit's worth of rows goes by.
	checksPerLimit = 16
	// rowOverhead is about what a sort, a group or a hash table spends to hold a row, besides its cells.
	rowOverhead = 256
	cellBytes   = 16
)

// budget holds a running statement to its limits. A nil budget has none.
//
// Go keeps no account of one goroutine's memory, so two signs must agree: the statement has handled
// more bytes than the limit, and the heap has grown by as much. The first spares a small query that runs
// beside a large one, and the second spares one that only streams.
type budget struct {
	limits  Limits
	stop    context.CancelCauseFunc
	handled atomic.Int64
	// heapBefore is 0 until the statement has handled enough to be worth watching.
	heapBefore atomic.Int64

	mu      sync.Mutex
	timer   *time.Timer
	left    time.Duration
	since   time.Time
	waiting int
}

func newBudget(ctx context.Context, limits Limits) (context.Context, *budget) {
	if limits == (Limits{}) {
		return ctx, nil
	}
	ctx, stop := context.WithCancelCause(ctx)
	return ctx, &budget{limits: limits, stop: stop, left: limits.Time, waiting: 1}
}

// resume lets the clock run. It stands still until the first call, and while a table is built.
func (b *budget) resume() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting--; b.waiting == 0 {
		b.since = time.Now()
		b.timer = time.AfterFunc(b.left, func() { b.stop(&LimitError{limits: b.limits}) })
	}
}

func (b *budget) pause() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting++; b.waiting == 1 {
		b.timer.Stop()
		b.left -= time.Since(b.since)
	}
}

// release ends the statement, and gives the system back the memory of one that was cut short.
func (b *budget) release(failed bool) {
	if b == nil {
		return
	}
	b.pause()
	b.stop(nil)
	if failed && b.heapBefore.Load() != 0 {
		debug.FreeOSMemory()
	}
}

// await waits for work that is the project's and not the statement's, and counts neither its time nor its memory.
// The work goes on if the statement stops, as others may want it.
func await[T any](ctx context.Context, b *budget, work func() (T, error)) (T, error) {
	if b == nil {
		return work()
	}
	b.pause()
	defer b.resume()
	var value, none T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer survive(&err)
		value, err = work()
	}()
	select {
	case <-done:
		b.heapBefore.Store(0)
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// admit refuses a size that alone is past the limit.
func (b *budget) admit(size int64) error {
	if b == nil || size <= b.limits.Memory {
		return nil
	}
	err := &LimitError{Memory: true, limits: b.limits}
	b.stop(err)
	return err
}

// charge notes that the statement has made something of this size, which it may or may not keep.
func (b *budget) charge(size int64) error {
	if b == nil {
		return nil
	}
	total, stride := b.handled.Add(size), b.limits.Memory/checksPerLimit+1
	switch {
	case total/stride == (total-size)/stride:
	case b.heapBefore.Load() == 0:
		b.heapBefore.Store(heapBytes("/memory/classes/heap/objects:bytes"))
	case total > b.limits.Memory:
		size = max(size, heapBytes("/gc/heap/live:bytes")-b.heapBefore.Load())
	}
	return b.admit(size)
}

func heapBytes(metric string) int64 {
	sample := []metrics.Sample{{Name: metric}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

func rowBytes(row sql.Row) (size int64) {
	for _, cell := range row {
		size += valueBytes(cell)
	}
	return size
}

func valueBytes(value any) int64 {
	size := int64(cellBytes)
	switch value := value.(type) {
	case string:
		size += int64(len(value))
	case []byte:
		size += int64(len(value))
	case *types.LazyJSONDocument:
		size += int64(len(value.Bytes))
	case types.JSONDocument:
		size += valueBytes(value.Val)
	case []any:
		size += rowBytes(value)
	case map[string]any:
		for key, member := range value {
			size += int64(len(key)) + valueBytes(member)
		}
	}
	return size
}
