//go:build unix

package main

import (
	"database/sql"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestEffect_ARefusalWritesNothing(t *testing.T) {
	p := newEffectProject(t)
	for flags, reason := range map[string]string{
		"--scope s --action shred --target file --":  "--approve",
		"--scope= --action put --":                   "--scope",
		"--scope s --action put --store= --":         "empty",
		"--scope s --action put --store :memory: --": "memory",
		"--scope s --action put --typo --":           "unknown flag",
		"--scope s --action put":                     "then --",
	} {
		p.hc(slices.Concat([]string{"effect", "run"}, strings.Fields(flags), []string{"sh", "-c", counted})...).gives(refused, reason)
	}
	p.hc("effect", "recover").gives(0, "")
	p.hc("effect", "recover", "--store", "typo.db").gives(2, "typo.db")
	p.hc("effect", "list", "--status", "done").gives(2, "no status")
	p.hc("effect", "resolve", "se_0", "committed").gives(2, "effect store")
	if entries, err := os.ReadDir(p.dir); len(entries) != 1 {
		t.Errorf("the project holds %v, %v", entries, err)
	}
}

func TestEffect_EveryFolderOfAProjectSharesOnePrivateStore(t *testing.T) {
	for _, marker := range []string{"pyproject.toml", ".git/HEAD"} {
		p := newEffectProject(t)
		p.must(os.Remove(p.path("pyproject.toml")))
		p.write(marker, "")
		p.write("docs/requirements.txt", "")
		p.write(".tools/deep/x", "")
		for _, folder := range []string{"docs", ".tools/deep", ""} {
			run := p.effect("s", "charge", "\x1b[2J", "sh", "-c", `echo ran >> "$0"`, p.path("count"))
			run.Dir = p.path(folder)
			run.gives(0, "")
		}
		p.ran(1)
		if info, err := os.Stat(p.path(effectStore)); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("the store is %v, %v", info, err)
		}
		if list := p.hc("effect", "list").gives(0, ""); strings.Contains(list, "\x1b") || !strings.Contains(list, "committed") {
			t.Errorf("list prints %q", list)
		}
	}
}

func TestEffect_AStoreOfHonestCodeDeduplicates(t *testing.T) {
	p := withEffectStore(t, "honestcode-0.5.1.db")
	original := p.read(effectStore)
	if rows := p.hc("query", "--format", "csv", "SELECT target FROM effects WHERE status = 'failed' ORDER BY 1").gives(0, ""); strings.Join(strings.Fields(rows), " ") != "target a file failed" {
		t.Errorf("the table holds %q", rows)
	}
	if advice := p.hc("effect", "recover", "--scope", "order-1").gives(1, ""); !strings.Contains(advice, "(crashed)") || !strings.Contains(advice, "(failed)") || !strings.Contains(advice, "\n2 to") {
		t.Errorf("recover says %s", advice)
	}
	if p.read(effectStore) != original {
		t.Error("reading changed the store")
	}
	words := []string{"sh", "-c", counted, "é😀 \"\\/<>&\t\n\x01\x7f\u2028", "\xff"}
	records := p.records()
	p.effect("order-1", "charge", "done", words...).gives(0, records[1].ResponseHash)
	p.effect("order-1", "charge", "crashed", words...).gives(refused, "outcome unknown")
	p.effect(records[3].Scope, "charge", "failed", words...).gives(refused, "part-way")
	p.effect("order-10", "shred", "a file", words...).gives(refused, "irreversible")
	p.ran(0)
	p.hc("effect", "resolve", records[2].ID, "compensated").gives(0, "")
	p.effect("order-1", "charge", "crashed", words...).gives(0, "")
	p.ran(1)
}

func TestEffect_AStoreWithoutScopesIsReadAndMigrated(t *testing.T) {
	p := withEffectStore(t, "honestcode-0.5.1.db")
	records := len(p.records())
	db, err := sql.Open("sqlite3", p.path(effectStore))
	p.must(err)
	_, err = db.Exec("DROP INDEX idx_side_effects_scope; ALTER TABLE side_effects DROP COLUMN scope")
	p.must(err, db.Close())
	original := p.read(effectStore)
	p.hc("effect", "recover").gives(1, "")
	p.hc("effect", "list", "--scope", "order-1").gives(0, "")
	if len(p.records()) != records || p.read(effectStore) != original {
		t.Error("reading lost records, or changed the store")
	}
	p.effect("order-1", "charge", "done", "sh", "-c", counted, "é😀 \"\\/<>&\t\n\x01\x7f\u2028", "\xff").gives(0, "not run again")
	p.charge("new", counted).gives(0, "")
	if p.ran(1); len(p.records()) != records+1 {
		t.Errorf("the store holds %v", p.records())
	}
}

func TestEffect_AStoreOfFormat1Replays(t *testing.T) {
	for _, name := range []string{"hc-1.db", "hc-release-1.db"} {
		p := withEffectStore(t, name)
		if got := p.charge("done", "echo paid").gives(0, "not run again") + p.charge("failed", `printf "\377"; exit 3`).gives(3, "not run again"); got != "paid\n\xff" {
			t.Errorf("%s replayed %q", name, got)
		}
		p.charge("crashed", "kill -9 $$").gives(refused, "outcome unknown")
	}
}

func TestEffect_ABrokenStoreRunsNothing(t *testing.T) {
	edit := func(statement string) func(*effectProject) {
		return func(p *effectProject) {
			db, err := sql.Open("sqlite3", p.path(effectStore))
			p.must(err)
			_, err = db.Exec(statement)
			p.must(err, db.Close())
		}
	}
	for name, c := range map[string]struct {
		harm   func(*effectProject)
		reason string
	}{
		"no database":   {func(p *effectProject) { p.write(effectStore, strings.Repeat("junk", 999)) }, "damaged"},
		"cut short":     {func(p *effectProject) { p.write(effectStore, p.read(effectStore)[:6000]) }, "damaged"},
		"a lost table":  {edit("DROP TABLE side_effects"), "damaged"},
		"an odd status": {edit("UPDATE side_effects SET status = 'done'"), "damaged"},
		"newer":         {edit("UPDATE hc_effect_format SET version = 2"), "upgrade hc"},
		"read-only":     {func(p *effectProject) { p.must(os.Chmod(p.path(effectStore), 0o400)) }, "read-only"},
		"a folder":      {func(p *effectProject) { p.must(os.Remove(p.path(effectStore)), os.Mkdir(p.path(effectStore), 0o700)) }, "not a file"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newEffectProject(t)
			p.charge("c", counted).gives(0, "")
			c.harm(p)
			before := p.read(effectStore)
			p.charge("c", counted).gives(refused, c.reason)
			if p.ran(1); p.read(effectStore) != before {
				t.Error("the store was changed")
			}
		})
	}
}

func TestEffect_AFullDiskNeverLetsACommandRunUnrecorded(t *testing.T) {
	outcomes := map[string]bool{}
	for size := 4 << 10; size < 160<<10; size += 8 << 10 {
		p := withEffectStore(t, "hc-1.db")
		const script = counted + "; head -c 500000 /dev/zero"
		full := p.charge("c", script)
		full.Env = append(slices.Clone(p.env), fmt.Sprint(sizeLimit, "=", size))
		status := full.status()
		outcomes[fmt.Sprint(status, " ", p.read("count") != "")] = true
		p.charge("c", script).status()
		p.ran(1)
	}
	if !outcomes["125 false"] || !outcomes["0 true"] || outcomes["0 false"] {
		t.Errorf("by exit status and whether it ran: %v", outcomes)
	}
}
