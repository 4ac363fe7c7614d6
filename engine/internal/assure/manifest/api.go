package manifest

// Parse reads a manifest as a person saved it, or as Text wrote it. Its errors are *ledger.Refusal.
func Parse(data []byte) (*Manifest, error) { panic("to be written") }

// Text returns the manifest with its defaults filled in, such that Parse gives the same manifest back.
func (m *Manifest) Text() []byte { panic("to be written") }

// Digest is the SHA-256 of Text, in hex.
func (m *Manifest) Digest() string { panic("to be written") }

// Claim returns the claim of a kind.
func (m *Manifest) Claim(kind string) (Claim, bool) { panic("to be written") }

// MemberCount returns the size of the finite domain, or 0; it stops growing at math.MaxInt.
func (m *Manifest) MemberCount() int { panic("to be written") }

// Members returns the finite domain, or nothing if it is larger than Budgets.FiniteMaxMembers.
func (m *Manifest) Members() []Input { panic("to be written") }

// Effort is how hard to search.
type Effort struct {
	Seed    int64   `json:"seed"`
	Runs    int     `json:"runs"`
	Seconds float64 `json:"seconds"`
}

// SearchEffort returns the search claim's parameters, over the budgets.
func (m *Manifest) SearchEffort() Effort { panic("to be written") }

// Envelope returns the performance claim's parameters, over the manifest's section.
func (m *Manifest) Envelope() Envelope { panic("to be written") }

// StabilityRuns returns the stability claim's runs, or else the budget's.
func (m *Manifest) StabilityRuns() int { panic("to be written") }

// Amendment replaces whole sections of a manifest.
type Amendment struct {
	RequestedBy string   `json:"requested_by"`
	Reason      string   `json:"reason"`
	Sections    []string `json:"sections"`
}

// Amend returns the manifest as an amendment file changes it.
func (m *Manifest) Amend(data []byte) (*Manifest, *Amendment, error) { panic("to be written") }
