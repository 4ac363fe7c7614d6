package contract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	encodings "golang.org/x/text/encoding/unicode"

	"github.com/hc/hc/extract/evidence"
	"github.com/hc/hc/extract/observe"
)

const (
	// longestDetail and longestOutput are in characters.
	longestDetail = 500
	longestOutput = 4000
)

// observations is what is stored with a verdict: INVARA's two members, and hc's own.
type observations struct {
	Items []Item `json:"items"`
	// Current has the digest of each named file that exists, by the index of its constraint. Early versions of INVARA stored none.
	Current map[string]map[string]string `json:"current"`
	HC      *extraObservations           `json:"hc,omitempty"`
}

// Item is how one check went.
type Item struct {
	ID string `json:"predicate_id"`
	// ExitCode is nil for a query, and for a check that did not run.
	ExitCode *int   `json:"exit_code"`
	Ran      bool   `json:"ran"`
	Detail   string `json:"detail"`
}

type extraObservations struct {
	Format int `json:"format"`
	Place
	// Before has, for each constraint, the files that differ from the seal; After those that the checks then altered.
	Before  []map[string]observe.File `json:"before"`
	After   []map[string]observe.File `json:"after"`
	Queries map[string]queryResult    `json:"queries,omitempty"`
	// Output has the end of what each failed command printed.
	Output map[string]string `json:"output,omitempty"`
	// Runs has what each check reported, Signs what the change's text shows, and SourcesProblem why that could not be seen.
	Runs           map[string]*testRun `json:"runs,omitempty"`
	Signs          []evidence.Sign     `json:"signs,omitempty"`
	SourcesProblem string              `json:"sources_problem,omitempty"`
}

// observer looks at the work once.
type observer struct {
	Manager
	contract *sealed
	root     string
	move     move
	timeout  time.Duration
	progress func(id string)

	seen    observations
	notices []string
	running []*observe.Process
	// inherited is the environment before the sealed variables were put back.
	inherited []string
	// tables is nil until a query needs it, and again once a command may have changed the files.
	tables Code
	// sealedCode is nil unless the contract has it, and it could be read.
	sealedCode, code evidence.Sources
	changes          []*evidence.Change
}

// prepare gives the checks the environment that was sealed.
func (o *observer) prepare() {
	if s := o.contract.HC; s != nil {
		o.move = s.moveTo(o.root)
		o.Environment, o.notices = s.environment(o.Environment, o.move)
		o.preferOwnSources()
		o.explainMove(s)
	}
}

// stopAll comes after the last check: one may start a server for the next, but nothing may outlive them all and write later.
func (o *observer) stopAll() {
	for _, process := range o.running {
		process.Stop()
	}
}

func (o *observer) observe(ctx context.Context) error {
	s := cmp.Or(o.contract.HC, &seal{Format: 1})
	o.inherited = o.Environment
	o.prepare()
	tree := o.treeAt(o.root, s.Ignores)
	o.seen = observations{Current: map[string]map[string]string{}, HC: &extraObservations{
		Format: s.Format, Place: placeOf(o.root), Queries: map[string]queryResult{}, Output: map[string]string{}, Runs: map[string]*testRun{},
	}}
	watches := o.contract.watches()
	before := make([]map[string]observe.File, len(watches))
	for i, w := range watches {
		var err error
		if before[i], err = w.look(ctx, tree); err != nil {
			return err
		}
		o.seen.HC.Before = append(o.seen.HC.Before, o.worksChanges(ctx, w, tree, differing(w.Files, before[i])))
		if i < len(o.contract.Constraints) {
			o.seen.Current[strconv.Itoa(i)] = namedDigests(w, before[i])
		}
	}
	if s.Sources != "" {
		if err := o.readChanges(ctx, tree); err != nil {
			return err
		}
	}
	for _, check := range o.contract.DoneWhen {
		if ctx.Err() == nil {
			o.seen.Items = append(o.seen.Items, o.run(ctx, check))
		}
	}
	o.stopAll()
	for i, w := range watches {
		after, err := w.look(ctx, tree)
		if err != nil {
			return err
		}
		o.seen.HC.After = append(o.seen.HC.After, differing(before[i], after))
	}
	return ctx.Err()
}

// differing returns the new state of each file that has another; the zero state for one that is gone.
func differing(old, current map[string]observe.File) map[string]observe.File {
	changes := maps.Clone(current)
	maps.DeleteFunc(changes, func(file string, state observe.File) bool { return old[file] == state })
	for file := range old {
		if _, exists := current[file]; !exists {
			changes[file] = observe.File{}
		}
	}
	return changes
}

func namedDigests(w watchedFiles, states map[string]observe.File) map[string]string {
	digests := map[string]string{}
	for _, file := range w.Named {
		if digest := states[file].Digest; digest != "" {
			digests[file] = digest
		}
	}
	return digests
}

