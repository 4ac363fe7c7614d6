"""Runs inside each real interpreter, so it keeps to what Python 3.8 has."""
