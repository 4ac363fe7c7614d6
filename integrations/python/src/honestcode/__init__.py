"""HonestCode's Python interface, answered by the hc program."""
