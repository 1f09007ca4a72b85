"""Exact arithmetic for votes that ties split."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np

from deepvoting.arrays import Array, Floats
from deepvoting.kernels import Kernel
from deepvoting.profile import Profile


class SplitVotes:
    """A whole vote is `scale` units.

    `shares[k]` is what each of k tied candidates gets. Totals are 64-bit integers where those
    cannot overflow, and Python integers otherwise.
    """

    def __init__(self, batch: Profile, tie_sizes: Iterable[int]) -> None:
        self.scale = math.lcm(*tie_sizes)
        fits = self.scale == 1 or self.scale * int(batch.counts.sum(-1).max(initial=1)) < 2**63
        self.shares = _shares(self.scale, len(batch.candidates), fits)

    def runner[**P](self, count: Kernel[P, None]) -> Callable[P, None]:
        """The form of a kernel that can add up these shares."""
        return count.source if self.shares.dtype == object else count

    def as_votes(self, units: Array) -> Floats:
        return np.asarray(units / self.scale, np.float64)


@lru_cache
def _shares(scale: int, m: int, fits: bool) -> Array:
    return np.array([0, *(scale // k for k in range(1, m + 1))], np.int64 if fits else object)
