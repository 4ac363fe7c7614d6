"""Run unittest or manage.py, and write a JUnit report: record_unittest.py REPORT (-m MODULE | SCRIPT) ARGUMENT..."""

import os
import re
import runpy
import sys
import unittest
from typing import Any
from xml.etree import ElementTree

ENDINGS = {
    "addSuccess": "",
    "addFailure": "failure",
    "addError": "error",
    "addSubTest": "failure",
    "addUnexpectedSuccess": "failure",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}
suite = ElementTree.Element("testsuite")
cases: "dict[str, ElementTree.Element]" = {}


def record(method: str, test: Any) -> None:
    name, detail = getattr(test, "test_case", test).id(), {}
    # A module or a class that cannot start is reported in place of its tests.
    whole = re.fullmatch(r"unittest\.loader\.\w+\.(.*)|setUp\w+ \((.*)\)", name)
    if whole:
        name, detail = whole[1] or whole[2], {"message": "collection failure"}
    if method == "addExpectedFailure":
        detail = {"type": "xfail"}
    if name not in cases:
        cases[name] = ElementTree.SubElement(suite, "testcase", name=name)
    if ENDINGS[method]:
        ElementTree.SubElement(cases[name], ENDINGS[method], detail)


def watch(method: str) -> None:
    original = getattr(unittest.TextTestResult, method)

    def recording(result: Any, test: Any, *details: Any) -> None:
        if method != "addSubTest" or details[1] is not None:
            record(method, test)
        original(result, test, *details)

    setattr(unittest.TextTestResult, method, recording)


def main() -> None:
    report, *words = sys.argv[1:]
    for method in ENDINGS:
        watch(method)
    try:
        if words[0] == "-m":
            sys.argv, sys.path[0] = words[1:], os.getcwd()
            runpy.run_module(words[1], run_name="__main__", alter_sys=True)
        else:
            sys.argv, sys.path[0] = words, os.path.dirname(os.path.abspath(words[0]))
            runpy.run_path(words[0], run_name="__main__")
    finally:
        if cases:
            ElementTree.ElementTree(suite).write(report, encoding="utf-8")


if __name__ == "__main__":
    main()
