"""Print, for each crash in a file, the first and last line of its statement, without any body."""

import ast
import json
import sys
from pathlib import Path


def statement_lines(code: str, line: int) -> tuple[int, int]:
    try:
        tree = ast.parse(code)
    except (SyntaxError, ValueError):
        return line, line
    around = []
    for node in ast.walk(tree):
        if isinstance(node, (ast.stmt, ast.ExceptHandler)):
            last = node.end_lineno or node.lineno
            if body := getattr(node, "body", None):
                last = max(node.lineno, body[0].lineno - 1)
            if node.lineno <= line <= last:
                around.append((node.lineno, last))
    return min(around, key=lambda lines: lines[1] - lines[0], default=(line, line))


crashes = json.loads(Path(sys.argv[1]).read_bytes())
json.dump([statement_lines(crash["code"], crash["line"]) for crash in crashes], sys.stdout)
