package check

import (
	"slices"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/signature"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// This file looks at calls that a library makes with a function and arguments that it is handed.

func (o *observer) forwardedCall(call syntax.ID, callee *types.Type, signatures []signature.Signature) {
	f := o.file
	how, ok := library.Known().Functions.Forwards[infer.CalleeName(callee)]
	if !ok || len(signatures) == 0 || callee.Kind == types.ClassObject && !callee.Has(types.Exact) {
		return
	}
	function, arguments, ok := forwarded(f, call, signatures[0].Params, how)
	if !ok || function == syntax.None {
		return
	}
	targets, open := signature.With(o.e).Signatures(o.e.Value(f, function))
	if open == "" && len(targets) > 0 && !o.accepts(targets, arguments) {
		o.fail(schema.MissCall, python.NameNode(f.Tree, function), labelOf(o.e, f, function, targets[0]), func(q *inquiry) {
			q.lookIntoCall(call, function, targets, arguments)
		})
	}
}

func (o *observer) accepts(signatures []signature.Signature, arguments []infer.Argument) bool {
	return slices.ContainsFunc(signatures, func(s signature.Signature) bool { return reach(o.e, s, arguments).Accepts(arguments) })
}

// forwarded returns the function that a call hands on, and the arguments that it will get.
func forwarded(f *world.File, call syntax.ID, params []world.Param, how library.Forward) (function syntax.ID, arguments []infer.Argument, ok bool) {
	given, star, doubleStar := infer.Arguments(f, call), how.Partial, how.Partial
	for _, argument := range given {
		if argument.Star || argument.DoubleStar {
			star, doubleStar = star || argument.Star || how.Args != "", doubleStar || argument.DoubleStar || how.Args != ""
		}
	}
	var keywords []infer.Argument
	ok = infer.Pair(params, given, func(param world.Param, argument infer.Argument) {
		spread := param.Kind == syntax.ParamVarArgs || param.Kind == syntax.ParamVarKeywords
		switch kind := f.Kind(argument.Node); {
		case spread && how.Args == "":
			arguments = append(arguments, argument)
		case spread, kind == syntax.NoneLiteral:
		case param.Name == how.Function:
			function = argument.Node
		case param.Name == how.Args && (kind == syntax.Tuple || kind == syntax.List):
			for _, item := range f.Kids(argument.Node) {
				arguments = append(arguments, infer.Argument{Place: f.At(item), Star: f.Kind(item) == syntax.Starred})
			}
		case param.Name == how.Args:
			star = true
		case param.Name == how.Kwargs && kind == syntax.Dict:
			for _, pair := range f.Kids(argument.Node) {
				key, literal := f.StringValue(f.Kid(pair, 0))
				keywords = append(keywords, infer.Argument{Place: f.At(f.Kid(pair, 1)), Keyword: key, DoubleStar: !literal})
			}
		case param.Name == how.Kwargs:
			doubleStar = true
		}
	})
	if arguments = append(arguments, keywords...); star {
		arguments = append(arguments, infer.Argument{Star: true})
	}
	if doubleStar {
		arguments = append(arguments, infer.Argument{DoubleStar: true})
	}
	return function, arguments, ok
}

// taskCall looks at `task.delay(...)` and its like, where a decorator has made a function into a task.
func (o *observer) taskCall(call syntax.ID) {
	f := o.file
	method := f.Kid(call, 0)
	if f.Kind(method) != syntax.Attribute || !library.Known().StartsTask(python.LastName(f.Tree, method)) {
		return
	}
	task := f.Kid(method, 0)
	s, how, ok := signature.With(o.e).OfTask(f.At(task), python.LastName(f.Tree, method))
	if !ok {
		return
	}
	params := []world.Param{{Kind: syntax.ParamVarArgs}, {Kind: syntax.ParamVarKeywords}}
	if how.Args != "" {
		params = append([]world.Param{{Name: how.Args, Kind: syntax.ParamNormal}, {Name: how.Kwargs, Kind: syntax.ParamNormal}}, params...)
	}
	signatures := []signature.Signature{s}
	if _, arguments, ok := forwarded(f, call, params, how); ok && !o.accepts(signatures, arguments) {
		o.fail(schema.MissCall, python.NameNode(f.Tree, task), s.Func.Name+"()", func(q *inquiry) {
			if mock := supply.With(q.e).Mock(f, method, ""); mock.Kind != "" {
				q.openAt(schema.OpenPatched, mock.At)
			}
			q.addSignatures(call, signatures, signatures, arguments)
		})
	}
}
