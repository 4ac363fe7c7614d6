// Package mcp offers the engine to agents as Model Context Protocol tools. It maps arguments to calls and
// shortens answers, and decides nothing. It is not for outside use.
package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hc/hc/engine"
	"github.com/hc/hc/mcp/tools"
)

// Personality says whose name, default tools and manner of failing a server has.
type Personality string

// Personalities.
const (
	HC         Personality = ""
	HonestCode Personality = "honestcode"
	Invara     Personality = "invara"
)

// Config describes a server.
type Config struct {
	Personality Personality
	Version     string
	// Options.Dir, where relative paths start, defaults to Options.Root, CLAUDE_PROJECT_DIR or the working directory.
	Options engine.Options
	// Tools is "all", or names between commas. If it is "", HONESTCODE_TOOLS or else the personality decides.
	Tools string
	// Render gives verify_file its text.
	Render func(report *engine.Report, colour bool) string
	// Notify takes what the user should hear. It may be nil.
	Notify func(lines ...string)
}

// Serve answers one client until in ends or ctx is done. It leaves no command running.
func Serve(ctx context.Context, config Config, in io.Reader, out io.Writer) error {
	s := tools.NewSession(tools.Config{Options: config.Options, Render: config.Render, Serving: true, AsHonestCode: config.Personality == HonestCode})
	defer s.Close()
	selected, err := config.selection(s.Options.Getenv)
	if err != nil {
		return err
	}
	if s.Options.Root != "" {
		if _, err := s.Folder(s.Options.Root); err != nil {
			return err
		}
	}
	server := sdk.NewServer(&sdk.Implementation{Name: cmp.Or(string(config.Personality), "hc"), Version: config.Version},
		&sdk.ServerOptions{Instructions: instructions(selected), Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}})
	for _, t := range selected {
		described, err := t.describe()
		if err != nil {
			return fmt.Errorf("tool %s: %w", t.name, err)
		}
		server.AddTool(described, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return t.answer(ctx, s.ForCall(), request.Params.Arguments, config.Personality)
		})
	}
	// The transport turns the end of ctx into the end of input, which cancels the calls and waits for them.
	return server.Run(context.WithoutCancel(ctx), &lines{stop: ctx.Done(), in: in, out: out})
}

// Call runs any one tool without a transport, and returns its whole result: a JSON object. The tool's own
// failure is such an object too, with "success" false.
func Call(ctx context.Context, config Config, name string, arguments map[string]any) (_ json.RawMessage, success bool, _ error) {
	t, found := findTool(name)
	if !found {
		return nil, false, unknownTool(name)
	}
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return nil, false, err
	}
	s := tools.NewSession(tools.Config{Options: config.Options, Render: config.Render, AsHonestCode: config.Personality == HonestCode})
	defer s.Close()
	result, _ := t.result(ctx, s, encoded)
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	text, err := encode(result)
	return text, result[0].value != false, err
}

func (t tool) answer(ctx context.Context, s *tools.Session, arguments json.RawMessage, personality Personality) (*sdk.CallToolResult, error) {
	result, failed := t.result(ctx, s, arguments)
	if top := s.Worktree(); top != "" {
		result = slices.Insert(result, 1, member{"worktree", top})
	}
	var asked tools.ListArguments
	_ = json.Unmarshal(arguments, &asked) // the result reports bad arguments
	text, err := shorten(result, asked.Limit)
	if err != nil {
		return nil, err
	}
	return &sdk.CallToolResult{
		Content:           []sdk.Content{&sdk.TextContent{Text: string(text)}},
		StructuredContent: json.RawMessage(text),
		IsError:           failed && personality != HonestCode,
	}, nil
}

// result returns a tool's result, and whether MCP should call it an error.
func (t tool) result(ctx context.Context, s *tools.Session, arguments json.RawMessage) (result object, failed bool) {
	answer, err := t.call(ctx, s, arguments)
	if err == nil {
		if result, err = objectOf(answer); err == nil {
			// A snippet that fails is an answer, with a "success" of its own.
			if len(result) > 0 && result[0].key == "success" {
				return result, false
			}
			return append(object{{"success", true}}, result...), false
		}
	}
	result = object{{"success", false}, {"error", err.Error()}}
	if refusal, ok := errors.AsType[*engine.Refusal](err); ok {
		result = append(result, member{"refused", refusal.Code}, member{"detail", refusal.Detail})
	}
	if nothing, ok := errors.AsType[*tools.NothingToReplay](err); ok {
		return append(result, member{"task_id", nothing.TaskID}), false
	}
	return result, true
}

// encode leaves <, > and & as they are, which a model reads more easily.
func encode(value any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}
