//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hc/hc/engine/guard"
)

func TestEffect_RacingProcessesRunAnEffectOnce(t *testing.T) {
	p := newEffectProject(t)
	// The first race also creates the store, and the second is for a retry.
	for round := 1; round <= 2; round++ {
		var racers []*effectProcess
		for range 32 {
			racers = append(racers, p.charge("c", counted+"; sleep 0.05; echo paid").start())
		}
		for _, racer := range racers {
			status := racer.status()
			if (status != 0 || racer.stdout.String() != "paid\n") && (status != refused || !strings.Contains(racer.stderr.String(), "not run:")) {
				t.Errorf("a racer exited %d with %q and %q", status, &racer.stdout, &racer.stderr)
			}
		}
		p.ran(round)
		p.hc("effect", "resolve", p.records()[0].ID, "compensated").gives(0, "")
	}
}

func TestEffect_AKillAtAnyMomentNeverRunsAnEffectTwice(t *testing.T) {
	p, random, wanted := newEffectProject(t), rand.New(rand.NewPCG(1, 2)), 40
	if *long {
		wanted = 1000
	}
	span, outcomes := 30*time.Millisecond, map[string]int{}
	for i, kills := 0, 0; kills < wanted; i++ {
		target := fmt.Sprintf("<%d>", i)
		script := "echo '" + target + "' >> count; echo paid"
		victim := p.charge(target, script).start()
		time.Sleep(time.Duration(random.Int64N(int64(span))))
		// Half of the kills take the command too; the rest leave it an orphan.
		_ = syscall.Kill(victim.Process.Pid*(1-i%2*2), syscall.SIGKILL)
		killed := victim.status() == -1
		// The span follows the machine's speed, so that kills reach to the end of a run.
		if !killed {
			span = span * 85 / 100
		} else {
			span, kills = span*103/100, kills+1
		}
		retry := p.charge(target, script)
		status, runs, outcome := retry.status(), strings.Count(p.read("count"), target), "before the claim"
		switch {
		case status == refused && runs <= 1 && strings.Contains(retry.stderr.String(), "outcome unknown"):
			outcome = fmt.Sprintf("outcome unknown, ran %d", runs)
		case status != 0 || runs != 1 || retry.stdout.String() != "paid\n":
			t.Fatalf("%s ran %d times; its retry exited %d with %q and %q", target, runs, status, &retry.stdout, &retry.stderr)
		case retry.stderr.Len() > 0:
			outcome = "after the record"
		}
		if killed {
			outcomes[outcome]++
		}
	}
	t.Log(outcomes)
	unknown := outcomes["outcome unknown, ran 0"] + outcomes["outcome unknown, ran 1"]
	if got := len(p.records("--status", "executing")); got != unknown || *long && len(outcomes) < 4 {
		t.Errorf("%d effects are unfinished after these kills: %v", got, outcomes)
	}
}

func TestEffect_ACrashStaysUnknownUntilItIsResolved(t *testing.T) {
	p := newEffectProject(t)
	const script = counted + "; test -e calm || kill -9 $PPID"
	// Even an action that is safe to repeat waits for a verdict.
	run := func() *effectProcess { return p.effect("s", "put", "t", "sh", "-c", script) }
	run().gives(-1, "")
	p.write("calm", "")
	run().gives(refused, "outcome unknown")
	id := p.records()[0].ID
	if advice := p.hc("effect", "recover").gives(1, ""); !strings.Contains(advice, id) {
		t.Errorf("recover says %q", advice)
	}
	p.hc("effect", "resolve", id, "pending").gives(2, "use committed")
	p.hc("effect", "resolve", id, "committed").gives(0, "")
	run().gives(0, "no output to replay")
	p.hc("effect", "recover").gives(0, "")
	p.ran(1)
	p.hc("effect", "resolve", id, "compensated").gives(0, "")
	run().gives(0, "")
	p.ran(2)
}

func TestEffect_ALateProcessLeavesTheNewerAttemptAlone(t *testing.T) {
	p := newEffectProject(t)
	const script = "if test -e count; then echo new; else " + counted + "; read line; echo old; fi"
	late := p.charge("c", script)
	stdin, err := late.StdinPipe()
	p.must(err)
	late.start()
	p.awaitRun()
	p.charge("c", script).gives(refused, fmt.Sprint("still running in process ", late.Process.Pid))
	p.hc("effect", "resolve", p.records()[0].ID, "compensated").gives(0, "still running")
	p.charge("c", script).gives(0, "")
	p.must(stdin.Close())
	late.gives(refused, "claimed again")
	if got := p.charge("c", script).gives(0, "not run again"); got != "new\n" {
		t.Errorf("replayed %q", got)
	}
}

func TestEffect_SignalsReachTheCommandAndLeaveItsOutcomeUnknown(t *testing.T) {
	for _, c := range []struct {
		signal syscall.Signal
		trap   string
		status int
	}{{syscall.SIGTERM, "", 143}, {syscall.SIGINT, "", 130}, {syscall.SIGINT, "trap 'exit 1' INT; ", 1}} {
		p := newEffectProject(t)
		script := c.trap + counted + "; while test -e count; do sleep 0.02; done"
		run := p.charge("c", script).start()
		p.awaitRun()
		p.must(run.Process.Signal(c.signal))
		run.gives(c.status, "outcome unknown")
		p.charge("c", script).gives(refused, "outcome unknown")
		p.ran(1)
	}
}

func TestEffect_ARepeatReplaysBytesAndStatus(t *testing.T) {
	p := newEffectProject(t)
	for i, action := range []string{"charge", "put"} {
		for _, notice := range []string{"warned", "not run again"} {
			if got := p.effect("s", action, "t", "sh", "-c", counted+`; printf 'a\0\377'; echo warned >&2; exit 3`).gives(3, notice); got != "a\x00\xff" {
				t.Errorf("printed %q", got)
			}
		}
		p.ran(i + 1)
	}
	const flood = "head -c 3000000 /dev/zero"
	if live, replayed := p.charge("c", flood).gives(0, "cut short"), p.charge("c", flood).gives(0, "cut short"); len(live) != 3000000 || len(replayed) != guard.MaxStdout {
		t.Errorf("printed %d bytes, then %d", len(live), len(replayed))
	}
}

func TestEffect_AClosedStdoutStopsNothing(t *testing.T) {
	p := newEffectProject(t)
	reader, writer, err := os.Pipe()
	p.must(err, reader.Close())
	const script = "echo a; sleep 0.05; echo b; " + counted
	for _, notice := range []string{"", "not run again"} {
		run := p.charge("c", script)
		run.Stdout = writer
		run.gives(0, notice)
	}
	p.must(writer.Close())
	if got := p.charge("c", script).gives(0, ""); got != "a\nb\n" {
		t.Errorf("replayed %q", got)
	}
	p.ran(1)
}

func TestEffect_ACommandThatCannotStartMayBeRetried(t *testing.T) {
	p := newEffectProject(t)
	run := func() *effectProcess { return p.effect("s", "charge", "t", "./pay") }
	run().gives(127, "cannot start")
	p.write("pay", "#!/bin/sh\n"+counted)
	run().gives(126, "cannot start")
	if records := p.records(); len(records) > 0 {
		t.Errorf("recorded %+v", records)
	}
	p.must(os.Chmod(p.path("pay"), 0o700))
	run().gives(0, "")
	p.must(os.Remove(p.path("pay")))
	run().gives(0, "not run again")
	p.ran(1)
}
