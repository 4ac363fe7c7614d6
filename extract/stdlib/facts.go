package stdlib

import (
	"iter"
	"math/bits"
	"strings"
)

// fact is a row of a module's block: one declaration, and the versions it holds in. A class's
// members follow it. The row's last column, its platforms, is not read.
type fact struct {
	versions   versionMask
	owner      string // qualified name of the enclosing class
	name       string
	kind       string // see Kind in generate/model.py, which gives the next three their meaning
	params     string
	typ        string
	value      string
	decorators string // separated by "@"
	stubOnly   bool
	inherits   string // "module:Qualname" of its bases, or of the class it is an alias of
}

// factsIn yields the facts of some rows that hold in any of the versions.
func factsIn(rows string, versions versionMask) iter.Seq[fact] {
	return func(yield func(fact) bool) {
		for line := range strings.Lines(rows) {
			mask, rest, _ := strings.Cut(line, "\t")
			f := fact{versions: versionMask(parseHex(mask)) & versions}
			if f.versions == 0 {
				continue
			}
			var stubOnly string
			splitRow(rest, &f.owner, &f.name, &f.kind, &f.params, &f.typ, &f.value, &f.decorators, &stubOnly, &f.inherits)
			f.stubOnly = stubOnly != ""
			if !yield(f) {
				return
			}
		}
	}
}

// Versions returns the first and last minors that have a module (qualname ""), a name in it, or
// a Class.member, inherited or not. The result is false if no version has it.
func Versions(module, qualname string) (first, last int, ok bool) {
	b, _ := findModule(module)
	versions := b.versions &^ maskOf(0)
	if qualname != "" && versions != 0 {
		versions = versionsOfName(b, qualname, versions)
	}
	if versions == 0 {
		return 0, 0, false
	}
	perMinor := uint32(versions >> 1)
	return OldestMinor + bits.TrailingZeros32(perMinor), OldestMinor + bits.Len32(perMinor) - 1, true
}

// versionsOfName returns those of the candidate versions in which the module has qualname.
func versionsOfName(b block, qualname string, candidates versionMask) versionMask {
	var found versionMask
	top, _, _ := strings.Cut(qualname, ".")
	for f := range factsIn(rowsAbout(b.rows(), top), candidates) {
		rest, ok := f.cutFrom(qualname)
		switch {
		case !ok:
		case rest != "":
			for class := range strings.FieldsSeq(f.inherits) {
				module, name, _ := strings.Cut(class, ":")
				home, _ := findBlock(module)
				found |= versionsOfName(home, name+rest, f.versions)
			}
			if f.kind == "class" && f.inherits == "" && f.name != "object" {
				builtins, _ := findBlock("builtins")
				found |= versionsOfName(builtins, "object"+rest, f.versions)
			}
		case !f.stubOnly:
			found |= f.versions
		}
	}
	return found
}

// rowsAbout returns a part of a block's rows that has all those of one top-level name and its members.
func rowsAbout(rows, top string) string {
	var about strings.Builder
	for column := "\t" + top; ; {
		at := strings.Index(rows, column)
		if at < 0 {
			return about.String()
		}
		start, end := strings.LastIndexByte(rows[:at], '\n')+1, at+strings.IndexByte(rows[at:], '\n')+1
		about.WriteString(rows[start:end])
		rows = rows[end:]
	}
}

// cutFrom removes the fact's qualified name from the front of qualname, leaving "" or ".member".
func (f fact) cutFrom(qualname string) (rest string, ok bool) {
	if f.owner != "" {
		if qualname, ok = strings.CutPrefix(qualname, f.owner+"."); !ok {
			return "", false
		}
	}
	rest, ok = strings.CutPrefix(qualname, f.name)
	return rest, ok && (rest == "" || rest[0] == '.')
}
