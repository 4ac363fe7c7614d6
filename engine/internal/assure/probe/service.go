package probe

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/extract/observe"
)

// stopGrace is how long a service has to finish its writing once it is asked to end.
const stopGrace = 2 * time.Second

var (
	errPortTaken    = errors.New("the port belongs to a process that the manifest did not start")
	errNotListening = errors.New("nothing listens on the port")
)

// reservedPorts keeps parallel runs apart while their services have yet to bind.
var reservedPorts sync.Map

func reservePort() (int, error) {
	const attempts = 100
	for range attempts {
		port, err := freePort()
		if err != nil {
			return 0, err
		}
		if _, taken := reservedPorts.LoadOrStore(port, true); !taken {
			return port, nil
		}
	}
	return 0, errPortTaken
}

func freePort() (int, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func releasePort(port int) { reservedPorts.Delete(port) }

// service is a server that a run started.
type service struct {
	*observe.Process
	port int
	// socket is the last proof that it holds the port.
	socket descriptor
}

func (s *service) hasEnded() bool {
	select {
	case <-s.Exited():
		return true
	default:
		return false
	}
}

func (r *run) serve(ctx context.Context, command observe.Command, input manifest.Input) error {
	requests, err := r.requestsOf(input)
	if err != nil {
		return err
	}
	process, err := start(command)
	if err != nil {
		return err
	}
	defer process.Stop()
	s := &service{Process: process, port: r.port}
	if err := r.awaitReady(ctx, s); err != nil {
		if !errors.Is(err, errPortTaken) && s.hasRival() {
			return errPortTaken
		}
		hasEnded := s.hasEnded()
		r.outcome = process.Terminate(ctx, 0)
		lastWords := strings.TrimSpace(r.text(string(r.outcome.Stderr.Tail)))
		// A rival may have come and gone.
		if hasEnded && strings.Contains(strings.ToLower(lastWords), "address already in use") {
			err = fmt.Errorf("%w: %w", err, errPortTaken)
		}
		if lastWords != "" {
			return fmt.Errorf("%w; it last said: %.200s", err, lastWords[strings.LastIndex(lastWords, "\n")+1:])
		}
		return err
	}
	sending, cancel := context.WithTimeout(ctx, r.limit())
	defer cancel()
	for _, p := range r.Manifest.Probes {
		if p.Adapter == "http" {
			if r.responses[p.ID], err = r.exchangeAll(sending, s, p, requests[p.ID]); err != nil {
				return fmt.Errorf("probe %s: %w", p.ID, err)
			}
		}
	}
	r.outcome = process.Terminate(ctx, stopGrace)
	return nil
}

func (r *run) awaitReady(ctx context.Context, s *service) error {
	const shortestPause, longestPause = 2 * time.Millisecond, 100 * time.Millisecond
	began, limit := time.Now(), duration(r.Manifest.Timeouts.ServiceReadySeconds)
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	obstacle := errNotListening
	for {
		err := s.checkReady(ctx, r.system.Service.Ready)
		if err == nil || errors.Is(err, errPortTaken) {
			return err
		} else if ctx.Err() == nil {
			obstacle = err
		}
		select {
		case <-s.Exited():
			return fail(unverifiable, "the service ended with code %d before it was ready", s.Terminate(ctx, 0).ExitCode)
		case <-ctx.Done():
			return fail(timeout, "the service was not ready after %v: %v", limit, obstacle)
		case <-time.After(min(max(time.Since(began)/16, shortestPause), longestPause)):
		}
	}
}

func (s *service) checkReady(ctx context.Context, ready manifest.Ready) error {
	if ready.HTTP == "" {
		connection, err := s.dial(ctx, "127.0.0.1")
		if err != nil {
			return errorOf(err)
		}
		return connection.Close()
	}
	response, err := s.send(ctx, manifest.Request{Method: http.MethodGet, Path: ready.HTTP})
	if err != nil {
		return errorOf(err)
	}
	_ = response.Body.Close()
	if response.StatusCode < http.StatusOK || response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s answers %d", ready.HTTP, response.StatusCode)
	}
	return nil
}

// dial is the only place that connects: to the service's port, at a literal loopback address, if the service holds it.
func (s *service) dial(ctx context.Context, host string) (net.Conn, error) {
	if host != "127.0.0.1" && host != "::1" {
		return nil, fmt.Errorf("%s is not the loopback address", host)
	}
	if err := s.checkHoldsPort(); err != nil {
		return nil, err
	}
	return (&net.Dialer{}).DialContext(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(s.port)))
}
