package tables

import (
	"slices"

	"github.com/hc/hc/extract/internal/check"
	"github.com/hc/hc/extract/internal/framework"
	"github.com/hc/hc/extract/internal/workers"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// Checked returns the included files, and the templates that are checked with them.
func (q *Code) Checked() []project.File {
	return framework.Checkable(q.world, slices.DeleteFunc(slices.Clone(q.listed()), isExcluded))
}

// ofChecked joins what list gives for each checked file that can be read.
func ofChecked[Row any](q *Code, list func(project.File) []Row) ([]Row, error) {
	w, files := q.world, slices.DeleteFunc(q.Checked(), func(file project.File) bool { return file.Problem != "" })
	rows, err := workers.Map(w.Workers, len(files), func(i int) string { return files[i].Rel }, func(i int) []Row { return list(files[i]) })
	return slices.Concat(rows...), err
}

func (q *Code) frameworkNames() (schema.Rows, error) {
	names := framework.Of(q.world)
	defined, err := workers.Map(q.world.Workers, 1, func(int) string { return "the project's configuration" }, func(int) []schema.FrameworkName { return names.DefinitionRows() })
	if err != nil {
		return nil, err
	}
	rows, err := ofChecked(q, names.FileRows)
	return schema.RowsOf(schema.FrameworkNames, append(defined[0], rows...)), err
}

func (q *Code) ignores() (schema.Rows, error) {
	rows, err := ofChecked(q, func(file project.File) []schema.Ignore {
		if project.IsTemplate(file.Path) {
			return framework.TemplateIgnores(q.world.Project, file)
		}
		if f := q.world.File(file.Path); f.File != nil {
			return check.Ignores(f, file.Rel)
		}
		return nil
	})
	return schema.RowsOf(schema.Ignores, rows), err
}
