package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hc/hc/engine/internal/assure/exact"
	"github.com/hc/hc/engine/internal/canon"
)

const schemaVersion = "invara.assurance.manifest/1"

// derived is what is worked out once from a manifest.
type derived struct {
	text    []byte
	digest  string
	members func() []Input
}

// Parse reads a manifest as a person saved it, or as Text wrote it. Its errors are *ledger.Refusal.
func Parse(data []byte) (*Manifest, error) {
	r, err := newReader(data)
	if err != nil {
		return nil, err
	}
	return r.finish(r.manifest(r.root))
}

func (r *reader) finish(m *Manifest) (*Manifest, error) {
	if err := r.err(); err != nil {
		return nil, err
	}
	d := m.derive()
	if m.derived = d; len(d.text) > MaxBytes {
		return nil, tooLarge()
	}
	return m, nil
}

func (m *Manifest) derive() *derived {
	if m.derived != nil {
		return m.derived
	}
	type writtenProbe struct {
		Probe
		Requests any `json:"requests,omitempty"`
	}
	probes := make([]writtenProbe, len(m.Probes))
	for i, probe := range m.Probes {
		if probes[i].Probe = probe; probe.Requests != nil {
			probes[i].Requests = probe.Requests
		} else if probe.Adapter == "http" {
			probes[i].Requests = inputRequests
		}
	}
	text := exact.Marshal(struct {
		*Manifest
		Probes []writtenProbe `json:"probes"`
	}{m, probes})
	sum := sha256.Sum256(text)
	return &derived{slices.Clip(text), hex.EncodeToString(sum[:]), sync.OnceValue(m.enumerate)}
}

// Text returns the manifest with its defaults filled in, such that Parse gives the same manifest back.
func (m *Manifest) Text() []byte { return m.derive().text }

// Digest is the SHA-256 of Text, in hex.
func (m *Manifest) Digest() string { return m.derive().digest }

func amendableSections() []string {
	return []string{"policies", "exclusions", "budgets", "timeouts", "performance", "human_review", "claims"}
}

func (r *reader) manifest(n canon.Node) *Manifest {
	defer r.blame("bad_manifest")()
	m := &Manifest{SchemaVersion: schemaVersion}
	if version := n.Get("schema_version"); version.Value != schemaVersion {
		r.refuse(version, "unsupported_schema", "must be %q", schemaVersion)
	}
	n.Only(append(amendableSections(), "schema_version", "session_id", "title", "provenance", "source_system", "target_system", "input_domain", "probes")...)
	session := r.need(n.Get("session_id"), "no_session_id")
	if m.SessionID, _ = session.Value.(string); !IsRefName(m.SessionID) {
		r.refuse(session, "bad_session_id", `must be 1 to %d letters, digits, dots, dashes or underscores, start with a letter or a digit, hold no ".." and not end in ".lock"`, maxIDLength)
	}
	m.Title, m.Provenance = n.Get("title").Text(), r.provenance(n.Get("provenance"))
	m.Source = r.system(r.need(n.Get("source_system"), "no_source_system"), "before", sourceRoot)
	m.Target = r.target(r.need(n.Get("target_system"), "no_target_system"), m.Source)
	m.Domain = r.domain(n.Get("input_domain"))
	m.Probes = r.probes(n.Get("probes"))
	if m.Source.Service == nil || m.Target.Service == nil {
		const needsService = `needs both systems to have "kind": "service"`
		if i := slices.IndexFunc(m.Probes, func(p Probe) bool { return p.Adapter == "http" }); i >= 0 {
			r.refuse(n.Get("probes").Items()[i], "http_requires_service", needsService)
		} else if m.Domain.Delivery == "http" {
			r.refuse(n.Get("input_domain").Get("delivery"), "http_requires_service", needsService)
		}
	}
	m.Policies, m.Exclusions = r.policies(n.Get("policies")), r.exclusions(n.Get("exclusions"))
	r.checkSelectors(n, m)
	m.Budgets, m.Timeouts = r.budgets(n.Get("budgets")), r.timeouts(n.Get("timeouts"))
	m.Performance, m.HumanReview = r.performance(n.Get("performance")), r.reviewItems(n.Get("human_review"))
	m.Claims = r.claims(n.Get("claims"), m.Domain)
	return m
}

func (r *reader) provenance(n canon.Node) map[string]any {
	defer r.blame("bad_provenance")()
	return object(n)
}

// Amendment replaces whole sections of a manifest.
type Amendment struct {
	RequestedBy string   `json:"requested_by"`
	Reason      string   `json:"reason"`
	Sections    []string `json:"sections"`
}

// Amend returns the manifest as an amendment file changes it.
func (m *Manifest) Amend(data []byte) (*Manifest, *Amendment, error) {
	r, err := newReader(data)
	if err != nil {
		return nil, nil, err
	}
	amendment, changes := r.amendment(r.root)
	stored, err := exact.Parse(m.Text())
	if err != nil {
		return nil, nil, err
	}
	// Read as if the whole manifest stood under "changes", a fault is named by its place in the amendment.
	merged, _ := stored.(map[string]any)
	maps.Copy(merged, object(changes))
	changes.Value = merged
	amended, err := r.finish(r.manifest(changes))
	if err != nil {
		return nil, nil, err
	}
	return amended, amendment, nil
}

func (r *reader) amendment(n canon.Node) (*Amendment, canon.Node) {
	defer r.blame("bad_amendment")()
	n.Only("requested_by", "reason", "changes")
	changes := n.Get("changes")
	a := &Amendment{filled(n.Get("requested_by"), ""), filled(n.Get("reason"), ""), keys(changes)}
	a.Sections = slices.DeleteFunc(a.Sections, func(key string) bool { return strings.HasPrefix(key, "_") })
	if len(a.Sections) == 0 {
		changes.Refuse("must hold at least one section")
	}
	for _, section := range a.Sections {
		if !slices.Contains(amendableSections(), section) {
			r.refuse(changes.Get(section), "section_not_amendable", "only these sections can be amended: %s", strings.Join(amendableSections(), ", "))
		}
	}
	return a, changes
}
