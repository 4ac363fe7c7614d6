package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/hc/hc/engine"
)

// Matches writes one line for each match, as grep does, with the symbol around it.
func Matches(found *engine.Matches) string {
	const longest = 300
	var p page
	for _, match := range found.Matches {
		place, text := match.Place(match.File, match.Line), []rune(strings.ReplaceAll(strings.TrimSpace(match.Text), "\t", " "))
		if match.Capture != "" {
			first, _, goesOn := strings.Cut(match.Match, "\n")
			if goesOn {
				first += " …"
			}
			place, text = fmt.Sprint(place, ":", match.Col), []rune("@"+match.Capture+" "+strings.ReplaceAll(first, "\t", " "))
		}
		if len(text) > longest {
			text = append(text[:longest], '…')
		}
		within := ""
		if match.Symbol != nil {
			within = "  [" + *match.Symbol + "]"
		}
		p.line("%s", Escape(fmt.Sprintf("%s: %s%s", place, string(text), within)))
	}
	label := "not searched"
	if found.Engine == "tree-sitter" {
		label = "not searched in full"
	}
	for _, skipped := range found.NotSearched {
		p.line("%s: %s: %s", label, Escape(skipped.File), Escape(skipped.Reason))
	}
	switch {
	case found.NoFile:
		p.line("no Python file matches the glob; its paths start at the project's root")
	case found.Count == 0:
		p.line("no line matches")
	case found.LeftOut > 0:
		p.line("%d more left out; raise --limit or narrow the search", found.LeftOut)
	}
	return p.String()
}

// SimilarPairs writes each pair on two lines, after its similarity.
func SimilarPairs(found *engine.SimilarPairs) string {
	var p page
	side := func(f engine.FunctionSpan) string {
		return Escape(fmt.Sprintf("%s-%d  %s", f.Place(f.File, f.Lines[0]), cmp.Or(f.CellLine, f.Lines[0])+f.Lines[1]-f.Lines[0], f.Name))
	}
	for _, pair := range found.Pairs {
		p.line("%.3f  %s\n       %s", pair.Similarity, side(pair.A), side(pair.B))
	}
	switch {
	case found.Count == 0:
		p.line("no similar functions")
	case found.Truncated:
		p.line("there are more; raise --limit or --threshold")
	}
	return p.String()
}

func (p *page) existence(name string, status engine.Existence, missing, unknownBecause string) {
	switch status {
	case engine.NameExists:
		p.line("✓ %s exists", Escape(name))
	case engine.NameMissing:
		p.line("✗ %s %s", Escape(name), Escape(missing))
	default:
		p.line("? %s was not found, but may exist at run time (%s)", Escape(name), Escape(unknownBecause))
	}
}

// given writes a labelled value, unless it is empty.
func (p *page) given(label, value string) {
	if value != "" {
		p.line("  %s: %s", label, Escape(value))
	}
}

// APICheck writes whether an API exists, and what is known of it.
func APICheck(check *engine.APICheck) string {
	var p page
	missing := "does not exist: " + check.Reason
	if check.Owner != "" {
		missing = "does not exist in " + check.Owner
	}
	p.existence(check.API, check.Status, missing, check.UnknownBecause)
	p.given(check.Kind, check.Qualname)
	for _, signature := range check.Signatures {
		p.given("signature", signature)
	}
	for _, field := range check.Fields {
		p.given("field", field)
	}
	p.given("defined at", check.DefinedAt)
	p.given("installed", check.Installed)
	p.given("advice", check.Advice)
	p.given("did you mean", strings.Join(check.Suggestion, ", "))
	return p.String()
}

// SymbolCheck writes whether a symbol is defined, and each definition.
func SymbolCheck(check *engine.SymbolCheck) string {
	var p page
	p.existence(check.Symbol, check.Status, "is not defined in "+cmp.Or(check.File, "the project"), check.UnknownBecause)
	var rows [][]string
	for _, definition := range check.Definitions {
		rows = append(rows, []string{definition.Kind, Escape(definition.Qualname), Escape(cmp.Or(definition.DefinedAt, definition.File))})
	}
	p.columns("  ", rows)
	p.given("did you mean", strings.Join(check.Suggestion, ", "))
	return p.String()
}

// Dependencies writes a table of the packages.
func Dependencies(found *engine.Dependencies) string {
	if len(found.Dependencies) == 0 {
		return "no package is declared or imported\n"
	}
	rows := [][]string{{"package", "version", "status", "declared in", "files", "first import", "import names"}}
	for _, d := range found.Dependencies {
		version := "not installed"
		if d.Installed {
			version = cmp.Or(d.Version, "installed")
		}
		row := []string{d.Name, version, d.Status, cmp.Or(d.Manifest, "-"), strconv.Itoa(d.ImportingFiles), cmp.Or(d.FirstImport, "-"), strings.Join(d.ImportNames, ", ")}
		for i, cell := range row {
			row[i] = Escape(cell)
		}
		rows = append(rows, row)
	}
	var p page
	p.columns("", rows)
	p.line("%d of %d installed, with %d public names", len(found.PackagesLoaded), len(found.Dependencies), found.TotalAPIs)
	return p.String()
}

// PackageAPIs writes one name on each line.
func PackageAPIs(found *engine.PackageAPIs) string {
	var p page
	for _, name := range found.APIs {
		p.line("%s", Escape(name))
	}
	if found.APICount == 0 {
		p.line("%s is not installed, or has no public name that can be read", Escape(found.Package))
	}
	return p.String()
}
