package verify

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/engine/internal/workspace"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
)

// outcome is what the built-in rules make of one file. It is what the cache keeps.
type outcome struct {
	resolve.Tally
	Findings []Finding
}

// outcomes runs the built-in rules on each file whose last outcome no longer holds.
func (r ruleSet) outcomes(ctx context.Context, w *workspace.Workspace, files []project.File) ([]outcome, error) {
	var record *resolve.Record
	if r.isUsual && len(files) > 1 {
		record = w.Program.OpenRecord(fmt.Sprint("findings ", r.least))
	}
	all, kept := make([]outcome, len(files)), record.Lookup(files)
	var stale []project.File
	places := map[string]int{}
	for i, file := range files {
		if kept[i] != nil {
			all[i] = decodeOutcome(file.Rel, kept[i])
		} else {
			stale, places[file.Rel] = append(stale, file), i
		}
	}
	narrowed, findings, err := r.run(ctx, w, stale)
	if err != nil {
		return nil, err
	}
	for _, f := range findings {
		all[places[f.File]].Findings = append(all[places[f.File]].Findings, f)
	}
	for i, file := range stale {
		fresh := &all[places[file.Rel]]
		if fresh.Tally = narrowed.Files[i].Tally; record == nil || fresh.Problem != "" || project.HasEntryPoints(file.Rel) {
			continue
		}
		record.Put(file.Rel, fresh.encode(), narrowed.Files[i].Reads(), len(fresh.Findings) > 0)
	}
	record.Save()
	return all, nil
}

func (r ruleSet) run(ctx context.Context, w *workspace.Workspace, files []project.File) (*resolve.Narrowed, []Finding, error) {
	if len(files) == 0 {
		return nil, nil, nil
	}
	var statements map[string]*sqldb.Statement
	// The rule that most failed lookups need is planned while they are looked into.
	planAhead := func() {
		if w.Options.Workers > 1 {
			go statements["invented_api"].Plan()
		}
	}
	narrow := narrowing(sync.OnceValue(func() *resolve.Narrowed { return w.Program.Narrow(files, r.shortcut, planAhead) }))
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	statements = ruleStatements(ctx, narrow, r.rules, r.least)
	findings, err := runRules(narrow(), statements, w.Options.Workers)
	findings = slices.DeleteFunc(mergeBroken(findings), func(f Finding) bool { return f.Confidence.Rank() < r.least.Rank() })
	return narrow(), findings, err
}

// encode joins the fields with bytes that no text has. Unlike JSON, that keeps the evidence byte for byte.
func (o outcome) encode() []byte {
	fields := []string{fmt.Sprint(o.CallSites), fmt.Sprint(o.Grounded), fmt.Sprint(len(o.Unjudged))}
	for reason, count := range o.Unjudged {
		fields = append(fields, reason, fmt.Sprint(count))
	}
	for _, f := range o.Findings {
		owner := ""
		if f.Owner != nil {
			owner = "=" + *f.Owner
		}
		fields = append(fields, f.Kind, fmt.Sprint(f.Line), fmt.Sprint(f.Col), f.Symbol, owner, f.Message, string(f.Evidence), string(f.Confidence), f.Action, f.Fingerprint)
	}
	return []byte(strings.Join(fields, separator))
}

const separator = "\xff\x00"

func decodeOutcome(file string, data []byte) (o outcome) {
	rest, more := string(data), true
	text := func() (field string) {
		field, rest, more = strings.Cut(rest, separator)
		return field
	}
	number := func() int {
		n, _ := strconv.Atoi(text())
		return n
	}
	o.CallSites, o.Grounded, o.Unjudged = number(), number(), map[string]int{}
	for range number() {
		reason := text()
		o.Unjudged[reason] = number()
	}
	for more {
		f := Finding{File: file, Kind: text(), Line: number(), Col: number(), Symbol: text()}
		if owner, ok := strings.CutPrefix(text(), "="); ok {
			f.Owner = &owner
		}
		f.Message, f.Evidence, f.Confidence, f.Action, f.Fingerprint = text(), []byte(text()), workspace.Confidence(text()), text(), text()
		o.Findings = append(o.Findings, f)
	}
	return o
}
