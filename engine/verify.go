package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/extract/project"
	"github.com/hc/hc/extract/resolve"
	"github.com/hc/hc/queries"
	"github.com/hc/hc/schema"
)

// Verify runs every rule on the files and folders in paths, or on the whole project if there are none.
// The paths may lie in several projects.
func Verify(ctx context.Context, opts Options, paths ...string) (*Report, error) {
	opts, err := opts.complete()
	if err != nil {
		return nil, err
	}
	groups, err := project.Group(opts.project(), paths)
	if err != nil {
		return nil, err
	}
	parts := make([]*Report, len(groups))
	for i, group := range groups {
		if parts[i], err = verifyProject(ctx, opts, group); err != nil {
			return nil, err
		}
	}
	report := newReport(commonRoot(parts))
	for _, part := range parts {
		prefix, err := filepath.Rel(report.Summary.Root, part.Summary.Root)
		if err != nil {
			prefix = part.Summary.Root // on another drive
		}
		report.merge(part, filepath.ToSlash(prefix))
	}
	report.conclude()
	return report, nil
}

func commonRoot(parts []*Report) string {
	root := parts[0].Summary.Root
	for _, part := range parts[1:] {
		for root != filepath.Dir(root) {
			if below, err := filepath.Rel(root, part.Summary.Root); err == nil && filepath.IsLocal(below) {
				break
			}
			root = filepath.Dir(root)
		}
	}
	return root
}

func verifyProject(ctx context.Context, opts Options, paths []string) (*Report, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	w, err := openWorkspace(opts, paths)
	if err != nil {
		return nil, err
	}
	defer w.close()
	var earlier rewind
	if opts.Since != "" {
		if earlier, err = rewindTo(ctx, w.project.Root, opts.Since); err != nil {
			return nil, err
		}
	}
	report, err := w.check(ctx, w.project.Targets(), w.project.IsTargeted)
	if err != nil || earlier == nil {
		return report, err
	}
	known, err := w.keepNew(ctx, report, earlier)
	report.Summary.Since = &Since{opts.Since, known}
	return report, err
}

// check runs the built-in rules on files. A team's rules see the whole project, and keep the rows of wanted paths.
func (w *workspace) check(ctx context.Context, files []project.File, wanted func(rel string) bool) (*Report, error) {
	opts := w.opts
	narrow := narrowing(sync.OnceValue(func() *resolve.Narrowed { return w.program.Narrow(files, opts.MinConfidence == Likely) }))
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	statements := ruleStatements(ctx, narrow, opts.MinConfidence)
	if opts.Workers > 1 {
		go planAhead(ctx, w.program.Searching(), statements)
	}
	narrowed := narrow()
	findings, err := runRules(narrowed, statements, opts.Workers)
	if err != nil {
		return nil, err
	}
	if len(w.rules) > 0 {
		own, err := w.snapshot().runTeamRules(ctx)
		if err != nil {
			return nil, err
		}
		findings = append(findings, slices.DeleteFunc(own, func(f Finding) bool { return !wanted(f.File) })...)
	}
	report := &Report{Summary: Summary{
		Root: w.project.Root, FilesChecked: narrowed.Checked,
		CallSitesChecked: narrowed.CallSites, CallSitesGrounded: narrowed.Grounded,
		Unjudged: Unjudged{ByReason: narrowed.Unjudged}, Environment: w.environment(files),
	}}
	report.Findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Confidence.rank() < opts.MinConfidence.rank() })
	for _, file := range files {
		report.Files = append(report.Files, file.Rel)
	}
	for _, skipped := range narrowed.NotChecked {
		report.Summary.NotChecked = append(report.Summary.NotChecked, NotChecked{skipped.File, skipped.Reason})
	}
	report.Rules, report.Summary.Notices = w.describeRules(queries.Verifying()), append(w.notices(), w.strayRules(files)...)
	return report, nil
}

// narrowing is a snapshot that may still be in the making.
type narrowing func() *resolve.Narrowed

func (n narrowing) Rows(table *schema.Table) (schema.Rows, error) { return n().Rows(table) }

// ruleStatements returns each rule's statement, by the rule's name.
func ruleStatements(ctx context.Context, source schema.Source, least Confidence) map[string]*sqldb.Statement {
	unwanted := sqldb.Unwanted{Column: "confidence"}
	for _, level := range []Confidence{Likely, High} {
		if level.rank() < least.rank() {
			unwanted.Values = append(unwanted.Values, string(level))
		}
	}
	db := catalog().Open(source)
	statements := map[string]*sqldb.Statement{}
	for _, rule := range queries.Verifying() {
		statements[rule.Name] = db.Statement(ctx, rule.SQL, unwanted)
	}
	return statements
}

