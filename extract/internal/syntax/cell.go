package syntax

// ParseCells parses a notebook's decoded code as IPython runs it, a statement at a time. So `await`, `global` and
// imports from __future__ may stand anywhere at the top level.
func ParseCells(text string) (tree *Tree, err error) {
	err = skimCells(text, func(t *Tree) { tree = t.clone() })
	return tree, err
}

// CheckCell gives the verdict of ParseCells, and builds no tree.
func CheckCell(text string) error { return skimCells(text, func(*Tree) {}) }

func skimCells(text string, visit func(*Tree)) error {
	if len(text) > MaxBytes {
		return ErrTooLarge
	}
	if _, err := validText(text); err != nil {
		return err
	}
	p := acquire(text, false)
	defer p.release()
	p.interactive = true
	if f := p.run(); f != nil {
		return f.asError(text)
	}
	visit(&p.Tree)
	return nil
}
