package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/queries"
)

// Existence says what is known of a name.
type Existence string

// What can be known of a name.
const (
	NameExists  Existence = "exists"
	NameMissing Existence = "missing"
	// NameUnknown is not spelt out where it was sought, but may be there at run time.
	NameUnknown Existence = "unknown"
)

// APICheck is the answer of CheckAPI.
type APICheck struct {
	API string `json:"api"`
	// Valid is false only when Status is NameMissing.
	Valid          bool      `json:"valid"`
	Status         Existence `json:"status"`
	Reason         string    `json:"reason,omitempty"`
	UnknownBecause string    `json:"unknown_because,omitempty"`
	// Owner is the start of the name that does exist, when the whole was not found.
	Owner      string   `json:"owner,omitempty"`
	Qualname   string   `json:"qualname,omitempty"`
	Kind       string   `json:"kind,omitempty"`
	Origin     string   `json:"origin,omitempty"`
	DefinedAt  string   `json:"defined_at,omitempty"`
	Signatures []string `json:"signatures"`
	Installed  string   `json:"installed,omitempty"`
	Advice     string   `json:"advice,omitempty"`
	Suggestion []string `json:"suggestion"`
}

// SymbolCheck is the answer of CheckSymbol.
type SymbolCheck struct {
	Symbol string `json:"symbol"`
	// Defined is false only when Status is NameMissing.
	Defined        bool      `json:"defined"`
	Status         Existence `json:"status"`
	UnknownBecause string    `json:"unknown_because,omitempty"`
	// Location is that of the first definition; nil if it has none in the project.
	Location    *SymbolLocation    `json:"location"`
	File        string             `json:"file,omitempty"`
	Definitions []SymbolDefinition `json:"definitions"`
	Suggestion  []string           `json:"suggestion"`
}

// SymbolLocation is a line of the project.
type SymbolLocation struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// SymbolDefinition is one meaning of a name. Its location is where the project defines, imports or inherits it.
type SymbolDefinition struct {
	Qualname string `json:"qualname"`
	Kind     string `json:"kind"`
	SymbolLocation
	DefinedAt string `json:"defined_at,omitempty"`
}

// maxNameBytes bounds the parts that one look-up follows.
const maxNameBytes = 1000

// cleanName accepts a name as it is written in a call.
func cleanName(name string) (string, error) {
	switch name = strings.TrimSuffix(strings.TrimSpace(name), "()"); {
	case name == "":
		return "", errors.New("the name is empty")
	case len(name) > maxNameBytes:
		return "", fmt.Errorf("the name is longer than %d bytes", maxNameBytes)
	}
	return name, nil
}

// CheckAPISQL returns the query of CheckAPI.
func (s *Snapshot) CheckAPISQL(api string) (string, error) {
	name, err := cleanName(api)
	if err != nil {
		return "", err
	}
	return queries.Question("check_api", queries.Arguments{"api": name})
}

// CheckAPI says whether a dotted name exists in the standard library, an installed package or the project.
func (s *Snapshot) CheckAPI(ctx context.Context, api string) (*APICheck, error) {
	name, err := cleanName(api)
	if err != nil {
		return nil, err
	}
	rows, err := ask[APICheck](ctx, s, "check_api", queries.Arguments{"api": name})
	if err != nil {
		return nil, err
	}
	check := &rows[0]
	check.API, check.Valid = api, check.Status != NameMissing
	check.Signatures, check.Suggestion = append([]string{}, check.Signatures...), append([]string{}, check.Suggestion...)
	return check, nil
}

func (s *Snapshot) symbolArguments(symbol, file string) (queries.Arguments, error) {
	name, err := cleanName(symbol)
	if err == nil && file != "" {
		file, err = s.projectFile(file)
	}
	return queries.Arguments{"symbol": name, "file": file}, err
}

// projectFile finds a path, given from the working directory or else from the root, among the project's files.
func (s *Snapshot) projectFile(path string) (rel string, err error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	folder, _ := filepath.EvalSymlinks(filepath.Dir(absolute))
	files := s.project.Files()
	for _, candidate := range []string{absolute, filepath.Join(folder, filepath.Base(absolute)), filepath.Join(s.Root(), path)} {
		if i := slices.IndexFunc(files, func(file project.File) bool { return file.Path == candidate }); i >= 0 {
			return files[i].Rel, nil
		}
	}
	return "", fmt.Errorf("File not found: %s (among the Python files of %s)", path, s.Root()) //nolint:staticcheck // HonestCode's words
}

// CheckSymbolSQL returns the query of CheckSymbol.
func (s *Snapshot) CheckSymbolSQL(symbol, file string) (string, error) {
	arguments, err := s.symbolArguments(symbol, file)
	if err != nil {
		return "", err
	}
	return queries.Question("check_symbol", arguments)
}

// CheckSymbol says where the project defines a qualified or short name. With a file, the name is read as that file sees it.
func (s *Snapshot) CheckSymbol(ctx context.Context, symbol, file string) (*SymbolCheck, error) {
	arguments, err := s.symbolArguments(symbol, file)
	if err != nil {
		return nil, err
	}
	rows, err := ask[struct {
		SymbolDefinition
		Status         Existence `json:"status"`
		UnknownBecause string    `json:"unknown_because"`
		Suggestion     []string  `json:"suggestion"`
	}](ctx, s, "check_symbol", arguments)
	if err != nil {
		return nil, err
	}
	first := rows[0]
	check := &SymbolCheck{
		Symbol: symbol, Defined: first.Status != NameMissing, Status: first.Status, UnknownBecause: first.UnknownBecause,
		File: file, Definitions: []SymbolDefinition{}, Suggestion: append([]string{}, first.Suggestion...),
	}
	if first.File != "" {
		check.Location = &first.SymbolLocation
	}
	for _, row := range rows {
		if row.Status == NameExists {
			check.Definitions = append(check.Definitions, row.SymbolDefinition)
		}
	}
	check.Definitions = slices.Compact(check.Definitions)
	return check, nil
}
