// Package lspclient drives a language server by script, for tests and benchmarks.
package lspclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// Object is any JSON object.
type Object = map[string]any

// Position counts from 0.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range is the text from Start up to End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Diagnostic is one thing that a server says of a file.
type Diagnostic struct {
	Range    Range
	Severity int
	Code     any
	Message  string
}

// Message is a request or notification from the server, with the parameters of those that matter here.
type Message struct {
	Method      string
	URI         string
	Version     int
	Diagnostics []Diagnostic
	Message     string
}

// Client is connected to one server's process.
type Client struct {
	*jsonrpc2.Conn
	mutex    sync.Mutex
	received []Message
	// arrived has an item when received may have grown.
	arrived chan struct{}
	// seen is how many messages Await has gone through.
	seen int
}

// URI returns the URI of an absolute path.
func URI(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

// Start runs a server. The caller waits for the command.
func Start(ctx context.Context, command *exec.Cmd) (*Client, error) {
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	c := &Client{arrived: make(chan struct{}, 1)}
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{out, in}
	c.Conn = jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{}), jsonrpc2.HandlerWithError(c.receive).SuppressErrClosed())
	return c, nil
}

// receive answers every request with null.
func (c *Client) receive(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) (_ any, err error) {
	var message Message
	if request.Params != nil {
		err = json.Unmarshal(*request.Params, &message)
	}
	message.Method = request.Method
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.received = append(c.received, message)
	select {
	case c.arrived <- struct{}{}:
	default:
	}
	return nil, err
}

// Initialize opens a workspace of some folders, and returns the server's capabilities.
func (c *Client) Initialize(ctx context.Context, capabilities Object, folders ...string) (Object, error) {
	named := []Object{}
	for _, folder := range folders {
		named = append(named, Object{"uri": URI(folder), "name": filepath.Base(folder)})
	}
	var result struct{ Capabilities Object }
	if err := c.Call(ctx, "initialize", Object{"processId": nil, "rootUri": nil, "capabilities": capabilities, "workspaceFolders": named}, &result); err != nil {
		return nil, err
	}
	return result.Capabilities, c.Notify(ctx, "initialized", Object{})
}

// Open opens a Python document, at version 1.
func (c *Client) Open(ctx context.Context, uri, text string) error {
	return c.Notify(ctx, "textDocument/didOpen", Object{"textDocument": Object{"uri": uri, "languageId": "python", "version": 1, "text": text}})
}

// Change replaces a range of a document, or for nil all of it.
func (c *Client) Change(ctx context.Context, uri string, version int, at *Range, text string) error {
	change := Object{"text": text}
	if at != nil {
		change["range"] = at
	}
	return c.Notify(ctx, "textDocument/didChange", Object{"textDocument": Object{"uri": uri, "version": version}, "contentChanges": []Object{change}})
}

// Received returns all that the server has sent so far, but for its answers.
func (c *Client) Received() []Message {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Clip(c.received)
}

// Await returns the first wanted message after the one that it last returned.
func (c *Client) Await(ctx context.Context, wanted func(Message) bool) (Message, error) {
	for {
		for _, message := range c.Received()[c.seen:] {
			if c.seen++; wanted(message) {
				return message, nil
			}
		}
		select {
		case <-c.arrived:
		case <-c.DisconnectNotify():
			return Message{}, errors.New("the server has gone")
		case <-ctx.Done():
			return Message{}, fmt.Errorf("no such message came: %w", ctx.Err())
		}
	}
}

// Stop asks the server to shut down and exit.
func (c *Client) Stop(ctx context.Context) error {
	return errors.Join(c.Call(ctx, "shutdown", nil, nil), c.Notify(ctx, "exit", nil), ignoreClosed(c.Close()))
}

func ignoreClosed(err error) error {
	if errors.Is(err, jsonrpc2.ErrClosed) {
		return nil
	}
	return err
}
