package sessions

import (
	"context"
	"os"

	"github.com/hc/hc/engine/internal/assure/evidence"
	"github.com/hc/hc/engine/internal/ledger"
)

// Export writes a session, with its verdict as it stands, to a zip that Inspect can recheck anywhere. It is not signed.
func (s Steps) Export(ctx context.Context, id, file string) (*evidence.Receipt, error) {
	session, err := s.manager().Load(ctx, id)
	if err == nil {
		err = s.willWrite(ctx, session, file)
	}
	if err != nil {
		return nil, err
	}
	verdict, err := session.Verdict(ctx)
	if err != nil {
		return nil, err
	}
	archive, receipt, err := evidence.Export(ctx, session, verdict)
	if err != nil {
		return nil, err
	}
	receipt.Path = file
	return receipt, s.save(file, string(archive))
}

// Inspect rechecks a package, and writes the report of one that is consistent. It reads no ledger and runs nothing.
func (s Steps) Inspect(ctx context.Context, file string, files ReportFiles) (*evidence.Inspection, error) {
	path := s.Options.Absolute(file)
	info, err := os.Stat(path)
	if err != nil {
		return nil, ledger.Refuse("file_missing", "%v", err)
	} else if !info.Mode().IsRegular() {
		return nil, ledger.Refuse("bad_package", "%s is not a plain file", file)
	}
	archive, err := os.Open(path)
	if err != nil {
		return nil, ledger.Refuse("file_missing", "%v", err)
	}
	defer func() { _ = archive.Close() }()
	inspection, session, err := evidence.Inspect(ctx, s.manager(), archive, info.Size())
	if err != nil || !inspection.OK {
		return inspection, err
	}
	return inspection, s.saveReport(reportOn(session, inspection.Verdict), files)
}
