"""`python -m honestcode.mcp.server`, which HonestCode wrote into some clients' settings."""

from honestcode._scripts import honestcode_mcp

if __name__ == "__main__":
    honestcode_mcp()
