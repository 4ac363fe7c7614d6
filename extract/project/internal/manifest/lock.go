package manifest

import (
	"encoding/json"
	"strings"
)

// lockFile scans for the name of each [[package]]. Tools write these files, in one regular
// form, and decoding megabytes of hashes as TOML would take longer than the rest of a run.
func (r *reader) lockFile(file, text string) {
	inPackage := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			inPackage = line == "[[package]]" || line == "[[packages]]"
		} else if key, value, _ := strings.Cut(line, "="); inPackage && strings.TrimSpace(key) == "name" {
			r.add(file, strings.Trim(value, " \t\"'"))
		}
	}
}

func (r *reader) pipfileLock(file, text string) {
	var document any
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		r.fail(file, err.Error())
	}
	for _, name := range keysAt(document, "default", "develop") {
		r.add(file, name)
	}
}
