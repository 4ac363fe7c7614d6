//go:build unix

package ledger

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// audited returns a ledger of several chunks, and its audit.
func audited(t *testing.T) (l Ledger, before *Audit) {
	l = Ledger(filepath.Join(t.TempDir(), "verify.db"))
	for _, id := range []string{"first", "second", "third"} {
		must(t, l.Write(t.Context(), appending(Contracts, id, "<"+id+">"+strings.Repeat(".", 50_000), "{}", "", 1.0)))
	}
	must(t, l.Audited(t.Context(), func(_ *Tx, audit *Audit) error { before = audit; return nil }))
	return l, before
}

func continues(t *testing.T, l Ledger, before *Audit) error {
	return l.Write(t.Context(), func(tx *Tx) error { return tx.Continues(before) })
}

func TestOnlyAChangedLedgerIsAuditedAgain(t *testing.T) {
	l, before := audited(t)
	// Any audit would miss this head.
	before.Chains["absent"] = Chain{1, "absent"}
	must(t, continues(t, l, before), l.Write(t.Context(), appending(Contracts, "fourth", "", "{}", "", 1.0)))
	if err := continues(t, l, before); !errors.Is(err, ErrDamaged) {
		t.Errorf("after another writer: %v", err)
	}
	delete(before.Chains, "absent")
	must(t, continues(t, l, before))
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	for _, word := range []string{"<first>", "<second>", "<third>"} {
		l, before := audited(t)
		info, statErr := os.Stat(string(l))
		content, readErr := os.ReadFile(string(l))
		must(t, statErr, readErr)
		must(t, os.WriteFile(string(l), bytes.ReplaceAll(content, []byte(word), []byte(strings.ToUpper(word))), 0), os.Chtimes(string(l), info.ModTime(), info.ModTime()))
		if err := continues(t, l, before); !errors.Is(err, ErrDamaged) {
			t.Errorf("%s: %v", word, err)
		}
	}
}

func TestAnEditThatIsOnlyInTheLogIsSeen(t *testing.T) {
	l, before := audited(t)
	// While a reader is there, nothing is folded into the file.
	must(t, l.Read(t.Context(), func(*Tx) error {
		must(t, l.Write(t.Context(), func(tx *Tx) error { return tx.exec("UPDATE contract SET intent = 'other' WHERE seq = 1") }))
		if err := continues(t, l, before); !errors.Is(err, ErrDamaged) {
			t.Errorf("got %v", err)
		}
		return nil
	}))
}

func TestAFingerprintDropsNoLock(t *testing.T) {
	const variable = "HC_TEST_LOCKED_LEDGER"
	// A process cannot see its own locks.
	if path := os.Getenv(variable); path != "" {
		file, err := os.Open(path)
		lock := syscall.Flock_t{Type: syscall.F_WRLCK}
		if must(t, err, syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock)); lock.Type == syscall.F_UNLCK {
			t.Error("the ledger is not locked")
		}
		return
	}
	l, before := audited(t)
	must(t, l.Read(t.Context(), func(*Tx) error {
		must(t, continues(t, l, before))
		other := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name())
		other.Env = append(os.Environ(), variable+"="+string(l))
		if output, err := other.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, output)
		}
		return nil
	}))
	if len(transactions.files) > 0 {
		t.Error("a file was left open")
	}
}
