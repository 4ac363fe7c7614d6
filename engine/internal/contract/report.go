package contract

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/page"
	"github.com/hc/hc/extract/observe"
)

// Page is the report on one contract.
type Page struct {
	TaskID string `json:"task_id"`
	// Status is that of the latest verdict, or "unjudged".
	Status string `json:"status"`
	// Path is set if the page was saved, and HTML if it was not.
	Path    string   `json:"path,omitempty"`
	HTML    string   `json:"html,omitempty"`
	Notices []string `json:"notices"`
}

// reportData is all that the ledger knows of one contract at one moment.
type reportData struct {
	contract *sealed
	log      *Log
	audit    *ledger.Audit
	// latest is nil if the contract was never judged, and replay also if the verdict cannot be replayed.
	latest *recorded
	replay *Replay
}

func (mgr Manager) gatherReport(ctx context.Context, id string) (*reportData, error) {
	d := &reportData{}
	err := mgr.Ledger.Audited(ctx, func(tx *ledger.Tx, audit *ledger.Audit) (err error) {
		d.audit = audit
		if d.contract, err = findContract(tx, id); err != nil {
			return err
		}
		if d.log, err = readLog(tx, id); err == nil && len(d.log.Verdicts) > 0 {
			d.latest, err = latestVerdict(tx, id)
		}
		return err
	})
	if err != nil || d.latest == nil || d.latest.seen.Current == nil {
		return d, err
	}
	replays, err := mgr.replay(ctx, []*recorded{d.latest})
	if err == nil {
		d.replay = &replays[0]
	}
	return d, err
}

func (d *reportData) newPage() *Page {
	p := &Page{TaskID: d.contract.TaskID, Status: "unjudged", Notices: []string{}}
	if d.latest != nil {
		p.Status = d.latest.Status
	}
	if d.isContradicted() {
		p.Notices = append(p.Notices, "the stored verdict does not follow from its evidence, which gives "+d.replay.Status)
	}
	return p
}

func (d *reportData) isContradicted() bool { return d.replay != nil && !d.replay.Matches }

// Page makes the report on a contract, from the ledger alone. It refuses a damaged one.
func (mgr Manager) Page(ctx context.Context, id string) (*Page, error) {
	d, err := mgr.gatherReport(ctx, id)
	if err != nil {
		return nil, err
	}
	p := d.newPage()
	p.HTML = d.document()
	return p, nil
}

// SavePage writes the report to an absolute path, or beside the ledger if that is "".
func (mgr Manager) SavePage(ctx context.Context, id, path string) (*Page, error) {
	d, err := mgr.gatherReport(ctx, id)
	if err != nil {
		return nil, err
	}
	p := d.newPage()
	p.Path = cmp.Or(path, filepath.Join(mgr.Ledger.Folder(), page.FileName("report", id)))
	// A link is followed only if the user named it: the work could have left one beside the ledger.
	target := p.Path
	if path != "" {
		target = observe.Resolved(path)
	}
	if slices.Contains(ledger.Ledger(observe.Resolved(string(mgr.Ledger))).Files(), target) {
		return nil, fmt.Errorf("cannot write %s: it is part of the ledger", p.Path)
	}
	if mgr.countsAsChange(d.contract, target) {
		p.Notices = append(p.Notices, "the contract watches "+p.Path+"; move the page away before judging again")
	}
	return p, page.Save(target, d.document())
}

func (mgr Manager) countsAsChange(contract *sealed, path string) bool {
	root, err := mgr.rootOf(contract)
	if err != nil || contract.HC == nil {
		return false
	}
	file, err := filepath.Rel(root, path)
	tree := mgr.treeAt(root, contract.HC.Ignores)
	if file = filepath.ToSlash(file); err != nil || !filepath.IsLocal(file) || tree.Hides(file) || tree.IsIgnored(file) {
		return false
	}
	return slices.ContainsFunc(contract.HC.Watches, func(w watchedFiles) bool { return covers(w.Patterns, file) && !w.allows(file) })
}
