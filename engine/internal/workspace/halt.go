package workspace

import (
	"context"
	"sync"

	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/schema"
)

// HaltWith stops the workspace's inference for good if ctx ends before done is called. It is for a workspace that serves one call.
func (w *Workspace) HaltWith(ctx context.Context) (done func() bool) {
	if ctx.Err() != nil {
		w.Program.Halt()
	}
	return context.AfterFunc(ctx, w.Program.Halt)
}

// shared is a program's tables, which several calls may be waiting for. It is halted once all of them have been cancelled.
type shared struct {
	resolve.Tables
	program *resolve.Program

	mutex sync.Mutex
	// holders counts the calls that wait, and builders the tables that are being built.
	holders, builders int
	// abandoned is set while a builder may be one of a cancelled call's.
	abandoned bool
	// mayHalt is set if no later call can tell: there is none, or a new program would read the same files.
	mayHalt bool
}

// change makes a change, and then halts work that nobody waits for.
func (s *shared) change(change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if change(); s.mayHalt && s.abandoned && s.holders == 0 && s.builders > 0 {
		s.program.Halt()
	}
}

// hold keeps the program from being halted until ctx ends, or release is called. If it is too late for that, release is nil.
func (s *shared) hold(ctx context.Context) (release func()) {
	s.change(func() {
		if s.program.Halted() != nil {
			return
		}
		s.holders, s.abandoned = s.holders+1, s.abandoned && s.builders > 0
		leave := sync.OnceFunc(func() {
			s.change(func() { s.holders, s.abandoned = s.holders-1, s.abandoned || ctx.Err() != nil })
		})
		stop := context.AfterFunc(ctx, leave)
		release = func() {
			stop()
			leave()
		}
	})
	return release
}

func (s *shared) build(build func() (schema.Rows, error)) (schema.Rows, error) {
	s.change(func() { s.builders++ })
	defer s.change(func() { s.builders-- })
	rows, err := build()
	if halted := s.program.Halted(); halted != nil {
		return nil, halted
	}
	return rows, err
}

func (s *shared) Rows(table *schema.Table) (schema.Rows, error) {
	return s.build(func() (schema.Rows, error) { return s.Tables.Rows(table) })
}

func (s *shared) Call(ctx context.Context, function *schema.Function, arguments []string) (schema.Rows, error) {
	return s.build(func() (schema.Rows, error) { return s.Tables.Call(ctx, function, arguments) })
}
