package manifest

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// InputRequests returns the requests of an input that is delivered over HTTP.
func InputRequests(input any) ([]Request, error) {
	members, _ := input.(map[string]any)
	items, ok := members["requests"].([]any)
	if !ok {
		return nil, errors.New(`the input must be {"requests": [...]}`)
	}
	requests := make([]Request, len(items))
	for i, item := range items {
		var err error
		if requests[i], err = ParseRequest(item); err != nil {
			return nil, fmt.Errorf("request %d: %w", i+1, err)
		}
	}
	return requests, nil
}

// ParseRequest reads one request, and refuses any that could reach beyond the loopback address.
func ParseRequest(value any) (Request, error) {
	members, ok := value.(map[string]any)
	if !ok {
		return Request{}, errors.New("a request must be an object")
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if !slices.Contains([]string{"method", "path", "url", "headers", "body"}, key) {
			return Request{}, fmt.Errorf("unknown key %.40q; a request has method, path or url, headers and body", key)
		}
	}
	r := Request{Method: "GET", Body: members["body"]}
	for _, field := range []struct {
		key  string
		into *string
	}{{"method", &r.Method}, {"path", &r.Path}, {"url", &r.URL}} {
		if given, has := members[field.key]; has {
			if *field.into, _ = given.(string); *field.into == "" {
				return r, fmt.Errorf("%s must be a string that is not empty", field.key)
			}
		}
	}
	if r.Method == "CONNECT" || !isToken(r.Method) || r.Method != strings.ToUpper(r.Method) {
		return r, fmt.Errorf("the method %.40q is not allowed; use one such as GET or POST", r.Method)
	}
	if r.Path != "" && r.URL != "" {
		return r, errors.New("give a path or a url, not both")
	}
	if r.Path == "" && r.URL == "" {
		r.Path = "/"
	}
	if _, err := r.Address(0); err != nil {
		return r, err
	}
	return r, r.readHeaders(members["headers"])
}

func (r *Request) readHeaders(value any) error {
	headers, ok := value.(map[string]any)
	if !ok && value != nil {
		return errors.New("headers must be an object")
	}
	if len(headers) > 0 {
		r.Headers = map[string]string{}
	}
	seen := map[string]bool{}
	reserved := []string{"host", "connection", "upgrade", "content-length", "transfer-encoding", "trailer", "te"}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if lower := strings.ToLower(name); !isToken(name) || slices.Contains(reserved, lower) || strings.HasPrefix(lower, "proxy-") {
			return fmt.Errorf("the header %.40q is not allowed", name)
		}
		if seen[strings.ToLower(name)] {
			return fmt.Errorf("the header %.40q is given twice", name)
		}
		seen[strings.ToLower(name)] = true
		if r.Headers[name], ok = headers[name].(string); !ok || strings.ContainsFunc(r.Headers[name], isControl) {
			return fmt.Errorf("the header %.40q must be one line of text", name)
		}
	}
	return nil
}

// Address returns the URL of the request for a service on a port, and refuses a URL with another port.
// Port 0 stands for one that is not yet known.
func (r Request) Address(port int) (string, error) {
	origin, path := "http://127.0.0.1:"+strconv.Itoa(port), r.Path
	if r.URL != "" {
		text := strings.Replace(r.URL, ":$PORT", ":"+strconv.Itoa(port), 1)
		parsed, err := url.Parse(text)
		if err != nil || !strings.HasPrefix(text, "http://127.0.0.1") && !strings.HasPrefix(text, "http://[::1]") ||
			parsed.User != nil || parsed.Hostname() != "127.0.0.1" && parsed.Hostname() != "::1" {
			return "", fmt.Errorf("the url %.60q must start with http://127.0.0.1:$PORT or http://[::1]:$PORT", r.URL)
		}
		if port != 0 && parsed.Port() != strconv.Itoa(port) {
			return "", fmt.Errorf("the url %.60q does not name the port of the service; write $PORT", r.URL)
		}
		origin = "http://" + parsed.Host
		if path = strings.TrimPrefix(text, origin); !strings.HasPrefix(path, "/") {
			path = "/" + path
		}
	}
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.ContainsAny(path, `#\`) || strings.ContainsFunc(path, isControl) {
		return "", fmt.Errorf("the path %.60q must start with one /, and hold no #, backslash or control character", path)
	}
	return origin + strings.ReplaceAll(path, " ", "%20"), nil
}

func isControl(r rune) bool { return r < ' ' || r == 0x7f }

func isToken(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("!#$%&'*+-.^_`|~", r) })
}

func isAlphanumeric(r rune) bool {
	return r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}
