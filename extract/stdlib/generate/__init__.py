"""Builds the table of standard library facts. See docs/stdlib.md."""
