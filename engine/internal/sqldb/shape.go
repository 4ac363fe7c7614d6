package sqldb

import (
	"errors"
	"reflect"
	"strings"

	"github.com/dolthub/vitess/go/vt/sqlparser"
)

// The engine binds a statement by recursion, in steps that nothing can stop. So these are checked first.
const (
	maxDepth   = 1000
	maxSelects = 10_000
)

var (
	errTooDeep = errors.New("the SQL statement nests more than 1000 levels deep: IN (...) can replace a long chain of ORs")
	errTooWide = errors.New("the SQL statement has more than 10000 SELECTs once each CTE is written out where it is named")
)

// shape measures a statement by reflection, as the parser's own walk leaves nodes out.
type shape struct {
	selects int
	// ctes holds the number of SELECTs that each name stands for.
	ctes map[string]int
}

func checkShape(statement sqlparser.Statement) error {
	return (&shape{ctes: map[string]int{}}).visit(reflect.ValueOf(statement), 0)
}

func (s *shape) visit(node reflect.Value, depth int) error {
	switch kind := node.Kind(); {
	case depth > maxDepth:
		return errTooDeep
	case s.selects > maxSelects:
		return errTooWide
	case kind == reflect.Interface:
		return s.visit(node.Elem(), depth)
	case kind == reflect.Pointer && !node.IsNil() && node.CanInterface():
		return s.visitNode(node, depth+1)
	case kind == reflect.Struct:
		for i := range node.NumField() {
			// visitNode has seen the CTEs already.
			if field := node.Field(i); field.Type() != reflect.TypeFor[*sqlparser.With]() {
				if err := s.visit(field, depth); err != nil {
					return err
				}
			}
		}
	case kind == reflect.Slice && node.Type().Elem().Kind() != reflect.Uint8:
		for i := range node.Len() {
			if err := s.visit(node.Index(i), depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *shape) visitNode(pointer reflect.Value, depth int) error {
	var with *sqlparser.With
	switch node := pointer.Interface().(type) {
	case *sqlparser.Select:
		s.selects++
		with = node.With
	case *sqlparser.SetOp:
		with = node.With
	case *sqlparser.AliasedTableExpr:
		if table, ok := node.Expr.(sqlparser.TableName); ok {
			s.selects += s.ctes[strings.ToLower(table.Name.String())]
		}
	}
	if with != nil {
		for _, cte := range with.Ctes {
			before := s.selects
			if err := s.visit(reflect.ValueOf(cte.Expr), depth); err != nil {
				return err
			}
			name := strings.ToLower(cte.As.String())
			s.ctes[name] = max(s.ctes[name], s.selects-before)
		}
	}
	return s.visit(pointer.Elem(), depth)
}
