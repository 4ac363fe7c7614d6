// Package workers spreads work over goroutines, and turns a panic in one piece of it into an error.
package workers

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hc/hc/extract/internal/reads"
)

// Pool is the number of goroutines that work at once.
type Pool int

// Each calls work for every index below count.
func (p Pool) Each(count int, work func(i int)) {
	var next atomic.Int64
	run := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var workers sync.WaitGroup
	read := make([]*reads.Set, max(0, min(int(p), count)-1))
	for i := range read {
		workers.Go(func() { read[i] = reads.During(run) })
	}
	reads.During(run)
	workers.Wait()
	for _, set := range read {
		reads.Note(set)
	}
}

// Try is Each, but a panic becomes an error that names the item.
func (p Pool) Try(count int, nameOf func(i int) string, work func(i int)) error {
	crashes := make([]string, count)
	p.Each(count, func(i int) {
		defer Recover(&crashes[i])
		work(i)
	})
	if i := slices.IndexFunc(crashes, func(crash string) bool { return crash != "" }); i >= 0 {
		return fmt.Errorf("cannot read %s: %s", nameOf(i), crashes[i])
	}
	return nil
}

// Map is Try for work that has a result.
func Map[Result any](p Pool, count int, nameOf func(i int) string, work func(i int) Result) ([]Result, error) {
	results := make([]Result, count)
	return results, p.Try(count, nameOf, func(i int) { results[i] = work(i) })
}

// Recover, when deferred, turns a panic into the reason why a file was not checked, so that the run goes on.
func Recover(reason *string) {
	if cause := recover(); cause != nil {
		*reason = fmt.Sprintf("internal error: %v (%s)", cause, crashSite())
	}
}

// crashSite names the innermost of our own frames under a panic, for the bug report.
func crashSite() string {
	const framesOfRecovery = 3
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(framesOfRecovery, callers)])
	var sites []string
	for frame, more := frames.Next(); more && len(sites) < 3; frame, more = frames.Next() {
		if strings.Contains(frame.Function, "/extract/") {
			sites = append(sites, fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line))
		}
	}
	return strings.Join(sites, " < ")
}
