package infer

import (
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// isColumn reports whether a library replaces an annotated field on the class, as in `Hero.age.desc()`.
func (e Libraries) isColumn(class *world.Class, name string) bool {
	return e.KnownAncestors(class, func(c *world.Class, known *library.Class) bool {
		if !known.Columns {
			return false
		}
		owner := e.Classes.OwnerIn(e.Classes.Order(class), name)
		return owner != nil && !e.Classes.Inherits(c, owner) && python.Annotation(owner.File.Tree, owner.PlaceOf(name).Node) != syntax.None
	})
}
