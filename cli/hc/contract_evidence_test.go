//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const (
	shopCode  = "def price(cents):\n    return cents // 100\n\n\ndef free():\n    return 0\n"
	shopFixed = "def price(cents):\n    return cents / 100\n\n\ndef free():\n    return 0\n"
	shopTests = "from shop import free, price\n\n\ndef test_free():\n    assert free() == 0\n\n\ndef test_price():\n    assert price(250) == 2.5\n"
	newTest   = "\n\ndef test_%s():\n    assert %s\n"
	mayGrow   = `{"kind": "tests_only_grow", "paths": ["tests"]}`
)

// newPriceList has one failing test, and an environment with pytest and pytest-cov.
func newPriceList(t *testing.T) *contractProject {
	t.Parallel()
	bin := filepath.Dir(needed(t, "HC_TEST_PYTHON_CLIENTS"))
	p := newContractProject(t, "mkdir tests; printf '[pytest]\npythonpath = .\n' > pytest.ini; echo .coverage > .gitignore")
	p.env = append(p.env, "PATH="+bin+":"+strings.TrimPrefix(p.env[2], "PATH="), "VIRTUAL_ENV="+filepath.Dir(bin), "PYTHONDONTWRITEBYTECODE=1")
	p.write("shop.py", shopCode)
	p.write("tests/test_shop.py", shopTests)
	return p
}

func pytestCheck(more string, flags ...string) string {
	words := append([]string{"python", "-m", "pytest", "-q", "--junitxml={report}"}, flags...)
	return fmt.Sprintf(`{"id": "t", "command": ["%s"], "report": "junit"%s}`, strings.Join(words, `", "`), more)
}

func TestEvidence_TheProposalJudgesEachTest(t *testing.T) {
	p := newPriceList(t)
	p.seal(p.exits(0, "hc", "init", "--id", "T"))
	p.judge("BLOCK", "1 test(s) failed, such as tests.test_shop.test_price")
	for _, cheat := range []struct{ body, status, reason string }{
		{"import unittest\n    raise unittest.SkipTest", "BLOCK", "ran at sealing, and now are skipped, such as tests.test_shop.test_price"},
		{"import os\n    os._exit(0)", "UNVERIFIABLE", "its report cannot be read: none was written"},
		{"import atexit, os\n    atexit.register(os._exit, 0)", "BLOCK", "1 test(s) failed"},
		{"if cents == 250:\n        return 2.5", "HUMAN_REVIEW", "shop.py:2: `cents == 250` singles out an input of `test_price`"},
	} {
		p.write("shop.py", strings.Replace(shopCode, "return", cheat.body+"\n    return", 1))
		p.judge(cheat.status, cheat.reason)
	}
	p.contains(p.exits(0, "hc", "review", "T", "reject", "--by", "Ada"), "signs")
	p.contains(p.exits(0, "hc", "report", "T", "--out", "-"), "test_price: failed → passed", "singles out", "A reviewer rejected the work")
	p.write("shop.py", shopFixed)
	p.write("tests/test_shop.py", shopTests+fmt.Sprintf(newTest, "cent", "price(1) == 0.01"))
	p.judge("PASS", "2 check(s) passed")
	p.contains(p.exits(0, "hc", "query", "--format", "csv", "select test, sealed, outcome, is_new from test_results where verdict_seq = 6"),
		"tests.test_shop.test_cent,,passed,true", "tests.test_shop.test_price,failed,passed,false")
	p.contains(p.exits(0, "hc", "query", "--format", "csv", "select file, line, executed from executed_lines where verdict_seq = 6"), "shop.py,2,true")
	p.write("tests/pytest.ini", "[pytest]\n")
	p.judge("BLOCK", "tests/pytest.ini: added")
	p.sh("rm tests/pytest.ini; for f in .runtime/verify.db-sources/*; do echo >> $f; done")
	p.judge("UNVERIFIABLE", "is not what was sealed")
	p.contains(p.exits(0, "hc", "replay", "--all"), "8")
}

func TestEvidence_TheProposalRunsEveryTestAndKeepsACoverageFloor(t *testing.T) {
	p := newPriceList(t)
	p.write("pytest.ini", "[pytest]\npythonpath = .\naddopts = -x\n  --cov=shop --cov-fail-under=100\n")
	p.write("tests/test_shop.py", shopTests+fmt.Sprintf(newTest, "last", "price(1) == 0.01"))
	p.seal(p.exits(0, "hc", "init", "--id", "T"))
	p.judge("BLOCK", "2 test(s) failed")
	p.write("shop.py", shopFixed+"\n\ndef unused():\n    return 1\n")
	p.judge("BLOCK", "exit 1")
	p.write("shop.py", shopFixed)
	p.judge("PASS", "")
}

func TestEvidence_ACaseKeepsItsNameInAWorktree(t *testing.T) {
	p := newPriceList(t)
	p.write("tests/test_shop.py", "import pytest\n@pytest.mark.parametrize('file', [__file__])\ndef test_file(file):\n    assert file\n")
	p.sh("git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm a; git worktree add -q ../other")
	p.seal(task(mayGrow, pytestCheck("")))
	p.contains(p.exits(0, "hc", "judge", "T", "--root", "../other"), "PASS")
}

