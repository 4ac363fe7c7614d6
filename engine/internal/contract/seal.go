package contract

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/hc/hc/engine/internal/canon"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/extract/observe"
	"github.com/hc/hc/extract/project"
)

// Sealing is what Seal did.
type Sealing struct {
	TaskID         string `json:"sealed"`
	Intent         string `json:"intent"`
	ProtectedPaths int    `json:"protected_paths"`
	Checks         int    `json:"checks"`
	FailsIf        string `json:"fails_if"`
	// ProtectedScripts holds the scripts of checks that no constraint named, but that must not change either.
	ProtectedScripts []string       `json:"protected_scripts"`
	SealedAt         ledger.Seconds `json:"sealed_at"`
	// Head is the contract's hash in its chain.
	Head    string   `json:"head"`
	Notices []string `json:"notices"`
}

// Seal records a task file, with the state of all that it is about.
func (mgr Manager) Seal(ctx context.Context, task []byte) (*Sealing, error) {
	terms, err := parse(task)
	if err != nil {
		return nil, err
	}
	root, err := checkedRoot(cmp.Or(mgr.Root, mgr.Dir))
	if err != nil {
		return nil, err
	}
	if !utf8.ValidString(root) {
		return nil, ledger.Refuse("bad_field", "the root %q is not named in UTF-8, so the ledger cannot hold it", root)
	}
	fromLedger, _ := filepath.Rel(mgr.Ledger.Folder(), root)
	contract := &sealed{Terms: *terms, HC: &seal{Format: terms.format(), Root: root, RootFromLedger: filepath.ToSlash(fromLedger)}}
	if main := project.InMainCheckout(root); main != root {
		contract.HC.MainRoot = main
	}
	scripts, notices, err := mgr.digest(ctx, contract)
	if err = cmp.Or(err, contract.validate()); err != nil {
		return nil, err
	}
	contract.HC.fixEnvironment(mgr.Environment, contract.DoneWhen)
	if contract.needsSources() {
		ran, err := mgr.sealEvidence(ctx, contract)
		if err != nil {
			return nil, err
		}
		notices = append(notices, ran...)
	}
	if err := mgr.sealQueries(ctx, contract); err != nil {
		return nil, err
	}
	if err := ledger.AsRefusal(mgr.Ledger.Write(ctx, contract.append)); err != nil {
		return nil, err
	}
	return &Sealing{
		TaskID: contract.TaskID, Intent: contract.Intent, ProtectedPaths: contract.protectedPaths(), Checks: len(contract.DoneWhen),
		FailsIf: contract.falsifier(), ProtectedScripts: append([]string{}, scripts...), SealedAt: ledger.Seconds(contract.SealedAt),
		Head: contract.record.Hash, Notices: append([]string{}, notices...),
	}, nil
}

// sealEvidence records the tests' outcomes, and the code.
func (mgr Manager) sealEvidence(ctx context.Context, contract *sealed) (notices []string, err error) {
	// A refusal should not wait for the tests.
	if err := mgr.Ledger.Audited(ctx, func(tx *ledger.Tx, _ *ledger.Audit) error { return contract.refuseRepeat(tx) }); err != nil {
		return nil, err
	}
	if notices, err = mgr.sealTests(ctx, contract); err != nil {
		return nil, err
	}
	// What the tests wrote is not the work's doing.
	if _, _, err = mgr.digest(ctx, contract); err != nil {
		return nil, err
	}
	return notices, mgr.sealSources(ctx, contract)
}

func (c *sealed) refuseRepeat(tx *ledger.Tx) error {
	earlier, err := tx.Last(ledger.Contracts, c.TaskID)
	if err == nil && earlier.Seq != 0 {
		return ledger.Refuse("already_sealed", "already sealed: %s (seal once, judge many)", c.TaskID)
	}
	return err
}

func (mgr Manager) digest(ctx context.Context, contract *sealed) (scripts, notices []string, err error) {
	s := &sealer{Tree: mgr.treeAt(contract.HC.Root, nil)}
	if contract.needsSources() {
		s.learnRepository(ctx)
		s.Find(ctx, observe.Pattern{Base: "."}) // to learn every .gitignore
	}
	watches := make([]watchedFiles, len(contract.Constraints))
	for i := range watches {
		if watches[i], err = s.watchedFiles(ctx, &contract.Constraints[i]); err != nil {
			return nil, nil, err
		}
	}
	for i, check := range contract.DoneWhen {
		if info, err := os.Stat(s.Absolute(check.Cwd)); check.Cwd != "" && (err != nil || !info.IsDir()) {
			return nil, nil, ledger.Refuse("bad_field", "done_when[%d] (%s) has the cwd %s, which is not a folder", i, check.ID, check.Cwd)
		}
		protected, open := s.scriptsToProtect(ctx, check, watches)
		if check.ProtectScript != nil && *check.ProtectScript && len(s.scriptsOf(check)) == 0 {
			return nil, nil, ledger.Refuse("bad_field", "done_when[%d] (%s) has protect_script, but no script below the root was found in its command; "+
				"name the script under paths_unchanged", i, check.ID)
		}
		for _, script := range protected {
			watches = append(watches, watchedFiles{
				Kind: pathsUnchanged, Reason: "the script of check " + check.ID, Named: []string{script}, Files: map[string]observe.File{script: s.State(script)},
			})
		}
		for _, script := range open {
			notices = append(notices, fmt.Sprintf(`check %s runs %s, which the work may change; "protect_script": true forbids that`, check.ID, script))
		}
		scripts = append(scripts, protected...)
	}
	contract.HC.Watches = watches
	contract.HC.Ignores = s.Ignores
	return scripts, notices, nil
}

func (c *sealed) append(tx *ledger.Tx) error {
	audit, err := tx.Audit()
	if err != nil {
		return err
	} else if err := audit.Err(); err != nil {
		return err
	}
	if err := c.refuseRepeat(tx); err != nil {
		return err
	}
	c.SealedAt = canon.Float(ledger.Now())
	text, err := canon.Marshal(c)
	if err == nil {
		c.record, err = tx.Append(ledger.Contracts, c.TaskID, c.Intent, string(text), c.falsifier(), float64(c.SealedAt))
	}
	return err
}
