package manifest

import (
	"encoding/json"
	"unicode/utf8"
)

type binaryFile struct {
	Base64 []byte `json:"base64"`
}

// MarshalJSON writes text as text, and anything else as base64.
func (f File) MarshalJSON() ([]byte, error) {
	if utf8.Valid(f) {
		return json.Marshal(string(f))
	}
	return json.Marshal(binaryFile{f})
}

// UnmarshalJSON reads either form.
func (f *File) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*f = File(text)
		return nil
	}
	var binary binaryFile
	err := json.Unmarshal(data, &binary)
	*f = binary.Base64
	return err
}
