package engine

import (
	"context"
	"time"

	"github.com/hc/hc/engine/internal/sandbox"
	"github.com/hc/hc/engine/internal/snippet"
)

// MaxSnippetBytes is the size of the longest snippet, with its prelude.
const MaxSnippetBytes = snippet.MaxBytes

// Snippet is Python code to run.
type Snippet struct {
	// Prelude runs before Code, in the same namespace.
	Code, Prelude string
	// KnownNames are offered as corrections after a NameError.
	KnownNames []string
	// Timeout and Memory, in bytes, are limits. For 0 they are HONESTCODE_TIMEOUT and HONESTCODE_MEMORY_MB, or else
	// 10 s and 256 MiB (512 MiB in an environment with its own OpenBLAS).
	Timeout time.Duration
	Memory  int64
	// RequireConfinement refuses to run with any network, or with writes outside the scratch folder.
	RequireConfinement bool
}

// Confinement says what a snippet was kept from.
type Confinement = sandbox.Confinement

// Execution is how a snippet ended.
type Execution struct {
	Success bool   `json:"success"`
	Stdout  string `json:"stdout"`
	Stderr  string `json:"stderr"`
	// Output repeats Stdout.
	Output string `json:"output"`
	// Error is why the snippet was stopped, or else the Stderr of one that failed.
	Error          string  `json:"error"`
	ErrorType      string  `json:"error_type"`
	RuntimeSeconds float64 `json:"runtime_seconds"`
	// ReturnCode is -N after signal N. It and KnownNames are nil after a timeout.
	ReturnCode  *int             `json:"returncode,omitempty"`
	KnownNames  []string         `json:"known_names,omitzero"`
	Timeout     bool             `json:"timeout,omitempty"`
	Truncated   bool             `json:"truncated"`
	Python      string           `json:"python"`
	Confinement Confinement      `json:"confinement"`
	Limits      map[string]int64 `json:"limits"`
}

// Execute runs a snippet with the project's Python, in a scratch folder. The snippet's own failure is no error.
func Execute(ctx context.Context, opts Options, code Snippet) (*Execution, error) {
	execution, err := snippet.Execute(ctx, opts.internal(), snippet.Snippet(code))
	return (*Execution)(execution), err
}
