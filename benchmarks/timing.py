"""Timing that both environments share, so it needs nothing but NumPy."""

import os
import re
import time
from pathlib import Path

import numpy as np


def best_seconds(work, repeats=5):
    """The quickest of several runs, after one that warms caches up."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def random_orders(*shape):
    """The same 64-bit orders for us and for the peers, made with no second copy."""
    orders = np.tile(np.arange(shape[-1]), (*shape[:-1], 1))
    return np.random.default_rng(0).permuted(orders, axis=-1, out=orders)


def keep_to_one_core():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


def peak_megabytes():
    """This process's own. `getrusage` would start from its parent's."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
