package signature

import (
	"strings"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/library"
	"github.com/hc/hc/extract/internal/syntax"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// OfTask returns the signature of the function behind a task, and how one of the task's methods calls it.
func (e Reader) OfTask(task world.Place, method string) (s Signature, how library.Forward, ok bool) {
	places := e.Modules.Definitions(task.File, task.Node)
	if len(places) != 1 || places[0].File.Kind(places[0].Node) != syntax.FunctionDef {
		return s, how, false
	}
	f, fn := places[0].File, places[0].File.FunctionAt(places[0].Node)
	decorators := python.Decorators(f.Tree, fn.Node)
	if len(decorators) != 1 || fn.Class != nil {
		return s, how, false
	}
	head := decorators[0]
	if f.Kind(head) == syntax.Call {
		head = f.Kid(head, 0)
	}
	how, ok = library.Known().Decorators.Tasks[infer.CalleeName(e.Value(f, head))][method]
	s = Signature{Params: fn.Params, Definition: fn.Place, Func: fn}
	switch bind := infer.DecoratorOption(f, decorators[0], "bind"); {
	case infer.DecoratorOption(f, decorators[0], "base") != syntax.None, strings.Contains(f.Text(decorators[0]), "**"):
		// A class of its own may add arguments.
		return s, how, false
	case f.Kind(bind) == syntax.True && len(s.Params) > 0 && s.Params[0].Kind <= syntax.ParamNormal:
		s.Params = s.Params[1:]
	case bind != syntax.None && f.Kind(bind) != syntax.False:
		return s, how, false
	}
	return s, how, ok
}
