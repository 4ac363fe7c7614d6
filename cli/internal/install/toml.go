package install

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const tomlServers = "mcp_servers"

// tomlDocument is Codex's settings, edited by splicing their text.
type tomlDocument struct {
	text   string
	values map[string]any
	spans  []span
}

// span is a table's header, or a key with its value.
type span struct {
	path                       []string
	start, lastKey, value, end int
	header, inline             bool
}

func parseTOML(text string) (*tomlDocument, error) {
	d := &tomlDocument{text: text, values: map[string]any{}}
	plain := []byte(text)
	if strings.HasPrefix(text, byteOrderMark) {
		copy(plain, "   ")
	}
	if err := toml.Unmarshal(plain, &d.values); err != nil {
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			cause = fmt.Sprintf("line %d: %s", line, cause)
		}
		return nil, errors.New("not valid TOML: " + cause)
	}
	if _, isTable := d.values[tomlServers].(map[string]any); !isTable && d.values[tomlServers] != nil {
		return nil, errors.New(tomlServers + " is not a table")
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset(plain); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			d.note(node, table, false)
		} else {
			table = d.note(node, nil, false)
		}
	}
	return d, parser.Error()
}

func (d *tomlDocument) note(node *unstable.Node, within []string, inline bool) []string {
	s := span{path: slices.Clone(within), start: -1, header: node.Kind != unstable.KeyValue, inline: inline}
	for keys := node.Key(); keys.Next(); {
		key := keys.Node()
		s.path, s.lastKey, s.end = append(s.path, string(key.Data)), int(key.Raw.Offset), int(key.Raw.Offset+key.Raw.Length)
		if s.start < 0 {
			s.start = s.lastKey
		}
	}
	if s.header {
		s.start = len(strings.TrimRight(d.text[:s.start], " \t["))
		d.spans = append(d.spans, s)
		return s.path
	}
	s.value, s.end = len(d.text)-len(strings.TrimLeft(d.text[s.end:], " \t=")), int(node.Raw.Offset+node.Raw.Length)
	d.spans = append(d.spans, s)
	for members := node.Value().Children(); node.Value().Kind == unstable.InlineTable && members.Next(); {
		if members.Node().Kind == unstable.KeyValue {
			d.note(members.Node(), s.path, true)
		}
	}
	return s.path
}

func (d *tomlDocument) find(path ...string) (span, bool) {
	i := slices.IndexFunc(d.spans, func(s span) bool { return !s.header && slices.Equal(s.path, path) })
	if i < 0 {
		return span{}, false
	}
	return d.spans[i], true
}

func (d *tomlDocument) server(name string) (entry server, found bool) {
	servers, _ := d.values[tomlServers].(map[string]any)
	table, _ := servers[name].(map[string]any)
	entry.Command, _ = table["command"].(string)
	arguments, _ := table["args"].([]any)
	for _, argument := range arguments {
		entry.Args = append(entry.Args, fmt.Sprint(argument))
	}
	variables, _ := table["env_vars"].([]any)
	for _, variable := range variables {
		if described, ok := variable.(map[string]any); ok {
			variable = described["name"]
		}
		entry.Variables = append(entry.Variables, fmt.Sprint(variable))
	}
	return entry, servers[name] != nil
}

// others describes every setting but one server's.
func (d *tomlDocument) others(name string) string {
	values := maps.Clone(d.values)
	servers, _ := values[tomlServers].(map[string]any)
	servers = maps.Clone(servers)
	delete(servers, name)
	values[tomlServers] = servers
	return fmt.Sprint(values)
}

// withServer returns the text with the server's command, arguments and variables set, or without the server if entry is nil.
func (d *tomlDocument) withServer(name string, entry *server) (string, error) {
	var text string
	old, found := d.server(name)
	switch {
	case entry == nil:
		text = d.removed(name)
	case found:
		text = d.updated(name, old, *entry)
	default:
		text = d.added(name, *entry)
	}
	if after, err := parseTOML(text); err == nil && after.others(name) == d.others(name) {
		now, found := after.server(name)
		isMissing := func(variable string) bool { return !slices.Contains(now.Variables, variable) }
		if entry == nil && !found || entry != nil && slices.Equal(now.words(), entry.words()) && !slices.ContainsFunc(entry.Variables, isMissing) {
			return text, nil
		}
	}
	return "", fmt.Errorf("%s.%s is written in a way that hc cannot edit safely", tomlServers, name)
}

