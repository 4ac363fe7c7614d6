//go:build audit

package world

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hc/hc/extract/internal/reads"
	"github.com/hc/hc/extract/internal/syntax"
)

// This file checks that no result rests on code for which it has no fact. Each look at a node is noted as a fact of its own,
// and so reaches every result that rests on it.

const lookFact reads.Kind = "look"

// summarisers read whole files, but what they give is part of the outline, or has a fact of its own.
var summarisers = []string{
	"python.(*File).Writes", "python.(*File).Uses", "python.SummarizeTree", "world.(*File).Inheritors", "world.ExportsOf", "world.(*Class).owns",
}

type audited struct {
	*File
	// shown marks the nodes of the outline.
	shown []bool
	looks sync.Map
}

var auditedFiles sync.Map

func (f *File) audit() {
	a := &audited{File: f, shown: make([]bool, len(f.Nodes))}
	for _, node := range f.shown() {
		a.shown[node] = true
	}
	for i, node := range slices.Backward(f.Nodes) {
		a.shown[i] = a.shown[i] || a.shown[node.Parent] && node.Parent != syntax.None
	}
	// The outline has the kinds of the nodes around those, but not their other children.
	for _, node := range f.shown() {
		for ; node != syntax.None; node = f.Nodes[node].Parent {
			a.shown[node] = true
		}
	}
	auditedFiles.Store(f.Tree, a)
	auditedFiles.Store(f.Path, a)
}

func init() {
	syntax.Watcher = func(t *syntax.Tree, node syntax.ID) {
		found, ok := auditedFiles.Load(t)
		if !ok || node == syntax.None {
			return
		}
		a, body := found.(*audited), -1
		if !a.shown[node] {
			body = a.bodyAt(node)
		}
		if reads.IsNoted(a.parts.code) || body >= 0 && reads.IsNoted(a.parts.inBody[body]) || body < 0 && reads.IsNoted(a.held) {
			return
		}
		var site struct {
			callers [14]uintptr
			body    int
		}
		site.body = body
		runtime.Callers(3, site.callers[:])
		look, ok := a.looks.Load(site)
		if !ok {
			look, _ = a.looks.LoadOrStore(site, a.look(body, site.callers[:]))
		}
		reads.Note(look.(*reads.Set))
	}
}

func (a *audited) look(body int, callers []uintptr) *reads.Set {
	var sites []string
	frames := runtime.CallersFrames(callers)
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		name := path.Base(frame.Function)
		if slices.ContainsFunc(summarisers, func(each string) bool { return strings.HasPrefix(name, each) }) {
			return nil
		}
		if len(sites) < 2 && strings.Contains(frame.File, "extract/internal/") && !strings.HasPrefix(name, "syntax.") {
			sites = append(sites, fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line))
		}
	}
	return reads.Of(reads.Fact{Question: reads.Question{Kind: lookFact, File: a.Path, Key: fmt.Sprint(body, " ", strings.Join(sites, " < "))}})
}

// Unaccounted returns where the work behind a set looked at code that none of its facts covers.
func Unaccounted(set *reads.Set) (sites []string) {
	type part struct {
		file string
		body int
	}
	const outline, all = -1, -2
	covered := map[part]bool{}
	var looks []*reads.Fact
	set.Facts(func(fact *reads.Fact) {
		switch fact.Kind {
		case lookFact:
			looks = append(looks, fact)
		case reads.Content, codeFact:
			covered[part{fact.File, all}] = true
		case outlineFact:
			covered[part{fact.File, outline}] = true
		case bodyFact:
			body, _ := strconv.Atoi(fact.Key)
			covered[part{fact.File, body}] = true
		case usesFact:
			found, _ := auditedFiles.Load(fact.File)
			for _, body := range found.(*audited).bodiesUsing(fact.Key) {
				covered[part{fact.File, found.(*audited).bodyAt(body)}] = true
			}
		}
	})
	for _, look := range looks {
		number, site, _ := strings.Cut(look.Key, " ")
		if body, _ := strconv.Atoi(number); !covered[part{look.File, all}] && !covered[part{look.File, body}] {
			sites = append(sites, site)
		}
	}
	slices.Sort(sites)
	return slices.Compact(sites)
}
