package evidence

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hc/hc/engine/internal/assure"
	"github.com/hc/hc/engine/internal/ledger"
	"github.com/hc/hc/engine/internal/sqldb"
	"github.com/hc/hc/schema"
)

var manager = sync.OnceValue(func() assure.Manager { return assure.Manager{Catalog: sqldb.NewCatalog(schema.Tables(), nil)} })

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fixture() []byte { return must(os.ReadFile("../../../../testdata/ledgers/hc-package-1.zip")) }

// The members are in the order index, verdict, events, records.
func fixtureMembers() []member {
	return must(unpack(bytes.NewReader(fixture()), int64(len(fixture()))))
}

// outcome is "ok", the problems or the refusal.
func outcome(t *testing.T, archive []byte) string {
	in, _, err := Inspect(t.Context(), manager(), bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err.Error()
	} else if in.OK {
		return "ok"
	}
	return strings.Join(in.Problems, "; ")
}

// rechained gives edited events the hashes that a careful forger would.
func rechained(lines []byte) (out []byte) {
	var was, is string
	for line := range bytes.Lines(lines) {
		var e assure.Event
		if json.Unmarshal(line, &e) != nil {
			return lines
		}
		e.Payload = must(json.Marshal(json.RawMessage(bytes.ReplaceAll([]byte(orNull(e.Payload)), []byte(was), []byte(is)))))
		was = e.Hash
		e.Hash, _ = ledger.Events.Hash(e.PrevHash, "fares", e.Name, e.From, e.To, string(e.Payload), float64(e.At))
		if is = e.Hash; len(was) != len(is) || strings.Trim(was, "0123456789abcdef") != "" {
			was, is = "", ""
		}
		out = append(append(out, must(json.Marshal(e))...), '\n')
	}
	return out
}

func orNull(text json.RawMessage) string { return string(must(json.Marshal(text))) }

func TestExportingARestoredSessionGivesTheSameMembers(t *testing.T) {
	in, session, err := Inspect(t.Context(), manager(), bytes.NewReader(fixture()), int64(len(fixture())))
	if err != nil || !in.OK || in.Checks.Results != 8 {
		t.Fatalf("%+v, %v", in, err)
	}
	archive, _, err := Export(t.Context(), session, in.Verdict)
	if err != nil || fmt.Sprint(must(unpack(bytes.NewReader(archive), int64(len(archive))))) != fmt.Sprint(fixtureMembers()) {
		t.Errorf("the members differ: %v", err)
	}
}

func TestEditsAreFound(t *testing.T) {
	replace := func(old, with string) func([]byte) []byte {
		return func(text []byte) []byte { return bytes.ReplaceAll(text, []byte(old), []byte(with)) }
	}
	forge := func(old, with string) func([]byte) []byte {
		return func(text []byte) []byte { return rechained(replace(old, with)(text)) }
	}
	dropLine := func(part string) func([]byte) []byte {
		return func(text []byte) []byte {
			return bytes.Join(slices.DeleteFunc(slices.Collect(bytes.Lines(text)), func(line []byte) bool { return bytes.Contains(line, []byte(part)) }), nil)
		}
	}
	const verdict, events, records = 1, 2, 3
	for _, c := range []struct {
		member int
		edit   func([]byte) []byte
		want   string
	}{
		{events, rechained, "ok"},
		{verdict, replace("BLOCK", "PASS"), "not the one that the events give, BLOCK"},
		{verdict, func([]byte) []byte { return []byte("null") }, "holds no verdict"},
		{events, replace("DIVERGED", "NO_DIVERGENCE_FOUND"), "hash mismatch"},
		{events, dropLine(`"claim_id":"all"`), "cannot follow"},
		{events, forge("DIVERGED", "NO_DIVERGENCE_FOUND"), "is DIVERGED, and is recorded as NO_DIVERGENCE_FOUND"},
		{events, forge(`"diverging_count":1`, `"diverging_count":0`), "another tally"},
		{events, forge(`"input_id":"f-0002"`, `"input_id":"f-0001"`), "is not about the session's manifest"},
		{events, forge(`"weakens":[]`, `"weakens":["x"]`), "other effects"},
		{events, forge(`"format":1`, `"format":2`), "REFUSED unsupported_schema"},
		{records, replace("5.5", "3"), "missing or altered"},
		{records, func(text []byte) []byte { return append(text, "{}\n"...) }, "belong to no event"},
		{records, func(text []byte) []byte { return append(text, text...) }, "twice"},
	} {
		members := fixtureMembers()
		members[c.member].content = c.edit(members[c.member].content)
		if got := outcome(t, must(pack(indexed("fares", members[1:]...)))); !strings.Contains(got, c.want) {
			t.Errorf("want %q, got %q", c.want, got)
		}
		if got := outcome(t, must(pack(members))); c.want != "ok" && !strings.Contains(got, "the digest that the index gives") {
			t.Errorf("under the old index, %q gives %q", c.want, got)
		}
	}
}

