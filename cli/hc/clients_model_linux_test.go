package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
)

// move is one answer of a scripted model: a tool call, or with no tool an attempt to stop.
type move struct {
	// hears is text that the client must have added to the conversation since the move before.
	hears string
	// namespace is the group that Codex puts a server's tools in.
	namespace, tool string
	input           any
}

// scriptedModel plays its moves in order, in the streaming protocols of Anthropic, OpenAI and Google.
type scriptedModel struct {
	t     *testing.T
	moves []move

	mutex  sync.Mutex
	played int
	heard  string
}

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var events func(id string, next move) []event
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/messages"):
		events = anthropicEvents
	case strings.HasSuffix(path, "/responses"):
		events = openAIEvents
	case strings.HasSuffix(path, ":streamGenerateContent"):
		events = googleEvents
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, e := range events(m.next(body)) {
		if name, named := e["type"]; named {
			_, _ = fmt.Fprintf(w, "event: %s\n", name)
		}
		_, _ = fmt.Fprintf(w, "data: %s\n\n", asJSON(e))
	}
}

func (m *scriptedModel) next(request []byte) (id string, next move) {
	var r struct {
		Tools                     []any
		Messages, Input, Contents any
	}
	// A request without tools asks for a title or the like.
	if json.Unmarshal(request, &r) != nil || len(r.Tools) == 0 {
		return "aside", move{}
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.played < len(m.moves) {
		next = m.moves[m.played]
	}
	conversation := fmt.Sprint(r.Messages, r.Input, r.Contents)
	if next.hears != "" && strings.Count(conversation, next.hears) <= strings.Count(m.heard, next.hears) {
		m.t.Errorf("before move %d, the model did not hear %q: %s", m.played, next.hears, conversation[max(0, len(conversation)-1500):])
	}
	m.played, m.heard = m.played+1, conversation
	return fmt.Sprint("move", m.played), next
}

func anthropicEvents(id string, m move) []event {
	block, delta, reason := event{"type": "text", "text": ""}, event{"type": "text_delta", "text": "Done."}, "end_turn"
	if m.tool != "" {
		block, reason = event{"type": "tool_use", "id": id, "name": m.tool, "input": event{}}, "tool_use"
		delta = event{"type": "input_json_delta", "partial_json": asJSON(m.input)}
	}
	usage := event{"input_tokens": 1, "output_tokens": 1}
	return []event{
		{"type": "message_start", "message": event{"id": id, "type": "message", "role": "assistant", "model": "scripted", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": event{"stop_reason": reason}, "usage": usage},
		{"type": "message_stop"},
	}
}

func openAIEvents(id string, m move) []event {
	item := event{"type": "message", "role": "assistant", "content": []event{{"type": "output_text", "text": "Done."}}}
	if text, isFreeform := m.input.(string); isFreeform {
		item = event{"type": "custom_tool_call", "call_id": id, "name": m.tool, "input": text}
	} else if m.tool != "" {
		item = event{"type": "function_call", "call_id": id, "name": m.tool, "arguments": asJSON(m.input)}
	}
	if m.namespace != "" {
		item["namespace"] = m.namespace
	}
	return []event{
		{"type": "response.created", "response": event{"id": id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": event{"id": id}},
	}
}

func googleEvents(_ string, m move) []event {
	part := event{"text": "Done."}
	if m.tool != "" {
		part = event{"functionCall": event{"name": m.tool, "args": m.input}}
	}
	return []event{{"candidates": []event{{"content": event{"role": "model", "parts": []event{part}}, "finishReason": "STOP"}}}}
}
