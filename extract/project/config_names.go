package project

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hc/hc/extract/internal/library"
)

// setNames reads [tool.hc.names]: for each kind of name, the functions that define and use one.
func (c *Config) setNames(value any) error {
	kinds, ok := value.(map[string]any)
	if !ok {
		return errors.New("names must be a table, with a table for each kind of name")
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		roles, ok := kinds[kind].(map[string]any)
		if !ok {
			return fmt.Errorf("names.%s must be a table", kind)
		}
		if kind == "field" {
			return errors.New("names.field cannot be set, as a field belongs to a model")
		}
		names := library.Names{Kind: kind}
		for _, role := range slices.Sorted(maps.Keys(roles)) {
			into := map[string]*[]library.Argument{"defines": &names.Defines, "uses": &names.Uses}[role]
			if into == nil {
				return fmt.Errorf("names.%s has an unknown key %q; the keys are defines and uses", kind, role)
			}
			if *into, ok = namedArguments(roles[role]); !ok {
				return fmt.Errorf(`names.%s.%s must map quoted, dotted names of functions to a parameter, as in { "app.flags.enabled" = "name" }`, kind, role)
			}
		}
		c.Names = append(c.Names, names)
	}
	return nil
}

func namedArguments(value any) (arguments []library.Argument, ok bool) {
	calls, ok := value.(map[string]any)
	for _, call := range slices.Sorted(maps.Keys(calls)) {
		parameter, _ := calls[call].(string)
		if !strings.Contains(call, ".") || !isIdentifier(parameter) {
			return nil, false
		}
		arguments = append(arguments, library.Argument{Calls: []string{call}, Keyword: parameter})
	}
	return arguments, ok
}
