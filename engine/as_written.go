package engine

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/questions"
	"github.com/hc/hc/queries"
)

// These answer by the text of one file, as HonestCode does, where the other questions follow imports.

// DefinedIn says whether a file itself defines a qualified name, or the end of one. A file that is not there defines nothing.
func (s *Snapshot) DefinedIn(ctx context.Context, symbol, file string) (*SymbolCheck, error) {
	check := &SymbolCheck{Symbol: symbol, Status: NameMissing, File: file, Definitions: []SymbolDefinition{}, Suggestion: []string{}}
	found, err := questions.ProjectFile(s.internal(), file)
	if err != nil {
		return check, nil //nolint:nilerr // see above
	}
	q := questions.Question{Name: "defined_in", Arguments: queries.Arguments{"symbol": symbol, "file": found.Rel}}
	if check.Definitions, err = questions.Ask[SymbolDefinition](ctx, s.internal(), q); err != nil {
		return nil, err
	}
	if len(check.Definitions) > 0 {
		check.Defined, check.Status, check.Location = true, NameExists, &check.Definitions[0].SymbolLocation
	}
	return check, nil
}

var receiverText = regexp.MustCompile(`([\pL_][\pL\pN_]*\.)*$`)

// CalleesAsWritten names a graph's callees as the code spells them, such as self.save, and adds the calls that
// lead nowhere known. One from another module is also listed under its qualified name.
func (s *Snapshot) CalleesAsWritten(ctx context.Context, graph *CallGraph) ([]Callee, error) {
	resolved := map[string]Callee{}
	for _, callee := range graph.Callees {
		resolved[callee.Callee] = callee
	}
	byName := maps.Clone(resolved)
	for _, home := range graph.Definitions {
		uses, err := questions.Ask[struct {
			Name   string `json:"name"`
			Target string `json:"target"`
			IsCall bool   `json:"is_call"`
			Before string `json:"preceding_text"`
		}](ctx, s.internal(), questions.Question{Name: "written_uses", Arguments: queries.Arguments{"symbol": graph.Symbol, "file": home.File}})
		if err != nil {
			return nil, err
		}
		for _, use := range uses {
			callee, known := resolved[use.Target]
			if !known && !use.IsCall {
				continue
			} else if !known {
				callee = Callee{Defined: []Definition{}, Kinds: []string{"call"}, ByName: use.Target == ""}
			}
			if strings.HasPrefix(use.Target, "builtins.") || len(callee.Defined) > 0 && callee.Defined[0].File == home.File {
				delete(byName, use.Target)
			}
			callee.Callee = receiverText.FindString(use.Before) + use.Name
			byName[callee.Callee] = callee
		}
	}
	return append([]Callee{}, slices.SortedFunc(maps.Values(byName), func(a, b Callee) int { return strings.Compare(a.Callee, b.Callee) })...), nil
}
