package assure

import "github.com/hc/hc/engine/internal/assure/compare"

// Status is how far a session has come.
type Status struct {
	SessionID      string `json:"session_id"`
	Kind           string `json:"kind"`
	State          string `json:"state"`
	ManifestDigest string `json:"manifest_digest"`
	// ManifestHistory has the digest of the first manifest, and that after each amendment.
	ManifestHistory []string `json:"manifest_history"`
	BaselineDigest  string   `json:"baseline_digest"`
	SourceRoot      string   `json:"source_root"`
	TargetRoot      string   `json:"target_root"`
	Events          int      `json:"events"`
	// Inputs and Runs are 0 until the source has been characterised.
	Inputs   int                `json:"inputs"`
	Runs     int                `json:"runs"`
	Volatile []compare.Volatile `json:"volatile"`
	// The rest is what resume prints. Only a repair sets more than Next.
	CurrentUnit    *string  `json:"current_unit"`
	AcceptedCommit *string  `json:"accepted_commit"`
	Problems       []string `json:"problems"`
	Transient      []string `json:"transient"`
	Notes          []string `json:"notes"`
	Next           string   `json:"next"`
	// RepairStatus is nil for a session of hc assure.
	*RepairStatus
}

// RepairStatus is the part of a status that only a repair has. Package repair has the types.
type RepairStatus struct {
	Repository    string `json:"repository"`
	BaseCommit    string `json:"base_commit"`
	Branch        string `json:"branch,omitempty"`
	MetricsBefore any    `json:"metrics_before"`
	MetricsAfter  any    `json:"metrics_after"`
	Findings      any    `json:"findings"`
	Units         any    `json:"units"`
}

// Status reads no file.
func (s *Session) Status() *Status {
	status := &Status{
		SessionID: s.ID, Kind: s.Kind, State: s.State, ManifestDigest: s.Manifest.Digest(), BaselineDigest: s.BaselineDigest,
		SourceRoot: s.SourceRoot, TargetRoot: s.TargetRoot, Events: len(s.Events), Volatile: append([]compare.Volatile{}, s.Volatile()...),
		Problems: []string{}, Transient: []string{}, Notes: []string{},
		Next: map[string]string{
			Created: "characterize", Capturing: "freeze", Frozen: "compare, then search and/or prove, then verify", Completed: "export", Blocked: "export",
		}[s.State],
	}
	for _, amended := range s.Amendments {
		status.ManifestHistory = append(status.ManifestHistory, amended.OldDigest)
	}
	status.ManifestHistory = append(status.ManifestHistory, status.ManifestDigest)
	if s.Baseline != nil {
		status.Inputs, status.Runs = len(s.Baseline.Records), s.Baseline.Runs
	}
	return status
}
