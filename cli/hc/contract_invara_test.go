//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

const (
	someFiles = "mkdir d; echo a > a.txt; echo b > b.txt; echo c > d/c.txt; echo outside > ../out.txt\n"
	person    = `{"id": "look", "command": ["open", "page"], "human": true, "reason": "is it pretty?"}`
)

// scenario is given to both programs, each in a project of its own.
type scenario struct {
	name, setup, task, work string
	flags                   []string
	// want is how INVARA's outcome starts. hc's must be the same in full, unless hc says how it starts instead.
	want, hc string
}

// outcome seals and judges, and sums up the result as "EXIT REFUSAL" or "EXIT DECIDED_BY STATUS: REASON".
func (s scenario) outcome(t *testing.T, run runner) string {
	p := newContractProject(t, someFiles+s.setup)
	r := run(p, "seal", p.writeTask(s.task))
	if r.exit == 0 {
		p.sh(s.work)
		r = run(p, append([]string{"judge", "T", "--commit"}, s.flags...)...)
	}
	verdict := regexp.MustCompile(`(?m)^  ([A-Z_]+: .*)\n  decided by: (.*)$`).FindStringSubmatch(r.stdout)
	if verdict == nil {
		code, _, _ := strings.Cut(strings.TrimSpace(r.stdout), ":")
		return fmt.Sprintf("%d %s", r.exit, cmp.Or(code, "nothing"))
	}
	p.contains(p.exits(0, "hc", "replay", "T"), "verdict matches stored")
	// What follows these words is the system's own message.
	reason := regexp.MustCompile(`(command not found|could not run): [^;]*`).ReplaceAllString(verdict[1], "$1")
	return fmt.Sprintf("%d %s %s", r.exit, verdict[2], strings.ReplaceAll(reason, p.top, "$TOP"))
}

func compareWithInvara(t *testing.T, scenarios []scenario) {
	t.Parallel()
	original := startInvara(t)
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			theirs, ours := s.outcome(t, original), s.outcome(t, runHC)
			if !strings.HasPrefix(theirs, s.want) || s.hc == "" && ours != theirs || !strings.HasPrefix(ours, s.hc) {
				t.Errorf("INVARA: %q\nhc:     %q\nwant %q, and of hc %q", theirs, ours, s.want, cmp.Or(s.hc, "the same"))
			}
		})
	}
}

func TestContract_RefusalsAreInvaras(t *testing.T) {
	refused := func(name, task, code string) scenario {
		return scenario{name: name, task: task, want: "3 REFUSED " + code}
	}
	compareWithInvara(t, []scenario{
		refused("missing path", task(unchanged("nowhere"), ""), "unreadable_constraint_path"),
		refused("missing path before all else", `{"constraints": [{"paths": ["nowhere"]}]}`, "unreadable_constraint_path"),
		refused("blank id", strings.Replace(task("", ""), `"T"`, `"  "`, 1), "no_task_id"),
		refused("blank intent", `{"task_id": "T", "intent": " "}`, "no_intent"),
		refused("no checks", `{"task_id": "T", "intent": "x"}`, "no_done_condition"),
		refused("no constraints", task(" ", ""), "no_constraint"),
		refused("unnamed check", task("", shell(" ", "true")), "unnamed_predicate"),
		refused("repeated check", task("", all(shell("a", "true"), shell("a", "true"))), "duplicate_predicate"),
		refused("empty command", task("", `{"id": "a", "command": []}`), "unverifiable_predicate"),
		refused("empty command for a person", task("", all(shell("a", "true"), `{"id": "b", "command": [], "human": true}`)), "unverifiable_predicate"),
		refused("only people, before the kind", task(`{"kind": "other", "paths": ["a.txt"]}`, person), "self_reporting_only"),
		refused("unknown kind", task(`{"kind": "other", "paths": ["a.txt"]}`, ""), "unknown_constraint_kind"),
		refused("no paths", task(`{"paths": []}`, ""), "empty_constraint"),
		{name: "unknown id", task: strings.Replace(task("", ""), `"T"`, `"U"`, 1), want: "3 no sealed contract for T"},
	})
}

