"""Auditing: how often rules break axioms, and witnesses that show it."""
