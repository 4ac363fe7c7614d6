package tables

import (
	"strings"

	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

func (q *Code) files() (schema.Rows, error) {
	files := q.sources()
	rows := make([]schema.File, len(files))
	q.world.Workers.Each(len(files), func(i int) { rows[i] = q.file(files[i]) })
	return schema.RowsOf(schema.Files, rows), nil
}

func (q *Code) file(file project.File) schema.File {
	row := schema.File{File: file.Rel, Module: q.world.Project.ModuleName(file.Path), Status: schema.FileNotChecked, Reason: file.Problem}
	if file.Excluded {
		row.Status = schema.FileExcluded
	}
	if file.Excluded || file.Problem != "" {
		return row
	}
	switch f := q.world.File(file.Path); {
	case f.SyntaxError() != nil:
		row.Status, row.Reason = schema.FileSyntaxError, f.SyntaxError().Message
	case f.Err != nil:
		row.Reason = f.Problem()
	default:
		row.Status, row.Lines = schema.FileOK, strings.Count(f.Source(), "\n")
		if f.Source() != "" && !strings.HasSuffix(f.Source(), "\n") {
			row.Lines++
		}
	}
	return row
}
