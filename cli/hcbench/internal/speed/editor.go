package speed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hc/hc/cli/hcbench/internal/checker"
	"github.com/hc/hc/cli/hcbench/internal/child"
	"github.com/hc/hc/cli/internal/lspclient"
)

// The pauses before an edit. After rest, no server is still at work on the last one.
const (
	rest      = 1500 * time.Millisecond
	keystroke = 100 * time.Millisecond
)

// Editor times language servers, from an edit that invents a method to the diagnostic that names it. The file is never saved.
func (t Config) Editor(ctx context.Context) (*Timings, error) {
	pkg, _, err := t.splitFile()
	if err != nil {
		return nil, err
	}
	p := project{root: filepath.Join(t.Work, "project"), cache: filepath.Join(t.Work, "cache"), file: t.File}
	if err := t.Env.Project(p.root, pkg); err != nil {
		return nil, err
	}
	if p.original, err = os.ReadFile(filepath.Join(p.root, p.file)); err != nil {
		return nil, err
	}
	time.Sleep(settling)
	jobs := []JobCosts{{Job: "open"}, {Job: "edit"}, {Job: "typing"}}
	results := make([][3][]child.Result, len(t.Tools))
	// The tools take turns, so that a change in the machine's load reaches them all.
	for turn := range t.Runs + 1 {
		t.Notify("session %d of %d", turn+1, t.Runs+1)
		for i, tool := range t.Tools {
			session, err := p.timeSession(ctx, tool, turn)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", tool.Name, err)
			}
			for j := range jobs {
				results[i][j] = append(results[i][j], session[j])
			}
		}
	}
	for j := range jobs {
		for i, tool := range t.Tools {
			jobs[j].Costs = append(jobs[j].Costs, summarise(tool.Name, results[i][j]))
		}
		jobs[j].Lead = lead(jobs[j].Costs)
	}
	return &Timings{File: t.File, Runs: t.Runs, Jobs: jobs}, nil
}

// timeSession starts a server and times opening the file, an edit after a rest, and one in a run of keystrokes.
func (p project) timeSession(ctx context.Context, tool checker.Checker, turn int) (results [3]child.Result, err error) {
	ctx, cancel := context.WithTimeout(ctx, tool.Timeout)
	defer cancel()
	command, err := tool.Server(ctx, p.root, p.cache)
	if err != nil {
		return results, err
	}
	began := time.Now()
	client, err := lspclient.Start(ctx, command)
	if err != nil {
		return results, err
	}
	s := &session{Client: client, uri: lspclient.URI(filepath.Join(p.root, p.file)), turn: turn, version: 1}
	if err = s.open(ctx, p); err == nil {
		results[0].Wall = time.Since(began)
		time.Sleep(rest) // the first look at the whole project takes longer than later ones
		results[1].Wall, err = s.timeEdits(ctx, 3, rest)
	}
	if err == nil {
		results[2].Wall, err = s.timeEdits(ctx, 15, keystroke)
	}
	peak, stopErr := s.stop(ctx, command)
	for i := range results {
		results[i].PeakBytes = peak
	}
	return results, errors.Join(err, stopErr)
}

// session edits the call on the last line of one open file.
type session struct {
	*lspclient.Client
	uri                     string
	turn, version, lastLine int
}

func (s *session) method() string { return fmt.Sprintf("invented_%d_%d_", s.turn, s.version) }

func (s *session) open(ctx context.Context, p project) error {
	text := fmt.Sprintf(addition, p.original, "lsp", s.turn, s.method())
	s.lastLine = strings.Count(text, "\n") - 1
	if _, err := s.Initialize(ctx, lspclient.Object{}, p.root); err != nil {
		return err
	}
	return errors.Join(s.Open(ctx, s.uri, text), s.awaitReport(ctx))
}

// timeEdits returns the median of some edits, each after a pause.
func (s *session) timeEdits(ctx context.Context, count int, pause time.Duration) (time.Duration, error) {
	var walls []time.Duration
	for range count {
		time.Sleep(pause)
		s.version++
		line := lspclient.Range{Start: lspclient.Position{Line: s.lastLine}, End: lspclient.Position{Line: s.lastLine + 1}}
		began := time.Now()
		if err := errors.Join(s.Change(ctx, s.uri, s.version, &line, "    return probe."+s.method()+"()\n"), s.awaitReport(ctx)); err != nil {
			return 0, err
		}
		walls = append(walls, time.Since(began))
	}
	slices.Sort(walls)
	return walls[count/2], nil
}

func (s *session) awaitReport(ctx context.Context) error {
	_, err := s.Await(ctx, func(m lspclient.Message) bool {
		return m.URI == s.uri && slices.ContainsFunc(m.Diagnostics, func(d lspclient.Diagnostic) bool { return strings.Contains(d.Message, s.method()) })
	})
	if err != nil {
		return fmt.Errorf("the call of %s() was not reported: %w", s.method(), err)
	}
	return nil
}

func (s *session) stop(ctx context.Context, command *exec.Cmd) (peak int64, err error) {
	err = errors.Join(s.Stop(ctx), command.Wait())
	return child.PeakBytes(command.ProcessState), err
}
