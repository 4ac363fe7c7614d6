package catalog

import (
	"context"
	"fmt"

	"github.com/hc/hc/schema"
)

// Call leaves a syntax query unread until its rule runs: compiling one would slow every command down.
func (r noRows) Call(_ context.Context, function *schema.Function, _ []string) (schema.Rows, error) {
	if function != schema.SyntaxMatches {
		return nil, fmt.Errorf("a rule cannot call %s", function.Name)
	}
	return r.Rows(function.Table)
}