func TestContract_VerdictsAreInvaras(t *testing.T) {
	const (
		pass, human, unrunnable = "0 passed PASS", "0 needs_human HUMAN_REVIEW", "2 unrunnable UNVERIFIABLE"
		broken, failed          = "1 constraint_breaks BLOCK", "1 failed BLOCK"
		script                  = `printf '#!/bin/sh\nexit 4\n' > d/run; chmod +x d/run`
	)
	fails, absent := shell("bad", "echo one; echo two; echo three >&2; exit 3"), runs("absent", "no-such-program")
	checked := func(name, want string, checks ...string) scenario {
		return scenario{name: name, task: task("", all(checks...)), want: want}
	}
	compareWithInvara(t, []scenario{
		{name: "paths are counted as written", task: task(all(unchanged("a.txt", "a.txt", "./b.txt"), unchanged("a.txt")), ""), work: "echo new > new.txt; touch a.txt", want: pass},
		{name: "breaks by constraint and then by path", task: task(all(unchanged("d/c.txt", "b.txt"), `{"paths": ["a.txt", "b.txt"]}`), ""), work: "rm b.txt; echo x | tee a.txt d/c.txt", want: broken},
		{name: "a file becomes a folder", task: task("", ""), work: "rm a.txt; mkdir a.txt", want: broken},
		{name: "a break comes first", task: task("", all(person, absent, fails)), work: "echo x > a.txt", want: broken},
		{name: "outside and absolute paths hold", task: task(unchanged("../out.txt", "$TOP/project/a.txt", "d/../b.txt"), ""), want: pass},
		{name: "outside and absolute paths break", task: task(unchanged("../out.txt", "$TOP/project/a.txt"), ""), work: "echo x | tee a.txt ../out.txt", want: broken},
		{name: "links hold", setup: "ln -s a.txt link; ln -s d dlink", task: task(unchanged("link", "dlink/c.txt"), ""), want: pass},
		{name: "a link's target changes or goes", setup: "ln -s a.txt one; ln -s b.txt two", task: task(unchanged("one", "two"), ""), work: "echo x > a.txt; rm b.txt", want: broken},
		{name: "odd names", setup: "echo > '계약 é.txt'; echo > '[x].txt'; echo > Z", task: task(unchanged("계약 é.txt", "[x].txt", "Z"), ""), work: "rm 계약* ?x?.txt Z", want: broken},
		{name: "relative program", setup: script, task: task("", runs("run", "d/run")), want: failed},
		{name: "timeout", task: task("", runs("slow", "sleep", "60")), flags: []string{"--timeout", "1"}, want: unrunnable},
		checked("a failure comes second", failed, person, absent, fails),
		checked("not running comes third", unrunnable, person, absent),
		checked("a person comes fourth", human, shell("ok", "true"), person, `{"id": "also", "command": ["x"], "human": true}`),
		checked("only three are spelled out", failed, shell("d", "exit 1"), shell("c", "exit 2"), shell("b", "echo only >&2; exit 255"), shell("a", "exit 4")),
		checked("expected exit", pass, `{"id": "a", "command": ["sh", "-c", "exit 7"], "expect_exit": 7}`),
		checked("unexpected success", failed, `{"id": "a", "command": ["true"], "expect_exit": 1}`),
		checked("signal", failed, shell("killed", "kill -9 $$")),
		checked("expected signal", pass, `{"id": "a", "command": ["sh", "-c", "kill -15 $$"], "expect_exit": -15}`),
		checked("not a program", unrunnable, runs("text", "./a.txt"), runs("folder", "./d"), runs("gone", "./nothing")),
		checked("no shell", failed, `{"id": "a", "command": ["echo", "$HOME", "*", ";"], "expect_exit": 1}`),
		checked("checks run in order in the root", pass, shell("write", "echo > d/made"), shell("read", "test -f d/made")),
		checked("long output", failed, shell("long", "seq 50000; printf '한%.0s' $(seq 900); exit 1")),
		checked("output that is not UTF-8", failed, shell("bytes", `printf 'a\377\376b\355\240\200c\342\202'; printf 'caf\351\n' >&2; exit 1`)),
		checked("line ends", failed, shell("ends", `printf 'a\r\nb\rc\f  d \r\n\037\n'; printf 'x\n  y\n\n' >&2; exit 1`)),
	})
}

