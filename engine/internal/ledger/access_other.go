//go:build !unix

package ledger

import "os"

func canWrite(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o200 != 0
}
