package check

import (
	"github.com/hc/hc/extract/internal/framework"
	"github.com/hc/hc/extract/internal/hint"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/schema"
)

// frameworkNames looks at the names that a framework looks up in strings.
func (o *observer) frameworkNames() {
	f, names := o.file, framework.Of(o.world)
	for _, use := range names.Uses(o.e, f) {
		answer, missing := o.lookUpName(use)
		if !missing {
			continue
		}
		o.fail(schema.MissFrameworkName, use.At.Node, use.Name, func(q *inquiry) {
			q.describeName(use, answer)
			if read := f.Parent(use.At.Node); f.Kind(read) == syntax.Attribute {
				q.findGuards(read, f.Kid(read, 0), use.Name)
			} else {
				q.findGuards(use.At.Node, syntax.None, use.Name)
			}
		})
		if lookInto := o.goneRoute(use, answer); lookInto != nil {
			o.fail(schema.MissBroken, use.At.Node, use.Name, func(q *inquiry) {
				lookInto(q)
				q.findGuards(use.At.Node, syntax.None, use.Name)
			})
		}
	}
}

// template looks at the names in a template's tags.
func (o *observer) template(file project.File) {
	o.ignores = framework.TemplateIgnores(o.world.Project, file)
	o.goneInTemplate(o.world.Project.Text(file))
	for _, use := range framework.TemplateUses(file.Path, o.world.Project.Text(file)) {
		if answer, missing := o.lookUpName(use); missing {
			o.failInText(schema.MissFrameworkName, use.Name, use.Line, use.Col).describeName(use, answer)
			if lookInto := o.goneRoute(use, answer); lookInto != nil {
				lookInto(o.failInText(schema.MissBroken, use.Name, use.Line, use.Col))
			}
		}
	}
}

// lookUpName reports whether a use is a miss, and else records what it resolves to.
func (o *observer) lookUpName(use framework.Use) (answer framework.Answer, missing bool) {
	if o.Lines != nil && !o.Lines[o.rel][use.Line] || use.Optional {
		return answer, false
	}
	if answer = framework.Of(o.world).LookUp(use); answer.Found() && o.Lines != nil {
		reference := Reference{Site: Site{o.rel, use.Line, use.Col}, Kind: schema.MissFrameworkName, Symbol: use.Name, Target: "the " + use.Kind + " " + use.Name}
		reference.File, reference.Line = hint.Position(o.world, answer.Target)
		o.references = append(o.references, reference)
	}
	return answer, !answer.Found()
}

func (q *inquiry) describeName(use framework.Use, answer framework.Answer) {
	w := q.world
	q.Expected, q.Raises = use.Kind, use.Raises
	if q.open(answer.Openings...); use.Model != nil {
		q.Owner, q.DefinedAt = use.Model.Name, func() string { return hint.Location(w, use.Model.Place) }
	}
	q.Attributes = func() string { return hint.List(use.Name, framework.Of(w).Available(use)) }
	q.DidYouMean = func() string { return framework.Of(w).Nearest(use) }
}
