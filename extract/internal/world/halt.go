package world

import "errors"

// ErrHalted is why a halted world has no answers.
var ErrHalted = errors.New("the work was cancelled")

// Halt makes all work in the world wind down: from now on files cannot be read, and values are unknown. Whatever it
// then comes to is wrong, so ask Halted before using or keeping a result. Nothing of the world outlives it but parsed files
// and their summaries, which are always whole.
func (w *World) Halt() { w.halted.Store(true) }

// Halted returns ErrHalted or nil.
func (w *World) Halted() error {
	if w.halted.Load() {
		return ErrHalted
	}
	return nil
}
