"""Causal states, ε-machines, the recursive bottleneck, and machines learned from data."""
