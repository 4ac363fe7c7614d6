package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// Decode returns a file as Tree.Source holds it. It follows the byte order mark and the coding line (PEP 263),
// and turns CRLF and CR into "\n". The result may share memory with src, which must not change afterwards.
// The error is an *Error, ErrTooLarge or ErrUnsupportedEncoding.
func Decode(src []byte) (string, error) {
	if len(src) > MaxBytes {
		return "", ErrTooLarge
	}
	text, hasBOM := strings.CutPrefix(unsafe.String(unsafe.SliceData(src), len(src)), "\uFEFF")
	text = unixLines(text)
	name, offset := codingLine(text)
	if name == "" || isVariantOf(name, "utf-8") {
		return validText(repairComments(text))
	}
	if hasBOM {
		return "", faultf(offset, "encoding problem: %s with BOM", name).asError(text)
	}
	text, err := transcode(text, name, offset)
	if err != nil {
		return "", err
	}
	return validText(text)
}

func unixLines(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// validText rejects null bytes and invalid UTF-8.
func validText(text string) (string, error) {
	if i := strings.IndexByte(text, 0); i >= 0 {
		return "", faultf(uint32(i), "source code string cannot contain null bytes").asError(text)
	}
	if !utf8.ValidString(text) {
		return "", undecodable(text, "utf-8", firstInvalid(text))
	}
	return text, nil
}

func firstInvalid(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			return i
		}
	}
	return -1
}

func undecodable(text, codec string, offset int) error {
	return faultf(uint32(offset), "(unicode error) '%s' codec can't decode byte 0x%02x", codec, text[offset]).asError(text)
}

// repairComments replaces invalid UTF-8 in comments, which compile never decodes.
func repairComments(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	p := acquire(text, false)
	defer p.release()
	p.tokenize()
	var out strings.Builder
	done := uint32(0)
	for _, comment := range p.comments {
		out.WriteString(text[done:comment.Start])
		out.WriteString(strings.ToValidUTF8(text[comment.Start:comment.End], "\uFFFD"))
		done = comment.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// codingLine returns the encoding that a comment on the first two lines names, and where it does so.
func codingLine(text string) (name string, offset uint32) {
	rest := text
	for range 2 {
		rest = strings.TrimLeft(rest, " \t\f")
		if rest == "" || rest[0] != '#' && rest[0] != '\n' {
			break
		}
		offset = uint32(len(text) - len(rest))
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if name := codingName(line); name != "" {
			return name, offset
		}
	}
	return "", 0
}

func codingName(comment string) string {
	for {
		var found bool
		if _, comment, found = strings.Cut(comment, "coding"); !found || comment == "" {
			return ""
		}
		if comment[0] != ':' && comment[0] != '=' {
			continue
		}
		value, end := strings.TrimLeft(comment[1:], " \t"), 0
		for end < len(value) && (wordBytes[value[end]] != 0 || value[end] == '-' || value[end] == '.') {
			end++
		}
		if end > 0 {
			return value[:end]
		}
	}
}

// isVariantOf reports whether name is base, perhaps with a suffix such as Emacs's "-unix".
func isVariantOf(name, base string) bool {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	return name == base || strings.HasPrefix(name, base+"-")
}

func transcode(text, name string, nameOffset uint32) (string, error) {
	codec := lookUpCodec(name)
	switch codec {
	case "":
		return "", faultf(nameOffset, "unknown encoding: %s", name).asError(text)
	case "utf_8", "utf_8_sig":
		return text, nil
	case "ascii":
		if i := strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }); i >= 0 {
			return "", undecodable(text, codec, i)
		}
		return text, nil
	}
	if table := tableOf(codec); table != nil {
		// The tables differ from Python's in rare characters, so a gap in one proves nothing about the file.
		if decoded, err := table.NewDecoder().String(text); err == nil && !strings.Contains(decoded, "\uFFFD") {
			return decoded, nil
		}
	}
	return "", fmt.Errorf("%w: %s", ErrUnsupportedEncoding, name)
}
