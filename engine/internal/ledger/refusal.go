package ledger

import (
	"context"
	"errors"
	"fmt"
)

// Refusal is a request that was understood and will not be carried out.
type Refusal struct {
	Code   string `json:"refused"`
	Detail string `json:"detail"`
}

func (r *Refusal) Error() string {
	switch r.Code {
	case "already_sealed", "no_such_task", "never_judged":
		return r.Detail
	}
	return "REFUSED " + r.Code + ": " + r.Detail
}

// Refuse returns a *Refusal.
func Refuse(code, format string, arguments ...any) error {
	return &Refusal{code, fmt.Sprintf(format, arguments...)}
}

// IsRefusal reports whether an error is a refusal with this code.
func IsRefusal(err error, code string) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Code == code
}

// AsRefusal turns ErrDamaged and ErrBusy into refusals, and passes any other error on.
func AsRefusal(err error) error {
	switch {
	case errors.Is(err, ErrDamaged):
		return Refuse("store_corrupt", "%v", err)
	case errors.Is(err, ErrBusy):
		return Refuse("store_busy", "%v", err)
	}
	return err
}

// Audited is Read, but refuses a ledger whose chains do not hold.
func (l Ledger) Audited(ctx context.Context, work func(*Tx, *Audit) error) error {
	return AsRefusal(l.Read(ctx, func(tx *Tx) error {
		// Taken first, so that it cannot vouch for a write that the audit did not see.
		fingerprint := tx.fingerprint()
		audit, err := tx.Audit()
		if err != nil {
			return err
		} else if err := audit.Err(); err != nil {
			return err
		}
		audit.fingerprint = fingerprint
		return work(tx, audit)
	}))
}
