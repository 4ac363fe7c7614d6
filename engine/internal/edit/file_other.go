//go:build !unix

package edit

import (
	"context"
	"io/fs"
	"os"
	"sync"
)

var editing sync.Mutex

// lock keeps only this process's edits apart.
func lock(context.Context, string) (unlock func(), err error) {
	editing.Lock()
	return editing.Unlock, nil
}

func mayWrite(string) bool { return true }

func keepOwner(*os.File, fs.FileInfo) error { return nil }