// planAhead plans the rule that most failed lookups need, while the project is searched on behalf of one.
func planAhead(ctx context.Context, searching <-chan struct{}, statements map[string]*sqldb.Statement) {
	select {
	case <-ctx.Done():
		return
	case <-searching:
	}
	statements["invented_api"].Plan()
}

func runRules(source schema.Source, statements map[string]*sqldb.Statement, workers int) ([]Finding, error) {
	rules, err := rulesWithWork(source)
	if err != nil {
		return nil, err
	}
	found := make([][]Finding, len(rules))
	var group errgroup.Group
	group.SetLimit(workers)
	for i, rule := range rules {
		group.Go(func() error {
			result, err := statements[rule.Name].Run()
			if err == nil {
				found[i], err = findingsOf(result)
			}
			if err != nil {
				return fmt.Errorf("rule %s: %w", rule.Name, err)
			}
			return nil
		})
	}
	err = group.Wait()
	return slices.Concat(found...), err
}

// rulesWithWork leaves out each rule that has no rows to start from, which saves planning it.
func rulesWithWork(source schema.Source) ([]queries.Rule, error) {
	misses, err := source.Rows(schema.Misses)
	if err != nil {
		return nil, err
	}
	kinds, column := map[any]bool{}, slices.IndexFunc(schema.Misses.Columns(), func(c schema.Column) bool { return c.Name == "kind" })
	for row := range misses.Len() {
		kinds[misses.Value(row, column)] = true
	}
	var rules []queries.Rule
	for _, rule := range queries.Verifying() {
		hasWork := len(rule.Needs) == 0
		for _, name := range rule.Needs {
			i := slices.IndexFunc(schema.Tables(), func(table *schema.Table) bool { return table.Name == name })
			if i < 0 {
				return nil, fmt.Errorf("rule %s needs the unknown table %s", rule.Name, name)
			}
			rows, err := source.Rows(schema.Tables()[i])
			if err != nil {
				return nil, fmt.Errorf("table %s: %w", name, err)
			}
			hasWork = hasWork || rows.Len() > 0
		}
		if hasWork && (rule.MissKinds == nil || slices.ContainsFunc(rule.MissKinds, func(kind string) bool { return kinds[kind] })) {
			rules = append(rules, rule)
		}
	}
	return rules, nil
}

// findingsOf refuses rows of the wrong shape, so that a faulty rule cannot pass for a quiet one.
func findingsOf(result *sqldb.Result) ([]Finding, error) {
	columns := schema.FindingColumns()
	if !slices.EqualFunc(result.Columns, columns, func(name string, column schema.Column) bool { return name == column.Name }) {
		return nil, fmt.Errorf("the columns %v are not those of a finding", result.Columns)
	}
	findings := make([]Finding, len(result.Rows))
	for i, row := range result.Rows {
		f := &findings[i]
		var confidence string
		fields := []any{&f.Kind, &f.File, &f.Line, &f.Col, &f.Symbol, &f.Owner, &f.Message, &f.Evidence, &confidence, &f.Action, &f.Fingerprint}
		for j, cell := range row {
			if cell == nil && !store(fields[j], cell) {
				return nil, fmt.Errorf("column %s is NULL, in a row for %v", columns[j].Name, cmp.Or(f.File, "no file"))
			} else if !store(fields[j], cell) {
				return nil, fmt.Errorf("column %s holds %#v, in the row %v", columns[j].Name, cell, row[:5])
			}
		}
		if f.Confidence = Confidence(confidence); f.Confidence.rank() < 0 {
			return nil, fmt.Errorf("unknown confidence %q: use deterministic, high or likely", confidence)
		}
	}
	return findings, nil
}

// store puts a cell in a field of a Finding, and says whether it had the field's type.
func store(field, cell any) (ok bool) {
	switch field := field.(type) {
	case *string:
		*field, ok = cell.(string)
	case *int:
		number, isNumber := cell.(int64)
		*field, ok = int(number), isNumber
	case **string:
		if text, isText := cell.(string); isText {
			*field = &text
		}
		ok = *field != nil || cell == nil
	case *json.RawMessage:
		*field, ok = cell.(json.RawMessage)
		ok = ok || cell == nil
	}
	return ok
}
