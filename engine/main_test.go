package engine_test

import (
	"runtime/debug"
	"testing"
)

// The tests verify thousands of small projects, and at the default pace spend a tenth of their time collecting.
func TestMain(m *testing.M) {
	debug.SetGCPercent(400)
	m.Run()
}
