"""INVARA's commands as `python -m invara` and `python -m invara.mcp`, answered by the hc program."""
