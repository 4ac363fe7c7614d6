package manifest

import _ "embed"

//go:embed template.json
var template string

// Template returns a working manifest to start from.
func Template() []byte { return []byte(template) }
