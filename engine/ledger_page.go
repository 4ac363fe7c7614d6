package engine

import (
	"context"

	"github.com/hc/hc/engine/internal/contract"
)

// Page is the HTML report on one contract.
type Page = contract.Page

// Page returns a contract, its latest verdict and its history as one page that needs no other file.
func (l *Ledger) Page(ctx context.Context, id string) (*Page, error) { return l.office().Page(ctx, id) }

// SavePage writes that page to a file, or beside the ledger if file is "".
func (l *Ledger) SavePage(ctx context.Context, id, file string) (*Page, error) {
	if file != "" {
		file = l.opts.absolute(file)
	}
	return l.office().SavePage(ctx, id, file)
}
