package resolve

import (
	"fmt"
	"slices"
	"sync"

	"github.com/hc/hc/extract/internal/liveness"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// serveLiveness adds the helper tables of dead_code, which are built together.
func (w *whole) serveLiveness(p *Program) {
	graph := sync.OnceValues(func() (*liveness.Graph, error) {
		return liveness.Observe(p.world, func(files []project.File, work func(i int)) error {
			crashes := make([]string, len(files))
			p.each(len(files), func(i int) {
				defer crashed(&crashes[i])
				work(i)
			})
			if i := slices.IndexFunc(crashes, func(crash string) bool { return crash != "" }); i >= 0 {
				return fmt.Errorf("cannot list the uses in %s: %s", files[i].Rel, crashes[i])
			}
			return nil
		})
	})
	for table, rows := range map[*schema.Table]func(*liveness.Graph) schema.Rows{
		schema.Definitions: func(g *liveness.Graph) schema.Rows { return schema.RowsOf(schema.Definitions, g.Definitions) },
		schema.Uses:        func(g *liveness.Graph) schema.Rows { return schema.RowsOf(schema.Uses, g.Uses) },
		schema.UserLists:   func(g *liveness.Graph) schema.Rows { return schema.RowsOf(schema.UserLists, g.UserLists) },
		schema.Traits:      func(g *liveness.Graph) schema.Rows { return schema.RowsOf(schema.Traits, g.Traits) },
	} {
		w.tables[table] = func() (schema.Rows, error) {
			g, err := graph()
			if err != nil {
				return nil, err
			}
			return rows(g), nil
		}
	}
}
