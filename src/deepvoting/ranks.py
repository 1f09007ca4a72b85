"""The array form of ballots, and the checks that keep malformed arrays away from kernels.

A candidate's rank on a ballot is the number of candidates strictly above them, so `a = b > c`
is `[0, 0, 2]`. With m candidates, rank m marks one whom the ballot leaves unranked.
"""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from deepvoting.arrays import Array, Bools, Integers
from deepvoting.errors import DeepVotingError, check_integer
from deepvoting.kernels import kernel, spread
from deepvoting.limits import MAX_CANDIDATES, MAX_RANKS, MAX_VOTERS

_ONE = np.int64(1).tobytes()


def empty_ranks(shape: tuple[int, ...]) -> Integers:
    """Allocate ranks of shape `(..., ballots, m)`, or refuse a size past the limits."""
    if not 1 <= shape[-1] <= MAX_CANDIDATES:
        check_integer("the number of candidates", shape[-1], 1, MAX_CANDIDATES)
    if math.prod(shape) > MAX_RANKS:
        raise DeepVotingError(
            f"{math.prod(shape):,} ranks (elections × ballots × candidates) are past the limit "
            f"of {MAX_RANKS:,}; work in smaller batches"
        )
    return np.empty(shape, np.int8 if shape[-1] < 127 else np.int16)


def unit_counts(shape: tuple[int, ...]) -> Integers:
    """A count of one for each ballot, in no memory."""
    return np.ndarray(shape, np.int64, _ONE, strides=(0,) * len(shape))


def ranks_from_orders(orders: ArrayLike) -> Integers:
    """Invert complete orders `(..., voters, m)`, which list candidates best first."""
    orders = _ballot_array(orders, "orders")
    ranks = empty_ranks(orders.shape)
    m = orders.shape[-1]
    source, target = orders.reshape(-1, m), ranks.reshape(-1, m)
    if not all(spread(lambda part: _invert(source[part], target[part]), len(source), m)):
        faulty = np.argwhere((np.sort(orders) != np.arange(m)).any(axis=-1))[0]
        raise DeepVotingError(
            f"the order at {faulty.tolist()} must list each of 0 to {m - 1} once, "
            f"but it is {orders[tuple(faulty)].tolist()}"
        )
    return ranks


def ranks_from_levels(levels: ArrayLike, unranked: int | None = None) -> Integers:
    """Renumber ballots on which a lower level is better and level `unranked` (m) is unranked."""
    levels = _ballot_array(levels, "ranks")
    ranks = empty_ranks(levels.shape)
    m = levels.shape[-1]
    top = m if unranked is None else unranked
    if levels.size and not 0 <= levels.min() <= levels.max() <= top:
        raise DeepVotingError(f"ranks must be from 0 (best) to {top - 1}, or {top} for unranked")
    source, target = levels.reshape(-1, m), ranks.reshape(-1, m)
    spread(lambda part: _renumber(source[part], top, target[part]), len(source), m)
    return ranks


def counts_from_weights(weights: ArrayLike | None, shape: tuple[int, ...]) -> Integers:
    """Check a weight for each ballot, and scale decimal ones up to whole counts."""
    if weights is None:
        return unit_counts(shape)
    try:
        counts = np.asarray(weights)
        if counts.dtype.kind not in "biufO":
            raise TypeError
        approximate = np.broadcast_to(counts.astype(np.float64), shape)
    except TypeError, ValueError, OverflowError:
        raise DeepVotingError(f"counts must be numbers, one for each ballot: {shape}") from None
    if not (approximate >= 0).all():
        raise DeepVotingError(f"a count must be 0 or more, not {approximate.min():g}")
    most_voters = approximate.sum(axis=-1).max(initial=0)
    if most_voters > MAX_VOTERS:
        raise DeepVotingError(f"{most_voters:g} voters are past the limit of {MAX_VOTERS:,}")
    if counts.dtype.kind in "fO" and (approximate % 1).any():
        return _scale_to_whole(np.broadcast_to(counts, shape), most_voters)
    return approximate.astype(np.int64, order="C")


def _scale_to_whole(weights: Array, most_voters: float) -> Integers:
    distinct, which = np.unique(weights, return_inverse=True)
    exact = [as_fraction(weight) for weight in distinct]
    scale = math.lcm(*(fraction.denominator for fraction in exact))
    if scale * Fraction(most_voters) > MAX_VOTERS:
        raise DeepVotingError("the weights have too many digits to count exactly; round them")
    return np.array([int(fraction * scale) for fraction in exact], np.int64)[which]


def as_fraction(weight: float | Fraction | str) -> Fraction:
    """What the writer meant: 0.1 is a tenth, and 1/3 a third, though no float is either."""
    written = Fraction(str(weight))
    simple = written.limit_denominator(10**6)
    return simple if math.isclose(simple, written, rel_tol=1e-15) else written


def group_sizes(ranks: Integers) -> tuple[set[int], set[int]]:
    """The sizes of the ties that occur, and of the groups of unranked candidates."""
    m = ranks.shape[-1]
    tied, unranked = np.zeros(m + 1, np.bool_), np.zeros(m + 1, np.bool_)
    _mark_group_sizes(ranks.reshape(-1, m), tied, unranked)
    return set(np.flatnonzero(tied).tolist()) - {0}, set(np.flatnonzero(unranked).tolist()) - {0}


def _ballot_array(values: ArrayLike, what: str) -> Integers:
    try:
        array = np.asarray(values)
    except ValueError:
        raise DeepVotingError(
            f"{what} must all have one length; Profile.from_rankings takes short ballots"
        ) from None
    if array.ndim < 2 or array.dtype.kind not in "iu":
        raise DeepVotingError(
            f"{what} must be integers of shape (..., ballots, candidates), "
            f"not {array.dtype} of shape {array.shape}"
        )
    return array if array.dtype.isnative else array.astype(np.int64)


@kernel
def _invert(orders: Integers, ranks: Integers) -> bool:
    ballots, m = orders.shape
    cells = ranks.reshape(-1)
    for cell in range(len(cells)):
        cells[cell] = m
    for ballot in range(ballots):
        for place in range(m):
            candidate = orders[ballot, place]
            if candidate < 0 or candidate >= m:
                return False
            ranks[ballot, candidate] = place
    missing = False
    for cell in range(len(cells)):
        missing |= cells[cell] == m
    return not missing


@kernel
def _renumber(levels: Integers, unranked: int, ranks: Integers) -> None:
    ballots, m = levels.shape
    above = np.empty(unranked + 1, np.int64)
    for ballot in range(ballots):
        for level in range(unranked + 1):
            above[level] = 0
        for candidate in range(m):
            above[levels[ballot, candidate]] += 1
        seen = 0
        for level in range(unranked):
            above[level], seen = seen, seen + above[level]
        above[unranked] = m
        for candidate in range(m):
            ranks[ballot, candidate] = above[levels[ballot, candidate]]


@kernel
def _mark_group_sizes(ranks: Integers, tied: Bools, unranked: Bools) -> None:
    ballots, m = ranks.shape
    size = np.zeros(m + 1, np.int64)
    for ballot in range(ballots):
        for candidate in range(m):
            size[ranks[ballot, candidate]] += 1
        for rank in range(m):
            tied[size[rank]] = True
            size[rank] = 0
        unranked[size[m]] = True
        size[m] = 0
