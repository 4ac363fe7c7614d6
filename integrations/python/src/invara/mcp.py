"""`python -m invara.mcp`, which INVARA's plugin starts."""

from honestcode._scripts import invara_mcp

if __name__ == "__main__":
    invara_mcp()
