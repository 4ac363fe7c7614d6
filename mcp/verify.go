package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hc/hc/engine"
)

func verifyTools() []tool {
	return []tool{{
		name: "verify_file", title: "Verify a Python file", handler: handle((*session).verifyFile),
		description: "Check a Python file against its project and installed packages for invented methods, wrong calls, " +
			"undefined names and syntax errors, with evidence for the fix. Call it after each edit, or pass content " +
			"to check text before writing it. It runs no code.",
	}, {
		name: "scan_file", title: "Scan a Python file", handler: handle((*session).scanFile),
		description: "As verify_file, with the findings repeated in the older issues format in place of text.",
	}, {
		name: "validate_types", title: "Check a snippet's types", handler: handle((*session).validateTypes),
		description: "Check a Python snippet for wrong argument counts, missing attributes, and iterating over or " +
			"calling what cannot be. Undefined names are allowed. It runs no code.",
	}}
}

type fileArguments struct {
	FilePath string  `json:"file_path" jsonschema:"Absolute, or relative to the project"`
	Content  *string `json:"content,omitempty" jsonschema:"Text to check in place of the file's own; the file need not exist"`
	listing
}

type fileResult struct {
	Status         engine.Status  `json:"status"`
	File           string         `json:"file"`
	Findings       []finding      `json:"findings"`
	Summary        engine.Summary `json:"summary"`
	DefinedSymbols int            `json:"defined_symbols"`
}

// finding leaves out the keys that would be null, as HonestCode does.
type finding struct {
	engine.Finding
	Owner    *string         `json:"owner,omitempty"`
	Evidence json.RawMessage `json:"evidence,omitempty"`
}

func (s *session) verify(ctx context.Context, in fileArguments) (result fileResult, report *engine.Report, err error) {
	opts := s.Options
	opts.Dir = s.base()
	path := from(opts.Dir, in.FilePath)
	var content []byte
	if in.Content != nil {
		content = append([]byte{}, *in.Content...)
	} else if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return result, nil, fmt.Errorf("File not found: %s", in.FilePath) //nolint:staticcheck // HonestCode's words
	}
	opts.Root = s.namedRoot(path)
	checked, err := s.verifier.Verify(ctx, opts, path, content)
	if err != nil {
		return result, nil, err
	}
	if report = checked.Report; !checked.Shared {
		s.enter(report.Summary.Root, false)
	}
	result = fileResult{report.Status, in.FilePath, []finding{}, report.Summary, checked.Symbols}
	report.Files = []string{in.FilePath}
	for i := range report.Findings {
		f := &report.Findings[i]
		f.File = in.FilePath
		result.Findings = append(result.Findings, finding{*f, f.Owner, f.Evidence})
	}
	return result, report, nil
}

type verifyResult struct {
	fileResult
	Text string `json:"text"`
}

func (s *session) verifyFile(ctx context.Context, in fileArguments) (*verifyResult, error) {
	result, report, err := s.verify(ctx, in)
	if err != nil {
		return nil, err
	}
	return &verifyResult{result, s.Render(report, false)}, nil
}

type scanResult struct {
	fileResult
	Issues []issue `json:"issues"`
}

// issue is a finding in HonestCode's older format.
type issue struct {
	Type       string            `json:"type"`
	Name       string            `json:"name"`
	Line       int               `json:"line"`
	Kind       string            `json:"kind"`
	Owner      *string           `json:"owner"`
	Evidence   json.RawMessage   `json:"evidence"`
	Confidence engine.Confidence `json:"confidence"`
	Action     string            `json:"action"`
	Message    string            `json:"message"`
}

func (s *session) scanFile(ctx context.Context, in fileArguments) (*scanResult, error) {
	result, report, err := s.verify(ctx, in)
	if err != nil {
		return nil, err
	}
	issues := make([]issue, len(report.Findings))
	for i, f := range report.Findings {
		issues[i] = issue{f.Kind, f.Symbol, f.Line, f.Kind, f.Owner, f.Evidence, f.Confidence, f.Action, f.Message}
		if f.Kind == "undefined_symbol" {
			issues[i].Type = "undefined_call"
		}
		if f.Evidence == nil {
			issues[i].Evidence = json.RawMessage("{}")
		}
	}
	return &scanResult{result, issues}, nil
}

type snippetArguments struct {
	Code string `json:"code"`
	listing
}

type snippetResult struct {
	Issues []typeIssue `json:"issues"`
	Note   string      `json:"note"`
}

type typeIssue struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Line    int    `json:"line"`
}

// snippetFile is the name under which a snippet is checked. Nothing is written there.
const snippetFile = "hc_snippet.py"

func (s *session) validateTypes(ctx context.Context, in snippetArguments) (_ *snippetResult, err error) {
	opts := s.Options
	if opts.Root, err = s.root(""); errors.Is(err, errNoProject) {
		opts.Root, err = os.MkdirTemp("", "hc-snippet-")
		defer func() { _ = os.Remove(opts.Root) }()
	}
	if err != nil {
		return nil, err
	}
	report, err := s.verifier.Verify(ctx, opts, filepath.Join(opts.Root, snippetFile), append([]byte{}, in.Code...))
	if err != nil {
		return nil, err
	}
	if skipped := report.Summary.NotChecked; len(skipped) > 0 {
		return nil, fmt.Errorf("cannot check the code: %s", skipped[0].Reason)
	}
	result := &snippetResult{Issues: []typeIssue{}, Note: "AST structural check complete"}
	for _, f := range report.Findings {
		var evidence struct{ Kind string }
		switch f.Kind {
		case "syntax_error":
			return nil, fmt.Errorf("%s (line %d)", f.Message, f.Line)
		case "wrong_call":
			evidence.Kind = "arg_count"
		case "type_misuse":
			_ = json.Unmarshal(f.Evidence, &evidence) // without a kind, it is a mismatch
		case "invented_api", "suspicious_argument":
		default:
			continue
		}
		result.Issues = append(result.Issues, typeIssue{cmp.Or(evidence.Kind, "type_mismatch"), f.Message, f.Line})
	}
	return result, nil
}
