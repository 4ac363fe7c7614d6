package resolve

import (
	"slices"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// nameOf returns the node at which a called expression's own name stands.
func nameOf(f *infer.File, callee syntax.ID) syntax.ID {
	if f.Kind(callee) == syntax.Attribute {
		return f.Kid(callee, 1)
	}
	return callee
}

func (o *observer) call(node syntax.ID) {
	f := o.file
	expression := f.Kid(node, 0)
	o.callSites++
	o.patchTarget(node)
	callee := o.e.Value(f, expression)
	if !isKnown(callee) {
		if o.likely {
			o.callByName(node)
		}
		return
	}
	if o.likely {
		o.fieldKeywords(node, callee)
	}
	signatures, open := o.e.Signatures(callee)
	if len(signatures) > 0 || open != infer.OpenCallee {
		o.grounded++
	}
	if len(signatures) == 0 {
		o.misuse("callee", expression, "__call__")
	}
	if open != "" || len(signatures) == 0 {
		if open != "" {
			o.unjudged[open]++
		}
		return
	}
	arguments := infer.Arguments(f, node)
	if i := slices.IndexFunc(signatures, func(s infer.Signature) bool { return reach(o.e, s, arguments).Accepts(arguments) }); i >= 0 {
		if o.likely && len(signatures) == 1 {
			o.argumentClasses(node, signatures[i], arguments)
		}
		return
	}
	o.fail("call", nameOf(f, expression), labelOf(o.e, f, expression, signatures[0]), func(q *inquiry) { q.lookIntoCall(node, signatures, arguments) })
}

// callByName looks at a method called on an unknown receiver, which may be any method of that name.
func (o *observer) callByName(call syntax.ID) {
	f := o.file
	expression := f.Kid(call, 0)
	if f.Kind(expression) != syntax.Attribute || len(f.Kids(call)) == 1 || isKnown(o.e.Concrete(o.e.Value(f, f.Kid(expression, 0)))) {
		return
	}
	name, arguments := f.Spelling(f.Kid(expression, 1)), infer.Arguments(f, call)
	e := o.world.NewEvaluator()
	signatures := e.Namesakes(f.Runtime, name)
	if len(signatures) == 0 || slices.ContainsFunc(signatures, func(s infer.Signature) bool { return reach(e, s, arguments).Accepts(arguments) }) || o.unreadable() {
		return
	}
	o.fail("call", f.Kid(expression, 1), "."+name+"()", func(q *inquiry) {
		q.open(infer.OpenUnknown)
		q.addSignatures(call, signatures, signatures, arguments)
		q.Owner = ""
	})
}

// reach follows *args and **kwargs to where they are handed, if the call puts anything into them.
func reach(e *infer.Evaluator, s infer.Signature, arguments []infer.Argument) infer.Signature {
	spills := false
	infer.Pair(s.Params, arguments, func(param infer.Param, _ infer.Argument) {
		spills = spills || param.Kind == syntax.ParamVarArgs || param.Kind == syntax.ParamVarKeywords
	})
	if spills {
		return e.Through(s)
	}
	return s
}

func labelOf(e *infer.Evaluator, f *infer.File, expression syntax.ID, s infer.Signature) string {
	switch {
	case s.Class != nil:
		return s.Class.Name + "()"
	case s.Func.Class == nil && s.Func.Name != "<lambda>":
		return s.Func.Name + "()"
	case s.Func.Class == nil:
		return quote(f, nameOf(f, expression)) + "()"
	}
	if f.Kind(expression) == syntax.Attribute && python.LastName(f.Tree, expression) == s.Func.Name {
		if receiver := receiversOf(e, e.Value(f, f.Kid(expression, 0))); len(receiver) == 1 && receiver[0].Class != nil && receiver[0].Kind != infer.Super {
			return receiver[0].Class.Name + "." + s.Func.Name + "()"
		}
	}
	return s.Func.Class.Name + "." + s.Func.Name + "()"
}

func (q *inquiry) lookIntoCall(call syntax.ID, nearest []infer.Signature, arguments []infer.Argument) {
	f, thorough := q.file, q.e.Thorough()
	expression := f.Kid(call, 0)
	signatures, open := thorough.Signatures(thorough.Value(f, expression))
	q.open(open)
	if q.e.Mocked(f, expression, "") {
		q.open("patched in this file")
	}
	if class := nearest[0].Class; class != nil && q.e.GainsFromHelper(f, class.ExactInstance(), "__init__") {
		q.open(infer.OpenConstructor)
	}
	if thorough.AwaitsHost(f, call) {
		q.open("mixin without a host")
	}
	if q.dropped = len(signatures) == 0 || len(q.openings) > 0 && !q.likely; q.dropped {
		return
	}
	if f.Kind(expression) == syntax.Attribute {
		q.addCallReceivers(receiversOf(thorough, thorough.Value(f, f.Kid(expression, 0))), python.LastName(f.Tree, expression))
	}
	q.addSignatures(call, nearest, signatures, arguments)
}

// addSignatures records all the signatures that a call may reach, first the one of nearest that comes closest to fitting.
func (q *inquiry) addSignatures(call syntax.ID, nearest, signatures []infer.Signature, arguments []infer.Argument) {
	f, thorough := q.file, q.e.Thorough()
	expression, receiver := f.Kid(call, 0), syntax.None
	if f.Kind(expression) == syntax.Attribute {
		receiver = f.Kid(expression, 0)
	}
	for _, argument := range arguments {
		if argument.Keyword != "" {
			q.keywords = append(q.keywords, argument.Keyword)
		}
	}
	shown := slices.MinFunc(nearest, func(a, b infer.Signature) int { return distance(a, arguments) - distance(b, arguments) })
	signatures = slices.DeleteFunc(slices.Clone(signatures), func(s infer.Signature) bool {
		return s.Definition == shown.Definition && len(s.Params) == len(shown.Params)
	})
	for rank, signature := range append([]infer.Signature{shown}, signatures...) {
		q.addSignature(rank, q.withSuppliedKeywords(reach(thorough, signature, arguments)), arguments)
	}
	home, world := shown.Definition.File, q.world
	q.Origin, q.IsCall = string(home.Origin), true
	if shown.Class == nil && shown.Func.Class != nil {
		q.Owner = shown.Func.Class.Name
	}
	if shown.Func != nil && len(q.signatures[0].parameters) > len(shown.Params) {
		// The arguments are handed on, so it is some library's version that decides.
		q.Inferred = true
	}
	q.Installed = func() string { return hint.Version(f.Runtime, home.Origin, home.Name) }
	q.DefinedAt = func() string { return hint.Location(world, shown.Definition) }
	q.findGuards(call, receiver, python.LastName(f.Tree, expression))
}

func (q *inquiry) addCallReceivers(receivers []*infer.Type, name string) {
	for _, receiver := range receivers {
		if !isKnown(receiver) {
			continue
		}
		q.Inferred = q.Inferred || receiver.Has(infer.Inferred)
		q.receivers = append(q.receivers, q.receiverRow(receiver))
		if q.e.HasVirtualSubclasses(receiver) {
			q.open(infer.OpenVirtual)
		}
		if broken := q.world.ProjectIndex().Files(python.Unparsed, name); len(broken) > 0 && receiver.Class != nil && !receiver.Has(infer.Exact) {
			q.suppliers = append(q.suppliers, infer.Supplier{How: infer.ByBrokenFile, Source: q.project.ModuleName(broken[0])})
		}
	}
}

// withSuppliedKeywords extends a constructor that takes its class's members by those that other code supplies.
func (q *inquiry) withSuppliedKeywords(s infer.Signature) infer.Signature {
	if !q.e.TakesMembers(s) {
		return s
	}
	s.Params = slices.Clone(s.Params)
	for _, keyword := range q.keywords {
		if instance := s.Class.ExactInstance(); !has(q.e, instance, keyword) && len(q.e.Suppliers(q.file, instance, keyword)) > 0 {
			s.Params = append(s.Params, infer.Param{Name: keyword, Kind: syntax.ParamKeywordOnly})
		}
	}
	return s
}

// distance says how far a signature is from fitting, to choose the one that is shown.
func distance(s infer.Signature, arguments []infer.Argument) int {
	unplaced, required := len(arguments), 0
	for _, param := range s.Params {
		if param.Required {
			required++
		}
	}
	infer.Pair(s.Params, arguments, func(param infer.Param, _ infer.Argument) {
		if unplaced--; param.Required {
			required--
		}
	})
	return unplaced + max(required, 0)
}

func (q *inquiry) addSignature(rank int, s infer.Signature, arguments []infer.Argument) {
	row := signatureRows{Signature: schema.Signature{Rank: rank, Positional: s.Implicit, Keywords: len(q.keywords)}}
	for _, argument := range arguments {
		switch kind := q.file.Kind(argument.Node); {
		case argument.Keyword != "":
		case kind == syntax.Starred:
			row.Star = true
		case kind == syntax.DoubleStarred:
			row.DoubleStar = true
		default:
			row.Positional++
		}
	}
	row.Most, row.VarPositional = s.MostPositionals()
	var names []string
	for i, param := range s.Params {
		if param.Kind == syntax.ParamVarArgs || param.Kind == syntax.ParamVarKeywords {
			row.VarKeyword = row.VarKeyword || param.Kind == syntax.ParamVarKeywords
			continue
		}
		parameter := schema.Parameter{Name: param.Name, ByKeyword: param.Kind != syntax.ParamPositionalOnly, Required: param.Required}
		if param.Kind <= syntax.ParamNormal {
			if parameter.Position = i + 1; param.Required {
				row.Least++
			}
		}
		if row.parameters = append(row.parameters, parameter); parameter.ByKeyword {
			names = append(names, param.Name)
		}
	}
	world, label, keywords := q.world, q.Name, q.keywords
	row.Text = func() string { return hint.Signature(s, label) }
	row.DefinedAt = func() string { return hint.Location(world, s.Definition) }
	row.NearestKeyword = func() string {
		if i := slices.IndexFunc(keywords, func(keyword string) bool { return !slices.Contains(names, keyword) }); i >= 0 && !row.VarKeyword {
			return hint.Best(keywords[i], names)
		}
		return ""
	}
	q.signatures = append(q.signatures, row)
}
