package syntax

import "golang.org/x/text/encoding"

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
