package install

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// server is an entry among a client's MCP servers.
type server struct {
	Type    string   `json:"type,omitempty"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	// Variables is Codex's env_vars.
	Variables []string `json:"-"`
}

// openCodeServer is how OpenCode spells an entry.
type openCodeServer struct {
	Type    string   `json:"type"`
	Command []string `json:"command"`
}

func (s server) words() []string { return append([]string{s.Command}, s.Args...) }

type hook struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	Matcher string `json:"matcher,omitempty"`
	Timeout int    `json:"timeout"`
}

type hookGroup struct {
	Matcher string `json:"matcher,omitempty"`
	Hooks   []hook `json:"hooks"`
}

// settings is one file's content, whichever its syntax.
type settings struct {
	file
	machine Machine
	json    *jsonDocument
	toml    *tomlDocument
}

func (m Machine) parse(f file, text string, receipt *receipt) (s settings, err error) {
	s = settings{file: f, machine: m}
	if isTooDeep(text) {
		return s, errors.New("it is nested too deeply")
	}
	if strings.HasSuffix(f.path, ".toml") {
		s.toml, err = parseTOML(text)
		return s, err
	}
	if s.json = parseJSON(text, receipt); f.server {
		s.json.expect(keyPath{f.serversKey()}, '{')
	}
	if f.hooks {
		s.json.expect(keyPath{"hooks"}, '{')
	}
	return s, s.json.err
}

// isTooDeep keeps the parser from overflowing the stack. Brackets in strings count too, so the limit is generous.
func isTooDeep(text string) bool {
	const deepest = 100_000
	depth := 0
	for i := 0; i < len(text) && depth <= deepest; i++ {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(0, depth-1)
		}
	}
	return depth > deepest
}

func (s settings) entry(name string) (entry server, found bool) {
	if s.toml != nil {
		return s.toml.server(name)
	}
	at := keyPath{s.serversKey(), name}
	if local := (openCodeServer{}); s.client == OpenCode && s.json.decode(at, &local) && len(local.Command) > 0 {
		entry = server{Command: local.Command[0], Args: local.Command[1:]}
	} else if !s.json.decode(at, &entry) {
		entry = server{}
	}
	return entry, s.json.find(at) != nil
}

// withServer returns the text with the server set, or taken out if entry is nil.
func (s settings) withServer(name string, entry *server) (string, error) {
	if s.toml != nil {
		return s.toml.withServer(name, entry)
	}
	d, servers := s.json, keyPath{s.serversKey()}
	switch at := servers.to(name); {
	case entry == nil:
		d.remove(at)
	case s.client == OpenCode:
		d.ensure(servers, '{')
		d.ensure(at, '{')
		d.set(at, "type", "local")
		d.set(at, "command", entry.words())
	case d.find(at) == nil:
		d.ensure(servers, '{')
		d.add(servers, name, entry)
	default:
		if d.expect(at, '{'); entry.Type != "" {
			d.set(at, "type", entry.Type)
		}
		d.set(at, "command", entry.Command)
		d.set(at, "args", entry.Args)
	}
	return d.text, d.err
}

// merged returns what an entry of hc's name should become. It keeps the arguments that the user added.
func (m Machine) merged(old, wanted server) (server, error) {
	if m.isHC(old.Command) && len(old.Args) == 0 {
		return wanted, nil
	}
	switch runs, directly := m.runs(old.words(), "mcp"); {
	case !runs:
		return old, fmt.Errorf("it has another server named %s", serverName)
	case !directly:
		return old, nil
	}
	root, _ := flagValue(wanted.Args, "--root")
	if wanted.Args = old.Args; root != "" {
		if oldRoot, rest := flagValue(old.Args, "--root"); oldRoot != root {
			wanted.Args = append(rest, "--root", root)
		}
	}
	return wanted, nil
}

// foundHook is a hook that runs hc.
type foundHook struct {
	at    keyPath
	words []string
	// plain is false for one that the user has made part of something else, which hc neither rewrites nor removes.
	plain bool
}

func (s settings) hooksAt(event string) (found []foundHook) {
	d, list := s.json, keyPath{"hooks", event}
	var paths []keyPath
	for _, outer := range d.items(list) {
		if s.client == Cursor {
			paths = append(paths, list.to(outer.key))
		}
		for _, inner := range d.items(list.to(outer.key, "hooks")) {
			paths = append(paths, list.to(outer.key, "hooks", inner.key))
		}
	}
	for _, at := range paths {
		var h server
		d.decode(at, &h)
		words, simple := s.machine.words(strings.TrimSuffix(h.Command, endings[event]))
		if h.Args != nil {
			words, simple = h.words(), false
		}
		if runs, directly := s.machine.runs(words, "hook"); runs {
			found = append(found, foundHook{at, words, simple && directly})
		}
	}
	return found
}

func (s settings) withHooks(command string) (string, error) {
	d := s.json
	if s.client == Cursor && d.find(keyPath{"hooks"}) == nil {
		if d.receipt.HadVersion = d.find(keyPath{"version"}) != nil; !d.receipt.HadVersion {
			d.add(nil, "version", 1)
		}
	}
	d.ensure(keyPath{"hooks"}, '{')
	for _, e := range events(s.client) {
		list, command := keyPath{"hooks", e.name}, command+endings[e.name]
		d.ensure(list, '[')
		found := s.hooksAt(e.name)
		for _, h := range found {
			if h.plain {
				d.set(h.at, "command", command)
				s.widenMatcher(h, e)
			}
		}
		switch {
		case len(found) > 0:
		case s.client == Cursor:
			d.add(list, "", hook{Command: command, Matcher: e.matcher, Timeout: e.timeout})
		default:
			d.add(list, "", hookGroup{e.matcher, []hook{{Type: "command", Command: command, Timeout: e.timeout}}})
		}
	}
	return d.text, d.err
}

// widenMatcher brings up to date the matcher that an earlier hc install wrote, unless other hooks share it.
func (s settings) widenMatcher(h foundHook, e event) {
	if formerMatchers[e.matcher] == nil {
		return
	}
	var group struct{ Matcher string }
	at := h.at[:len(h.at)-2]
	if s.json.decode(at, &group); slices.Contains(formerMatchers[e.matcher], group.Matcher) && len(s.json.items(h.at[:len(h.at)-1])) == 1 {
		s.json.set(at, "matcher", e.matcher)
	}
}

func (s settings) withoutHooks() (string, error) {
	d, removed := s.json, false
	for _, e := range slices.Backward(d.items(keyPath{"hooks"})) {
		name, _ := e.key.(string)
		for _, h := range slices.Backward(s.hooksAt(name)) {
			// A group goes with its last hook.
			if list := h.at[:len(h.at)-1]; len(list) > 2 && len(d.items(list)) == 1 {
				h.at = list[:len(list)-1]
			}
			if h.plain {
				d.remove(h.at)
				removed = true
			}
		}
	}
	if removed && s.client == Cursor && d.find(keyPath{"hooks"}) == nil && !d.receipt.HadVersion {
		d.remove(keyPath{"version"})
	}
	return d.text, d.err
}
