//go:build audit

package resolve

import "github.com/hc/hc/extract/internal/world"

func WorldOf(p *Program) *world.World { return p.world }