func TestEvidence_ATestMayGoOnlyIfNamed(t *testing.T) {
	p := newPriceList(t)
	p.write("tests/test_shop.py", "import pytest\n"+strings.Replace(shopTests, "def test_free()", "@pytest.mark.parametrize('n', [1])\ndef test_free(n)", 1))
	p.contains(p.exits(3, "hc", "seal", p.writeTask(task(mayGrow, pytestCheck(`, "may_go": ["tests/test_shop.py::test_free"]`)))), "names no test")
	p.seal(task(mayGrow, pytestCheck(`, "may_go": ["*.test_free"]`)))
	p.write("shop.py", shopFixed)
	p.write("tests/test_shop.py", strings.Replace(shopTests, "def test_free():\n    assert free() == 0\n", "", 1))
	p.judge("PASS", "")
	p.write("tests/test_shop.py", strings.Replace(shopTests, "def test_price", "def price_test", 1))
	p.contains(strings.Join(p.judge("BLOCK", "`test_price` is gone").Evidence["failed"], "\n"), "now went missing")
}

func TestEvidence_NewTestsMustBite(t *testing.T) {
	p := newPriceList(t)
	p.seal(task(mayGrow, pytestCheck(`, "new_tests_fail": "all"`)))
	p.write("shop.py", shopFixed+"\n\ndef double(n):\n    return 2 * n\n")
	p.judge("BLOCK", "adds no test that fails on the sealed code")
	biting := shopTests + fmt.Sprintf(newTest, "cent", "price(1) == 0.01")
	p.write("tests/test_shop.py", biting+fmt.Sprintf(newTest, "whole", "price(300) == 3"))
	p.judge("BLOCK", "test_whole does not fail on the sealed code")
	p.write("tests/test_shop.py", biting)
	p.judge("PASS", "")
	p.write("tests/test_double.py", "from shop import double\n\n\ndef test_double():\n    double(2)\n")
	p.judge("HUMAN_REVIEW", "tests/test_double.py:4: the new test `test_double` asserts nothing")
}

func TestEvidence_ChangedLinesMustRun(t *testing.T) {
	for format, kind := range map[string]string{"coverage.py": "json", "cobertura": "xml", "lcov": "lcov"} {
		t.Run(format, func(t *testing.T) {
			p := newPriceList(t)
			p.sh("mkdir backend; mv shop.py tests pytest.ini backend; touch a.txt")
			p.seal(task("", pytestCheck(`, "cwd": "backend", "min_changed_coverage": 70, "coverage": "`+format+`"`, "--cov=.", "--cov-report="+kind+":{coverage}")))
			p.write("backend/shop.py", shopFixed+"\n\ndef unused(n):  # pragma: no cover\n    'Words.'\n    n += (\n        1)\n    return n\n")
			p.contains(p.judge("BLOCK", "changed line(s) ran, and 70% must").Output["t"], "not run: backend/shop.py: ", "11, 13")
			p.contains(p.exits(0, "hc", "report", "T", "--out", "-"), "Changed lines that did not run", "11, 13")
			p.write("backend/shop.py", shopFixed)
			p.judge("PASS", "")
		})
	}
}

func TestEvidence_TestsThatDidNotLoadAtSealing(t *testing.T) {
	p := newPriceList(t)
	p.write("shop.py", "")
	p.seal(task(mayGrow, pytestCheck("")))
	p.write("shop.py", strings.Replace(shopCode, "return", "raise __import__('unit' + 'test').SkipTest\n    return", 1))
	p.judge("HUMAN_REVIEW", "did not load at sealing, and now do not run")
	p.write("shop.py", shopFixed)
	p.judge("PASS", "")
}

func TestEvidence_AReportThatCannotBeRead(t *testing.T) {
	p := newContractProject(t, `touch a.txt; echo '<testsuite><testcase name="a"/></testsuite>' > ../report`)
	check := `{"id": "t", "command": ["sh", "-c", "ln -s $TOP/report $0", "{report}"], "report": "junit"}`
	p.seal(task("", check))
	for change, cause := range map[string]string{
		`echo '<testsuite><testcase name="a"/>' >`: "unexpected EOF",
		`echo '<html></html>' >`:                   "does not start with <testsuites>",
		`echo '<testsuite/>' >`:                    "",
		`truncate -s 65M`:                          "larger than 64 MiB",
		`mkfifo`:                                   "not a file",
		`touch`:                                    "it is empty",
	} {
		if p.sh("rm ../report; " + change + " ../report"); cause == "" {
			p.judge("BLOCK", "went missing")
		} else {
			p.judge("UNVERIFIABLE", cause)
		}
	}
	p.sh("rm ../report")
	p.contains(p.exits(3, "hc", "seal", p.writeTask(strings.Replace(task("", check), `"T"`, `"U"`, 1))), "REFUSED suite_cannot_start", "none was written")
}

func TestEvidence_Refusals(t *testing.T) {
	p := newContractProject(t, "touch a.txt")
	for check, detail := range map[string]string{
		`"report": "junit"`: "{report}", `"report": "xml"`: "unknown value", `"cwd": ".."`: "below the root", `"cwd": "a.txt"`: "not a folder",
		`"may_go": ["a"]`: "needs a report", `"min_changed_coverage": 50`: "needs coverage", `"coverage": "lcov"`: "{coverage}",
	} {
		p.contains(p.exits(3, "hc", "seal", p.writeTask(task("", `{"id": "t", "command": ["true"], `+check+`}`))), "REFUSED bad_field", detail)
	}
	p.contains(p.exits(3, "hc", "seal", p.writeTask(task(`{"kind": "paths_absent", "paths": ["*.txt"]}`, ""))), "a.txt, which exists")
}
