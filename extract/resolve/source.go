package resolve

import (
	"github.com/hc/hc/extract/internal/fix"
	"github.com/hc/hc/extract/internal/span"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// The types that place a finding in its file, and mend it.
type (
	Source   = span.Source
	Mark     = span.Mark
	Position = span.Position
	Advice   = fix.Advice
	Fix      = fix.Fix
	Edit     = fix.Edit
)

// AsUTF8 returns the content of a file that reads as this text, whatever its coding line says.
func AsUTF8(text string) []byte { return syntax.AsUTF8(text) }

// ParseSource is Program.Source for a file that no program has read.
func ParseSource(src []byte, isPython bool) *Source {
	var parsed *python.File
	if isPython {
		parsed, _ = python.Salvage(src)
	}
	return span.New(parsed, src)
}

// Source returns the text of a file other than a notebook, which is empty if it cannot be read.
func (p *Program) Source(path string, isPython bool) *Source {
	if isPython && p.world.File(path).File != nil {
		return span.New(p.world.File(path).File, nil)
	}
	src, _ := p.world.Project.Project.Read(path)
	return span.New(nil, src)
}

// Fixes returns the edits that follow a finding's advice. source is that of path.
func (p *Program) Fixes(path string, source *Source, mark Mark, advice Advice) []Fix {
	var file *world.File
	if source.File != nil {
		file = p.world.File(path)
	}
	return fix.For(p.world, file, source, mark, advice)
}
