// Package startup fits the Go runtime to a process that lives for milliseconds or seconds.
//
// It imports little, so Go initialises it before the SQL engine's packages, whose start-up it shortens.
package startup

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/dolthub/go-mysql-server/sql/encodings"
)

const (
	// headroom is how much garbage may gather in a small heap: verifying one file then needs no collection.
	headroom = 40 << 20
	// minPercent is how much a large heap may grow between collections.
	minPercent = 60
	// smallestHeap is what the runtime takes the live heap to be when it is smaller.
	smallestHeap = 4 << 20
)

func init() {
	if os.Getenv("GOGC") == "" {
		pace(0)
	}
	// The engine's system variables load this collation's weights, which is a third of all start-up.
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

func gcPercent(live uint64) int {
	return max(minPercent, int(100*headroom/max(live, smallestHeap)))
}
