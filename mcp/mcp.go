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

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hc/hc/engine"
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
	s := newSession(config)
	s.serving = true
	defer s.close()
	selected, err := s.selection()
	if err != nil {
		return err
	}
	if s.Options.Root != "" {
		if _, err := s.folder(s.Options.Root); err != nil {
			return err
		}
	}
	server := sdk.NewServer(&sdk.Implementation{Name: cmp.Or(string(config.Personality), "hc"), Version: config.Version},
		&sdk.ServerOptions{Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}})
	for _, t := range selected {
		described, err := t.describe()
		if err != nil {
			return fmt.Errorf("tool %s: %w", t.name, err)
		}
		server.AddTool(described, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return s.answer(ctx, t, request.Params.Arguments)
		})
	}
	// The transport turns the end of ctx into the end of input, which cancels the calls and waits for them.
	return server.Run(context.WithoutCancel(ctx), &lines{stop: ctx.Done(), in: in, out: out})
}

// Call runs any one tool without a transport, and returns its whole result: a JSON object. The tool's own
// failure is such an object too, with "success" false.
func Call(ctx context.Context, config Config, name string, arguments map[string]any) (json.RawMessage, error) {
	t, found := findTool(name)
	if !found {
		return nil, unknownTool(name)
	}
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return nil, err
	}
	s := newSession(config)
	defer s.close()
	result, _ := s.run(ctx, t, encoded)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return encode(result)
}

func (s *session) answer(ctx context.Context, t tool, arguments json.RawMessage) (*sdk.CallToolResult, error) {
	result, failed := s.run(ctx, t, arguments)
	var asked listing
	_ = json.Unmarshal(arguments, &asked) // run has reported bad arguments
	text, err := shorten(result, asked.Limit)
	if err != nil {
		return nil, err
	}
	return &sdk.CallToolResult{
		Content:           []sdk.Content{&sdk.TextContent{Text: string(text)}},
		StructuredContent: json.RawMessage(text),
		IsError:           failed && s.Personality != HonestCode,
	}, nil
}

// run returns a tool's result, and whether MCP should call it an error.
func (s *session) run(ctx context.Context, t tool, arguments json.RawMessage) (result object, failed bool) {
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
	if nothing, ok := errors.AsType[*nothingToReplay](err); ok {
		return append(result, member{"task_id", nothing.taskID}), false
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
