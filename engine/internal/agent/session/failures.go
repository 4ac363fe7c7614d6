package session

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// largestLog is the size at which the log of failures starts afresh, keeping one older file.
const largestLog = 256 << 10

// StateDir returns hc's folder for what is neither a cache nor a project's, or "" if the user has no home.
func StateDir(getenv func(string) string) string {
	if dir := getenv("HC_STATE_DIR"); dir != "" {
		dir, _ = filepath.Abs(dir)
		return dir
	}
	for _, candidate := range [][2]string{{"XDG_STATE_HOME", "hc"}, {"LocalAppData", "hc/state"}, {"HOME", ".local/state/hc"}} {
		if base := getenv(candidate[0]); filepath.IsAbs(base) {
			return filepath.Join(base, candidate[1])
		}
	}
	return ""
}

// FailureLog returns the file in which the hook notes its own failures, or "".
func FailureLog(stateDir string) string {
	if stateDir == "" {
		return ""
	}
	return filepath.Join(stateDir, "hook-failures.log")
}

// LogFailure adds one line. If that fails too, there is nowhere left to say so.
func LogFailure(stateDir, workDir, failure string) {
	path := FailureLog(stateDir)
	if path == "" || os.MkdirAll(stateDir, 0o700) != nil {
		return
	}
	if info, err := os.Stat(path); err == nil && info.Size() > largestLog {
		_ = os.Rename(path, path+".old")
	}
	line := fmt.Sprintf("%s in %s: %.2000s", time.Now().UTC().Format(time.RFC3339), workDir, failure)
	_ = appendTo(path, strings.Join(strings.Fields(line), " ")+"\n")
}
