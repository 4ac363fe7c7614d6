package signature

import (
	"strings"

	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/extract/stdlib"
	"github.com/hc/hc/schema"
)

// A name that more files define than this is too common for its definitions to say anything.
const mostDefiningFiles = 60

// Namesakes returns the signatures of all the methods and functions of a name, in the project, what it
// imports and the standard library. It returns none if anything else goes by that name too.
func (e Reader) Namesakes(r *world.Runtime, name string) []Signature {
	e = With(e.Quick())
	return memo.List(e.Stack, memo.In[memo.Table[string, memo.Cell[[]Signature]]](&r.Signatures).Get(name, nil), func() []Signature {
		groups, count := e.World.Everywhere(r), 0
		for _, group := range groups {
			count += len(group.Files(python.Defined, name))
		}
		if count > mostDefiningFiles || world.AnyHas(groups, python.Stored, name) || groups[0].Has(python.Stranded, name) {
			return nil
		}
		var values []*types.Type
		for _, f := range e.World.FilesWith(groups, r, python.Defined, name) {
			if f.Module.Own(name) != nil {
				values = append(values, e.Modules.Global(f, name))
			}
			for _, scope := range f.Scopes {
				if scope.Kind == python.ClassScope && f.ClassAt(scope.Node).Own()[name] != nil {
					values = append(values, e.Members.Attribute(types.Of(f.ClassAt(scope.Node), types.Exact), name))
				}
			}
		}
		for _, definer := range stdlib.Definers(name) {
			module, path, _ := strings.Cut(definer, ":")
			if class := r.StdlibFile(module).ClassNamed(path); class != nil && e.Classes.ClassHas(class, name) {
				values = append(values, e.Members.Attribute(types.Of(class, types.Exact), name))
			}
		}
		for _, module := range stdlib.Exporters(name, r.Minor) {
			values = append(values, e.Modules.Global(r.StdlibFile(module), name))
		}
		var all []Signature
		for _, value := range values {
			signatures, open := e.Signatures(value)
			if open == schema.OpenWrapped || open != "" && value.Some(types.IsUnknown) {
				return nil
			}
			all = append(all, signatures...)
		}
		return all
	})
}
