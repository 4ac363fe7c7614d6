// Package plant writes inventions, the faults that a coding agent makes, into a working project.
package plant

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hc/hc/cli/hcbench/internal/child"
)

//go:embed plant.py
var script string

// Kinds returns the kinds of invention, in the order that reports use.
func Kinds() []string {
	return []string{"method", "borrowed", "attribute", "import", "name", "keyword", "arity"}
}

// Place is a line of a file, which is named relative to the project's root.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Invention is one planted fault.
type Invention struct {
	Place
	Kind   string `json:"kind"`
	Source string `json:"source"` // the line, as planted
}

// Result describes a planted project.
type Result struct {
	Lines      int         `json:"lines"`
	Inventions []Invention `json:"inventions"`
	Absent     []Place     `json:"absent"` // the lines that import a package which is not installed
}

// Into rewrites the project at root. The python is that of the project's environment, 3.10 or later.
func Into(ctx context.Context, python, root, seed string) (Result, error) {
	argv := []string{python, "-I", "-B", "-W", "ignore", "-", root, seed}
	result, err := child.Command{Argv: argv, Stdin: script, Timeout: 10 * time.Minute}.Run(ctx)
	var survey Result
	if err == nil {
		err = json.Unmarshal(result.Stdout, &survey)
	}
	if err != nil {
		return Result{}, fmt.Errorf("planting: %w", err)
	}
	return survey, nil
}
