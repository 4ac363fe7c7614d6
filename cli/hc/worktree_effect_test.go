//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// effectWorktrees returns a main checkout and two linked worktrees, whose effects all count in the first.
func effectWorktrees(t *testing.T) (main, one, two *effectProject) {
	repository := newRepository(t, "")
	in := func(p *contractProject) *effectProject {
		return &effectProject{t, p.dir, append(os.Environ(), "COUNT="+filepath.Join(repository.dir, "count"))}
	}
	return in(repository), in(repository.addWorktree("../one")), in(repository.addWorktree(".claude/worktrees/two"))
}

const countedInMain = `echo ran >> "$COUNT"; echo receipt`

// chargeApart leaves a record in the worktree's own store.
func (p *effectProject) chargeApart(target, script string) *effectProcess {
	c := p.charge(target, script)
	c.Args = append([]string{"hc", "effect", "--store", effectStore}, c.Args[2:]...)
	return c
}

func TestWorktree_AnEffectRunsOnceInAllOfThem(t *testing.T) {
	main, one, two := effectWorktrees(t)
	var racers []*effectProcess
	for _, p := range []*effectProject{one, two, main, one, two} {
		racers = append(racers, p.charge("x", countedInMain).start())
	}
	for _, racer := range racers {
		racer.status()
	}
	for _, p := range []*effectProject{one, two, main} {
		if got := p.charge("x", countedInMain).gives(0, "hc:"); got != "receipt\n" || len(p.records()) != 1 {
			t.Errorf("in %s the repeat printed %q, of %d records", p.dir, got, len(p.records()))
		}
	}
	main.ran(1)
}

func TestWorktree_AStoreOfItsOwnStillCountsAndOutlivesIt(t *testing.T) {
	main, one, two := effectWorktrees(t)
	one.chargeApart("x", countedInMain).gives(0, "")
	if rows := two.hc("query", "SELECT target, status FROM effects").gives(0, ""); !strings.Contains(rows, "committed") || len(main.records()) != 1 {
		t.Errorf("the other worktrees do not see the record: %s", rows)
	}
	two.charge("x", countedInMain).gives(0, "hc:")
	main.must(exec.Command("git", "-C", main.dir, "worktree", "remove", "--force", one.dir).Run())
	if got := main.charge("x", countedInMain).gives(0, "hc:"); got != "receipt\n" {
		t.Errorf("the repeat printed %q", got)
	}
	main.ran(1)
}

func TestWorktree_AnUnknownOutcomeInItsOwnStoreIsResolvedFromAnother(t *testing.T) {
	main, one, two := effectWorktrees(t)
	const dies = countedInMain + `; test -e survive || kill -9 $$`
	one.chargeApart("x", dies).gives(137, "")
	two.write("survive", "")
	two.charge("x", dies).gives(refused, "unknown")
	two.hc("effect", "recover").gives(1, "")
	main.hc("effect", "resolve", main.records()[0].ID, "compensated").gives(0, "")
	main.ran(1)
	two.charge("x", dies).gives(0, "")
	one.charge("x", dies).gives(0, "hc:")
	one.hc("effect", "recover").gives(0, "")
	main.ran(2)
}

func TestWorktree_ADamagedStoreOfItsOwnStopsTheEffect(t *testing.T) {
	main, one, _ := effectWorktrees(t)
	one.write(effectStore, strings.Repeat("no database\n", 100))
	main.charge("x", countedInMain).gives(refused, one.dir)
	main.ran(0)
}

func TestWorktree_ThoseOfABareRepositoryShareAStore(t *testing.T) {
	main, _, _ := effectWorktrees(t)
	main.must(commandIn(main.dir, "sh", "-ec", "git clone -q --bare . ../bare; cd ../bare; git worktree add -q ../left; git worktree add -q ../right").Run())
	for _, folder := range []string{"../left", "../right"} {
		(&effectProject{t, main.path(folder), main.env}).charge("x", countedInMain).gives(0, "")
	}
	main.ran(1)
}
