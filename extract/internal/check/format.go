package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hc/hc/extract/internal/format"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file compares format strings with the values that they are given.

// formatFault is the first thing that stops a string from being formatted. Its kind is "" if nothing does.
type formatFault struct {
	kind                           schema.MissKind
	name, raises, expected, actual string
}

func malformed(text string) formatFault {
	if text == "" {
		return formatFault{}
	}
	return formatFault{kind: schema.MissFormatSyntax, name: text, raises: "ValueError"}
}

func miscounted(raises string, expected, actual int) formatFault {
	return formatFault{kind: schema.MissFormatCount, raises: raises, expected: strconv.Itoa(expected), actual: strconv.Itoa(actual)}
}

// formatString returns the text of a string, or of a constant that holds one.
func (o *observer) formatString(node syntax.ID) (string, bool) {
	at := o.constant(node)
	return at.File.StringValue(at.Node)
}

// failFormat records a fault, if there is one. more, unless it is nil, adds to the inquiry.
func (o *observer) failFormat(use, template syntax.ID, fault formatFault, more func(*inquiry)) {
	f := o.file
	if fault.kind == "" {
		return
	}
	o.fail(fault.kind, template, cmp.Or(fault.name, f.Quote(template)), func(q *inquiry) {
		q.Raises, q.Expected, q.Actual = fault.raises, fault.expected, fault.actual
		if q.Inferred = f.Kind(template) != syntax.Str; q.Inferred {
			for _, store := range q.e.Search.Stores(q.world.GroupsOf(f), f.Runtime, python.LastName(f.Tree, template)) {
				if store.Receiver.Some(func(t *types.Type) bool { return t.Kind == types.ModuleObject }) {
					q.supply(supply.ByCode(schema.ByFormatter, store.File.At(store.Write.Node)))
				}
			}
		}
		if q.findGuards(use, syntax.None, ""); more != nil {
			more(q)
		}
	})
}

// builtinClass returns the name of the one built-in class that an expression has, or "". It asks twice, as
// the thorough answer is costly and matters only if the quick one is among the unwanted classes.
func (o *observer) builtinClass(at world.Place, unwanted ...string) string {
	if at.File == nil {
		return ""
	}
	name := ""
	for _, e := range []*infer.Evaluator{o.e, o.e.Thorough()} {
		value := e.Value(at.File, at.Node)
		// What is declared a float may be an int.
		if value.Kind != types.Instance || value.Has(types.Inferred) || value.IsInstanceOf("builtins.float") && !value.Has(types.Exact) {
			return ""
		}
		if name = strings.TrimPrefix(value.Class.Qualname, "builtins."); at.File.Kind(at.Node) == syntax.NoneLiteral {
			name = "None"
		}
		if !slices.Contains(unwanted, name) {
			return ""
		}
	}
	return name
}

// braceFormat looks at `"...".format(...)`.
func (o *observer) braceFormat(call syntax.ID) {
	f := o.file
	template := f.Kid(f.Kid(call, 0), 0)
	text, ok := o.formatString(template)
	if !ok {
		return
	}
	fields, broken := format.Braces(text)
	positional, starred, spread := positionalArguments(f, call)
	fault := malformed(broken)
	for _, field := range fields {
		argument := python.KeywordValue(f.Tree, f.Kids(call), field.Keyword)
		if field.Position >= 0 && field.Position < len(positional) {
			argument = positional[field.Position]
		}
		switch {
		case fault.kind != "":
		case argument != syntax.None:
			fault = o.fieldFault(call, template, field, argument)
		case field.Position >= 0 && !starred:
			fault = miscounted("IndexError", slices.MaxFunc(fields, func(a, b format.Field) int { return a.Position - b.Position }).Position+1, len(positional))
		case field.Position < 0 && !spread:
			fault = formatFault{kind: schema.MissFormatKey, name: field.Keyword, raises: "KeyError"}
		}
	}
	o.failFormat(call, template, fault, nil)
}

// positionalArguments returns those of a call that stand before any `*`, and whether it has `*` and `**`.
func positionalArguments(f *world.File, call syntax.ID) (positional []syntax.ID, starred, spread bool) {
	for _, argument := range f.Kids(call)[1:] {
		kind := f.Kind(argument)
		starred, spread = starred || kind == syntax.Starred, spread || kind == syntax.DoubleStarred
		if !starred && kind != syntax.Keyword && kind != syntax.DoubleStarred {
			positional = append(positional, argument)
		}
	}
	return positional, starred, spread
}

func (o *observer) fieldFault(call, template syntax.ID, field format.Field, argument syntax.ID) formatFault {
	if path, ok := strings.CutPrefix(field.Path, "."); ok {
		o.quotedAttribute(call, template, argument, path[:strings.IndexAny(path+".", ".[")])
	}
	fault := formatFault{kind: schema.MissFormatValue, name: field.Text, raises: "ValueError"}
	switch at := o.file.At(argument); {
	case strings.IndexByte("bcdoxX", field.Type) >= 0:
		fault.expected, fault.actual = "an integer", o.builtinClass(at, "str", "float")
	case strings.IndexByte("eEfFgGn%", field.Type) >= 0:
		fault.expected, fault.actual = "a number", o.builtinClass(at, "str")
	case field.Type == 's':
		fault.expected, fault.actual = "a string", o.builtinClass(at, "int", "float")
	}
	if fault.actual == "" {
		return formatFault{}
	}
	return fault
}