// tomlStrings writes strings as JSON does, which TOML reads alike.
func tomlStrings(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = encode(word, "", "")
	}
	return strings.Join(quoted, ", ")
}

func (d *tomlDocument) added(name string, entry server) string {
	members := []string{"command = " + tomlStrings(entry.Command), "args = [" + tomlStrings(entry.Args...) + "]"}
	if len(entry.Variables) > 0 {
		members = append(members, "env_vars = ["+tomlStrings(entry.Variables...)+"]")
	}
	if inline, ok := d.find(tomlServers); ok {
		member := fmt.Sprintf(" %s = { %s }", name, strings.Join(members, ", "))
		if len(d.values[tomlServers].(map[string]any)) > 0 {
			member += ","
		}
		return d.text[:inline.value+1] + member + d.text[inline.value+1:]
	}
	newline := lineEnd(d.text)
	table := "[" + tomlServers + "." + name + "]" + newline + strings.Join(members, newline)
	if isBlank(d.text) {
		return table + newline
	}
	body := strings.TrimSuffix(d.text, newline)
	return body + newline + newline + table + d.text[len(body):]
}

func (d *tomlDocument) updated(name string, old, entry server) string {
	text, arguments := d.text, "["+tomlStrings(entry.Args...)+"]"
	variables := tomlStrings(slices.DeleteFunc(slices.Clone(entry.Variables), func(v string) bool { return slices.Contains(old.Variables, v) })...)
	var missing []string
	if _, found := d.find(tomlServers, name, "args"); !found {
		missing = append(missing, "args = "+arguments)
	}
	if _, found := d.find(tomlServers, name, "env_vars"); !found && variables != "" {
		missing = append(missing, "env_vars = ["+variables+"]")
	}
	for _, s := range slices.Backward(d.spans) {
		if s.header || len(s.path) != 3 || s.path[0] != tomlServers || s.path[1] != name {
			continue
		}
		switch key := s.path[2]; {
		case key == "args" && !slices.Equal(old.Args, entry.Args):
			text = text[:s.value] + arguments + text[s.end:]
		case key == "env_vars" && variables != "":
			text = text[:s.value+1] + variables + ", " + text[s.value+1:]
		case key == "command":
			if old.Command != entry.Command {
				text = text[:s.value] + tomlStrings(entry.Command) + text[s.end:]
			}
			separator := lineEnd(text)
			if s.inline {
				separator = ", "
			}
			for _, member := range missing {
				text = text[:s.lastKey] + member + separator + text[s.start:]
			}
		}
	}
	return text
}

// removed takes out the parts of the server, one at a time.
func (d *tomlDocument) removed(name string) string {
	// From the end, so that no key is ever left under another table's header.
	last := -1
	for i, s := range d.spans {
		if len(s.path) >= 2 && s.path[0] == tomlServers && s.path[1] == name && (last < 0 || s.start >= d.spans[last].end) {
			last = i
		}
	}
	if last < 0 {
		return d.text
	}
	s := d.spans[last]
	before, after := strings.TrimRight(d.text[:s.start], " \t"), d.text[s.end:]
	if s.inline {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(after, " \t"), ","); ok {
			after = rest
		} else {
			before = strings.TrimSuffix(before, ",")
		}
	} else {
		after = after[strings.IndexAny(after+"\n", "\r\n"):]
		if before == "" || before == byteOrderMark {
			after = strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n")
		}
		before = withoutLineEnd(before)
		if s.header {
			before = withoutLineEnd(before)
		}
	}
	rest, err := parseTOML(before + after)
	if err != nil {
		return d.text
	}
	return rest.removed(name)
}

func withoutLineEnd(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}
