package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"path/filepath"
	"strconv"

	"github.com/hc/hc/engine/internal/catalog"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/engine/internal/wire"
)

// ServeOptions says where a server listens. The zero value is a free port on 127.0.0.1.
type ServeOptions struct {
	// Host is the address to listen on. Any but a loopback address needs TLS.
	Host string
	// Port 0 picks a free one.
	Port int
	// Socket is the path of a Unix socket, to use in place of Host and Port.
	Socket string
	// TLSCert and TLSKey name PEM files. With them, every client must use TLS.
	TLSCert, TLSKey string
	// Password is generated if it is "".
	Password string
}

// Address is what a MySQL client needs to connect.
type Address struct {
	Host     string `json:"host,omitempty"`
	Port     int    `json:"port,omitempty"`
	Socket   string `json:"socket,omitempty"`
	TLS      bool   `json:"tls"`
	Database string `json:"database"`
	User     string `json:"user"`
	// Password is set only if it was generated.
	Password string `json:"password,omitempty"`
}

// Server answers read-only SQL about a project over the MySQL protocol.
type Server struct {
	Address  Address
	listener net.Listener
	watcher  *Watcher
	config   wire.Config
}

// Listen opens the project and takes the address. Clients are answered once Serve is called.
func Listen(opts Options, where ServeOptions) (*Server, error) {
	secure, err := where.check()
	if err != nil {
		return nil, err
	}
	s := &Server{Address: Address{TLS: secure != nil, Database: sqldb.DatabaseName, User: wire.User}}
	if where.Password == "" {
		s.Address.Password = rand.Text()
	}
	if s.watcher, err = Watch(opts); err != nil {
		return nil, err
	}
	s.config = wire.Config{
		Password: cmp.Or(where.Password, s.Address.Password), TLS: secure,
		Host: sqldb.Host{Catalog: catalog.Shared(), Limits: opts.internal().Limits(), Current: s.current},
	}
	if err := s.listen(where); err != nil {
		s.watcher.Close()
		return nil, err
	}
	return s, nil
}

// check refuses options that do not go together, and reads the certificate.
func (o ServeOptions) check() (*tls.Config, error) {
	address, _ := netip.ParseAddr(o.host())
	switch {
	case o.Port < 0 || o.Port > math.MaxUint16:
		return nil, fmt.Errorf("the port must be from 1 to %d, or 0 for a free one; got %d", math.MaxUint16, o.Port)
	case o.Socket != "" && (o.Host != "" || o.Port != 0):
		return nil, errors.New("give a socket, or a host and port, but not both")
	case (o.TLSCert == "") != (o.TLSKey == ""):
		return nil, errors.New("TLS needs both --tls-cert and --tls-key")
	case o.TLSCert == "" && !address.IsLoopback():
		return nil, fmt.Errorf("%s is not a loopback address, so it needs TLS: give --tls-cert and --tls-key", o.Host)
	case o.TLSCert == "":
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(o.TLSCert, o.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("reading the TLS certificate and key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}

// host never leaves localhost to a resolver, which could answer with any address.
func (o ServeOptions) host() string {
	if o.Host == "" || o.Host == "localhost" {
		return "127.0.0.1"
	}
	return o.Host
}

func (s *Server) listen(where ServeOptions) (err error) {
	if where.Socket != "" {
		if s.Address.Socket, err = filepath.Abs(where.Socket); err == nil {
			s.listener, err = wire.ListenOnSocket(s.Address.Socket)
		}
		return err
	}
	if s.listener, err = net.Listen("tcp", net.JoinHostPort(where.host(), strconv.Itoa(where.Port))); err != nil {
		return fmt.Errorf("%w (--port 0 picks a free port)", err)
	}
	s.Address.Host, s.Address.Port = where.host(), s.listener.Addr().(*net.TCPAddr).Port
	return nil
}

func (s *Server) current() (*sqldb.DB, error) {
	snapshot, err := s.watcher.Snapshot()
	if err != nil {
		return nil, err
	}
	return snapshot.internal().DB(), nil
}

// Serve answers clients until ctx is done, and then closes the server. It may be called once.
func (s *Server) Serve(ctx context.Context) error {
	defer s.watcher.Close()
	return wire.Serve(ctx, s.listener, s.config)
}
