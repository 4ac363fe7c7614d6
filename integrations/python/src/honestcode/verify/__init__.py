"""What can be done with the result of verify_file or scan_file."""

from honestcode.verify.evidence import render_text

__all__ = ["render_text"]
