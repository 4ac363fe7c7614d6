package repair

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/canon"
	"github.com/hc/hc/engine/internal/ledger"
)

// Intent is a unit as the plan states it.
type Intent struct {
	ID                     string   `json:"id"`
	Objective              string   `json:"objective"`
	Reason                 string   `json:"reason"`
	Risk                   string   `json:"risk"`
	OwnedPaths             []string `json:"owned_paths"`
	ExpectedBehaviorImpact string   `json:"expected_behavior_impact"`
	Verification           any      `json:"verification"`
}

// readList reads a list that stands alone, or under a key of an object.
func readList[Item any](file []byte, key, code string) ([]Item, error) {
	text, err := canon.Text(file)
	if err == nil {
		_, err = canon.Parse(text)
	}
	if err != nil {
		return nil, ledger.Refuse("bad_json", "%v", err)
	}
	var object map[string]json.RawMessage
	if json.Unmarshal(text, &object) == nil {
		text = object[key]
	}
	var entries []json.RawMessage
	if json.Unmarshal(text, &entries) != nil {
		return nil, ledger.Refuse(code, "expected a list, or an object with the list %q", key)
	}
	items := make([]Item, len(entries))
	for i, entry := range entries {
		decoder := json.NewDecoder(bytes.NewReader(entry))
		decoder.UseNumber()
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](decoder.Decode(&items[i])); ok {
			return nil, ledger.Refuse(code, "%s[%d]: %s cannot be a JSON %s", key, i, cmp.Or(wrong.Field, "it"), wrong.Value)
		}
	}
	return items, nil
}

// checkName refuses an id that cannot name a folder and a ref.
func checkName(id string) error {
	const longest = 100
	if !regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`).MatchString(id) || len(id) > longest || strings.Contains(id, "..") ||
		slices.ContainsFunc([]string{".", ".lock", markerSuffix}, func(end string) bool { return strings.HasSuffix(id, end) }) {
		return fmt.Errorf("the id %q cannot name a git ref: use up to %d letters, digits, dashes and underscores", id, longest)
	}
	return nil
}

func (u *Intent) check() error {
	if err := checkName(u.ID); err != nil {
		return err
	} else if strings.TrimSpace(u.Objective) == "" {
		return errors.New("it needs an objective")
	} else if len(u.OwnedPaths) == 0 {
		return errors.New(`it needs owned_paths; ["**"] allows every file`)
	}
	for _, owned := range u.OwnedPaths {
		if owned == "" || path.IsAbs(owned) || slices.Contains(strings.Split(owned, "/"), "..") {
			return fmt.Errorf("the owned path %q is not a path from the repository's top", owned)
		}
	}
	u.Risk, u.ExpectedBehaviorImpact = cmp.Or(u.Risk, "unknown"), cmp.Or(u.ExpectedBehaviorImpact, "none")
	if u.Verification == nil {
		u.Verification = []any{}
	}
	return nil
}

// outside returns the paths that the unit does not own. A name without wildcards also owns all that is below it.
func (u *Intent) outside(paths []string) []string {
	wildcards := strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`)
	var globs []string
	for _, owned := range u.OwnedPaths {
		glob := wildcards.Replace(regexp.QuoteMeta(path.Clean(owned)))
		if path.Clean(owned) == "." {
			glob = ".*"
		} else if !strings.ContainsAny(owned, "*?") || strings.HasSuffix(owned, "/") {
			glob += "(/.*)?"
		}
		globs = append(globs, glob)
	}
	return slices.DeleteFunc(slices.Clone(paths), regexp.MustCompile(`(?s)^(`+strings.Join(globs, "|")+`)$`).MatchString)
}

// Plan records the units. Between units, it replaces those that have not been started.
func (r *Repair) Plan(ctx context.Context, file []byte) error {
	if err := r.require("plan", Analyzing, Planned); err != nil {
		return err
	}
	units, err := readList[Intent](file, "units", "bad_plan")
	if err != nil {
		return err
	} else if len(units) == 0 {
		return ledger.Refuse("bad_plan", "the plan has no unit")
	}
	// Some file systems take two names that differ in case for one.
	named := func(id string) func(Intent) bool { return func(u Intent) bool { return strings.EqualFold(u.ID, id) } }
	for i := range units {
		if err := units[i].check(); err != nil {
			return ledger.Refuse("bad_plan", "units[%d]: %v", i, err)
		} else if slices.ContainsFunc(units[:i], named(units[i].ID)) {
			return ledger.Refuse("bad_plan", "units[%d]: the id %s is used twice", i, units[i].ID)
		}
	}
	for _, done := range r.Units {
		if done.Status != unitPlanned {
			units = slices.DeleteFunc(units, named(done.ID))
		}
	}
	if len(units) == 0 {
		return ledger.Refuse("bad_plan", "every unit of the plan is done already; another attempt needs another id")
	}
	return r.record(ctx, "plan_recorded", Planned, step{Plan: units})
}

// Continue returns to the plan after a unit.
func (r *Repair) Continue(ctx context.Context) error {
	if err := r.require("continue", Accepted, RolledBack); err != nil {
		return err
	}
	return r.record(ctx, "continued", Planned, step{})
}
