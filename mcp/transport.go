package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxMessageBytes = 32 << 20
	// lastAnswers is how long calls may still run once the input has ended.
	lastAnswers = 1500 * time.Millisecond
)

// lines carries one message a line. The SDK's own transport ends the session at a malformed line, and
// drops the answers to requests that were piped in.
type lines struct {
	stop <-chan struct{}
	in   io.Reader
	out  io.Writer

	incoming chan jsonrpc.Message
	closed   chan struct{}
	closing  sync.Once
	answered chan struct{}
	// mutex guards out and unanswered.
	mutex      sync.Mutex
	unanswered map[jsonrpc.ID]bool
}

func (l *lines) Connect(context.Context) (sdk.Connection, error) {
	l.incoming, l.closed, l.answered = make(chan jsonrpc.Message), make(chan struct{}), make(chan struct{}, 1)
	l.unanswered = map[jsonrpc.ID]bool{}
	go func() {
		defer close(l.incoming)
		l.receive()
		l.awaitAnswers()
	}()
	return l, nil
}

func (l *lines) receive() {
	reader := bufio.NewReader(l.in)
	for {
		line, tooLong, readErr := readLine(reader)
		switch message, err := jsonrpc.DecodeMessage(line); {
		case tooLong:
			l.reject(jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is longer than %d MiB", maxMessageBytes>>20))
		case len(line) == 0:
		case !json.Valid(line):
			l.reject(jsonrpc.CodeParseError, "parse error: the line is not JSON")
		case err != nil:
			l.reject(jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message")
		default:
			if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
				l.mutex.Lock()
				l.unanswered[request.ID] = true
				l.mutex.Unlock()
			}
			select {
			case l.incoming <- message:
			case <-l.closed:
				return
			}
		}
		if readErr != nil {
			return
		}
	}
}

func readLine(reader *bufio.Reader) (line []byte, tooLong bool, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		piece, err = reader.ReadSlice('\n')
		if tooLong = tooLong || len(line)+len(piece) > maxMessageBytes; tooLong {
			line = nil
		} else {
			line = append(line, piece...)
		}
	}
	return bytes.TrimSpace(line), tooLong, err
}

func (l *lines) awaitAnswers() {
	for deadline := time.After(lastAnswers); ; {
		l.mutex.Lock()
		waiting := len(l.unanswered)
		l.mutex.Unlock()
		if waiting == 0 {
			return
		}
		select {
		case <-l.answered:
		case <-deadline:
			return
		}
	}
}

// reject answers a line that has no id. If that fails, so will the next Write.
func (l *lines) reject(code int, why string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	_, _ = fmt.Fprintf(l.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, why)
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, open := <-l.incoming:
		if open {
			return message, nil
		}
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-l.stop:
	case <-l.closed:
	}
	return nil, io.EOF
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	_, err = l.out.Write(append(line, '\n'))
	if response, ok := message.(*jsonrpc.Response); ok {
		delete(l.unanswered, response.ID)
		select {
		case l.answered <- struct{}{}:
		default:
		}
	}
	return err
}

func (l *lines) Close() error {
	l.closing.Do(func() { close(l.closed) })
	return nil
}

func (l *lines) SessionID() string { return "" }
