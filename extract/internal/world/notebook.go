package world

import "strings"

// IsNotebook reports whether the file is a Jupyter notebook, whose cells may have run in any order.
func (f *File) IsNotebook() bool { return strings.HasSuffix(f.Path, ".ipynb") }
