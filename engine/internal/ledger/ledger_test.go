package ledger

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"testing"
	"time"
)

func appending(table *Table, values ...any) func(*Tx) error {
	return func(tx *Tx) error {
		_, err := tx.Append(table, values...)
		return err
	}
}

func TestAppendRefusesWhatAnAuditWouldNotVerify(t *testing.T) {
	l := Ledger(filepath.Join(t.TempDir(), "new", "folders", "verify.db"))
	good := appending(Contracts, "id", "bad \xff byte", "{}", "", 1.0)
	for name, err := range map[string]error{
		"during Read":       l.Read(t.Context(), good),
		"an unlisted table": l.Write(t.Context(), appending(&Table{Name: "hc_other", Columns: []string{"a"}}, "a")),
		"too few values":    l.Write(t.Context(), appending(Contracts, "id")),
		"an int for a time": l.Write(t.Context(), appending(Contracts, "id", "", "{}", "", 1)),
		"no number":         l.Write(t.Context(), appending(Contracts, "id", "", "{}", "", math.NaN())),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	err := errors.Join(l.Write(t.Context(), good), l.Read(t.Context(), func(tx *Tx) error {
		audit, err := tx.Audit()
		if err == nil && (audit.Err() != nil || audit.Chains[Contracts.Name].Count != 1) {
			t.Errorf("found %+v", audit)
		}
		return err
	}))
	if err != nil {
		t.Fatal(err)
	}
}

func TestAWriterHoldsUpNoReaderAndWaitingForItCanBeCancelled(t *testing.T) {
	l := Ledger(filepath.Join(t.TempDir(), "verify.db"))
	err := l.Write(t.Context(), func(writer *Tx) error {
		if err := appending(Contracts, "id", "", "{}", "", 1.0)(writer); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		if err := l.Write(ctx, func(*Tx) error { return nil }); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a second writer got %v", err)
		}
		return l.Read(t.Context(), func(reader *Tx) error {
			last, err := reader.Last(Contracts, "id")
			if last.Text("task_id") != "" {
				t.Error("a reader saw a row that was not committed")
			}
			return err
		})
	})
	if err != nil {
		t.Fatal(err)
	}
}
