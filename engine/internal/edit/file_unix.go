//go:build unix

package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// lock takes the folder, which unlike the file outlives the rename. Where it cannot be locked, or another
// program holds it for long, the check before the rename remains.
func lock(ctx context.Context, folder string) (unlock func(), err error) {
	const lockTimeout = 10 * time.Second
	dir, err := os.Open(folder)
	if err != nil {
		return func() {}, nil
	}
	for began := time.Now(); ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
		if err := unix.Flock(int(dir.Fd()), unix.LOCK_EX|unix.LOCK_NB); !errors.Is(err, unix.EWOULDBLOCK) || time.Since(began) > lockTimeout {
			return func() { _ = dir.Close() }, nil
		}
	}
	return nil, errors.Join(ctx.Err(), dir.Close())
}

func mayWrite(path string) bool { return unix.Access(path, unix.W_OK) == nil }

func keepOwner(draft *os.File, old fs.FileInfo) error {
	info, err := draft.Stat()
	if err != nil {
		return err
	}
	want, have := old.Sys().(*syscall.Stat_t), info.Sys().(*syscall.Stat_t)
	if want.Uid == have.Uid && want.Gid == have.Gid {
		return nil
	}
	if err := draft.Chown(int(want.Uid), int(want.Gid)); err != nil {
		return fmt.Errorf("its owner and group could not be kept: %w", errors.Unwrap(err))
	}
	return nil
}
