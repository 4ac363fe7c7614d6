package check

import (
	"slices"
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

// percentFormat looks at `"..." % values`.
func (o *observer) percentFormat(node syntax.ID) {
	f := o.file
	template, operand := f.Kid(node, 0), f.Kid(node, 1)
	text, ok := o.formatString(template)
	if !ok {
		return
	}
	placeholders, broken := format.Percent(text)
	fault := malformed(broken)
	switch tuple := o.constant(operand); {
	case broken != "":
	case tuple.File.Kind(tuple.Node) == syntax.Tuple:
		if items := tuple.File.Kids(tuple.Node); !slices.ContainsFunc(items, func(item syntax.ID) bool { return tuple.File.Kind(item) == syntax.Starred }) {
			fault = o.tupleFault(placeholders, tuple.File, items)
		}
	default:
		fault = o.loneValueFault(placeholders, operand)
	}
	o.failFormat(node, template, fault, nil)
}

func isKeyed(p format.Placeholder) bool { return p.Keyed }

func valuesTaken(placeholders []format.Placeholder) (count int) {
	for _, p := range placeholders {
		count += 1 + p.Stars
	}
	return count
}

func (o *observer) tupleFault(placeholders []format.Placeholder, f *world.File, items []syntax.ID) formatFault {
	if i := slices.IndexFunc(placeholders, isKeyed); i >= 0 {
		return formatFault{kind: schema.MissFormatValue, name: placeholders[i].Text, raises: "TypeError", expected: "a mapping", actual: "tuple"}
	}
	if taken := valuesTaken(placeholders); taken != len(items) {
		return miscounted("TypeError", taken, len(items))
	}
	for i, p := range placeholders {
		if fault := o.valueFault(p, f.At(items[valuesTaken(placeholders[:i+1])-1])); fault.kind != "" {
			return fault
		}
	}
	return formatFault{}
}

// loneValueFault looks at an operand that is not written as a tuple, although it may be one.
func (o *observer) loneValueFault(placeholders []format.Placeholder, operand syntax.ID) formatFault {
	at, taken := o.file.At(operand), valuesTaken(placeholders)
	single := []string{"str", "int", "float", "bool", "None", "set"}
	if first := slices.IndexFunc(placeholders, isKeyed); first >= 0 {
		if class := o.builtinClass(at, append(single, "list")...); class != "" {
			return formatFault{kind: schema.MissFormatValue, name: placeholders[first].Text, raises: "TypeError", expected: "a mapping", actual: class}
		}
		return o.mappingFault(placeholders[first:], operand)
	}
	if taken == 1 {
		return o.valueFault(placeholders[0], at)
	}
	// Whatever can be subscripted counts as a mapping, which need not be used.
	if taken > 1 {
		single = append(single, "list", "dict", "bytes")
	}
	if o.builtinClass(at, single...) != "" {
		return miscounted("TypeError", taken, 1)
	}
	return formatFault{}
}

// mappingFault looks at the placeholders from the first that has a key.
func (o *observer) mappingFault(placeholders []format.Placeholder, operand syntax.ID) formatFault {
	f := o.file
	values, complete := map[string]world.Place{}, f.Kind(operand) == syntax.Dict
	for _, pair := range f.Kids(operand) {
		if key, spelt := f.StringValue(f.Kid(pair, 0)); spelt && f.Kind(pair) == syntax.Pair {
			values[key] = f.At(f.Kid(pair, 1))
		} else if f.Kind(f.Kid(pair, 0)) != syntax.Int {
			complete = false
		}
	}
	for _, p := range placeholders {
		switch value := values[p.Key]; {
		case !p.Keyed || p.Stars > 0:
			return formatFault{kind: schema.MissFormatSyntax, name: p.Text, raises: "TypeError"}
		case !complete:
		case value.File == nil:
			return formatFault{kind: schema.MissFormatKey, name: p.Key, raises: "KeyError"}
		case o.valueFault(p, value).kind != "":
			return o.valueFault(p, value)
		}
	}
	return formatFault{}
}

func (o *observer) valueFault(p format.Placeholder, value world.Place) formatFault {
	fault, unwanted := formatFault{kind: schema.MissFormatValue, name: p.Text, raises: "TypeError"}, []string{"str", "bytes", "list", "dict", "set", "None"}
	switch {
	case strings.ContainsRune("oxX", p.Type):
		fault.expected, fault.actual = "an integer", o.builtinClass(value, append(unwanted, "float")...)
	case strings.ContainsRune("diueEfFgG", p.Type):
		fault.expected, fault.actual = "a number", o.builtinClass(value, unwanted...)
	}
	if fault.actual == "" {
		return formatFault{}
	}
	return fault
}

// logFormat looks at a call of the logging module, which applies `%` to the message if any values follow it.
func (o *observer) logFormat(call syntax.ID, level string) {
	f := o.file
	arguments, starred, _ := positionalArguments(f, call)
	if level == "log" && len(arguments) > 0 {
		arguments = arguments[1:]
	}
	if len(arguments) < 2 || starred {
		return
	}
	text, ok := o.formatString(arguments[0])
	if !ok || !isLoggingCall(o.e, f, call) {
		return
	}
	placeholders, broken := format.Percent(text)
	fault, values := malformed(broken), arguments[1:]
	// A lone mapping is used as it is, and not as a tuple of one.
	mayBeMapping := len(values) == 1 && o.e.Concrete(o.e.Value(f, values[0])).Some(func(t *types.Type) bool {
		return !t.IsKnown() || t.Kind == types.Instance && t.Class.Qualname != "builtins.str" && o.e.Classes.MayHave(t, "items")
	})
	switch first := slices.IndexFunc(placeholders, isKeyed); {
	case broken != "":
	case mayBeMapping && first >= 0:
		fault = o.mappingFault(placeholders[first:], values[0])
	case mayBeMapping && len(placeholders) == 0 && o.e.Value(f, values[0]).IsKnown():
	default:
		fault = o.tupleFault(placeholders, f, values)
	}
	o.failFormat(call, arguments[0], fault, func(q *inquiry) {
		if q.Owner, q.Inferred = "logging", true; mayBeMapping && broken == "" && len(placeholders) == 0 {
			q.openAt(schema.OpenMapping, f.At(values[0]))
		}
		if level == "debug" || level == "info" || level == "log" {
			q.guardAt(schema.GuardLogLevel, call)
		}
		q.findOwnLogging(call, text)
	})
}

func isLoggingCall(e *infer.Evaluator, f *world.File, call syntax.ID) bool {
	return e.Value(f, f.Kid(call, 0)).All(func(t *types.Type) bool {
		// An adapter is there to change the message.
		return t.Func != nil && t.Func.File.Origin == schema.InStdlib && t.Func.File.Name == "logging" && (t.Func.Class == nil || t.Func.Class.Name == "Logger")
	})
}

// findOwnLogging looks for code that formats a message in another way than with `%`.
func (q *inquiry) findOwnLogging(call syntax.ID, text string) {
	f := q.file
	if logger := q.e.Thorough().Value(f, f.Kid(f.Kid(call, 0), 0)); logger.Some(func(t *types.Type) bool { return t.Origin() != schema.InStdlib && !t.IsNone() }) {
		q.supply(supply.ByCode(schema.ByFormatter, f.At(call)))
	}
	for _, class := range q.e.Search.Subclasses(f.Runtime.StdlibClass("logging.Logger")) {
		for _, method := range []string{"_log", "makeRecord", "handle", python.CalleeName(f.Tree, call)} {
			if class.File.Origin == schema.InProject && class.Own()[method] != nil {
				q.supply(supply.ByClass(schema.ByFormatter, class, method))
			}
		}
	}
	for _, other := range q.world.ProjectFilesWith(python.Defined, "getMessage") {
		q.supply(supply.ByCode(schema.ByFormatter, other.Mention("getMessage")))
	}
	for _, hook := range []string{"setLoggerClass", "setLogRecordFactory", "addFilter"} {
		if files := q.world.ProjectFilesWith(python.Called, hook); len(files) > 0 && strings.Contains(text, "{") {
			q.supply(supply.ByCode(schema.ByFormatter, files[0].Mention(hook)))
		}
	}
}
