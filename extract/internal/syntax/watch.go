//go:build !audit

package syntax

// Watch does nothing, except in an audit of what checking reads.
func (*Tree) Watch(ID) {}
