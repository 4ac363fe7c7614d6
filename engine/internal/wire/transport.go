package wire

import (
	"context"
	"errors"
	"io"
	"net"
	"syscall"
	"time"
)

const (
	// maxRequestBytes bounds what a client sends before it is answered. The protocol's library reads
	// and parses a request of any size before hc sees it.
	maxRequestBytes = 1 << 20
	// writeTimeout frees the result held for a client that has stopped reading.
	writeTimeout = time.Minute
	chunkBytes   = 4 << 10
	chunksAhead  = 16
)

var errRequestTooLong = errors.New("the request is too long")

type listener struct{ net.Listener }

// Accept outlasts a shortage of file descriptors: the protocol's library stops at any error.
func (l listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err == nil {
			return newTransport(conn), nil
		}
		if !errors.Is(err, syscall.EMFILE) && !errors.Is(err, syscall.ENFILE) {
			return nil, err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// transport reads ahead, so that it sees a client hang up while its statement runs.
type transport struct {
	net.Conn
	// open is done once either side has hung up.
	open    context.Context
	hangUp  context.CancelFunc
	chunks  chan []byte
	unread  []byte
	request int
}

func newTransport(conn net.Conn) *transport {
	t := &transport{Conn: conn, chunks: make(chan []byte, chunksAhead)}
	t.open, t.hangUp = context.WithCancel(context.Background())
	go t.readAhead()
	return t
}

func (t *transport) readAhead() {
	defer close(t.chunks)
	defer t.hangUp()
	buffer := make([]byte, chunkBytes)
	for {
		n, err := t.Conn.Read(buffer)
		if err != nil {
			return
		}
		select {
		case t.chunks <- append([]byte(nil), buffer[:n]...):
		case <-t.open.Done():
			return
		}
	}
}

func (t *transport) Read(buffer []byte) (int, error) {
	if len(t.unread) == 0 {
		var ok bool
		if t.unread, ok = <-t.chunks; !ok {
			return 0, io.EOF
		}
	}
	n := copy(buffer, t.unread)
	t.unread = t.unread[n:]
	if t.request += n; t.request > maxRequestBytes {
		return 0, errRequestTooLong
	}
	return n, nil
}

func (t *transport) Write(data []byte) (int, error) {
	t.request = 0
	if err := t.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return 0, err
	}
	return t.Conn.Write(data)
}

func (t *transport) Close() error {
	t.hangUp()
	return t.Conn.Close()
}
