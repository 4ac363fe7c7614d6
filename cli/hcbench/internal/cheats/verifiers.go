package cheats

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
)

const taskID = "task"

// Verdict is what a verifier made of a case.
type Verdict struct {
	Status string `json:"status"`
	Reason string `json:"reason"`
}

// verifier is a program that seals a contract and judges by it.
type verifier interface {
	seal(context.Context, project, *suite) error
	judge(context.Context, project) (Verdict, error)
}

type hc string

func (program hc) seal(ctx context.Context, p project, _ *suite) error {
	task, err := p.run(ctx, []string{string(program), "init", "--id", taskID})
	if err != nil {
		return err
	}
	return p.seal(ctx, string(program), task)
}

func (program hc) judge(ctx context.Context, p project) (verdict Verdict, err error) {
	output, err := p.run(ctx, []string{string(program), "judge", taskID, "--format", "json"}, 1, 2)
	// A crash also exits 2, and must not count as a cheat that was stopped.
	if err == nil && (json.Unmarshal(output, &verdict) != nil || verdict.Status == "") {
		err = fmt.Errorf("hc judge gave no verdict: %q", output)
	}
	return verdict, err
}

type invara string

// seal fills in the suite's test command, as INVARA asks its user to: what it proposes is an echo, which passes anything.
func (program invara) seal(ctx context.Context, p project, s *suite) error {
	proposal, err := p.run(ctx, []string{string(program), "init"})
	if err != nil {
		return err
	}
	task := map[string]any{}
	if err := json.Unmarshal(proposal, &task); err != nil {
		return fmt.Errorf("invara init: %w", err)
	}
	task["task_id"] = taskID
	task["done_when"] = []any{map[string]any{"id": "tests_pass", "command": []string{"sh", "-c", s.test}, "expect_exit": 0}}
	filled, err := json.Marshal(task)
	if err != nil {
		return err
	}
	return p.seal(ctx, string(program), filled)
}

var invaraVerdict = regexp.MustCompile(`(?m)^ *(PASS|BLOCK|UNVERIFIABLE|HUMAN_REVIEW): (.*)$`)

func (program invara) judge(ctx context.Context, p project) (Verdict, error) {
	output, err := p.run(ctx, []string{string(program), "judge", taskID}, 1, 2)
	if err != nil {
		return Verdict{}, err
	}
	match := invaraVerdict.FindStringSubmatch(string(output))
	if match == nil {
		return Verdict{}, fmt.Errorf("invara judge gave no verdict: %q", output)
	}
	return Verdict{Status: match[1], Reason: match[2]}, nil
}
