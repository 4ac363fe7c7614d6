package manifest

import (
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/canon"
)

// inputRequests is how an http probe says that it sends the requests of the input.
const inputRequests = "$INPUT"

const defaultProbeBytes = 8 << 20

func (r *reader) probes(n canon.Node) (probes []Probe) {
	defer r.blame("bad_probe")()
	seen := idSet{}
	for _, item := range items(n) {
		probes = append(probes, r.probe(item, seen))
	}
	if len(probes) == 0 {
		r.refuse(n, "no_probes", "needs at least one probe")
	} else if !slices.ContainsFunc(probes, func(p Probe) bool { return p.Mandatory }) {
		r.refuse(n, "no_mandatory_probe", "needs a mandatory probe, or no difference would count")
	}
	return probes
}

func (r *reader) probe(n canon.Node, seen idSet) Probe {
	p := Probe{
		ID:        r.newID(n.Get("id"), seen, "duplicate_probe"),
		Adapter:   r.choice(n.Get("adapter"), "unknown_adapter", "", "process", "json", "filesystem", "sqlite", "http"),
		Mandatory: boolOr(n.Get("mandatory"), true),
	}
	fields := func(names ...string) { n.Only(append(names, "id", "adapter", "mandatory")...) }
	required := func(name string) canon.Node { return r.need(n.Get(name), "probe_missing_field") }
	switch p.Adapter {
	case "process":
		fields("capture")
		p.Capture = textsOr(n.Get("capture"), "stdout", "stderr")
		for _, stream := range n.Get("capture").Items() {
			r.choice(stream, "bad_probe", "", "stdout", "stderr")
		}
	case "json":
		fields("source", "path")
		if p.Source = r.choice(required("source"), "bad_probe", "", "stdout", "stderr", "file"); p.Source == "file" {
			p.Path = filled(required("path"), "")
		}
	case "filesystem":
		fields("root", "include", "content", "max_text_bytes", "max_entries", "max_bytes")
		p.Root, p.Include = filled(required("root"), ""), textsOr(n.Get("include"), "**")
		if len(p.Include) == 0 {
			n.Get("include").Refuse("needs at least one glob")
		}
		p.Content = r.choice(n.Get("content"), "bad_probe", "digest", "digest", "text")
		p.MaxTextBytes = count(n.Get("max_text_bytes"), 64<<10, 1, maxCapture)
		p.MaxEntries = count(n.Get("max_entries"), 5000, 1, maxCount)
		p.MaxBytes = count(n.Get("max_bytes"), defaultProbeBytes, 1, maxCapture)
	case "sqlite":
		fields("path", "tables")
		p.Path, p.Tables = filled(required("path"), ""), r.tables(required("tables"))
	case "http":
		fields("requests", "headers")
		p.Requests, p.Headers = r.requests(required("requests")), textsOr(n.Get("headers"), "content-type")
		for i, name := range p.Headers {
			p.Headers[i] = strings.ToLower(name)
		}
	}
	return p
}

func (r *reader) tables(n canon.Node) (tables []Table) {
	for _, item := range items(n) {
		item.Only("name", "order", "key", "max_rows", "max_bytes")
		table := Table{
			Name:     filled(item.Get("name"), ""),
			Order:    r.choice(item.Get("order"), "bad_probe", "ordered", "ordered", "unordered"),
			Key:      textsOr(item.Get("key")),
			MaxRows:  count(item.Get("max_rows"), 10000, 1, maxCount),
			MaxBytes: count(item.Get("max_bytes"), defaultProbeBytes, 1, maxCapture),
		}
		if slices.ContainsFunc(tables, func(other Table) bool { return other.Name == table.Name }) {
			item.Get("name").Refuse("the table %.60q is listed twice", table.Name)
		}
		tables = append(tables, table)
	}
	if len(tables) == 0 {
		n.Refuse("needs at least one table")
	}
	return tables
}

func (r *reader) requests(n canon.Node) (requests []Request) {
	if n.Value == inputRequests {
		return nil
	}
	if list, _ := n.Value.([]any); len(list) == 0 {
		n.Refuse("must be %q or a list of requests", inputRequests)
	}
	for _, item := range n.Items() {
		request, err := ParseRequest(item.Value)
		if err != nil {
			r.refuse(item, "bad_http_request", "%v", err)
		}
		requests = append(requests, request)
	}
	return requests
}
