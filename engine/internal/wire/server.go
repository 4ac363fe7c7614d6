// Package wire serves SQL over the MySQL protocol.
package wire

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"
	"github.com/dolthub/vitess/go/vt/log"

	"github.com/hc/hc/engine/internal/sqldb"
)

// User is the name of the one account.
const User = "hc"

const (
	maxConnections = 512
	loginTimeout   = 10 * time.Second
)

// Config says who may connect, and to what.
type Config struct {
	Password string
	// TLS, if it is set, is required of every client.
	TLS *tls.Config
	// Serve fills in the host's Processes and Kill.
	Host sqldb.Host
}

type server struct {
	host       sqldb.Host
	started    time.Time
	statements atomic.Int64

	mu          sync.Mutex
	closing     bool
	connections map[uint32]*connection
	// emptied is signalled when a connection ends.
	emptied sync.Cond
}

var silence sync.Once

// Serve answers clients until ctx is done, then closes the listener and every connection.
func Serve(ctx context.Context, on net.Listener, config Config) error {
	// The protocol's library logs each failed statement and dropped connection. The client hears of those.
	silence.Do(func() {
		plain, formatted := func(...any) {}, func(string, ...any) {}
		log.Info, log.Warning, log.Error = plain, plain, plain
		log.Infof, log.Warningf, log.Errorf = formatted, formatted, formatted
	})
	s := &server{host: config.Host, started: time.Now(), connections: map[uint32]*connection{}}
	s.host.Processes, s.host.Kill, s.emptied.L = s.processes, s.kill, &s.mu
	protocol, err := mysql.NewListenerWithConfig(mysql.ListenerConfig{
		Listener: listener{on}, Handler: s, AuthServer: &account{[]byte(config.Password), config.TLS != nil},
		ConnReadBufferSize: mysql.DefaultConnBufferSize, MaxConns: maxConnections,
	})
	if err != nil {
		return errors.Join(err, on.Close())
	}
	protocol.TLSConfig = config.TLS
	closed := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		protocol.Close()
		close(closed)
	})
	protocol.Accept()
	if stop() {
		protocol.Close()
		err = errors.New("the server can accept no more connections")
	} else {
		<-closed
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closing = true
	for _, c := range s.connections {
		c.close()
	}
	for len(s.connections) > 0 {
		s.emptied.Wait()
	}
	return err
}

// connection is one client. The server's mutex guards process.
type connection struct {
	transport *transport
	client    *sqldb.Client
	process   sql.Process
}

func (c *connection) close() { _ = c.transport.Close() } // it fails only if it is closed already

func connectionOf(c *mysql.Conn) *connection { return c.ClientData.(*connection) }

func (s *server) NewConnection(c *mysql.Conn) {
	made := &connection{transport: c.Conn.(*transport), process: sql.Process{
		Connection: c.ConnectionID, Host: "localhost", Command: sql.ProcessCommandConnect, StartedAt: time.Now(),
	}}
	if remote, ok := c.RemoteAddr().(*net.TCPAddr); ok {
		made.process.Host = remote.IP.String()
	}
	c.ClientData = made
	c.StatusFlags |= mysql.ServerStatusAutocommit
	s.mu.Lock()
	defer s.mu.Unlock()
	s.connections[c.ConnectionID] = made
	if err := made.transport.SetReadDeadline(time.Now().Add(loginTimeout)); err != nil || s.closing {
		made.close()
	}
}

func (s *server) ConnectionAuthenticated(c *mysql.Conn) error {
	s.update(c, func(p *sql.Process) {
		p.User, p.Database, p.Command = User, sqldb.DatabaseName, sql.ProcessCommandSleep
	})
	return errors.Join(connectionOf(c).transport.SetReadDeadline(time.Time{}), s.ComResetConnection(c))
}

func (s *server) ConnectionAborted(*mysql.Conn, string) error { return nil }

func (s *server) ConnectionClosed(c *mysql.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.connections, c.ConnectionID)
	s.emptied.Broadcast()
}

func (s *server) update(c *mysql.Conn, change func(*sql.Process)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&connectionOf(c).process)
}

func (s *server) processes() []sql.Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all []sql.Process
	for _, c := range s.connections {
		all = append(all, c.process)
	}
	slices.SortFunc(all, func(a, b sql.Process) int { return cmp.Compare(a.Connection, b.Connection) })
	return all
}

func (s *server) kill(id uint32, whole bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch c := s.connections[id]; {
	case c == nil:
		return mysql.NewSQLError(mysql.ERNoSuchThread, mysql.SSUnknownSQLState, "Unknown thread id: %d", id)
	case whole:
		c.close()
	case c.process.Kill != nil:
		c.process.Kill()
	}
	return nil
}
