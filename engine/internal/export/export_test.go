package export

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/hc/hc/schema"
)

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestNameInURL(t *testing.T) {
	for url, want := range map[string]string{
		"https://example.com/acme/shop.git":             "acme/shop",
		"https://me:to/ken@example.com:8443/acme/shop/": "acme/shop",
		"https://example.com/acme/shop?token=secret":    "acme/shop",
		"ssh://git@example.com:22/acme/team/shop.git":   "acme/team/shop",
		"git@example.com:acme/shop.git":                 "acme/shop",
		"file:///home/me/shop.git":                      "shop",
		"/home/me/shop/.git":                            "shop",
		`C:\code\shop`:                                  "shop",
		"..":                                            "",
		"https://token@example.com":                     "",
	} {
		if got := nameInURL(url); got != want {
			t.Errorf("%s: got %q, want %q", url, got, want)
		}
	}
}

func TestFolderFor(t *testing.T) {
	for value, want := range map[string]string{
		"a.b-c_D9": "commit=a.b-c_D9", "../é =%+*\n.": "commit=..%2Fé%20%3D%25%2B%2A%0A%2E", "@[`{": "commit=%40%5B%60%7B",
		"Null": "read as NULL", "\xff": "not UTF-8", strings.Repeat("/", 90): "too long",
	} {
		if got, err := folderFor(commitKey, value); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %q, %v", value, got, err)
		}
	}
}

type sampleRow struct {
	Name    string `col:"name,null"`
	Private string `col:"_private"`
	Commit  int    `col:"commit"`
	Done    bool   `col:"done"`
}

var sample = schema.Declare[sampleRow]("sample", "")

func TestColumnsAndRows(t *testing.T) {
	rows := make([]sampleRow, groupRows+batchRows+1)
	for i := range rows {
		rows[i] = sampleRow{Commit: i, Done: i%3 == 0}
	}
	rows[1].Name = "a\xff"
	var out bytes.Buffer
	succeed(t, writeParquet(t.Context(), &out, sample, schema.RowsOf(sample, rows)))
	file, err := parquet.OpenFile(bytes.NewReader(out.Bytes()), int64(out.Len()))
	succeed(t, err)
	if got := slices.Concat(file.Schema().Columns()...); !slices.Equal(got, []string{"name", "sample_commit", "done"}) {
		t.Errorf("the columns are %q", got)
	}
	read, err := parquet.Read[struct {
		Name   *string `parquet:"name"`
		Commit *int64  `parquet:"sample_commit"`
		Done   *bool   `parquet:"done"`
	}](file, file.Size())
	if err != nil || len(read) != len(rows) || *read[1].Name != "a\uFFFD" {
		t.Fatal(len(read), err)
	}
	for i, row := range read {
		if *row.Commit != int64(i) || *row.Done != rows[i].Done || (row.Name != nil) != (i == 1) {
			t.Fatalf("row %d differs", i)
		}
	}
}

func TestAnExportThatStopsLeavesTheEarlierOne(t *testing.T) {
	dir := t.TempDir()
	stage := func(ctx context.Context, count int) (*store, error) {
		s, err := openStore(dir, "shop", "1")
		succeed(t, err)
		return s, errors.Join(s.stage(ctx, sample, schema.RowsOf(sample, make([]sampleRow, count))),
			s.stage(ctx, schema.Exports, schema.RowsOf(schema.Exports, []schema.Export{{}})))
	}
	visible := func() (all []string) {
		succeed(t, filepath.WalkDir(dir, func(path string, _ os.DirEntry, err error) error {
			if content, _ := os.ReadFile(path); strings.HasSuffix(path, ".parquet") {
				all = append(all, string(content))
			}
			return err
		}))
		return all
	}
	first, err := stage(t.Context(), 1)
	succeed(t, err, first.publish())
	first.close()
	before := visible()

	// A kill gives no chance to close.
	killed, err := stage(t.Context(), 2)
	succeed(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	cancelled, err := stage(ctx, 3)
	if cancelled.close(); !errors.Is(err, context.Canceled) || len(before) != 2 || !slices.Equal(visible(), before) {
		t.Errorf("got %v, or the files changed", err)
	}

	succeed(t, os.Chtimes(killed.staging, time.Time{}, time.Now().Add(-2*abandonedAfter)))
	halfway, err := stage(t.Context(), 4)
	succeed(t, err, os.Remove(filepath.Join(halfway.staging, schema.Exports.Name)))
	if _, err := os.Stat(killed.staging); err == nil {
		t.Error("what the killed export left is still there")
	}
	if halfway.publish() == nil || len(visible()) != 1 {
		t.Error("an export that was not published whole has a record")
	}
}
