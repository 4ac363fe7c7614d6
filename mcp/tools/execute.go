package tools

import (
	"context"
	"errors"

	"github.com/hc/hc/engine"
)

type ExecuteArguments struct {
	Code       string   `json:"code"`
	Prelude    string   `json:"prelude,omitempty" jsonschema:"Code to run first, in the same namespace"`
	KnownNames []string `json:"known_names,omitempty" jsonschema:"Names to suggest after a NameError"`
	Require    bool     `json:"require_confinement,omitempty" jsonschema:"Refuse to run if the network or other folders would be open"`
	ProjectArguments
}

// ExecuteCode runs a snippet within limits.
func (s *Session) ExecuteCode(ctx context.Context, in ExecuteArguments) (*engine.Execution, error) {
	opts := s.Options
	// A snippet needs no project.
	if root, err := s.root(in.Root); err == nil {
		opts.Root = root
	} else if in.Root != "" || !errors.Is(err, errNoProject) {
		return nil, err
	}
	return engine.Execute(ctx, opts, engine.Snippet{Code: in.Code, Prelude: in.Prelude, KnownNames: in.KnownNames, RequireConfinement: in.Require})
}
