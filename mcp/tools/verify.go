package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hc/hc/engine"
)

type FileArguments struct {
	FilePath string  `json:"file_path" jsonschema:"Absolute, or relative to the project"`
	Content  *string `json:"content,omitempty" jsonschema:"Text to check in place of the file's own; the file need not exist"`
	ListArguments
}

type FileResult struct {
	Status         engine.Status  `json:"status"`
	File           string         `json:"file"`
	Findings       []Finding      `json:"findings"`
	Summary        engine.Summary `json:"summary"`
	DefinedSymbols int            `json:"defined_symbols"`
}

// Finding leaves out the keys that would be null, as HonestCode does.
type Finding struct {
	engine.Finding
	Owner    *string         `json:"owner,omitempty"`
	Evidence json.RawMessage `json:"evidence,omitempty"`
}

func (s *Session) verify(ctx context.Context, in FileArguments) (result FileResult, report *engine.Report, err error) {
	opts := s.Options
	opts.Dir = s.base()
	path := from(opts.Dir, in.FilePath)
	s.about.Store(&path)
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
	result = FileResult{report.Status, in.FilePath, []Finding{}, report.Summary, checked.Symbols}
	report.Files = []string{in.FilePath}
	for i := range report.Findings {
		f := &report.Findings[i]
		f.File = in.FilePath
		result.Findings = append(result.Findings, Finding{*f, f.Owner, f.Evidence})
	}
	return result, report, nil
}

type VerifyResult struct {
	FileResult
	Text string `json:"text"`
}

// VerifyFile checks a file, and gives the findings as text too.
func (s *Session) VerifyFile(ctx context.Context, in FileArguments) (*VerifyResult, error) {
	result, report, err := s.verify(ctx, in)
	if err != nil {
		return nil, err
	}
	return &VerifyResult{result, s.Render(report, false)}, nil
}

type ScanResult struct {
	FileResult
	Issues []Issue `json:"issues"`
}

// Issue is a finding in HonestCode's older format.
type Issue struct {
	Type       string            `json:"type"`
	Name       string            `json:"name"`
	Line       int               `json:"line"`
	Kind       string            `json:"kind"`
	Owner      *string           `json:"owner"`
	Evidence   json.RawMessage   `json:"evidence"`
	Confidence engine.Confidence `json:"confidence"`
	Action     string            `json:"action"`
	Message    string            `json:"message"`
	engine.InCell
}

// ScanFile checks a file, and gives the findings in HonestCode's older format too.
func (s *Session) ScanFile(ctx context.Context, in FileArguments) (*ScanResult, error) {
	result, report, err := s.verify(ctx, in)
	if err != nil {
		return nil, err
	}
	issues := make([]Issue, len(report.Findings))
	for i, f := range report.Findings {
		issues[i] = Issue{f.Kind, f.Symbol, f.Line, f.Kind, f.Owner, f.Evidence, f.Confidence, f.Action, f.Message, f.InCell}
		if f.Kind == "undefined_symbol" {
			issues[i].Type = "undefined_call"
		}
		if f.Evidence == nil {
			issues[i].Evidence = json.RawMessage("{}")
		}
	}
	return &ScanResult{result, issues}, nil
}

type SnippetArguments struct {
	Code string `json:"code"`
	ListArguments
}

type SnippetResult struct {
	Issues []TypeIssue `json:"issues"`
	Note   string      `json:"note"`
}

type TypeIssue struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Line    int    `json:"line"`
}

// snippetFile is the name under which a snippet is checked. Nothing is written there.
const snippetFile = "hc_snippet.py"

// ValidateTypes checks a snippet, in which undefined names are allowed.
func (s *Session) ValidateTypes(ctx context.Context, in SnippetArguments) (_ *SnippetResult, err error) {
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
	result := &SnippetResult{Issues: []TypeIssue{}, Note: "AST structural check complete"}
	for _, f := range report.Findings {
		var evidence struct{ Kind string }
		switch f.Kind {
		case "syntax_error":
			return nil, fmt.Errorf("%s (line %d)", f.Message, f.Line)
		case "wrong_call":
			evidence.Kind = "arg_count"
		case "type_misuse":
			// The tool has no word for the other operations, which are mismatches.
			if json.Unmarshal(f.Evidence, &evidence) != nil || !strings.HasPrefix(evidence.Kind, "non") {
				evidence.Kind = ""
			}
		case "invented_api", "suspicious_argument":
		default:
			continue
		}
		result.Issues = append(result.Issues, TypeIssue{cmp.Or(evidence.Kind, "type_mismatch"), f.Message, f.Line})
	}
	return result, nil
}
