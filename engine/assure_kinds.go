package engine

import (
	"context"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/assure/report"
)

// This file has the steps that both kinds of session offer, and in which a repair does more.

func statusOf(session *assure.Session) *SessionStatus { return session.Status() }

// Resume says what a session needs next.
func (s *Sessions) Resume(ctx context.Context, id string) (*SessionStatus, error) {
	return s.Status(ctx, id)
}

// unitsOf gives a report the units of a repair, from its events alone.
func unitsOf(*assure.Session) report.Units { return report.Units{} }
