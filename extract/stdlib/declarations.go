package stdlib

import "strings"

// Declarations renders a module's facts for one version in .pyi syntax, free of conditions and
// star imports. Every name it binds exists at run time, except those listed in __stub_only__.
// docs/stdlib.md describes the conventions. The caller owns the text.
func Declarations(module string, minor int) (text []byte, ok bool) {
	b, _ := findModule(module)
	if b.versions&maskOf(minor) == 0 {
		return nil, false
	}
	var w writer
	b.borrowRows(func(rows string) {
		w.text = make([]byte, 0, len(rows)*3/4)
		for f := range factsIn(rows, maskOf(minor)) {
			// No source may bind this constant.
			if f.name != "__debug__" {
				w.declare(f)
			}
		}
	})
	w.moveTo(0)
	return w.text, true
}

// writer turns facts into lines of source.
type writer struct {
	text        []byte
	depth       int
	inClassLine bool // the last line is a class header, still without its line break
}

func (w *writer) declare(f fact) {
	if f.owner == "" {
		w.moveTo(0)
	} else {
		w.moveTo(1 + strings.Count(f.owner, "."))
	}
	if f.decorators != "" {
		for decorator := range strings.SplitSeq(f.decorators, "@") {
			w.start("@", decorator, "\n")
		}
	}
	switch f.kind {
	case "import":
		w.start("import ", f.value)
	case "module":
		w.start("import ", f.value, " as ", f.name)
	case "from":
		w.start("from ", f.typ, " import ", f.value)
		if !f.stubOnly || f.name != f.value {
			w.write(" as ", f.name)
		}
	case "def":
		w.function("def ", f)
	case "async":
		w.function("async def ", f)
	case "class":
		w.start("class ", f.name)
		w.optional("(", f.params, ")")
		w.write(":")
		w.inClassLine = true
		return
	case "var":
		w.start(f.name)
		w.optional(": ", f.typ, "")
		w.optional(" = ", f.value, "")
	}
	w.write("\n")
}

func (w *writer) function(keyword string, f fact) {
	w.start(keyword, f.name, "(", f.params, ")")
	w.optional(" -> ", f.typ, "")
	w.write(": ...")
}

// moveTo sets the depth of the next line, giving a class without members its empty body.
func (w *writer) moveTo(depth int) {
	if w.inClassLine {
		if depth <= w.depth {
			w.write(" ...")
		}
		w.write("\n")
	}
	w.depth, w.inClassLine = depth, false
}

func (w *writer) start(parts ...string) {
	for range w.depth {
		w.write("    ")
	}
	w.write(parts...)
}

func (w *writer) optional(before, text, after string) {
	if text != "" {
		w.write(before, text, after)
	}
}

func (w *writer) write(parts ...string) {
	for _, part := range parts {
		w.text = append(w.text, part...)
	}
}
