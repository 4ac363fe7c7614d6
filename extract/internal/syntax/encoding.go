package syntax

import (
	"strings"

	"golang.org/x/text/encoding"
)

// DeclaredEncoding returns Python's name for the codec that a file's coding line names, and its table if there
// is one. The name is "" for UTF-8, and is as written if Python has no such codec.
func DeclaredEncoding(text string) (string, encoding.Encoding) {
	name, _ := codingLine(unixLines(text))
	if name == "" || isVariantOf(name, "utf-8") {
		return "", nil
	}
	switch codec := lookUpCodec(name); codec {
	case "":
		return name, nil
	case "utf_8", "utf_8_sig":
		return "", nil
	default:
		return codec, tableOf(codec)
	}
}

// AsUTF8 returns a source that Decode turns into this text, which is already decoded, as an editor's is. A coding
// line that would decode it again is put out of action, with no change in length.
func AsUTF8(text string) []byte {
	src, done := []byte(text), 0
	if _, table := DeclaredEncoding(text); table == nil {
		return src
	}
	for range 2 {
		line := text[done:]
		if end := strings.IndexAny(line, "\r\n"); end >= 0 {
			line = line[:end+1]
		}
		if strings.HasPrefix(strings.TrimLeft(line, " \t\f"), "#") {
			copy(src[done:], strings.ReplaceAll(line, "coding", "CODING"))
		}
		if done += len(line); strings.HasSuffix(line, "\r") && strings.HasPrefix(text[done:], "\n") {
			done++
		}
	}
	return src
}
