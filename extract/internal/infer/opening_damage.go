package infer

import (
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/schema"
)

// damagedGlobals returns the names that statements with a syntax error could give their module unseen.
func damagedGlobals(f *world.File) (openings []Opening) {
	for _, damage := range f.Damage {
		openings = append(openings, openingsFor(schema.OpenUnparsed, f.At(damage.Node), types.Unknown, damage.Globals)...)
	}
	return openings
}

// damagedMembers opens a class in which a statement with a syntax error may compute names.
func damagedMembers(c *world.Class) []Opening {
	for _, damage := range c.File.Damage {
		if damage.OpensClass && c.File.Contains(c.Node, damage.Node) {
			return anyName(schema.OpenUnparsed, c.File.At(damage.Node))
		}
	}
	return nil
}
