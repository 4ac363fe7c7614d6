package sessions

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/assure/report"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/page"
	"github.com/hc/hc/extract/observe"
)

// ReportFiles names the files to write a report to. Any may be "".
type ReportFiles struct{ JSON, Markdown, HTML string }

// Report describes a session as it stands, and runs nothing.
func (s Steps) Report(ctx context.Context, id string, files ReportFiles) (*report.Report, error) {
	session, err := s.manager().Load(ctx, id)
	if err == nil {
		err = s.willWrite(ctx, session, files.JSON, files.Markdown, files.HTML)
	}
	if err != nil {
		return nil, err
	}
	return s.report(ctx, session, files)
}

func (s Steps) report(ctx context.Context, session *assure.Session, files ReportFiles) (*report.Report, error) {
	verdict, err := session.Verdict(ctx)
	if err != nil {
		return nil, err
	}
	r := reportOn(session, verdict)
	return r, s.saveReport(r, files)
}

func reportOn(session *assure.Session, verdict *assure.Verdict) *report.Report {
	r := report.Of(session, verdict, unitsOf(session))
	r.Technical.Session = statusOf(session)
	return r
}

func (s Steps) saveReport(r *report.Report, files ReportFiles) error {
	for _, form := range []struct {
		file   string
		render func() string
	}{{files.JSON, r.JSON}, {files.Markdown, r.Markdown}, {files.HTML, r.HTML}} {
		if form.file == "" {
			continue
		}
		if err := s.save(form.file, form.render()); err != nil {
			return err
		}
	}
	return nil
}

func (s Steps) save(file, content string) error {
	path, err := s.writable(file)
	if err != nil {
		return err
	} else if err := page.Save(path, content); err != nil {
		return ledger.Refuse("report_unwritable", "%v", err)
	}
	return nil
}

// writable returns the absolute path of a file to write, and makes its folder.
func (s Steps) writable(file string) (string, error) {
	path := s.Options.Absolute(file)
	if slices.ContainsFunc(s.manager().Ledger.Files(), func(own string) bool { return observe.Resolved(own) == observe.Resolved(path) }) {
		return "", ledger.Refuse("report_unwritable", "%s is the ledger", file)
	} else if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", ledger.Refuse("report_unwritable", "%s is not a plain file", file)
	} else if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", ledger.Refuse("report_unwritable", "%v", err)
	}
	return path, nil
}

func (s Steps) willWrite(ctx context.Context, session *assure.Session, files ...string) error {
	var paths []string
	for _, file := range files {
		if file == "" {
			continue
		}
		path, err := s.writable(file)
		if err != nil {
			return err
		}
		paths = append(paths, path)
	}
	return session.WillWrite(ctx, paths...)
}
