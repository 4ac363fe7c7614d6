package workspace

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/hc/hc/engine/internal/catalog"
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
	// Build is the hc that sealed. Digests has those of Files, by which another build can find what they held.
	Build   string            `json:"build,omitempty"`
	Digests map[string]string `json:"digests,omitempty"`
}

// teamRules returns the seal's rules in place of the project's. A seal that has none yet takes the project's in.
func (s *codeSeal) teamRules(p *project.Project) ([]catalog.TeamRule, error) {
	if s != nil && s.Rules != nil {
		return catalog.TeamRulesFrom(s.Rules), nil
	}
	rules, err := catalog.ReadTeamRules(p)
	if err == nil && s != nil {
		s.Rules = map[string]string{}
		for _, rule := range rules {
			s.Rules[rule.Name+".sql"] = rule.Text
		}
	}
	return rules, err
}

// SealedCode is the project as a contract's queries see it.
type SealedCode struct {
	*Snapshot
	seal *codeSeal
	// unread has, by file, why a query so far could not read it whole.
	unread map[string]string
}

// OpenSealed reads the project with no cache: under the settings that Seal gave, or under its own if they are nil.
func (o Options) OpenSealed(root string, environment []string, settings json.RawMessage) (SealedCode, error) {
	seal := &codeSeal{Sealed: project.NewSealed()}
	if settings != nil {
		seal = &codeSeal{Sealed: new(project.Sealed), Rules: map[string]string{}}
		if err := json.Unmarshal(settings, seal); err != nil {
			return SealedCode{}, err
		}
	} else if o.Python != "" {
		seal.Python = o.Absolute(o.Python)
		if rel, err := filepath.Rel(root, seal.Python); err == nil && filepath.IsLocal(rel) {
			seal.Python = "." + string(filepath.Separator) + rel
		}
	}
	o.Ledger, o.Root, o.Dir, o.Python, o.seal = string(o.FindLedger(root)), root, root, seal.Python, seal
	o.Getenv = func(name string) string { return observe.Lookup(environment, name) }
	snapshot, err := OpenSnapshot(o)
	return SealedCode{snapshot, seal, map[string]string{}}, err
}

// Seal returns every setting that decides what the tables see and excuse.
func (c SealedCode) Seal() (json.RawMessage, error) {
	c.seal.Installed = c.Workspace().Program.ReadSettings()
	c.seal.HadEnvironment = c.hasEnvironment()
	c.seal.Build, c.seal.Digests = thisBuild(), map[string]string{}
	for _, file := range c.Workspace().Project.Files() {
		if !file.Excluded {
			c.seal.Files = append(c.seal.Files, file.Rel)
			if file.Problem != "" {
				continue
			}
			if content, err := c.Workspace().Project.Read(file.Path); err == nil {
				c.seal.Digests[file.Rel] = digestOf(content)
			}
		}
	}
	return json.Marshal(c.seal)
}

func (c SealedCode) hasEnvironment() bool {
	return c.Workspace().Project.Context(filepath.Join(c.Root(), "module.py")).Env != nil
}

// Query runs a contract's statement.
func (c SealedCode) Query(ctx context.Context, statement string) (*sqldb.Result, error) {
	result, err := c.Snapshot.Query(ctx, statement)
	if err != nil {
		return nil, err
	}
	for _, file := range result.Unread {
		c.unread[file.File] = file.Reason
	}
	return result, nil
}

// Unchecked returns, by name, why each file is missing from the tables.
func (c SealedCode) Unchecked(ctx context.Context) (map[string]string, error) {
	result, err := c.Query(ctx, "SELECT file, status, reason FROM files")
	if err != nil {
		return nil, err
	}
	unchecked, listed := maps.Clone(c.unread), map[string]bool{}
	for _, row := range result.Rows {
		file, status := fmt.Sprint(row[0]), fmt.Sprint(row[1])
		if listed[file] = status != "excluded"; listed[file] && status != "ok" {
			unchecked[file] = fmt.Sprint(status, ": ", row[2])
		}
	}
	for _, file := range c.seal.Files {
		if !listed[file] && c.Workspace().Project.Exists(filepath.Join(c.Root(), file)) {
			unchecked[file] = "it is no longer taken for the project's code"
		}
	}
	// Any use of a declared package is excused while it is not installed.
	if len(c.seal.Installed) > 0 {
		for name, installed := range c.Workspace().Program.ReadSettings() {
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
