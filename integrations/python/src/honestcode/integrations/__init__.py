"""Bindings of the effect guard to agent frameworks. Each needs its framework installed."""
