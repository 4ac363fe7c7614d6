package resolve

import (
	"context"
	"fmt"

	"github.com/hc/hc/extract/internal/tables"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// part serves the rows of some files.
type part struct{ code *tables.Code }

// Part returns the tables that can be built file by file, with the rows of these files alone.
func (p *Program) Part(files []project.File) Tables { return part{tables.NewFor(p.world, files)} }

func (p part) Rows(table *schema.Table) (schema.Rows, error) {
	if build := p.code.FileBuilders()[table]; build != nil {
		return build()
	}
	return nil, needsWhole(table)
}

func (p part) Call(ctx context.Context, function *schema.Function, arguments []string) (schema.Rows, error) {
	if function == schema.SyntaxMatches {
		return p.code.SyntaxMatches(ctx, arguments[0])
	}
	return nil, needsWhole(function.Table)
}

func needsWhole(table *schema.Table) error {
	return fmt.Errorf("%s describes the whole project, so a rule with `scope: file` cannot read it", table.Name)
}
