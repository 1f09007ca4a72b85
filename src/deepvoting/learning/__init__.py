"""Learned rules. Importing a module of this package may import JAX, so do it on first use."""
