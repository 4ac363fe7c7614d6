package engine

import (
	"context"

	"github.com/hc/hc/engine/internal/questions"
)

// Dependencies is the answer of Deps.
type Dependencies struct {
	// PackagesLoaded names those that are installed, and so can be checked against.
	PackagesLoaded []string     `json:"packages_loaded"`
	TotalAPIs      int          `json:"total_apis"`
	Dependencies   []Dependency `json:"dependencies"`
}

// Dependency is an outside package that the project declares or imports.
type Dependency struct {
	Name string `json:"name"`
	// Status is "used", "not imported" or "undeclared".
	Status         string   `json:"status"`
	Installed      bool     `json:"installed"`
	Version        string   `json:"version,omitempty"`
	ImportNames    []string `json:"import_names"`
	Manifest       string   `json:"manifest,omitempty"`
	ImportingFiles int      `json:"importing_files"`
	FirstImport    string   `json:"first_import,omitempty"`
	APICount       int      `json:"api_count"`
	// DeclaredAs is its name as Manifest spells it.
	DeclaredAs string `json:"declared_as,omitempty"`
}

var depsQuestion = questions.Question{Name: "deps"}

// DepsSQL returns the query of Deps.
func (s *Snapshot) DepsSQL() (string, error) { return depsQuestion.SQL() }

// Deps returns the outside packages that the project declares or imports, by name.
func (s *Snapshot) Deps(ctx context.Context) (*Dependencies, error) {
	rows, err := questions.Ask[Dependency](ctx, s.internal(), depsQuestion)
	if err != nil {
		return nil, err
	}
	found := &Dependencies{PackagesLoaded: []string{}, Dependencies: rows}
	for _, row := range rows {
		if found.TotalAPIs += row.APICount; row.Installed {
			found.PackagesLoaded = append(found.PackagesLoaded, row.Name)
		}
	}
	return found, nil
}

// PackageAPIs is the answer of LoadPackage.
type PackageAPIs struct {
	Package  string   `json:"package"`
	APICount int      `json:"api_count"`
	APIs     []string `json:"apis"`
}

// LoadPackageSQL returns the query of LoadPackage.
func (s *Snapshot) LoadPackageSQL(name string) (string, error) {
	return sqlOf(questions.PackageAPIs(name))
}

// LoadPackage lists the public names of a module or installed distribution, from its source. An absent one has none.
func (s *Snapshot) LoadPackage(ctx context.Context, name string) (*PackageAPIs, error) {
	q, err := questions.PackageAPIs(name)
	if err != nil {
		return nil, err
	}
	rows, err := questions.Ask[struct {
		Qualname string `json:"qualname"`
	}](ctx, s.internal(), q)
	if err != nil {
		return nil, err
	}
	found := &PackageAPIs{Package: name, APICount: len(rows), APIs: make([]string, len(rows))}
	for i, row := range rows {
		found.APIs[i] = row.Qualname
	}
	return found, nil
}
