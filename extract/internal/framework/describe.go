package framework

import (
	"slices"

	"github.com/hc/hc/extract/internal/infer"
	"github.com/hc/hc/extract/internal/types"
	"github.com/hc/hc/extract/internal/world"
	"github.com/hc/hc/extract/python"
)

// Field is one that a model declares or inherits.
type Field struct {
	// Class is as it is written, and Target the model at which a relation points, if that is known.
	Name, Class, Target string
	// IsKeyword says that the model's constructor takes it.
	IsKeyword bool
}

func (f Field) String() string {
	if f.Target == "" {
		return f.Name + ": " + f.Class
	}
	return f.Name + ": " + f.Class + "(" + f.Target + ")"
}

// ModelFields returns the fields of a model's class, its bases' first. Any other value has none.
func ModelFields(w *world.World, value *types.Type) (fields []Field) {
	r := reader{infer.New(w), map[world.Place][]world.Place{}}
	model := r.model(value, types.ClassObject)
	if model == nil {
		return nil
	}
	for _, class := range slices.Backward(r.Classes.Order(model)) {
		for _, name := range r.fieldsOf(class) {
			if r.declaration(model, name) != class {
				continue // a subclass replaces or removes it
			}
			made := class.File.At(class.Assigned(name))
			field := Field{Name: name, Class: python.CalleeName(made.File.Tree, made.Node), IsKeyword: !r.inherits(r.value(made), known().Fields.Many)}
			if target := r.target(made, model); target != nil {
				field.Target = target.Qualname
			}
			fields = append(fields, field)
		}
	}
	return fields
}
