package mcp

import (
	"context"
	"fmt"

	"github.com/hc/hc/engine"
)

func editTools() []tool {
	return []tool{{
		name: "edit_file", title: "Edit a file", effect: overwrites, handler: handle((*session).editFile),
		description: "Replace one passage of a text file in the project, and get the findings that this introduced. " +
			"Spacing, wrapping and indentation may differ from find; names, numbers, strings, signs and operators may not. " +
			"An absent or ambiguous passage is refused with the candidates, and nothing is written. It runs no code.",
	}}
}

type editArguments struct {
	FilePath string `json:"file_path" jsonschema:"Absolute, or relative to the project"`
	Find     string `json:"find" jsonschema:"The passage, with its comments"`
	Replace  string `json:"replace" jsonschema:"Its replacement, indented as find is"`
	DryRun   bool   `json:"dry_run,omitempty" jsonschema:"Write nothing"`
	listing
}

// editFile keeps to the server's own project: any call can change the current one.
func (s *session) editFile(ctx context.Context, in editArguments) (*engine.Edited, error) {
	root, shared, err := engine.FindRoot(s.Options)
	if err != nil {
		return nil, err
	}
	if shared {
		return nil, fmt.Errorf("%s is not a project, so nothing can be edited: start the server with --root", root)
	}
	return engine.Edit(ctx, s.Options, engine.EditOptions{File: in.FilePath, Find: in.Find, Replace: in.Replace, DryRun: in.DryRun, Within: root})
}
