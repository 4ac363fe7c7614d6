// Package lsp serves hc's findings to an editor, over the Language Server Protocol.
package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"path/filepath"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/hc/hc/engine"
)

// Config says how to check, and who is serving.
type Config struct {
	// Options.Root, if it is set, takes the place of the client's folders.
	Options engine.Options
	Version string
	// Log takes faults of the protocol.
	Log io.Writer
}

// server handles messages in order, under its mutex. Anything slow runs in a goroutine, on the state of its moment.
type server struct {
	ctx     context.Context
	version string
	editor  engine.Editor
	// These are set by initialize.
	conn     *jsonrpc2.Conn
	client   initializeParams
	encoding encoding

	// Each lets one check of its sort run at a time, so that an edited file never waits for the workspace.
	checkingEdited, checkingAll sync.Mutex

	mutex      sync.Mutex
	state      *state
	outdate    context.CancelFunc
	isShutDown bool
	// awaited holds the URIs of the documents whose version has had no diagnostics yet.
	awaited   map[string]bool
	published map[string][]diagnostic
	told      map[string]bool
	running   map[jsonrpc2.ID]context.CancelFunc
}

// Serve answers one client until it says `exit` or goes away. wasShutDown says whether it said `shutdown` first.
func Serve(ctx context.Context, config Config, in io.Reader, out io.Writer) (wasShutDown bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{
		ctx: ctx, version: config.Version, outdate: func() {},
		state:   &state{options: config.Options, documents: map[string]document{}, ctx: ctx},
		awaited: map[string]bool{}, published: map[string][]diagnostic{}, told: map[string]bool{}, running: map[jsonrpc2.ID]context.CancelFunc{},
	}
	stream := jsonrpc2.NewBufferedStream(pipe{in, out}, jsonrpc2.VSCodeObjectCodec{})
	<-jsonrpc2.NewConn(ctx, stream, s, jsonrpc2.SetLogger(log.New(config.Log, "hc: ", 0))).DisconnectNotify()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.isShutDown
}

type pipe struct {
	io.Reader
	io.Writer
}

func (pipe) Close() error { return nil }

// Handle takes one message from the client.
func (s *server) Handle(_ context.Context, conn *jsonrpc2.Conn, message *jsonrpc2.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case message.Method == "exit":
		_ = conn.Close()
	case !message.Notif:
		s.request(conn, message)
	case s.conn != nil && !s.isShutDown:
		if err := s.notification(message); err != nil {
			s.tell("cannot read " + message.Method + ": " + err.Error())
		}
	}
}

func (s *server) notification(message *jsonrpc2.Request) error {
	switch message.Method {
	case "initialized":
		s.initialized()
	case "textDocument/didOpen":
		return withParams(message, s.didOpen)
	case "textDocument/didChange":
		return withParams(message, s.didChange)
	case "textDocument/didSave":
		return withParams(message, s.didSave)
	case "textDocument/didClose":
		return withParams(message, s.didClose)
	case "workspace/didChangeWatchedFiles":
		return withParams(message, s.didChangeWatchedFiles)
	case "workspace/didChangeWorkspaceFolders":
		return withParams(message, s.didChangeFolders)
	case "$/cancelRequest":
		return withParams(message, func(p struct{ ID jsonrpc2.ID }) {
			if cancel := s.running[p.ID]; cancel != nil {
				cancel()
			}
		})
	}
	return nil
}

func (s *server) request(conn *jsonrpc2.Conn, message *jsonrpc2.Request) {
	var err error
	switch method := message.Method; {
	case s.isShutDown:
		err = &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server is shut down"}
	case method == "initialize" && s.conn != nil:
		err = &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server is initialized already"}
	case method == "initialize":
		err = withParams(message, func(p initializeParams) { s.reply(conn, message, s.initialize(conn, p), nil) })
	case s.conn == nil:
		err = &jsonrpc2.Error{Code: codeServerNotInitialized, Message: "send initialize first"}
	case method == "shutdown":
		s.isShutDown = true
		s.outdate()
		s.reply(conn, message, nil, nil)
	case method == "textDocument/hover":
		err = withParams(message, func(p documentParams) { s.start(message, p, s.hover) })
	case method == "textDocument/codeAction":
		err = withParams(message, func(p documentParams) { s.start(message, p, s.codeActions) })
	default:
		err = &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "hc does not offer " + method}
	}
	if err != nil {
		s.reply(conn, message, nil, err)
	}
}

func withParams[P any](message *jsonrpc2.Request, use func(P)) error {
	var params P
	if message.Params != nil {
		if err := json.Unmarshal(*message.Params, &params); err != nil {
			return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
		}
	}
	use(params)
	return nil
}

// start answers a request about a document in the background. The caller holds the mutex.
func (s *server) start(message *jsonrpc2.Request, p documentParams, answer func(context.Context, *state, document, documentParams) (any, error)) {
	st := s.state
	d, isOpen := st.documents[p.TextDocument.URI]
	if !isOpen {
		s.reply(s.conn, message, nil, nil)
		return
	}
	ctx, cancel := context.WithCancel(s.ctx)
	s.running[message.ID] = cancel
	go func() {
		defer cancel()
		result, err := answer(ctx, st, d, p)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		delete(s.running, message.ID)
		switch {
		case ctx.Err() != nil:
			err = &jsonrpc2.Error{Code: codeRequestCancelled, Message: "cancelled"}
		case s.state.documents[d.uri] != d:
			err = &jsonrpc2.Error{Code: codeContentModified, Message: "the document has changed"}
		case err != nil:
			// A client would show the error at each move of the cursor.
			s.tell(err.Error())
			result, err = nil, nil
		}
		s.reply(s.conn, message, result, err)
	}()
}

// reply and notify pass over a failed write: the client has gone, and the next read ends the server.
func (s *server) reply(conn *jsonrpc2.Conn, to *jsonrpc2.Request, result any, err error) {
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		_ = conn.ReplyWithError(s.ctx, to.ID, refusal)
	} else {
		_ = conn.Reply(s.ctx, to.ID, result)
	}
}

func (s *server) notify(method string, params any) { _ = s.conn.Notify(s.ctx, method, params) }

func (s *server) initialize(conn *jsonrpc2.Conn, p initializeParams) object {
	s.conn, s.client, s.encoding = conn, p, chooseEncoding(p.Capabilities.General.PositionEncodings)
	s.state.folders = foldersOf(p.WorkspaceFolders)
	if root := cmp.Or(pathOf(p.RootURI), p.RootPath); s.state.options.Root != "" {
		s.state.folders = folders{s.state.options.Root}
	} else if len(s.state.folders) == 0 && filepath.IsAbs(root) {
		s.state.folders = folders{filepath.Clean(root)}
	}
	return object{
		"serverInfo": object{"name": "hc", "version": s.version},
		"capabilities": object{
			"positionEncoding":   s.encoding,
			"textDocumentSync":   object{"openClose": true, "change": syncIncremental, "save": object{"includeText": false}},
			"hoverProvider":      true,
			"codeActionProvider": object{"codeActionKinds": []string{quickFix}},
			"workspace":          object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
		},
	}
}

func (s *server) initialized() {
	s.advance(func(*state) {})
	if s.client.Capabilities.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		// No narrower pattern takes in folders. The server does without if the client refuses.
		watch := object{"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": object{"watchers": []object{{"globPattern": "**/*"}}}}
		_, _ = s.conn.DispatchCall(s.ctx, "client/registerCapability", object{"registrations": []object{watch}})
	}
}