func TestBadArchivesAreRefused(t *testing.T) {
	with := func(more ...member) []byte { return must(zipped(append(fixtureMembers(), more...), flate.BestSpeed)) }
	claiming := func(header zip.FileHeader, content []byte) []byte {
		var archive bytes.Buffer
		writer := zip.NewWriter(&archive)
		must(must(writer.CreateRaw(&header)).Write(content))
		return must(&archive, writer.Close()).Bytes()
	}
	flipped, newer := fixture(), fixtureMembers()
	flipped[len(flipped)/2] ^= 1
	newer[0].content = bytes.Replace(newer[0].content, []byte("package/1"), []byte("package/2"), 1)
	for _, c := range []struct {
		archive []byte
		want    string
	}{
		{with(member{"../notes", nil}), "extra member"},
		{with(fixtureMembers()[1]), "duplicate member"},
		{must(pack(fixtureMembers()[:3])), "missing member"},
		{must(pack(newer)), "REFUSED unsupported_schema"},
		{nil, "REFUSED bad_package"},
		{fixture()[:len(fixture())-1], "REFUSED bad_package"},
		{append(fixture(), 0), "REFUSED bad_package"},
		{append([]byte("prefix"), fixture()...), "REFUSED bad_package"},
		{flipped, "REFUSED bad_package"},
		{with(make([]member, mostEntries)...), "REFUSED package_too_large: it has 20 entries"},
		{with(member{"zeros", make([]byte, 8<<20)}), "more than 200 times"},
		{claiming(zip.FileHeader{Name: "a", UncompressedSize64: mostExpanded + 1}, nil), "expands to over"},
		{claiming(zip.FileHeader{Name: "a", UncompressedSize64: 1 << 33}, nil), "ZIP64"},
		{claiming(zip.FileHeader{Name: "a", CompressedSize64: 4, UncompressedSize64: 1}, []byte("more")), "REFUSED bad_package"},
	} {
		if got := outcome(t, c.archive); !strings.Contains(got, c.want) {
			t.Errorf("want %q, got %q", c.want, got)
		}
	}
	if _, err := open(bytes.NewReader(nil), mostFile+1); !ledger.IsRefusal(err, "package_too_large") {
		t.Errorf("a large file gives %v", err)
	}
}

func TestRepetitiveOutputIsPackedSoThatItCanBeRead(t *testing.T) {
	archive := must(pack([]member{{"zeros", make([]byte, 8<<20)}}))
	if members := must(unpack(bytes.NewReader(archive), int64(len(archive)))); len(members[0].content) != 8<<20 {
		t.Errorf("read %d bytes", len(members[0].content))
	}
}

func FuzzArchive(f *testing.F) {
	f.Add(fixture())
	f.Fuzz(func(t *testing.T, archive []byte) {
		if members, err := unpack(bytes.NewReader(archive), int64(len(archive))); err != nil && !strings.HasPrefix(err.Error(), "REFUSED") || len(members) > 1500 {
			t.Errorf("%d members, %v", len(members), err)
		}
	})
}

// FuzzEvents gets past the hashes, to the code that reads a payload.
func FuzzEvents(f *testing.F) {
	f.Add(uint16(3000), uint8(1), "0")
	f.Add(uint16(5000), uint8(4), "null")
	members := fixtureMembers()
	f.Fuzz(func(t *testing.T, at uint16, length uint8, with string) {
		events := members[2].content
		start := int(at) % len(events)
		edited := rechained(slices.Concat(events[:start], []byte(with), events[min(len(events), start+int(length)):]))
		archive := must(zipped(indexed("fares", members[1], member{eventsName, edited}, members[3]), flate.NoCompression))
		if in, _, err := Inspect(t.Context(), manager(), bytes.NewReader(archive), int64(len(archive))); err == nil && in.OK && in.Verdict.Status != "BLOCK" {
			t.Errorf("the verdict became %s", in.Verdict.Status)
		}
	})
}
