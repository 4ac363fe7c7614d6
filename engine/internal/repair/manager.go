package repair

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/assure/manifest"
	"github.com/hc/hc/engine/internal/git"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/observe"
)

// Manager begins and opens repairs.
type Manager struct {
	Sessions assure.Manager
	// Options says how the code in copies of a repository is read.
	Options workspace.Options
}

// Repair is a session that this process has to itself until Close.
type Repair struct {
	*Progress
	Session *assure.Session
	// Notes says what was done beyond what was asked.
	Notes []string

	manager Manager
	git     *git.Writer
	sessionFolder
}

// Init begins a session at the commit that a repository has checked out. folder may be "".
func (mgr Manager) Init(ctx context.Context, m *manifest.Manifest, repository, folder string) (_ *Repair, err error) {
	if err := checkName(m.SessionID); err != nil {
		return nil, ledger.Refuse("bad_session_id", "%v", err)
	}
	r := &Repair{manager: mgr, Progress: &Progress{}}
	first, err := r.inspect(ctx, repository)
	if err != nil {
		return nil, err
	}
	if folder == "" {
		folder = first.Repository + ".invara-repair"
	}
	r.sessionFolder = sessionFolder{session: m.SessionID, repository: first.Repository, dir: filepath.Join(observe.Resolved(folder), m.SessionID)}
	if isWithin(first.Repository, r.dir) || isWithin(first.GitDir, r.dir) || isWithin(r.dir, first.Repository) {
		return nil, ledger.Refuse("workspace_inside_repository", "%s and the repository %s must lie apart", r.dir, first.Repository)
	}
	if err := r.lock(ctx); err != nil {
		return nil, err
	}
	r.git.Held = inheritable(r.held)
	defer func() {
		if err != nil {
			r.Close()
		}
	}()
	if err := r.requireNew(ctx); err != nil {
		return nil, err
	}
	// Until the session exists, the marker is the intent: init clears what an earlier one left half-made.
	if err := r.checkOut(ctx, r.baseline(), first.BaseCommit); err != nil {
		return nil, err
	}
	origin := assure.Origin{Kind: assure.KindRepair, SourceRoot: r.baseline(), TargetRoot: r.baseline()}
	if r.Session, err = mgr.Sessions.Create(ctx, m, origin, first.data()); err != nil {
		return nil, errors.Join(err, r.discard(r.baseline()))
	}
	if r.Progress, err = ProgressOf(r.Session); err != nil {
		return nil, err
	}
	return r, r.settle(ctx)
}

// inspect returns a session's first step, if the repository is fit for one.
func (r *Repair) inspect(ctx context.Context, dir string) (first step, err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return first, ledger.Refuse("not_a_repository", "%s is not a folder", dir)
	}
	var top string
	if r.git, top, err = git.OpenWriter(ctx, dir); errors.Is(err, git.ErrNoGit) || ctx.Err() != nil {
		return first, errors.Join(err, ctx.Err())
	} else if err != nil {
		return first, ledger.Refuse("not_a_repository", "%s: %v", dir, err)
	}
	first = step{Pending: anchoring, Repository: observe.Resolved(top), GitDir: observe.Resolved(r.git.Common)}
	if first.BaseCommit, err = r.git.Head(ctx, top); err != nil {
		return first, ledger.Refuse("not_a_repository", "%s has no commit to start from: %v", top, err)
	}
	dirty, err := r.git.Uncommitted(ctx, top)
	own := &observe.Tree{Root: first.Repository, Hidden: r.manager.Sessions.Ledger.OwnPaths(first.Repository)}
	own.Hidden = append(own.Hidden, own.Absolute(".invara"), own.Absolute(".runtime"))
	if dirty = slices.DeleteFunc(dirty, own.Hides); len(dirty) > 0 {
		return first, ledger.Refuse("dirty_tree", "commit or stash first, as a repair starts from HEAD: %s", some(dirty))
	}
	return first, err
}

