package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hc/hc/engine"
)

const byNameNote = " (by name)"

// listing writes a heading with a count, and its rows.
func (p *page) listing(heading string, rows [][]string) {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = Escape(cell)
		}
	}
	p.line("%s%s (%d)", when(p.Len() > 0, "\n"), heading, len(rows))
	p.columns("  ", rows)
}

func fileAndLine(file string, line int, cell engine.InCell) string {
	return when(file != "", cell.Place(file, line))
}

// CallGraph returns a call graph as text or a drawing.
func CallGraph(graph *engine.CallGraph, format string) string {
	if format != "text" {
		d := newDrawing(graph.Symbol)
		for _, caller := range graph.Callers {
			d.join(caller.Caller, graph.Symbol, caller.ByName)
		}
		for _, callee := range graph.Callees {
			d.join(graph.Symbol, callee.Callee, callee.ByName)
		}
		return d.in(format)
	}
	var p page
	p.line("%s", Escape(graph.Symbol))
	for _, definition := range graph.Definitions {
		p.line("  %s at %s", definition.Kind, Escape(fileAndLine(definition.File, definition.Line, definition.InCell)))
	}
	var callers, callees [][]string
	for _, c := range graph.Callers {
		callers = append(callers, []string{c.Caller, fileAndLine(c.File, c.Line, c.InCell), c.Kind + when(c.ByName, byNameNote), strings.TrimPrefix(c.Target, graph.Symbol)})
	}
	for _, c := range graph.Callees {
		place := ""
		if len(c.Defined) > 0 {
			place = fileAndLine(c.Defined[0].File, c.Defined[0].Line, c.Defined[0].InCell)
		}
		callees = append(callees, []string{c.Callee, place, strings.Join(c.Kinds, ", ") + when(c.ByName, byNameNote)})
	}
	p.listing("Callers", callers)
	p.listing("Callees", callees)
	p.line("\nImpact at depth %d: %d symbol(s) in %d file(s)", graph.Impact.Depth, graph.Impact.Symbols, graph.Impact.Files)
	return p.String()
}

// Impact returns an impact as text or a drawing.
func Impact(impact *engine.Impact, format string) string {
	if format != "text" {
		d := newDrawing(impact.Symbol)
		// The symbol is drawn as one box with its members.
		via := func(r engine.Reached) string {
			if r.Depth == 1 {
				return impact.Symbol
			}
			return r.Via
		}
		for _, r := range impact.Dependents {
			d.join(r.Symbol, via(r), r.ByName)
		}
		for _, r := range impact.Dependencies {
			d.join(via(r), r.Symbol, r.ByName)
		}
		return d.in(format)
	}
	rows := func(reached []engine.Reached, verb string) (rows [][]string) {
		for _, r := range reached {
			rows = append(rows, []string{fmt.Sprint(r.Depth), r.Symbol, fileAndLine(r.File, r.Line, r.InCell), verb + r.Via + when(r.ByName, byNameNote)})
		}
		return rows
	}
	var p page
	p.line("%s: %d symbol(s) in %d file(s) at depth %d", Escape(impact.Symbol), impact.Counts.Symbols, impact.Counts.Files, impact.MaxDepth)
	p.listing("Dependents", rows(impact.Dependents, "uses "))
	p.listing("Dependencies", rows(impact.Dependencies, "used by "))
	return p.String()
}

// Affected returns what a diff reaches as text or a drawing.
func Affected(a *engine.Affected, format string) string {
	if format == "tests" {
		return testList(a)
	}
	if a.Selection != nil && len(a.Changed) > 0 {
		return selection(a)
	}
	if format != "text" {
		d := newDrawing(a.Changed...)
		for _, link := range a.Links {
			d.join(link.File, link.Via, false)
		}
		return d.in(format)
	}
	if len(a.Changed) == 0 {
		return "Nothing has changed.\n"
	}
	names := func(files []string) (rows [][]string) {
		for _, file := range files {
			rows = append(rows, []string{file})
		}
		return rows
	}
	var p page
	changed := names(a.Changed)
	for i, file := range a.Changed {
		if _, untraced := slices.BinarySearch(a.Untraced, file); untraced {
			changed[i] = append(changed[i], "not traced: it may affect any test")
		}
	}
	var reached [][]string
	for _, link := range a.Links {
		reached = append(reached, []string{fmt.Sprint(link.Depth), link.File, "through " + link.Via})
	}
	p.listing("Changed", changed)
	p.listing("Reached", reached)
	p.listing("Tests", names(a.AffectedTests))
	if len(a.Unparsed) > 0 {
		p.listing("Could not be read, and may be affected too", names(a.Unparsed))
	}
	if a.Truncated {
		p.line("\nDepth %d cut the search short: %d more file(s) are reached, %d of them tests. Raise --depth to list them.",
			a.MaxDepth, len(a.FilesBeyondDepth), len(a.TestsBeyondDepth))
	}
	return p.String()
}
