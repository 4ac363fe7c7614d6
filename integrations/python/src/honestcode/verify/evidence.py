"""A result as text. HonestCode's hook script for Claude Code imports this, and blocks no edit without it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

__all__ = ["render_text"]


def render_text(report: dict[str, Any], *, max_methods: int = 8) -> str:
    """Lay out a report's findings as HonestCode does. It does not reuse `text`, as a caller may have dropped some."""
    file, findings, summary = report.get("file", ""), report.get("findings"), report.get("summary", {})
    if findings:
        entries = ("\n  ".join(_entry(finding, max_methods)) for finding in findings)
        return "\n\n  ".join([f"✗ verification failed — {len(findings)} issue(s) in {file}", *entries])
    if report.get("error") or report.get("status") == "incomplete":
        return f"! verification incomplete — {report.get('error', file)}"
    grounded = summary.get("call_sites_grounded", summary.get("call_sites_checked", 0))
    return f"✓ verification passed — {file}\n  {grounded} call site(s) grounded in the repository · deterministic"


def _entry(finding: dict[str, Any], max_methods: int) -> Iterator[str]:
    yield "[{kind}] {file}:{line}".format_map(finding)
    yield finding["message"]
    evidence = finding.get("evidence") or {}
    if evidence.get("did_you_mean"):
        yield "did you mean: {did_you_mean}()?".format_map(evidence)
    if methods := evidence.get("available_methods"):
        yield "available methods:"
        yield from (f"  - {method}()" for method in methods[:max_methods])
        if methods[max_methods:]:
            yield f"  … and {len(methods[max_methods:])} more"
    if None not in (evidence.get("expected"), evidence.get("actual")):
        yield "expected: {expected}\n  actual:   {actual}".format_map(evidence)
    yield "confidence: {confidence} · action: {action}".format_map(finding)
