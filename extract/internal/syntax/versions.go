package syntax

import "slices"

// versions gathers which Pythons can compile a file.
type versions struct {
	features []Feature
	retired  *Retirement
}

// need records syntax that Python 3.<minor> introduced.
func (v *versions) need(name string, minor int, offset uint32) {
	for i := range v.features {
		if f := &v.features[i]; f.Name == name {
			f.Offset = min(f.Offset, offset)
			return
		}
	}
	v.features = append(v.features, Feature{Name: name, Minor: minor, Offset: offset})
}

func (v *versions) needs(name string) bool {
	return slices.ContainsFunc(v.features, func(f Feature) bool { return f.Name == name })
}

// retire records syntax that Pythons after 3.<lastMinor> reject with the message.
func (v *versions) retire(lastMinor int, offset uint32, message string) {
	if v.retired == nil || lastMinor < v.retired.LastMinor {
		v.retired = &Retirement{LastMinor: lastMinor, Message: message, Offset: offset}
	}
}

// conflict returns a fault when a file mixes retired syntax with newer syntax, so that no Python accepts it.
func (v *versions) conflict() *fault {
	for _, f := range v.features {
		if v.retired != nil && f.Minor > v.retired.LastMinor {
			return &fault{offset: v.retired.Offset, message: v.retired.Message}
		}
	}
	return nil
}
