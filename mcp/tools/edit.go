package tools

import (
	"context"
	"fmt"

	"github.com/hc/hc/engine"
)

type EditArguments struct {
	FilePath string `json:"file_path" jsonschema:"Absolute, or relative to the project"`
	Find     string `json:"find" jsonschema:"The passage, with its comments"`
	Replace  string `json:"replace" jsonschema:"Its replacement, indented as find is"`
	DryRun   bool   `json:"dry_run,omitempty" jsonschema:"Write nothing"`
	ListArguments
}

// EditFile keeps to the server's own project: any call can change the current one.
func (s *Session) EditFile(ctx context.Context, in EditArguments) (*engine.Edited, error) {
	root, shared, err := engine.FindRoot(s.Options)
	if err != nil {
		return nil, err
	}
	if shared {
		return nil, fmt.Errorf("%s is not a project, so nothing can be edited: start the server with --root", root)
	}
	opts, path := s.Options, from(s.Options.Dir, in.FilePath)
	opts.Root = engine.InWorktree(opts.Root, path)
	s.about.Store(&path)
	return engine.Edit(ctx, opts, engine.EditOptions{File: in.FilePath, Find: in.Find, Replace: in.Replace, DryRun: in.DryRun, Within: root})
}
