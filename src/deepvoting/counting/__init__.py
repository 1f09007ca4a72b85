"""Counting one election: who wins, how ties are settled, and why."""
