package library

import "strings"

// Alternatives returns the members of a union, with the short names of Types replaced.
func Alternatives(text string) []string {
	var all []string
	for _, part := range split(text, " | ") {
		if full, short := Known().Types[part]; short {
			all = append(all, Alternatives(full)...)
		} else {
			all = append(all, part)
		}
	}
	return all
}

// Subscripted splits `name[item, item]`.
func Subscripted(text string) (name string, items []string) {
	name, rest, ok := strings.Cut(text, "[")
	if !ok {
		return name, nil
	}
	if full, short := Known().Types[name]; short {
		name = full
	}
	return name, split(strings.TrimSuffix(rest, "]"), ", ")
}

// split cuts at each separator that is outside brackets.
func split(text, separator string) []string {
	var parts []string
	depth, start := 0, 0
	for i := range len(text) {
		switch {
		case text[i] == '[':
			depth++
		case text[i] == ']':
			depth--
		case depth == 0 && strings.HasPrefix(text[i:], separator):
			parts, start = append(parts, text[start:i]), i+len(separator)
		}
	}
	return append(parts, text[start:])
}

// spreadKeys gives each name of a key such as "sum mean" an entry of its own.
func spreadKeys(tables ...map[string]string) {
	for _, table := range tables {
		for key, value := range table {
			if names := strings.Fields(key); len(names) > 1 {
				delete(table, key)
				for _, name := range names {
					table[name] = value
				}
			}
		}
	}
}
