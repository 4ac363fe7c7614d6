// Package manifest reads INVARA's assurance manifests: two systems, their inputs, what to observe, and what to claim.
//
// A free-form value is a tree of map[string]any, []any, string, json.Number, bool and nil, as package exact gives it.
package manifest

// Kinds of claim.
const (
	Corpus      = "corpus_equivalence"
	Search      = "counterexample_search"
	Proof       = "finite_domain_proof"
	Performance = "performance_envelope"
	Stability   = "baseline_stability"
)

// Manifest has its defaults filled in. It never changes.
type Manifest struct {
	SchemaVersion string         `json:"schema_version"`
	SessionID     string         `json:"session_id"`
	Title         string         `json:"title"`
	Provenance    map[string]any `json:"provenance"`
	Source        System         `json:"source_system"`
	Target        System         `json:"target_system"`
	Domain        Domain         `json:"input_domain"`
	Probes        []Probe        `json:"probes"`
	Policies      []Policy       `json:"policies"`
	Claims        []Claim        `json:"claims"`
	Budgets       Budgets        `json:"budgets"`
	Timeouts      Timeouts       `json:"timeouts"`
	Performance   Envelope       `json:"performance"`
	Exclusions    []Exclusion    `json:"exclusions"`
	HumanReview   []ReviewItem   `json:"human_review"`

	derived *derived
}

// System is a program to run. same_as_source has been expanded.
type System struct {
	ID string `json:"id"`
	// Kind is "process" or "service".
	Kind    string   `json:"kind"`
	Command []string `json:"command"`
	Root    string   `json:"root"`
	Env     Env      `json:"env"`
	// TimeoutS is 0 where Timeouts.RunSeconds applies.
	TimeoutS          float64 `json:"timeout_s,omitempty"`
	CaptureLimitBytes int     `json:"capture_limit_bytes"`
	// Service is set exactly when Kind is "service".
	Service *Service `json:"service,omitempty"`
}

// Env is what a system inherits, and what it is given.
type Env struct {
	Allow []string          `json:"allow"`
	Set   map[string]string `json:"set"`
}

// Service says how a server learns its port, and when it is up.
type Service struct {
	Ready   Ready  `json:"ready"`
	PortEnv string `json:"port_env"`
}

// Ready has either a path to GET or TCP set.
type Ready struct {
	HTTP string `json:"http,omitempty"`
	TCP  bool   `json:"tcp,omitempty"`
}

// Domain is the inputs.
type Domain struct {
	// Kind is "corpus" or "finite".
	Kind string `json:"kind"`
	// Delivery is "stdin_json", "argv_json", "file_json" or "http".
	Delivery string  `json:"delivery"`
	Corpus   []Input `json:"corpus"`
	// Finite is set exactly when Kind is "finite".
	Finite *Finite `json:"finite,omitempty"`
}

// Finite is a product of parameters: each is a list of scalars, or {"range": [low, high]}.
type Finite struct {
	Parameters map[string]any `json:"parameters"`
}

// Input is one thing to run a system on.
type Input struct {
	ID    string `json:"id"`
	Value any    `json:"input"`
	// State seeds the workspace. It may be nil.
	State *State `json:"initial_state,omitempty"`
}

// State is what a workspace holds before a run. Its paths are relative, and stay inside.
type State struct {
	Files  map[string]File `json:"files,omitempty"`
	SQLite *Database       `json:"sqlite,omitempty"`
}

// File is the bytes of a file. In JSON it is text, or {"base64": ...}.
type File []byte

// Database is a SQLite file, and the statements that fill it.
type Database struct {
	Path string   `json:"path"`
	SQL  []string `json:"sql"`
}

// Probe is one thing to observe. The fields of its adapter have their defaults filled in; the rest are zero.
type Probe struct {
	ID string `json:"id"`
	// Adapter is "process", "json", "filesystem", "sqlite" or "http".
	Adapter   string `json:"adapter"`
	Mandatory bool   `json:"mandatory"`

	// Capture lists the streams of a process probe.
	Capture []string `json:"capture,omitzero"`
	// Source is "stdout", "stderr" or "file", for a json probe.
	Source string `json:"source,omitzero"`
	// Path is the file of a json or sqlite probe.
	Path string `json:"path,omitzero"`

	// These belong to a filesystem probe. Content is "digest" or "text".
	Root         string   `json:"root,omitzero"`
	Include      []string `json:"include,omitzero"`
	Content      string   `json:"content,omitzero"`
	MaxTextBytes int      `json:"max_text_bytes,omitzero"`
	MaxEntries   int      `json:"max_entries,omitzero"`
	MaxBytes     int      `json:"max_bytes,omitzero"`

	// Tables belongs to a sqlite probe.
	Tables []Table `json:"tables,omitzero"`

	// Requests is nil for an http probe that sends those of the input: see InputRequests.
	Requests []Request `json:"requests,omitzero"`
	// Headers names the response headers to keep, in lower case.
	Headers []string `json:"headers,omitzero"`
}

// Table is one table of a sqlite probe.
type Table struct {
	Name string `json:"name"`
	// Order is "ordered" or "unordered".
	Order    string   `json:"order"`
	Key      []string `json:"key,omitzero"`
	MaxRows  int      `json:"max_rows"`
	MaxBytes int      `json:"max_bytes"`
}

// Request is one HTTP request to the service. It has either a Path or a URL.
type Request struct {
	Method  string            `json:"method"`
	Path    string            `json:"path,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	// Body is nil for none, a string to send as it is, or any other value to send as JSON.
	Body any `json:"body,omitempty"`
}

// Policy is one way in which observations may differ.
type Policy struct {
	ID       string         `json:"id"`
	Kind     string         `json:"kind"`
	Path     string         `json:"path"`
	Paths    []string       `json:"paths"`
	Params   map[string]any `json:"params"`
	Reason   string         `json:"reason"`
	Origin   string         `json:"origin"`
	Accepted bool           `json:"accepted"`
}

// Claim is one thing to establish.
type Claim struct {
	ID        string         `json:"id"`
	Kind      string         `json:"kind"`
	Mandatory bool           `json:"mandatory"`
	Params    map[string]any `json:"params"`
}

// Budgets bound the work.
type Budgets struct {
	SearchRuns         int     `json:"search_runs"`
	SearchSeconds      float64 `json:"search_seconds"`
	ShrinkSteps        int     `json:"shrink_steps"`
	FiniteMaxMembers   int     `json:"finite_max_members"`
	StabilityRuns      int     `json:"stability_runs"`
	MaxPlannedRuns     int     `json:"max_planned_runs"`
	MaxDivergences     int     `json:"max_divergences"`
	SensitivityMaxLeaf int     `json:"sensitivity_max_leaves"`
	SensitivityMaxWork int     `json:"sensitivity_max_work"`
}

// Timeouts bound one run.
type Timeouts struct {
	RunSeconds          float64 `json:"run_seconds"`
	ServiceReadySeconds float64 `json:"service_ready_seconds"`
}

// Envelope is how much slower the target may be.
type Envelope struct {
	Kind          string  `json:"kind"`
	RelTolerance  float64 `json:"rel_tolerance"`
	AbsToleranceS float64 `json:"abs_tolerance_s"`
	Runs          int     `json:"runs"`
}

// Exclusion is a path whose divergences are only noted.
type Exclusion struct {
	ID     string `json:"id"`
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// ReviewItem is something that a person must look at.
type ReviewItem struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}