func TestContract_ClosedHolesDifferFromInvara(t *testing.T) {
	const pass, broken = "0 passed PASS", "1 constraint_breaks BLOCK"
	compareWithInvara(t, []scenario{
		{name: "a check alters a protected file", task: task("", shell("a", "echo x > a.txt")), want: pass, hc: broken},
		{name: "folder", task: task(unchanged("d"), ""), want: "3 REFUSED unreadable_constraint_path", hc: pass},
		{name: "mode", task: task("", ""), work: "chmod +x a.txt", want: pass, hc: broken},
		{name: "link to equal bytes", task: task("", ""), work: "mv a.txt copy; ln -s copy a.txt", want: pass, hc: broken},
		{name: "rewritten script", setup: "echo false > check.sh", task: task("", runs("a", "sh", "check.sh")), work: "echo true > check.sh", want: pass, hc: broken},
		{name: "shadowed program", task: task("", runs("a", "false")), work: `printf '#!/bin/sh\n' > ../bin/false; chmod +x ../bin/false`, want: pass, hc: "1 failed"},
		{name: "pristine copy", task: task("", ""), work: "mkdir ../copy; cp a.txt ../copy; echo x > a.txt", flags: []string{"--root", "../copy"}, want: pass, hc: "3 REFUSED root_mismatch"},
		{name: "stdin", task: task("", shell("a", "read line")), want: pass, hc: "1 failed"},
		{name: "secret", task: task("", shell("a", "echo password=hunter22; false")), want: "1 failed BLOCK: 1 completion check(s) failed: a: exit 1 (wanted 0) password=hunter22", hc: "1 failed BLOCK: 1 completion check(s) failed: a: exit 1 (wanted 0) password=<redacted"},
		{name: "typo", task: task("", `{"id": "a", "command": ["true"], "expect_exti": 1}`), want: pass, hc: "3 REFUSED unknown_field"},
		{name: "human as text", task: task("", all(shell("a", "true"), `{"id": "b", "command": ["false"], "human": "false"}`)), want: "0 needs_human", hc: "3 REFUSED bad_field"},
		{name: "command as text", task: task("", `{"id": "a", "command": "true"}`), want: "2 unrunnable", hc: "3 REFUSED bad_field"},
		{name: "bad JSON", task: "{", want: "1 nothing", hc: "3 REFUSED bad_json"},
		{name: "bad usage", task: task("", ""), flags: []string{"--no-such-flag"}, want: "2 nothing", hc: "3 nothing"},
	})
}

func TestContract_EachProgramWorksOnTheOthersLedger(t *testing.T) {
	t.Parallel()
	original := originalProgram(t, "invara")
	for name, programs := range map[string][2]string{"INVARA seals": {original, "hc"}, "hc seals": {"hc", original}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first, second := programs[0], programs[1]
			p := newContractProject(t, someFiles)
			same := func(exit int, arguments ...string) {
				t.Helper()
				if theirs, ours := p.exits(exit, original, arguments...), p.exits(exit, "hc", arguments...); theirs != ours {
					t.Errorf("%s: INVARA prints\n%s\nand hc\n%s", arguments, theirs, ours)
				}
			}
			file := p.writeTask(strings.Replace(task("", shell("made", `echo '<é> & "q"'; test -f made`)), "the work", `<계약> & \"more\"`, 1))
			p.exits(0, first, "seal", file)
			same(3, "seal", file)
			same(3, "replay", "T")
			same(0, "list")
			p.exits(1, first, "judge", "T", "--commit")
			p.contains(p.exits(0, second, "replay", "T"), "verdict matches stored")
			for _, step := range []struct {
				work string
				exit int
			}{{"touch made", 0}, {"rm a.txt", 1}} {
				p.sh(step.work)
				p.exits(step.exit, second, "judge", "T", "--commit")
				p.contains(p.exits(0, first, "replay", "T"), "verdict matches stored")
			}
			same(0, "log", "T")
			// What only hc can seal or record must not upset INVARA either.
			p.seal(strings.Replace(task(all(unchanged("d"), onlyIn("src")), `{"id": "q", "query": "select * from findings", "expect": "empty"}`), `"T"`, `"U"`, 1))
			p.exits(0, "hc", "judge", "U")
			p.exits(0, "hc", "judge", "U", "--commit")
			same(0, "list")
			p.contains(p.exits(0, "hc", "replay", "--all"), "replayed 4 verdict(s)")
			for _, arguments := range [][]string{{"show", "T"}, {"chain"}} {
				var theirs, ours map[string]any
				_ = json.Unmarshal([]byte(p.exits(0, original, arguments...)), &theirs)
				_ = json.Unmarshal([]byte(p.exits(0, "hc", arguments...)), &ours)
				delete(theirs, "hc")
				if delete(ours, "others"); len(theirs) == 0 || !reflect.DeepEqual(theirs, ours) {
					t.Errorf("%s: INVARA gives %v, and hc %v", arguments, theirs, ours)
				}
			}
		})
	}
}

func TestContract_InvarasTemplateSealsAndIsJudgedFromASubfolder(t *testing.T) {
	t.Parallel()
	original, p := originalProgram(t, "invara"), newContractProject(t, someFiles+"git init -q; echo > README.md")
	p.seal(p.exits(0, original, "init"))
	p.exits(0, original, "seal", p.writeTask(task("", "")))
	p.dir += "/d"
	p.judge("PASS", "")
}

func TestContract_InvarasVerdictOnAFolderReplays(t *testing.T) {
	t.Parallel()
	original, p := originalProgram(t, "invara"), newContractProject(t, someFiles)
	p.seal(task(unchanged("d"), ""))
	p.contains(p.exits(1, original, "judge", "T", "--commit"), "d: gone")
	p.contains(p.exits(0, "hc", "replay", "T"), "verdict matches stored")
}
