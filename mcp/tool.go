package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/mcp/tools"
)

// effect is the most that a tool may do. hc's own cache does not count.
type effect int

const (
	reads effect = iota
	overwrites
	runsCommands
)

type tool struct {
	name, title, description string
	// when, if set, tells the agent when to call it, in the server's instructions.
	when string
	// alias is HonestCode's name for it, where that differs.
	alias  string
	effect effect
	// brief leaves out the output schema.
	brief bool
	handler
}

// handler is a function with the types that give a tool its schemas.
type handler struct {
	in, out reflect.Type
	check   func() (*jsonschema.Resolved, error)
	run     func(context.Context, *tools.Session, json.RawMessage) (any, error)
}

// handle takes a function between two structs. An argument is optional if it is tagged omitempty.
func handle[In, Out any](run func(*tools.Session, context.Context, In) (Out, error)) handler {
	h := handler{in: reflect.TypeFor[In](), out: reflect.TypeFor[Out]()}
	h.check = sync.OnceValues(func() (*jsonschema.Resolved, error) {
		schema, err := inputSchema(h.in)
		if err != nil {
			return nil, err
		}
		return schema.Resolve(nil)
	})
	h.run = func(ctx context.Context, s *tools.Session, arguments json.RawMessage) (any, error) {
		var in In
		if err := json.Unmarshal(arguments, &in); err != nil {
			return nil, fmt.Errorf("invalid arguments: %w", err)
		}
		return run(s, ctx, in)
	}
	return h
}

func (t tool) call(ctx context.Context, s *tools.Session, arguments json.RawMessage) (any, error) {
	arguments, err := t.validate(arguments)
	if err != nil {
		return nil, fmt.Errorf("invalid arguments: %w", err)
	}
	var answer any
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("internal error in %s: %v", t.name, fault)
			}
			done <- err
		}()
		answer, err = t.run(ctx, s, arguments)
	}()
	// Reading may be left behind when it is cancelled. Anything else must clean up first.
	var abandon <-chan struct{}
	if t.effect == reads {
		abandon = ctx.Done()
	}
	select {
	case err := <-done:
		return answer, err
	case <-abandon:
		return nil, ctx.Err()
	}
}

// validate checks arguments against the tool's schema, and takes a null for an absent one.
func (t tool) validate(arguments json.RawMessage) (json.RawMessage, error) {
	given := map[string]any{}
	if len(arguments) > 0 && !bytes.Equal(arguments, []byte("null")) && json.Unmarshal(arguments, &given) != nil {
		return nil, errors.New("they must be a JSON object")
	}
	for name, value := range given {
		// Gemini CLI adds this one to every call, for its own scheduler.
		if value == nil || name == "wait_for_previous" {
			delete(given, name)
		}
	}
	schema, err := t.check()
	if err == nil {
		err = schema.Validate(given)
	}
	if err != nil {
		return nil, errors.New(strings.NewReplacer("validating root: ", "", "validating /properties/", "").Replace(err.Error()))
	}
	return json.Marshal(given)
}

func (t tool) describe() (*sdk.Tool, error) {
	in, err := inputSchema(t.in)
	if err != nil {
		return nil, err
	}
	described := &sdk.Tool{
		Name: t.name, Title: t.title, Description: t.description, InputSchema: in,
		Annotations: &sdk.ToolAnnotations{
			Title: t.title, ReadOnlyHint: t.effect == reads, IdempotentHint: t.effect == reads,
			DestructiveHint: new(t.effect >= overwrites), OpenWorldHint: new(t.effect == runsCommands),
		},
	}
	if !t.brief {
		described.OutputSchema, err = outputSchema(t.out)
	}
	return described, err
}

func inputSchema(arguments reflect.Type) (*jsonschema.Schema, error) {
	schema, err := jsonschema.ForType(arguments, nil)
	if err != nil {
		return nil, err
	}
	for name, property := range schema.Properties {
		// Some models' APIs take only one type for an argument.
		if len(property.Types) == 2 {
			property.Type, property.Types = property.Types[1], nil
		}
		if name == "limit" {
			property.Minimum, property.Maximum = new(1.0), new(float64(tools.MaxItems))
		}
	}
	return schema, nil
}

// outputSchema describes a success and a failure alike, so only "success" is required.
func outputSchema(result reflect.Type) (*jsonschema.Schema, error) {
	if result.Kind() == reflect.Pointer {
		result = result.Elem()
	}
	schema, err := jsonschema.ForType(result, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage]():     {Description: "Any JSON"},
		reflect.TypeFor[engine.DeadLocation](): {Type: "array", Description: "[file, line, kind]"},
	}})
	if err != nil {
		return nil, err
	}
	loosen(schema)
	schema.Required = []string{"success"}
	schema.Properties["success"] = &jsonschema.Schema{Type: "boolean"}
	schema.Properties["error"] = &jsonschema.Schema{Type: "string"}
	schema.Properties["worktree"] = &jsonschema.Schema{Type: "string"}
	schema.Properties["omitted"] = &jsonschema.Schema{
		Type: "object", Description: "How many items each list left out", AdditionalProperties: &jsonschema.Schema{Type: "integer"},
	}
	return schema, nil
}

// loosen lets a struct gain keys, and a map be null.
func loosen(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	if others := schema.AdditionalProperties; others != nil && others.Not != nil {
		schema.AdditionalProperties = nil
	} else if others != nil && schema.Type != "" {
		schema.Type, schema.Types = "", []string{"null", "object"}
	}
	loosen(schema.AdditionalProperties)
	loosen(schema.Items)
	for _, property := range schema.Properties {
		loosen(property)
	}
}
