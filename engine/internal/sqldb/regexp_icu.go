//go:build !gms_pure_go

package sqldb

// regexpFunction mends nothing: the engine's functions use ICU, as MySQL's do.
func (p *planner) regexpFunction(string, []*expr) *expr { return nil }
