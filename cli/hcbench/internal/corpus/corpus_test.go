package corpus

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestRenamedImportsBindTheSameNames(t *testing.T) {
	rename := importRenamer("shop", "shop2")
	for source, want := range map[string]string{
		"from shop import a":          "from shop2 import a",
		"\tfrom shop.db.x import (\n": "\tfrom shop2.db.x import (\n",
		"import shop\r\n":             "import shop2, shop2 as shop\r\n",
		"import shop.db  # why":       "import shop2.db, shop2 as shop  # why",
		"import shop.db as db":        "import shop2.db as db",
		"from shopping import shop":   "from shopping import shop",
		"from .shop import a":         "from .shop import a",
		"import shop_extra\nshop.a()": "import shop_extra\nshop.a()",
	} {
		if got := string(rename([]byte(source))); got != want {
			t.Errorf("%q became %q, want %q", source, got, want)
		}
	}
}

func TestInstallsOncePerSetOfPinsAndRetriesAfterFailure(t *testing.T) {
	installer, fills := Installer{Home: t.TempDir(), Notify: t.Logf}, 0
	fill := func(dir string) error {
		fills++
		return errors.Join(
			os.MkdirAll(filepath.Join(dir, "lib/python3.13/site-packages"), 0o755),
			os.MkdirAll(filepath.Join(dir, "bin"), 0o755),
			os.WriteFile(filepath.Join(dir, "bin/python"), nil, 0o755))
	}
	cutShort := func(dir string) error { return errors.Join(fill(dir), errors.New("disk full")) }
	if _, err := installer.once("x", []string{"a==1"}, cutShort); err == nil {
		t.Fatal("a failed install gave no error")
	}
	for _, step := range []struct {
		pin   string
		fills int
	}{{"a==1", 2}, {"a==1", 2}, {"a==2", 3}} {
		if _, err := installer.once("x", []string{step.pin}, fill); err != nil || fills != step.fills {
			t.Fatalf("%s: %d fills, want %d; error %v", step.pin, fills, step.fills, err)
		}
	}
}
