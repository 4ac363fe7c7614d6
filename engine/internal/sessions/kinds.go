package sessions

import (
	"context"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/assure/report"
	"github.com/hc/hc/engine/internal/repair"
)

// This file has the steps that both kinds of session offer, and in which a repair does more.

// progressOf returns nil for a session that is no repair.
func progressOf(session *assure.Session) *repair.Progress {
	if session.Kind != assure.KindRepair {
		return nil
	}
	progress, _ := repair.ProgressOf(session) // any step of the repair refuses such damage
	return progress
}

func statusOf(session *assure.Session) *assure.Status {
	if progress := progressOf(session); progress != nil {
		return progress.Status(session)
	}
	return session.Status()
}

// Resume says what a session needs next. In a repair it first finishes any interrupted step, and looks for drift.
func (s Steps) Resume(ctx context.Context, id string) (*assure.Status, error) {
	status, err := s.Status(ctx, id)
	if err != nil || status.Kind != assure.KindRepair || status.State == assure.Completed || status.State == assure.Blocked {
		return status, err
	}
	r, err := s.repairs().Open(ctx, id)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.Resume(ctx)
}

// unitsOf gives a report the units of a repair, from its events alone.
func unitsOf(session *assure.Session) report.Units {
	if progress := progressOf(session); progress != nil {
		return progress.Report()
	}
	return report.Units{}
}
