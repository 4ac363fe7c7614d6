// Package startup fits the Go runtime to a process that lives for milliseconds or seconds.
//
// It imports little, so Go initialises it before the SQL engine's packages, whose start-up it shortens.
package startup

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"

	"github.com/dolthub/go-mysql-server/sql/encodings"
)

const (
	// firstGoal is the size that a heap may reach before it is collected. A collection costs as much
	// as a tenth of verifying one file, and this is about what that allocates.
	firstGoal = 24 << 20
	// largeHeap is more than one file keeps alive.
	largeHeap = 24 << 20
	// smallPercent and largePercent are how much a heap may grow between collections.
	smallPercent = 30
	largePercent = 60
	// largeHeadroom is the least that a large heap may grow.
	largeHeadroom = 40 << 20
	// hugeLive is a heap that takes longer to mark, byte for byte, and so may grow to what a vast one does.
	hugeLive = 256 << 20
	// vastLive is a heap whose doubling would strain a laptop, and vastPercent how much it may grow instead.
	vastLive    = 448 << 20
	vastPercent = 50
	// liveGoal takes the place of firstGoal after ExpectLiveHeap.
	liveGoal = 256 << 20
	// smallestHeap is what the runtime takes the live heap to be when it is smaller.
	smallestHeap = 4 << 20
)

func init() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(-1)
		pace(0)
	}
	// The engine's system variables load this collation's weights, which is a sixth of all start-up.
	// Another core can do that while the packages before them start.
	go encodings.Utf8mb4_0900_ai_ci_RuneWeight('a')
}

// pace sets the collector's target for a live heap of this size, and does so again after each collection.
func pace(live uint64) {
	debug.SetGCPercent(gcPercent(live))
	runtime.AddCleanup(new(*byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		pace(sample[0].Value.Uint64())
	}, struct{}{})
}

// keepsAll is set by ExpectLiveHeap.
var keepsAll atomic.Bool

// ExpectLiveHeap puts off collecting, for a command that keeps nearly all that it allocates until it exits.
func ExpectLiveHeap() {
	if os.Getenv("GOGC") == "" {
		keepsAll.Store(true)
		debug.SetGCPercent(gcPercent(0))
	}
}

func gcPercent(live uint64) int {
	switch {
	case keepsAll.Load() && live < liveGoal/2:
		return int(100 * liveGoal / max(live, smallestHeap))
	case live > vastLive:
		return vastPercent
	case live > hugeLive:
		return max(vastPercent, min(100, int(100*(vastLive+vastLive*vastPercent/100)/live)-100))
	case live <= smallestHeap:
		return 100 * firstGoal / smallestHeap
	case live <= largeHeap:
		return max(smallPercent, int(100*firstGoal/live)-100)
	}
	return max(largePercent, int(100*largeHeadroom/live))
}
