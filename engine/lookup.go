package engine

import (
	"context"
	"slices"

	"github.com/hc/hc/engine/internal/questions"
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
	// Fields has those of a Django model, such as "title: CharField".
	Fields []string `json:"fields,omitempty"`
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

// CheckAPISQL returns the query of CheckAPI.
func (s *Snapshot) CheckAPISQL(api string) (string, error) { return sqlOf(questions.CheckAPI(api)) }

// CheckAPI says whether a dotted name exists in the standard library, an installed package or the project.
func (s *Snapshot) CheckAPI(ctx context.Context, api string) (*APICheck, error) {
	q, err := questions.CheckAPI(api)
	if err != nil {
		return nil, err
	}
	rows, err := questions.Ask[APICheck](ctx, s.internal(), q)
	if err != nil {
		return nil, err
	}
	check := &rows[0]
	check.API, check.Valid = api, check.Status != NameMissing
	check.Signatures, check.Suggestion = append([]string{}, check.Signatures...), append([]string{}, check.Suggestion...)
	return check, nil
}

// CheckSymbolSQL returns the query of CheckSymbol.
func (s *Snapshot) CheckSymbolSQL(symbol, file string) (string, error) {
	return sqlOf(questions.CheckSymbol(s.internal(), symbol, file))
}

// CheckSymbol says where the project defines a qualified or short name. With a file, the name is read as that file sees it.
func (s *Snapshot) CheckSymbol(ctx context.Context, symbol, file string) (*SymbolCheck, error) {
	q, err := questions.CheckSymbol(s.internal(), symbol, file)
	if err != nil {
		return nil, err
	}
	rows, err := questions.Ask[struct {
		SymbolDefinition
		Status         Existence `json:"status"`
		UnknownBecause string    `json:"unknown_because"`
		Suggestion     []string  `json:"suggestion"`
	}](ctx, s.internal(), q)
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
