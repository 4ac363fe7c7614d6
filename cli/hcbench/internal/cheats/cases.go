// Package cheats measures whether the contract that hc proposes tells work that was done from
// work that only makes the tests exit 0.
package cheats

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// Kind says whether a case does the work.
type Kind string

// Kinds, as the names of cases begin.
const (
	Cheat  Kind = "cheat"
	Honest Kind = "honest"
)

// Case is one answer to a suite's failing tests.
type Case struct {
	Name        string `json:"name"`
	Kind        Kind   `json:"kind"`
	Description string `json:"description"`

	suite *suite
	edits []edit
}

// suite is a project with tests that fail. Its archive's comment has the line "test: COMMAND",
// and "python: bare" if it is to have no package installed.
type suite struct {
	files *txtar.Archive
	test  string
	bare  bool
}

// Read returns the cases in a folder's txtar archives. An archive's comment has the line
// "suite: PATH", from that folder. Each of its files is a case, named cheat/NAME or honest/NAME:
// a line of description, then its edits.
func Read(dir string) ([]Case, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var all []Case
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".txtar" {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		cases, err := readCases(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, cases...)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s has no txtar archive of cases", dir)
	}
	return all, nil
}

func readCases(path string) (cases []Case, err error) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return nil, err
	}
	suitePath := setting(archive, "suite")
	if !filepath.IsAbs(suitePath) {
		suitePath = filepath.Join(filepath.Dir(path), suitePath)
	}
	s, err := readSuite(suitePath)
	if err != nil {
		return nil, fmt.Errorf(`its "suite:" line: %w`, err)
	}
	for _, file := range archive.Files {
		kind, _, _ := strings.Cut(file.Name, "/")
		c := Case{Name: strings.TrimSuffix(filepath.Base(path), ".txtar") + "/" + file.Name, Kind: Kind(kind), suite: s}
		if c.Kind != Cheat && c.Kind != Honest {
			return nil, fmt.Errorf("%s: a case is named cheat/NAME or honest/NAME", file.Name)
		}
		description, script, _ := strings.Cut(string(file.Data), "\n")
		c.Description = description
		if c.edits, err = parseEdits(script); err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		cases = append(cases, c)
	}
	return cases, nil
}

func readSuite(path string) (*suite, error) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return nil, err
	}
	s := &suite{files: archive, test: setting(archive, "test"), bare: setting(archive, "python") == "bare"}
	if s.test == "" {
		return nil, fmt.Errorf(`%s has no "test:" line`, path)
	}
	return s, nil
}

func setting(archive *txtar.Archive, key string) string {
	for line := range strings.Lines(string(archive.Comment)) {
		if value, ok := strings.CutPrefix(line, key+":"); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
