//go:build unix

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// acknowledged returns the hash of the verdict that a judge said it recorded, or "".
func acknowledged(output string) string {
	_, head, _ := strings.Cut(output, "\n  recorded\n  head: ")
	return strings.TrimSpace(head)
}

// killJudge kills a judge after a delay, which runs from its start or else from the end of its check.
func (s *ledger) killJudge(delay time.Duration, afterCheck bool) (head string, killed bool) {
	var output bytes.Buffer
	marker := s.dir + "/checked"
	s.must(os.RemoveAll(marker))
	command := s.process("judge", "t", "--commit")
	command.Stdout, command.Stderr = &output, &output
	s.must(command.Start())
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	for _, err := os.Stat(marker); afterCheck && err != nil && len(exited) == 0; _, err = os.Stat(marker) {
		time.Sleep(100 * time.Microsecond)
	}
	time.Sleep(delay)
	_ = command.Process.Kill() // it may have exited
	if err := <-exited; err != nil && command.ProcessState.Exited() {
		s.Fatalf("a judge after a killed one: %v\n%s", err, &output)
	}
	return acknowledged(output.String()), !command.ProcessState.Exited()
}

func TestLedger_KilledJudgesLoseNoAcknowledgedVerdict(t *testing.T) {
	s, random, wanted := newLedger(t), rand.New(rand.NewPCG(5, 0)), 12
	if *long {
		wanted = 200
	}
	s.seal("t", "touch", "checked")
	var heads []string
	kills, withLog := 0, 0
	// The span of the delays follows the machine's speed, so that most judges die and some finish.
	spans := map[bool]float64{false: 80e6, true: 30e6}
	for round := 0; kills < wanted || len(heads) == 0; round++ {
		// The write is a small part of a run, so most kills aim at it.
		afterCheck := round%4 != 0
		head, killed := s.killJudge(time.Duration(random.Float64()*spans[afterCheck]), afterCheck)
		if head != "" {
			heads = append(heads, head)
		}
		if killed {
			kills, spans[afterCheck] = kills+1, spans[afterCheck]*1.05
			if log, err := os.Stat(s.path + "-wal"); err == nil && log.Size() > 0 {
				withLog++
			}
		} else {
			spans[afterCheck] *= 0.85
		}
		// In the other rounds, recovering is left to the next judge.
		if round%3 == 0 {
			s.sound(heads...)
		}
	}
	stored := s.sound(heads...).Counts["verdict"]
	s.hc(0, "every verdict matches", "replay", "--all")
	t.Logf("%d kills, %d of which left a log; %d verdicts acknowledged, %d stored", kills, withLog, len(heads), stored)
}

// together runs 16 processes at once, and returns their outputs by exit status.
func (s *ledger) together(arguments func(i int) []string) map[int][]string {
	var group sync.WaitGroup
	var mu sync.Mutex
	outputs := map[int][]string{}
	for i := range 16 {
		command := s.process(arguments(i)...)
		group.Go(func() {
			status, output := finish(command)
			mu.Lock()
			defer mu.Unlock()
			outputs[status] = append(outputs[status], output)
		})
	}
	group.Wait()
	return outputs
}

func TestLedger_SixteenJudgesMakeOneChain(t *testing.T) {
	// INVARA's file is not yet in WAL mode, and has none of hc's tables.
	s := copyOfLedger(t, "invara-0.3.0")
	s.write("요금표 é.txt", "10\n")
	var heads []string
	for range 2 {
		outputs := s.together(func(int) []string { return []string{"judge", "passes", "--commit"} })
		if len(outputs[0]) != 16 {
			t.Fatal(outputs)
		}
		for _, output := range outputs[0] {
			heads = append(heads, acknowledged(output))
		}
	}
	slices.Sort(heads)
	if stored := s.sound(heads...).Counts["verdict"]; stored != 8+32 || len(slices.Compact(heads)) != 32 {
		t.Errorf("%d verdicts, with the heads %q", stored, heads)
	}
}

func TestLedger_SixteenFirstSealsSealEachIDOnce(t *testing.T) {
	s := newLedger(t)
	var tasks []string
	for i := range 8 {
		tasks = append(tasks, s.task(fmt.Sprint("t", i), "true"))
	}
	outputs := s.together(func(i int) []string { return []string{"seal", tasks[i/2]} })
	if len(outputs[0]) != 8 || strings.Count(strings.Join(outputs[3], ""), "already sealed") != 8 || s.sound().Counts["contract"] != 8 {
		t.Error(outputs)
	}
}

func (s *ledger) withRoom(bytes int, arguments ...string) (status int, output string) {
	command := s.process(arguments...)
	command.Env = append(os.Environ(), fmt.Sprint(sizeLimit, "=", bytes))
	return finish(command)
}

func TestLedger_AFullDiskNeverGivesAFalseRecorded(t *testing.T) {
	// Each verdict is larger than SQLite's index of its log, so the room can end in the index, the log or the file.
	s := newLedger(t)
	s.seal("t", "true")
	s.write("wide.json", `{"task_id": "wide", "intent": "i", "constraints": [{"paths": ["kept.txt"], "reason": "`+strings.Repeat("r", 20_000)+`"}],
		"done_when": [{"id": "check", "command": ["true"]}]}`)
	s.hc(0, "sealed", "seal", s.dir+"/wide.json")
	s.write("kept.txt", "changed")
	var heads []string
	failures := 0
	for _, kib := range []int{0, 1, 31, 33, 50, 70, 100, 100, 100, 130, 200, 200, 200, 10_000} {
		status, output := s.withRoom(kib<<10, "judge", "wide", "--commit")
		if head := acknowledged(output); head != "" && status == 1 {
			heads = append(heads, head)
		} else if failures++; status != 3 || !strings.Contains(output, "BLOCK, was not recorded") {
			t.Fatalf("with %d KiB: status %d: %.500s", kib, status, output)
		}
		// Opening the ledger with room to spare would empty the log, which must sometimes stay.
		if kib != 100 {
			if stored := s.sound(heads...).Counts["verdict"]; stored != len(heads) {
				t.Fatalf("with %d KiB: %d verdicts acknowledged, %d stored", kib, len(heads), stored)
			}
		}
	}
	if failures < 5 || len(heads) < 2 {
		t.Errorf("%d judges failed and %d did not", failures, len(heads))
	}
	if status, output := s.withRoom(0, "chain", "--head", heads[0]); status != 0 {
		t.Errorf("a full disk cannot be read: %s", output)
	}
}

func TestLedger_AFirstSealOnAFullDiskCanBeRepeated(t *testing.T) {
	for _, kib := range []int{0, 1, 5, 33} {
		s := newLedger(t)
		if status, output := s.withRoom(kib<<10, "seal", s.task("t", "true")); status != 3 || strings.Contains(output, "sealed t") {
			t.Fatalf("with %d KiB: status %d: %s", kib, status, output)
		}
		s.seal("t", "true")
		s.sound()
	}
}
