package questions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// SymbolError says that a name means no symbol, or several.
type SymbolError struct {
	Name      string
	Ambiguous bool
	// Candidates holds what an ambiguous name may mean, or the symbols near to an unknown one.
	Candidates []string
}

func (e *SymbolError) Error() string {
	const most = 8
	list := strings.Join(e.Candidates[:min(most, len(e.Candidates))], ", ")
	if len(e.Candidates) > most {
		list += fmt.Sprintf(" and %d more", len(e.Candidates)-most)
	}
	switch {
	case e.Ambiguous:
		return fmt.Sprintf("Symbol is ambiguous: %s may be %s", e.Name, list)
	case list != "":
		return fmt.Sprintf("Symbol not found in project: %s (did you mean %s?)", e.Name, list)
	default:
		return "Symbol not found in project: " + e.Name
	}
}

const longestSymbol = 1000

type symbolMatch struct {
	Qualname  string `json:"qualname"`
	InProject bool   `json:"in_project"`
}

// dotted reads a name that is written as an entry point or a call: pkg.mod:main, Cart.total().
func dotted(name string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSpace(name), "()"), ":", ".")
}

// findSymbol returns the one qualified name that a name means, or a *SymbolError.
func findSymbol(ctx context.Context, s *workspace.Snapshot, name string) (string, error) {
	if dotted(name) == "" || len(name) > longestSymbol {
		return "", fmt.Errorf("a symbol must have from 1 to %d bytes; got %d", longestSymbol, len(name))
	}
	s.DB().Prefetch(schema.Edges, "source", "target")
	meanings, err := meaningsOf(ctx, s, dotted(name))
	switch {
	case err != nil:
		return "", err
	case len(meanings) == 1:
		return meanings[0], nil
	case len(meanings) > 1:
		return "", &SymbolError{Name: name, Ambiguous: true, Candidates: meanings}
	}
	all, err := Ask[symbolMatch](ctx, s, Question{Name: "find_symbol_near"})
	if err != nil {
		return "", err
	}
	qualnames := make([]string, len(all))
	for i, each := range all {
		qualnames[i] = each.Qualname
	}
	return "", &SymbolError{Name: name, Candidates: resolve.NearSymbols(dotted(name), qualnames)}
}

// meaningsOf takes a name as qualified, as a suffix in the project, as code would import it, and last as a suffix outside.
func meaningsOf(ctx context.Context, s *workspace.Snapshot, name string) ([]string, error) {
	own, outside, err := symbolsEndingIn(ctx, s, name)
	dot := strings.LastIndexByte(name, '.')
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(own, name), slices.Contains(outside, name) && (dot >= 0 || len(own) == 0):
		return []string{name}, nil
	case len(own) > 0:
		return own, nil
	}
	spellings := []string{name, "builtins." + name}
	if dot > 0 {
		// The name may be that of an inherited member.
		owners, _, err := symbolsEndingIn(ctx, s, name[:dot])
		if err != nil {
			return nil, err
		}
		for _, owner := range owners {
			spellings = append(spellings, owner+name[dot:])
		}
	}
	var found []string
	err = s.Use(ctx, func(w *workspace.Workspace) error {
		for _, spelling := range spellings {
			found = append(found, w.Program.Definitions(spelling)...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if slices.Sort(found); len(found) > 0 {
		return slices.Compact(found), nil
	}
	return outside, nil
}

func symbolsEndingIn(ctx context.Context, s *workspace.Snapshot, name string) (own, outside []string, err error) {
	last := name[strings.LastIndexByte(name, '.')+1:]
	matches, err := Ask[symbolMatch](ctx, s, Question{"find_symbol", queries.Arguments{
		"symbol": name, "name": last, "private": strings.HasPrefix(last, "__") && !strings.HasSuffix(last, "__"),
	}})
	for _, match := range matches {
		if match.InProject {
			own = append(own, match.Qualname)
		} else {
			outside = append(outside, match.Qualname)
		}
	}
	return own, outside, err
}