func (r *Repair) requireNew(ctx context.Context) error {
	if _, err := r.manager.Sessions.Load(ctx, r.session); err == nil {
		return ledger.Refuse("session_exists", "there is already a session named %q in %s", r.session, r.manager.Sessions.Ledger)
	} else if !ledger.IsRefusal(err, "no_session") {
		return err
	}
	refs, err := r.git.Refs(ctx, r.ref(""))
	if len(refs) > 0 {
		return ledger.Refuse("session_exists", "the repository has refs below %s, from a session in another ledger; choose another session_id", r.ref(""))
	}
	return err
}

// Open waits briefly for any other process to leave a session, and then refuses with store_busy.
func (mgr Manager) Open(ctx context.Context, id string) (*Repair, error) {
	r := &Repair{manager: mgr}
	if err := r.load(ctx, id); err != nil {
		return nil, err
	}
	r.sessionFolder = sessionFolder{session: id, repository: r.Repository, dir: filepath.Dir(r.Session.SourceRoot)}
	if err := r.lock(ctx); err != nil {
		return nil, err
	}
	r.git = &git.Writer{Common: r.gitDir, Held: inheritable(r.held)}
	// Only the ledger knows where the lock is, and its last holder may have added to the session since.
	if err := r.load(ctx, id); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Repair) load(ctx context.Context, id string) (err error) {
	if r.Session, err = r.manager.Sessions.Load(ctx, id); err != nil {
		return err
	} else if r.Session.Kind != assure.KindRepair {
		return ledger.Refuse("invalid_transition", "session %s is not a repair; use hc assure", id)
	}
	r.Progress, err = ProgressOf(r.Session)
	return err
}

func (r *Repair) require(command string, states ...string) error {
	if r.pending != "" {
		return ledger.Refuse("invalid_transition", "session %s has an interrupted %s; run resume first", r.session, r.pending)
	}
	return r.Session.Require(command, states...)
}

func (r *Repair) record(ctx context.Context, event, state string, s step) error {
	return r.recordWith(ctx, event, state, s, assure.Change{})
}

func (r *Repair) recordWith(ctx context.Context, event, state string, s step, change assure.Change) error {
	change.Data = s.data()
	err := r.Session.Record(ctx, event, state, change)
	if err == nil {
		r.apply(s)
	}
	return err
}

// intend records a step, and carries it out.
func (r *Repair) intend(ctx context.Context, event, state string, s step) error {
	if err := r.record(ctx, event, state, s); err != nil {
		return err
	}
	return r.settle(ctx)
}

// settle carries out the pending step, and those that it leads to.
func (r *Repair) settle(ctx context.Context) (err error) {
	steps := map[string]func(context.Context) error{
		anchoring: r.anchor, starting: r.prepare, accepting: r.advance, keeping: r.keep, clearing: r.clear, finishing: r.publish,
	}
	for r.pending != "" && err == nil {
		carryOut := steps[r.pending]
		if carryOut == nil {
			return ledger.Refuse("invalid_transition", "session %s has a step, %q, that this hc does not know: upgrade hc", r.session, r.pending)
		}
		err = carryOut(ctx)
	}
	return err
}

func (r *Repair) anchor(ctx context.Context) error {
	if err := r.moveRef(ctx, r.ref("accepted"), "", r.BaseCommit, "accepted_moved"); err != nil {
		return err
	}
	return r.record(ctx, "repository_prepared", r.Session.State, step{})
}

func (r *Repair) ref(name string) string { return "refs/invara/repair/" + r.session + "/" + name }

// moveRef does nothing if the ref has been moved already, and refuses with the code if it is anywhere else than from.
func (r *Repair) moveRef(ctx context.Context, name, from, to, code string) error {
	refs, err := r.git.Refs(ctx, name)
	if err != nil || refs[name] == to {
		return err
	} else if refs[name] != from {
		return ledger.Refuse(code, "%s is at %q, and the session left it at %q", name, refs[name], from)
	}
	return r.git.MoveRef(ctx, name, from, to)
}

func (r *Repair) requireUnmoved(ctx context.Context) error {
	return r.moveRef(ctx, r.ref("accepted"), r.AcceptedCommit, r.AcceptedCommit, "accepted_moved")
}

func isWithin(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}

// some lists the first few paths.
func some(paths []string) string {
	const few = 5
	if len(paths) > few {
		paths = append(paths[:few:few], "and more")
	}
	return strings.Join(paths, ", ")
}
