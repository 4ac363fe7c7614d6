"""`python -m honestcode.cli`, as older scripts spell it."""

from honestcode._scripts import honestcode

if __name__ == "__main__":
    honestcode()
