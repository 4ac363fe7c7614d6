package mcp

import (
	"context"
	"errors"

	"github.com/hc/hc/engine"
)

func executeTools() []tool {
	return []tool{{
		name: "execute_code", title: "Run a Python snippet", effect: runsCommands, handler: handle((*session).executeCode),
		description: "Run a Python snippet with the project's interpreter and modules, in a scratch folder, with limits on time, memory " +
			"and output. Where the system allows, it has no network and cannot write elsewhere; confinement in the result says what held.",
	}}
}

type executeArguments struct {
	Code       string   `json:"code"`
	Prelude    string   `json:"prelude,omitempty" jsonschema:"Code to run first, in the same namespace"`
	KnownNames []string `json:"known_names,omitempty" jsonschema:"Names to suggest after a NameError"`
	Require    bool     `json:"require_confinement,omitempty" jsonschema:"Refuse to run if the network or other folders would be open"`
	inProject
}

func (s *session) executeCode(ctx context.Context, in executeArguments) (*engine.Execution, error) {
	opts := s.Options
	// A snippet needs no project.
	if root, err := s.root(in.Root); err == nil {
		opts.Root = root
	} else if in.Root != "" || !errors.Is(err, errNoProject) {
		return nil, err
	}
	return engine.Execute(ctx, opts, engine.Snippet{Code: in.Code, Prelude: in.Prelude, KnownNames: in.KnownNames, RequireConfinement: in.Require})
}
