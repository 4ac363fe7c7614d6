package supply

import (
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// BrokenFile returns a file that does not parse, and mentions a name.
func (e Finder) BrokenFile(name string) Supplier {
	if paths := e.World.ProjectIndex().Files(python.Unparsed, name); len(paths) > 0 {
		return ByCode(schema.ByBrokenFile, e.World.File(paths[0]).Mention(name))
	}
	return Supplier{}
}
