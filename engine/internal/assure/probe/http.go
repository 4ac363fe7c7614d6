package probe

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/assure/manifest"
)

// longestRest is how much of a body is digested past the capture limit before it counts as endless.
const longestRest = 64 << 20

var errEndless = fmt.Errorf("the body went on for %d MiB past capture_limit_bytes", longestRest>>20)

// requestsOf returns each http probe's requests. One that is not allowed refuses the run before anything starts.
func (r *run) requestsOf(input manifest.Input) (_ map[string][]manifest.Request, err error) {
	byProbe := map[string][]manifest.Request{}
	for _, p := range r.Manifest.Probes {
		requests := p.Requests
		if p.Adapter == "http" && requests == nil {
			if requests, err = manifest.InputRequests(input.Value); err != nil {
				return nil, fmt.Errorf("probe %s: %w", p.ID, err)
			}
		}
		for _, request := range requests {
			if _, err := request.Address(r.port); err != nil {
				return nil, fmt.Errorf("probe %s: %w", p.ID, err)
			}
		}
		byProbe[p.ID] = requests
	}
	return byProbe, nil
}

func (r *run) exchangeAll(ctx context.Context, s *service, p manifest.Probe, requests []manifest.Request) (tree, error) {
	responses := []any{}
	for i, request := range requests {
		seen, err := r.exchange(ctx, s, request, p.Headers)
		switch {
		case err == nil:
		case ctx.Err() != nil:
			return nil, fail(timeout, "request %d had no whole answer after %v", i+1, r.limit())
		case errors.Is(err, errPortTaken), errors.Is(err, errEndless):
			return nil, fmt.Errorf("request %d: %w", i+1, errorOf(err))
		default:
			seen = tree{"error": r.text(errorOf(err).Error())}
		}
		path := request.Path
		if request.URL != "" {
			address, _ := request.Address(r.port)
			_, path, _ = strings.Cut(address, ":"+strconv.Itoa(r.port)+"/")
			path = "/" + path
		}
		seen["request"] = r.value("", tree{"method": request.Method, "path": path, "body": request.Body})
		responses = append(responses, seen)
	}
	return tree{"responses": responses}, nil
}

func (r *run) exchange(ctx context.Context, s *service, request manifest.Request, keptHeaders []string) (tree, error) {
	response, err := s.send(ctx, request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	headers := tree{}
	for _, name := range keptHeaders {
		if values := response.Header.Values(name); len(values) > 0 {
			headers[name] = r.value(name, strings.Join(values, ", "))
		}
	}
	limit := r.system.CaptureLimitBytes
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+cutMargin))
	if err != nil {
		return nil, err
	}
	seen := tree{"status": number(response.StatusCode), "headers": headers, "body": r.head(body, limit), "truncated": len(body) > limit}
	if len(body) <= limit {
		if value, err := exact.Parse(body); err == nil {
			seen["json"] = r.value("", value)
		}
		return seen, nil
	}
	whole := sha256.New()
	size, err := io.Copy(whole, io.MultiReader(bytes.NewReader(body), io.LimitReader(response.Body, longestRest)))
	if size == int64(len(body))+longestRest {
		return nil, errEndless
	}
	seen["body_digest"], seen["body_bytes"] = hex.EncodeToString(whole.Sum(nil)), number(size)
	return seen, err
}

// send makes one request on a connection of its own. A bare transport follows no redirect and knows no proxy.
func (s *service) send(ctx context.Context, request manifest.Request) (*http.Response, error) {
	address, err := request.Address(s.port)
	if err != nil {
		return nil, err
	}
	header := http.Header{"User-Agent": nil, "Accept-Encoding": {"identity"}}
	var body []byte
	if text, isText := request.Body.(string); isText {
		body = []byte(text)
	} else if request.Body != nil {
		body = exact.Delivered(request.Body)
		header.Set("Content-Type", "application/json")
	}
	for _, name := range slices.Sorted(maps.Keys(request.Headers)) {
		header.Set(name, request.Headers[name])
	}
	message, err := http.NewRequestWithContext(ctx, request.Method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	// Dialling here, not in the transport's own goroutine, keeps it from outliving the request.
	connection, err := s.dial(ctx, message.URL.Hostname())
	if err != nil {
		return nil, err
	}
	message.Header = header
	transport := &http.Transport{DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: 1 << 20,
		DialContext: func(context.Context, string, string) (net.Conn, error) { return connection, nil }}
	response, err := transport.RoundTrip(message)
	if err != nil {
		_ = connection.Close()
	}
	return response, err
}

// errorOf words a network error the same way in every run: with no port, and whichever way a dying service dropped the line.
func errorOf(err error) error {
	_, isNetwork := errors.AsType[*net.OpError](err)
	if isNetwork || errors.Is(err, errNotListening) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) {
		return errNoAnswer
	}
	return err
}

var errNoAnswer = errors.New("no connection, or it closed before the answer was whole")
