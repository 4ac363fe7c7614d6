package engine_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
)

var release = flag.Bool("release", false, "record the Go API as released, if it keeps what was released before")

const module = "github.com/hc/hc/"

// apidiff compares the types of other packages by name alone, and many of engine's are aliases of internal ones.
// So it is given outlines, which declare in one file every type that a caller can reach.
func TestReleasedGoAPI(t *testing.T) {
	t.Parallel()
	imports := importer.ForCompiler(token.NewFileSet(), "gc", exportData)
	for _, name := range []string{"engine", "engine/guard"} {
		pkg, err := imports.Import(module + name)
		if err != nil {
			t.Fatal(err)
		}
		file, current := "../testdata/released/"+path.Base(name)+".api", outlineOf(pkg)
		for _, change := range incompatibilities(t, imports, readFile(t, file), current) {
			t.Errorf("%s: %s", name, change)
		}
		if *release && !t.Failed() {
			write(t, file, []byte(current))
		}
	}
}

func TestABreakBehindAnAliasIsIncompatible(t *testing.T) {
	const released = "type Result struct { Count int `json:\"count\"` }; func (Result) Len() int"
	outline := func(internal string) string {
		inner := typeCheck(t, nil, module+"inner", "package inner; "+internal)
		return outlineOf(typeCheck(t, onePackage{inner}, module+"outer", `package outer; import "`+inner.Path()+`"; type Public = inner.Result`))
	}
	for _, c := range []struct{ old, new, want string }{
		{"Count int", "More bool; Count int", ""},
		{"type Result struct", "type Result = Renamed; type Renamed struct", ""},
		{"Count int", "Total int", "Count: removed"},
		{"Count int", "Count string", "Count: changed"},
		{`"count"`, `"total"`, "JSON_count: removed"},
		{"Len()", "Len(int)", "Len: changed"},
		{"Count int", "hidden []int; Count int", "comparable"},
	} {
		changes := incompatibilities(t, nil, outline(released), outline(strings.Replace(released, c.old, c.new, 1)))
		if got := strings.Join(changes, "\n"); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s for %s: got %q, want %q", c.new, c.old, got, c.want)
		}
	}
}

type onePackage struct{ pkg *types.Package }

func (o onePackage) Import(string) (*types.Package, error) { return o.pkg, nil }

func exportData(pkg string) (io.ReadCloser, error) {
	list := exec.Command("go", "list", "-tags", "gms_pure_go", "-export", "-f", "{{.Export}}", pkg)
	list.Stderr = os.Stderr
	file, err := list.Output()
	if err != nil {
		return nil, err
	}
	return os.Open(strings.TrimSpace(string(file)))
}

