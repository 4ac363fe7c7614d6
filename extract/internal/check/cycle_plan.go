package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/guard"
	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/memo"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
	"github.com/hc/hc/schema"
)

// fileCells holds what is worked out once about the loading of a file.
type fileCells struct {
	imports memo.Cell[[]loadStep]
	plan    memo.Cell[loadPlan]
	failure memo.Cell[world.Place]
}

func cellsOf(f *world.File) *fileCells { return memo.In[fileCells](&f.Checked) }

// loadPlan is what a file asks of the project's other modules as it loads.
type loadPlan struct {
	// packages load before it, the outermost first.
	packages []*world.Module
	steps    []loadStep
}

// loadStep is an import, or the read of an attribute from a module.
type loadStep struct {
	node syntax.ID
	// sure is set unless a condition or a handler stands on the way there.
	sure bool
	// modules are loaded, or read from. A `from` statement takes its names from the sources.
	modules, sources []*world.Module
}

// topImports returns the imports of the project's modules that stand directly in a file.
func topImports(e *infer.Evaluator, f *world.File) []loadStep {
	return memo.List(e.Stack, &cellsOf(f).imports, func() (steps []loadStep) {
		for _, statement := range f.Kids(f.Root) {
			if step := importStep(e.World, f, statement, true); len(step.modules) > 0 {
				steps = append(steps, step)
			}
		}
		return steps
	})
}

func planOf(e *infer.Evaluator, f *world.File) *loadPlan {
	return memo.Get(e.Stack, &cellsOf(f).plan, &loadPlan{}, func() *loadPlan {
		plan := &loadPlan{}
		for level := strings.Count(f.Name, "."); level > 0; level-- {
			up := level
			if filepath.Base(f.Path) == "__init__.py" {
				up++
			}
			if parent := e.World.Package(f, up)[0]; isOwnSource(parent) {
				plan.packages = append(plan.packages, parent)
			}
		}
		if f.File != nil {
			plan.add(e, f, f.Root, true)
		}
		return plan
	})
}

func (p *loadPlan) add(e *infer.Evaluator, f *world.File, node syntax.ID, sure bool) {
	kids := f.Kids(node)
	switch f.Kind(node) {
	case syntax.Import, syntax.ImportFrom:
		if step := importStep(e.World, f, node, sure); len(step.modules) > 0 {
			p.steps = append(p.steps, step)
		}
		return
	case syntax.Attribute:
		if sure && python.IsRead(f.Tree, node) && python.KeyOf(f.Tree, node) != 0 && !guard.IsPostponed(f, node) {
			if m := e.Value(f, kids[0]).Module; m != nil && isOwnSource(m) {
				p.steps = append(p.steps, loadStep{node: node, sure: true, modules: []*world.Module{m}})
			}
		}
	case syntax.FunctionDef, syntax.Lambda:
		kids = kids[:len(kids)-1]
	case syntax.If:
		if sure = false; guard.IsTypeChecking(f, kids[0]) || strings.Contains(f.Text(kids[0]), "__main__") {
			kids = kids[2:]
		}
	case syntax.Try, syntax.With, syntax.For, syntax.While, syntax.Match, syntax.IfExp, syntax.BoolOp, syntax.Assert,
		syntax.ListComp, syntax.SetComp, syntax.DictComp, syntax.GeneratorExp:
		sure = false
	default:
	}
	for _, kid := range kids {
		p.add(e, f, kid, sure)
	}
}

// importStep has the project's modules that a statement names, if it is an import.
func importStep(w *world.World, f *world.File, statement syntax.ID, sure bool) loadStep {
	step := loadStep{node: statement, sure: sure}
	switch f.Kind(statement) {
	case syntax.Import:
		for _, alias := range f.Kids(statement) {
			step.modules = append(step.modules, w.Sources(f, alias)...)
		}
	case syntax.ImportFrom:
		for _, source := range w.Sources(f, statement) {
			if step.modules = append(step.modules, source); isOwnSource(source) {
				step.sources = append(step.sources, source)
			}
			for _, alias := range f.Kids(statement)[1:] {
				if source.Origin == schema.InProject {
					step.modules = append(step.modules, source.Child(f.Text(f.Kid(alias, 0))))
				}
			}
		}
	default:
	}
	step.modules = slices.DeleteFunc(step.modules, func(m *world.Module) bool { return m == nil || !isOwnSource(m) })
	return step
}
