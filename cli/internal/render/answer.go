package render

import (
	"bytes"
	"encoding/json"
)

// Successful is a JSON object with HonestCode's "success": true before the answer's own keys.
type Successful struct{ Answer any }

// MarshalJSON wants an answer that is an object with at least one key.
func (s Successful) MarshalJSON() ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(s.Answer); err != nil {
		return nil, err
	}
	return append([]byte(`{"success":true,`), buffer.Bytes()[1:]...), nil
}
