package syntax

import (
	_ "embed"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// codecNames lists the text codecs of Python 3.14: on each line a codec's name, then aliases of it.
//
//go:embed codecs.txt
var codecNames string

// lookUpCodec returns Python's own name for an encoding, or "" if Python has no such codec.
func lookUpCodec(name string) string {
	if isVariantOf(name, "latin-1") || isVariantOf(name, "iso-8859-1") || isVariantOf(name, "iso-latin-1") {
		return "latin_1"
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == '.' })
	name = strings.Join(words, "_")
	for line := range strings.Lines(codecNames) {
		if !strings.Contains(line, name) {
			continue
		}
		if names := strings.Fields(line); slices.Contains(names, name) {
			return names[0]
		}
	}
	return ""
}

// tableOf returns the decoding table of a Python codec, or nil.
func tableOf(codec string) encoding.Encoding {
	return map[string]encoding.Encoding{
		"latin_1": charmap.ISO8859_1, "iso8859_1": charmap.ISO8859_1, "charmap": charmap.ISO8859_1,
		"iso8859_2": charmap.ISO8859_2, "iso8859_3": charmap.ISO8859_3, "iso8859_4": charmap.ISO8859_4,
		"iso8859_5": charmap.ISO8859_5, "iso8859_6": charmap.ISO8859_6, "iso8859_7": charmap.ISO8859_7,
		"iso8859_8": charmap.ISO8859_8, "iso8859_9": charmap.ISO8859_9, "iso8859_10": charmap.ISO8859_10,
		"iso8859_13": charmap.ISO8859_13, "iso8859_14": charmap.ISO8859_14, "iso8859_15": charmap.ISO8859_15,
		"iso8859_16": charmap.ISO8859_16, "iso8859_11": charmap.Windows874, "tis_620": charmap.Windows874,

		"cp437": charmap.CodePage437, "cp850": charmap.CodePage850, "cp852": charmap.CodePage852,
		"cp855": charmap.CodePage855, "cp858": charmap.CodePage858, "cp860": charmap.CodePage860,
		"cp862": charmap.CodePage862, "cp863": charmap.CodePage863, "cp865": charmap.CodePage865,
		"cp866": charmap.CodePage866, "cp874": charmap.Windows874,

		"cp1250": charmap.Windows1250, "cp1251": charmap.Windows1251, "cp1252": charmap.Windows1252,
		"cp1253": charmap.Windows1253, "cp1254": charmap.Windows1254, "cp1255": charmap.Windows1255,
		"cp1256": charmap.Windows1256, "cp1257": charmap.Windows1257, "cp1258": charmap.Windows1258,

		"koi8_r": charmap.KOI8R, "koi8_u": charmap.KOI8U,
		"mac_roman": charmap.Macintosh, "mac_cyrillic": charmap.MacintoshCyrillic,

		"shift_jis": japanese.ShiftJIS, "cp932": japanese.ShiftJIS, "euc_jp": japanese.EUCJP, "iso2022_jp": japanese.ISO2022JP,
		"euc_kr": korean.EUCKR, "cp949": korean.EUCKR,
		"gb2312": simplifiedchinese.GBK, "gbk": simplifiedchinese.GBK, "gb18030": simplifiedchinese.GB18030,
		"big5": traditionalchinese.Big5, "cp950": traditionalchinese.Big5, "big5hkscs": traditionalchinese.Big5,
	}[codec]
}
