package engine

import (
	"context"

	"github.com/hc/hc/engine/internal/contract"
)

// Proposal is a task file, once written as JSON.
type Proposal = contract.Proposal

// Propose drafts a contract around the project's own test command. It writes nothing, and runs none of
// the project's code. An id or intent of "" gets a default.
func (l *Ledger) Propose(ctx context.Context, id, intent string) (*Proposal, error) {
	return l.office().Propose(ctx, id, intent)
}
