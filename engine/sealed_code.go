package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/hc/hc/engine/internal/contract"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/extract/observe"
	"github.com/hc/hc/extract/project"
)

// codeSeal is what a contract with a query stores about the project, so that the work cannot change what the query sees.
type codeSeal struct {
	*project.Sealed
	// Rules has the text of each of the team's rules, by its file's name.
	Rules map[string]string `json:"rules"`
	// Python is the environment that was named at sealing, from the root if it lies there.
	Python         string `json:"python,omitempty"`
	HadEnvironment bool   `json:"had_environment"`
	// Installed says, of each declared dependency, whether it was installed.
	Installed map[string]bool `json:"installed,omitempty"`
	// Files holds those that were checked.
	Files []string `json:"files"`
}

// sealedCode is the project as a contract's queries see it.
type sealedCode struct {
	*Snapshot
	seal *codeSeal
}

func (o Options) openSealed(root string, environment []string, settings json.RawMessage) (contract.Code, error) {
	seal := &codeSeal{Sealed: project.NewSealed()}
	if settings != nil {
		seal = &codeSeal{Sealed: new(project.Sealed), Rules: map[string]string{}}
		if err := json.Unmarshal(settings, seal); err != nil {
			return nil, err
		}
	} else if o.Python != "" {
		seal.Python = o.absolute(o.Python)
		if rel, err := filepath.Rel(root, seal.Python); err == nil && filepath.IsLocal(rel) {
			seal.Python = "." + string(filepath.Separator) + rel
		}
	}
	o.Ledger, o.Root, o.Dir, o.Python, o.seal = string(o.ledger(root)), root, root, seal.Python, seal
	o.Getenv = func(name string) string { return observe.Lookup(environment, name) }
	snapshot, err := Open(o)
	return sealedCode{snapshot, seal}, err
}

func (c sealedCode) Query(ctx context.Context, statement string) (*sqldb.Result, error) {
	return c.db.Query(ctx, statement)
}

func (c sealedCode) Seal() (json.RawMessage, error) {
	c.seal.Installed = c.program.ReadSettings()
	c.seal.HadEnvironment = c.hasEnvironment()
	for _, file := range c.project.Files() {
		if !file.Excluded {
			c.seal.Files = append(c.seal.Files, file.Rel)
		}
	}
	return json.Marshal(c.seal)
}

func (c sealedCode) hasEnvironment() bool {
	return c.project.Context(filepath.Join(c.Root(), "module.py")).Env != nil
}

func (c sealedCode) Unchecked(ctx context.Context) (map[string]string, error) {
	result, err := c.Query(ctx, "SELECT file, status, reason FROM files")
	if err != nil {
		return nil, err
	}
	unchecked, listed := map[string]string{}, map[string]bool{}
	for _, row := range result.Rows {
		file, status := fmt.Sprint(row[0]), fmt.Sprint(row[1])
		if listed[file] = status != "excluded"; listed[file] && status != "ok" {
			unchecked[file] = fmt.Sprint(status, ": ", row[2])
		}
	}
	for _, file := range c.seal.Files {
		if !listed[file] && c.project.Exists(filepath.Join(c.Root(), file)) {
			unchecked[file] = "it is no longer taken for the project's code"
		}
	}
	// Any use of a declared package is excused while it is not installed.
	if len(c.seal.Installed) > 0 {
		for name, installed := range c.program.ReadSettings() {
			if !installed && c.seal.Installed[name] {
				unchecked["the package "+name] = "it is no longer installed, so its uses are not judged"
			}
		}
	}
	if c.seal.HadEnvironment && !c.hasEnvironment() {
		unchecked["the Python environment"] = "there is none, so third-party imports are not judged"
	}
	return unchecked, nil
}
