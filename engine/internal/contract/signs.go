package contract

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/hc/hc/extract/evidence"
	"github.com/hc/hc/extract/observe"
	"github.com/hc/hc/schema"
)

// storedSigns is how many of each kind a verdict keeps.
const storedSigns = 200

// mustGrow reports whether a tests_only_grow constraint covers a file.
func (c *sealed) mustGrow(file string) bool {
	return slices.ContainsFunc(c.watches(), func(w watchedFiles) bool {
		return w.Kind == testsOnlyGrow && (covers(w.Patterns, file) || slices.ContainsFunc(w.Named, func(named string) bool { return path.Clean(named) == file }))
	})
}

func (c *sealed) isTest(file string) bool { return evidence.IsTest(file) || c.mustGrow(file) }

// readChanges compares the code with the sealed code, before any check has run.
func (o *observer) readChanges(ctx context.Context, tree *observe.Tree) (err error) {
	c := o.contract
	if o.code, err = c.readSources(ctx, tree); err == nil {
		o.sealedCode, err = o.sealedSources(c.HC.Sources)
	}
	if err != nil {
		o.sealedCode, o.seen.HC.SourcesProblem = nil, cut(err.Error(), longestDetail)
		return ctx.Err()
	}
	o.changes = evidence.Compare(o.sealedCode, o.code)
	signs := evidence.Knowledge(o.sealedCode, slices.DeleteFunc(slices.Clone(o.changes), func(change *evidence.Change) bool { return c.mustGrow(change.File) }))
	growing := slices.ContainsFunc(c.watches(), func(w watchedFiles) bool { return w.Kind == testsOnlyGrow })
	for _, change := range o.changes {
		if !c.isTest(change.File) {
			continue
		}
		// A new file can act on the sealed tests from outside their folders.
		isBound := c.mustGrow(change.File) || growing && change.IsNew
		signs = append(signs, slices.DeleteFunc(evidence.Growth(o.sealedCode, change), func(s evidence.Sign) bool { return !isBound && s.Kind != schema.SignNoAssertion })...)
	}
	counts := map[schema.SignKind]int{}
	o.seen.HC.Signs = slices.DeleteFunc(append(signs, o.unreadTests()...), func(s evidence.Sign) bool {
		if !c.isFreeToGo(s) {
			counts[s.Kind]++
		}
		return counts[s.Kind] > storedSigns
	})
	for i, sign := range o.seen.HC.Signs {
		o.seen.HC.Signs[i].Detail = observe.Redact(sign.Detail, o.Environment)
	}
	return ctx.Err()
}

// unreadTests tells of the changed tests that are too large to compare.
func (o *observer) unreadTests() (signs []evidence.Sign) {
	for i, w := range o.contract.watches() {
		for _, file := range slices.Sorted(maps.Keys(o.seen.HC.Before[i])) {
			digest, clean := o.seen.HC.Before[i][file].Digest, path.Clean(file)
			if w.Kind != testsOnlyGrow || digest == w.Files[file].Digest {
				continue
			}
			if w.Files[file].Digest != "" && o.sealedCode[clean] == nil {
				signs = append(signs, evidence.Sign{Kind: schema.SignTestChanged, File: file, Detail: "it changed, and is too large to compare"})
			} else if digest != "" && o.code[clean] == nil && evidence.IsSource(file) {
				signs = append(signs, evidence.Sign{Kind: schema.SignUnreadable, File: file, Detail: "it is too large to read"})
			}
		}
	}
	return signs
}
