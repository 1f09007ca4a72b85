"""Seconds for prefsampling to draw one profile."""

from prefsampling import ordinal

from benchmarks.timing import best_seconds


def seconds(function, n, m, arguments):
    sampler = getattr(ordinal, function)
    return best_seconds(lambda: [sampler(n, m, *arguments) for _ in range(200)], repeats=3) / 200
