package framework

import (
	"cmp"
	"slices"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// DefinitionRows returns the rows of every name that is defined, except fields.
func (n *Names) DefinitionRows() (rows []schema.FrameworkName) {
	var kinds []string
	for _, names := range n.calls {
		kinds = union(kinds, names.Kind)
	}
	for _, kind := range kinds {
		for _, d := range n.definitions(kind) {
			row := schema.FrameworkName{Kind: kind, Name: d.name, Role: schema.NameDefinition, Origin: d.at.File.Origin}
			if row.File, row.Line = hint.Position(n.world, d.at); d.opening != "" {
				row.Role = schema.NamePattern
			}
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, func(a, b schema.FrameworkName) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return slices.Compact(rows)
}

// FileRows returns the rows of the names that a file uses, and of the fields that it declares.
func (n *Names) FileRows(file project.File) (rows []schema.FrameworkName) {
	var uses []Use
	if project.IsTemplate(file.Path) {
		uses = TemplateUses(file.Path, n.world.Project.Text(file))
	} else if f := n.world.File(file.Path); f.File != nil && !f.Stub {
		r := n.reader()
		uses, rows = n.Uses(r.Evaluator, f), r.fieldRows(f, file.Rel)
	}
	for _, use := range uses {
		row := schema.FrameworkName{File: file.Rel, Line: use.Line, Kind: use.Kind, Name: use.Name, Role: schema.NameUse, Origin: schema.InProject}
		if row.TargetFile, row.TargetLine = hint.Position(n.world, n.LookUp(use).Target); use.Model != nil {
			row.Owner = use.Model.Qualname
		}
		rows = append(rows, row)
	}
	return rows
}

func (r reader) fieldRows(f *world.File, rel string) (rows []schema.FrameworkName) {
	for _, scope := range f.Scopes {
		if scope.Kind != python.ClassScope || r.model(types.OfClass(f.ClassAt(scope.Node)), types.ClassObject) == nil {
			continue
		}
		class := f.ClassAt(scope.Node)
		for _, name := range r.fieldsOf(class) {
			rows = append(rows, schema.FrameworkName{
				File: rel, Line: class.PlaceOf(name).Line(), Kind: kindField, Name: name, Owner: class.Qualname, Role: schema.NameDefinition, Origin: schema.InProject,
			})
		}
	}
	return rows
}
