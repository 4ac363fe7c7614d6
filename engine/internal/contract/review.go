package contract

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hc/hc/engine/internal/ledger"
)

// signsID stands, in a review, for all that needs a person without being a check.
const signsID = "signs"

// Review is a person's decision on a check that deferred to one. It changes no verdict.
type Review struct {
	TaskID      string `json:"task_id"`
	VerdictHash string `json:"verdict_hash"`
	CheckID     string `json:"check_id"`
	// Decision is "approved" or "rejected".
	Decision   string         `json:"decision"`
	Reviewer   string         `json:"reviewer"`
	Note       string         `json:"note"`
	ReviewedAt ledger.Seconds `json:"reviewed_at"`
}

func reviewOf(r ledger.Record) Review {
	return Review{r.Text("task_id"), r.Text("verdict_hash"), r.Text("check_id"), r.Text("decision"), r.Text("reviewer"), r.Text("note"), ledger.Seconds(r.Time("reviewed_at"))}
}

// Review records a decision on the latest verdict, which must be HUMAN_REVIEW. It fills in VerdictHash and
// ReviewedAt, and CheckID too if the contract has only one check for a person.
func (mgr Manager) Review(ctx context.Context, r Review) (*Review, error) {
	if r.Reviewer = strings.TrimSpace(r.Reviewer); r.Reviewer == "" || r.Decision != "approved" && r.Decision != "rejected" {
		return nil, errors.New("a review needs a reviewer's name, and must approve or reject")
	}
	var before *ledger.Audit
	err := mgr.Ledger.Audited(ctx, func(tx *ledger.Tx, audit *ledger.Audit) error {
		latest, err := latestVerdict(tx, r.TaskID)
		if err != nil {
			return err
		} else if latest.Status != HumanReview {
			return ledger.Refuse("nothing_to_review", "the latest verdict on %s is %s", r.TaskID, latest.Status)
		}
		var open []string
		for _, check := range latest.contract.DoneWhen {
			if check.Human {
				open = append(open, check.ID)
			}
		}
		if len(latest.NeedsHuman) > len(open) {
			open = append(open, signsID)
		}
		if r.CheckID == "" && len(open) == 1 {
			r.CheckID = open[0]
		} else if !slices.Contains(open, r.CheckID) {
			return ledger.Refuse("no_such_check", "name one of the checks that need a person: %s", strings.Join(open, ", "))
		}
		before, r.VerdictHash, r.ReviewedAt = audit, latest.record.Hash, ledger.Now()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &r, ledger.AsRefusal(mgr.Ledger.Write(ctx, func(tx *ledger.Tx) error {
		err := tx.Continues(before)
		if err == nil {
			_, err = tx.Append(ledger.Reviews, r.TaskID, r.VerdictHash, r.CheckID, r.Decision, r.Reviewer, r.Note, float64(r.ReviewedAt))
		}
		return err
	}))
}
