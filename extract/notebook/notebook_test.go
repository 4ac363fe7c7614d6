package notebook

import (
	"slices"
	"strings"
	"testing"
)

func TestNotebooksAsTheyAreSaved(t *testing.T) {
	const cells = `{"cell_type": "markdown", "source": "# Title"},` + "\n" + `{"cell_type": "code", "source": `
	for name, c := range map[string]struct {
		json     string
		fileLine int
	}{
		"a list":           {`{"cells": [` + cells + `["a\n",` + "\n" + `"b"]}]}`, 3},
		"a string":         {`{"cells": [` + cells + `"a\nb\n"}]}`, 2},
		"broken anywhere":  {`{"cells": [` + cells + `["", "a", "\nb"]}]}`, 2},
		"a mark, and CRLF": {"\ufeff" + `{"cells": [` + cells + `["a\r\n",` + "\r\n" + `"b"]}]}` + "\r\n", 3},
		"NaN in an output": {`{"cells": [` + cells + `"a\nb", "outputs": [{"y": [NaN, -1e3, "\\", "\""]}]}]}`, 2},
		"format 3":         {`{"worksheets": [{"cells": [{"cell_type": "heading"}, {"cell_type": "code", "input": "a\nb"}]}]}`, 1},
		"from VS Code":     {`{"cells": [{"cell_type": "raw"}, {"cell_type": "code", "source": "a\nb", "metadata": {"vscode": {"languageId": "python"}}}]}`, 1},
	} {
		n, err := Read([]byte(c.json))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if want := (Place{Cell: 2, Line: 2, FileLine: c.fileLine}); n.Python != "a\nb\n" || n.Place(2) != want {
			t.Errorf("%s: got %q and %v, want %v", name, n.Python, n.Place(2), want)
		}
	}
}

func TestAMalformedNotebookGivesItsCause(t *testing.T) {
	for json, want := range map[string]string{
		`{"cells": [`:                  "cut short, at line 1",
		"{\"cells\": [\n<<<<<<< HEAD":  "merge conflict, at line 2",
		`{"cells": [{"a": 1} {}]}`:     "cell 1 has no cell_type",
		`{"cells": [], }`:              "needs a string",
		`{"cells": [] "metadata": {}}`: "needs a comma or }",
		`{"cells": []} {}`:             "needs to end",
		`{"cells": {}}`:                "no list of cells",
		`[]`:                           "no list of cells",
		"print(1)\n":                   "needs a value",
		"{\"cells\": [], \"a\n\": 1}":  "not closed",
		`{"cells": [{"cell_type": "code", "source": [1]}]}`:  "source of cell 1 is not text",
		`{"cells": [{"cell_type": "code", "source": "\x"}]}`: "bad escape",
		"version https://git-lfs.github.com/spec/v1\n":       "Git LFS",
		"\xff\xfe{\x00":                       "UTF-16",
		`{"a": ` + strings.Repeat("[", 1<<20): "nested too deeply",
	} {
		if _, err := Read([]byte(json)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", json, err, want)
		}
	}
}

func TestOtherKernels(t *testing.T) {
	for metadata, want := range map[string]string{
		``: "",
		`"kernelspec": {"name": "conda-env-ml-py", "language": "python"}, "language_info": {"name": "python", "version": "3.12.1"}`: "",
		`"kernelspec": {"name": "ir", "language": "R"}`:            "R",
		`"language_info": {"name": "julia"}`:                       "julia",
		`"language_info": {"name": "python", "version": "2.7.18"}`: "Python 2",
		`"kernelspec": {"name": "sagemath"}`:                       "sagemath",
	} {
		n, err := Read([]byte(`{"cells": [{"cell_type": "code", "source": "x"}], "metadata": {` + metadata + `}}`))
		if err != nil || n.Kernel != want || (len(n.Cells) == 0) != (want != "") {
			t.Errorf("%s: got %+v, %v", metadata, n, err)
		}
	}
}

func TestInstalls(t *testing.T) {
	for cell, want := range map[string][]string{
		`%pip install -qU "a>=1" b[x] -i https://example.org`: {"a>=1", "b[x]"},
		`!python -m pip -q install a 2>&1 | tail`:             {"a"},
		`!cd x && uv pip install -qr needs.txt  # b`:          {"-r needs.txt"},
		`%conda install -y -c forge forge::a=1.2`:             {"a=1.2"},
		"%%bash\necho b\npip3 install a \\\n  c":              {"a", "c"},
		`!pip uninstall a`:                                    nil,
		"%%writefile setup.sh\npip install a":                 nil,
	} {
		got, complete := (&Notebook{Magics: mask(strings.Split(cell, "\n"), 1)}).Installs()
		if !slices.Equal(got, want) || !complete {
			t.Errorf("%s: got %q, %t", cell, got, complete)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("%%time\n  x = !ls \\\n -l\n  >>> %time y?\n'''\n%a", `{"cells": [{"cell_type": "code", "source": ["a\n", "b"]}]}`)
	f.Fuzz(func(t *testing.T, source, json string) {
		for _, data := range []string{json, `{"cells": [{"cell_type": "code", "source": ` + quote(source) + `}]}`} {
			n, err := Read([]byte(data))
			if err != nil {
				continue
			}
			lines := strings.Count(n.Text, "\n")
			if strings.Count(n.Python, "\n") != lines {
				t.Fatalf("masking %q gave %q", n.Text, n.Python)
			}
			for line := 1; line <= lines; line++ {
				if back, err := n.Line(n.Place(line).Cell, n.Place(line).Line); back != line {
					t.Fatalf("line %d of %q came back as %d, %v", line, n.Text, back, err)
				}
			}
		}
	})
}
