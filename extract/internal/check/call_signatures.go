package check

import (
	"slices"

	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/signature"
	"github.com/hc/hc/extract/internal/supply"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// addSignatures records all the signatures that a call may reach, first the one of nearest that comes closest to fitting.
func (q *inquiry) addSignatures(call syntax.ID, nearest, signatures []signature.Signature, arguments []infer.Argument) {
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
	shown := slices.MinFunc(nearest, func(a, b signature.Signature) int { return distance(a, arguments) - distance(b, arguments) })
	signatures = slices.DeleteFunc(slices.Clone(signatures), func(s signature.Signature) bool {
		return s.Definition == shown.Definition && len(s.Params) == len(shown.Params)
	})
	for rank, s := range append([]signature.Signature{shown}, signatures...) {
		q.addSignature(rank, q.withSuppliedKeywords(reach(thorough, s, arguments)), arguments)
	}
	home, w := shown.Definition.File, q.world
	q.Origin, q.IsCall, q.Raises = home.Origin, true, shown.Raises
	if shown.Class == nil && shown.Func.Class != nil {
		q.Owner = shown.Func.Class.Name
	}
	if shown.Func != nil && len(q.signatures[0].parameters) > len(shown.Params) {
		// The arguments are handed on, so it is some library's version that decides.
		q.Inferred = true
	}
	q.Installed = func() string { return hint.Version(f.Runtime, home.Origin, home.Name) }
	q.DefinedAt = func() string { return hint.Location(w, shown.Definition) }
	q.findGuards(call, receiver, python.LastName(f.Tree, expression))
}

// withSuppliedKeywords extends a constructor that takes its class's members by those that other code supplies.
func (q *inquiry) withSuppliedKeywords(s signature.Signature) signature.Signature {
	if !signature.With(q.e).TakesMembers(s) {
		return s
	}
	s.Params = slices.Clone(s.Params)
	for _, keyword := range q.keywords {
		instance, finder := types.ExactInstance(s.Class), supply.With(q.e)
		if infer.KeywordTarget(s.Params, keyword) < 0 && (finder.Has(instance, keyword) || len(finder.Members(q.file, instance, keyword)) > 0) {
			s.Params = append(s.Params, world.Param{Name: keyword, Kind: syntax.ParamKeywordOnly})
		}
	}
	return s
}

// distance says how far a signature is from fitting, to choose the one that is shown.
func distance(s signature.Signature, arguments []infer.Argument) int {
	unplaced, required := len(arguments), 0
	for _, param := range s.Params {
		if param.Required {
			required++
		}
	}
	infer.Pair(s.Params, arguments, func(param world.Param, _ infer.Argument) {
		if unplaced--; param.Required {
			required--
		}
	})
	return unplaced + max(required, 0)
}

func (q *inquiry) addSignature(rank int, s signature.Signature, arguments []infer.Argument) {
	row := signatureRows{Signature: schema.Signature{Rank: rank, Positional: s.Implicit, Keywords: len(q.keywords)}}
	row.File, row.Line = hint.Position(q.world, s.Definition)
	for _, argument := range arguments {
		switch {
		case argument.Keyword != "":
		case argument.Star:
			row.Star = true
		case argument.DoubleStar:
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
	w, label, keywords := q.world, q.Name, q.keywords
	row.Text = func() string { return hint.Signature(s, label) }
	row.DefinedAt = func() string { return hint.Location(w, s.Definition) }
	row.NearestKeyword = func() string {
		if i := slices.IndexFunc(keywords, func(keyword string) bool { return !slices.Contains(names, keyword) }); i >= 0 && !row.VarKeyword {
			return hint.Best(keywords[i], names)
		}
		return ""
	}
	q.signatures = append(q.signatures, row)
}