func (o *observer) run(ctx context.Context, check Check) (item Item) {
	if check.Human {
		return Item{ID: check.ID, Detail: "defers to a person"}
	}
	if o.progress != nil {
		o.progress(check.ID)
	}
	var output string
	switch {
	case check.Query != "":
		item = o.runQuery(ctx, check)
	case check.Report != "" || check.Coverage != "":
		item, output = o.runTests(ctx, check)
	default:
		item, output = o.runCommand(ctx, check, o.root, nil)
	}
	if output != "" {
		o.seen.HC.Output[check.ID] = output
	}
	item.ID, item.Detail = check.ID, cut(item.Detail, longestDetail)
	return item
}

func (o *observer) timedOut() Item {
	return Item{Detail: "timed out after " + strconv.FormatFloat(o.timeout.Seconds(), 'f', -1, 64) + "s"}
}

// runCommand also returns the end of what a failed command printed.
func (o *observer) runCommand(ctx context.Context, check Check, root string, environment []string) (_ Item, output string) {
	dir := filepath.Join(root, check.Cwd)
	command := observe.Command{Argv: check.Command, Dir: dir, Env: slices.Concat(o.Environment, environment, []string{"PWD=" + dir})}
	if s := o.contract.HC; s != nil {
		command.Program = s.program(check.ID, o.move)
		if today, err := observe.FindProgram(check.Command[0], dir, observe.Lookup(o.inherited, "PATH")); err == nil && command.Program != "" && today != command.Program {
			o.notices = append(o.notices, fmt.Sprintf("check %s runs %s, as sealed, although PATH now gives %s", check.ID, command.Program, today))
		}
		command.Program = cmp.Or(command.Program, o.borrowedProgram(check.Cwd, check.Command[0]))
	}
	o.tables = nil
	process, err := observe.Start(command)
	if errors.Is(err, observe.ErrNotFound) {
		return Item{Detail: err.Error()}, output
	} else if err != nil {
		return Item{Detail: "could not run: " + err.Error()}, output
	}
	o.running = append(o.running, process)
	outcome := process.Wait(ctx, o.timeout)
	stdout, stderr := o.printable(outcome.Stdout), o.printable(outcome.Stderr)
	if outcome.TimedOut || outcome.ExitCode != check.ExpectExit {
		output = strings.TrimSpace(ending(stdout, longestOutput) + "\n" + ending(stderr, longestOutput))
	}
	detail := lastLine(stdout)
	if stderr != "" {
		detail = strings.TrimSpace(detail + " | " + lastLine(stderr))
	}
	switch {
	case outcome.TimedOut:
		return o.timedOut(), output
	case observe.IsStoreAlias(check.Command[0], outcome):
		return Item{Detail: "command not found: " + check.Command[0] + " is only the Microsoft Store's placeholder"}, output
	}
	return Item{ExitCode: &outcome.ExitCode, Ran: true, Detail: detail}, output
}

func (o *observer) printable(output observe.Output) string {
	// This replaces bad bytes and trims as Python does, so that INVARA and hc word a verdict alike.
	text, _ := encodings.UTF8.NewDecoder().Bytes(output.Tail)
	return strings.TrimFunc(observe.Redact(string(text), o.Environment), func(r rune) bool { return unicode.IsSpace(r) || r >= 0x1c && r <= 0x1f })
}

func (o *observer) runQuery(ctx context.Context, check Check) Item {
	ctx, cancel := context.WithTimeout(ctx, o.timeout)
	defer cancel()
	result, err := o.query(ctx, check)
	if errors.Is(err, context.DeadlineExceeded) {
		return o.timedOut()
	} else if err != nil {
		return Item{Detail: "could not run: " + err.Error()}
	}
	o.seen.HC.Queries[check.ID] = result
	return Item{Ran: true, Detail: fmt.Sprintf("%d row(s)", result.Rows)}
}

func (o *observer) query(ctx context.Context, check Check) (result queryResult, err error) {
	s := cmp.Or(o.contract.HC, &seal{})
	if o.tables == nil {
		if o.tables, err = o.OpenCode(o.root, o.Environment, s.Code); err != nil {
			return result, err
		}
	}
	groups, rows, err := o.groupsOf(ctx, o.tables, check.Query)
	if err != nil {
		return result, err
	}
	result.Rows = rows
	if result.Changes, err = o.changesAcrossBuilds(ctx, check, s, groups); err != nil {
		return result, err
	}
	result.Unchecked, err = o.tables.Unchecked(ctx)
	return result, err
}

// lastLine breaks lines where Python does.
func lastLine(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029", r) })
	if len(lines) == 0 {
		return ""
	}
	return lines[len(lines)-1]
}

func cut(text string, characters int) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), characters)])
}

func ending(text string, characters int) string {
	runes := []rune(text)
	return string(runes[max(0, len(runes)-characters):])
}