func typeCheck(t *testing.T, imports types.Importer, name, source string) *types.Package {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := (&types.Config{Importer: imports, IgnoreFuncBodies: true}).Check(name, files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

var jsonTag = regexp.MustCompile("`json:\"(\\w+)[^`]*`")

func incompatibilities(t *testing.T, imports types.Importer, released, current string) (messages []string) {
	t.Helper()
	// apidiff ignores tags, so each JSON key becomes a field.
	load := func(outline string) *types.Package {
		return typeCheck(t, imports, "outline", jsonTag.ReplaceAllString(outline, "; JSON_$1 bool"))
	}
	for _, change := range apidiff.Changes(load(released), load(current)).Changes {
		if !change.Compatible {
			messages = append(messages, change.Message)
		}
	}
	return messages
}

// outline writes a package's API as Go declarations that import nothing from this module.
type outline struct {
	root    *types.Package
	imports map[string]bool
	// pending grows as declarations mention more of the module's types.
	pending []types.Object
	text    strings.Builder
}

func outlineOf(pkg *types.Package) string {
	o := &outline{root: pkg, imports: map[string]bool{}}
	for _, name := range pkg.Scope().Names() {
		if token.IsExported(name) {
			o.pending = append(o.pending, pkg.Scope().Lookup(name))
		}
	}
	for i := 0; i < len(o.pending); i++ {
		o.declare(o.pending[i])
	}
	head := "// Written by TestReleasedGoAPI with -release. Do not edit.\npackage " + pkg.Name() + "\n\n"
	for _, each := range slices.Sorted(maps.Keys(o.imports)) {
		head += fmt.Sprintf("import %q\n", each)
	}
	return head + "\n" + o.text.String()
}

func (o *outline) line(format string, arguments ...any) {
	fmt.Fprintf(&o.text, format+"\n", arguments...)
}

// name is unexported for a type of another package, which leaves that type free to move.
func (o *outline) name(object types.Object) string {
	if object.Pkg() == o.root {
		return object.Name()
	}
	folder := strings.NewReplacer(module, "", o.root.Name()+"/", "", "internal/", "", "/", "_").Replace(object.Pkg().Path())
	return folder + "_" + object.Name()
}

var qualifiedName = regexp.MustCompile(`«(.*?)»\.(\w+)`)

func (o *outline) spell(typ types.Type) string {
	packages := map[string]*types.Package{}
	text := types.TypeString(typ, func(pkg *types.Package) string {
		if !strings.HasPrefix(pkg.Path(), module) {
			o.imports[pkg.Path()] = true
			return pkg.Name()
		}
		packages[pkg.Path()] = pkg
		return "«" + pkg.Path() + "»"
	})
	return qualifiedName.ReplaceAllStringFunc(text, func(match string) string {
		parts := qualifiedName.FindStringSubmatch(match)
		object := packages[parts[1]].Scope().Lookup(parts[2])
		if !slices.Contains(o.pending, object) {
			o.pending = append(o.pending, object)
		}
		return o.name(object)
	})
}

func (o *outline) signature(function types.Object) string {
	return function.Name() + strings.TrimPrefix(o.spell(function.Type()), "func")
}

func (o *outline) declare(object types.Object) {
	name := o.name(object)
	switch object := object.(type) {
	case *types.Const:
		value := object.Val().ExactString()
		if object.Val().Kind() == constant.Float {
			value = "1.0 * " + value // it is a fraction of integers
		}
		if typ := o.spell(object.Type()); !strings.HasPrefix(typ, "untyped ") {
			name += " " + typ
		}
		o.line("const %s = %s", name, value)
	case *types.Var:
		o.line("var %s %s", name, o.spell(object.Type()))
	case *types.Func:
		o.line("func %s", o.signature(object))
	case *types.TypeName:
		if object.IsAlias() {
			o.line("type %s = %s", name, o.spell(types.Unalias(object.Type())))
		} else {
			o.declareType(name, object.Type())
		}
	}
}

func (o *outline) declareType(name string, typ types.Type) {
	if _, isStruct := typ.Underlying().(*types.Struct); isStruct {
		o.line("type %s struct {", name)
		o.declareFields(typ, typ)
		if !types.Comparable(typ) {
			o.line("\t_ func() // not comparable")
		}
		o.line("}")
	} else {
		o.line("type %s %s", name, o.spell(typ.Underlying()))
	}
	onValue := types.NewMethodSet(typ)
	for selection := range types.NewMethodSet(types.NewPointer(typ)).Methods() {
		if method := selection.Obj(); method.Exported() && onValue.Lookup(nil, method.Name()) != nil {
			o.line("func (%s) %s", name, o.signature(method))
		} else if method.Exported() {
			o.line("func (*%s) %s", name, o.signature(method))
		}
	}
}

// declareFields lists the exported fields that outer gets from part, which is outer itself or is embedded in it.
func (o *outline) declareFields(outer, part types.Type) {
	if pointer, isPointer := part.(*types.Pointer); isPointer {
		part = pointer.Elem()
	}
	fields, isStruct := part.Underlying().(*types.Struct)
	for i := 0; isStruct && i < fields.NumFields(); i++ {
		field := fields.Field(i)
		if selected, _, _ := types.LookupFieldOrMethod(outer, true, nil, field.Name()); field.Exported() && selected == field {
			o.line("\t%s %s%s", field.Name(), o.spell(field.Type()), strings.TrimSuffix(" `"+fields.Tag(i)+"`", " ``"))
		}
		if field.Embedded() {
			o.declareFields(outer, field.Type())
		}
	}
}
