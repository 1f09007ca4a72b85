"""Solving the symmetric zero-sum game whose payoffs are the margins."""

from fractions import Fraction

import numpy as np

from deepvoting.arrays import Array, Floats, Integers
from deepvoting.errors import DeepVotingError
from deepvoting.kernels import kernel

# Floats take a shortfall below this for rounding, and are trusted if nothing comes near it.
_ROUNDING = 1e-11
_CLEAR = 1e-6
_LARGEST_FLOAT_MARGIN = 10**5
_MOST_EXACT_CANDIDATES = 30


def most_even_optimum(margins: Integers) -> Floats:
    """Of the lotteries that lose to nobody, the one with the least sum of squares.

    There is exactly one, so it treats alike the candidates whom the margins treat alike.
    """
    m = len(margins)
    margins = margins // max(1, np.gcd.reduce(margins, axis=None))
    largest = abs(margins).max(axis=0).clip(min=1)
    # Rows of the constraints: beat each rival, be no less than 0, and add up to 1.
    rows = np.concatenate([margins.T / largest[:, None], np.eye(m), np.ones((1, m))])
    lottery = np.zeros(m)
    rows = np.ascontiguousarray(rows)
    solve = _shortest_solution.compiled if m > 15 else _shortest_solution
    is_solved = solve(rows, _ROUNDING, lottery, np.zeros((3, m + 1, m + 1)))
    slack = abs(rows @ lottery)
    is_clear = not ((slack > _ROUNDING) & (slack < _CLEAR)).any()
    if m <= _MOST_EXACT_CANDIDATES and not (
        is_solved and is_clear and largest.max() <= _LARGEST_FLOAT_MARGIN
    ):
        return _in_fractions(margins)
    if not is_solved:
        raise DeepVotingError(
            f"the maximal lottery of these {m} candidates is past double precision"
        )
    lottery[lottery <= _ROUNDING] = 0
    return np.asarray(lottery / lottery.sum())


def _in_fractions(margins: Integers) -> Floats:
    m = len(margins)
    rows = np.concatenate([margins.T, np.eye(m, dtype=np.int64), np.ones((1, m), np.int64)])
    lottery, room = np.zeros(m, object), np.zeros((3, m + 1, m + 1), object)
    _shortest_solution.source(rows.astype(object) * Fraction(1), 0, lottery, room)
    return lottery.astype(np.float64)


@kernel
def _shortest_solution(rows: Array, rounding: float, x: Array, room: Array) -> bool:
    """The shortest x with `rows @ x` at least 0, and at least 1 in the last row.

    This is Goldfarb and Idnani's method: meet the most violated constraint, moving so that those
    held so far stay tight, and let go of any whose multiplier reaches 0 on the way.
    """
    constraints, m = rows.shape
    basis, weights = room[0], room[1]
    lengths, multipliers, ratios = room[2, 0], room[2, 1], room[2, 2]
    held, size = np.empty(m + 1, np.int64), 0
    for _ in range(100 * constraints):
        shortfall = rounding
        held[size] = -1
        for row in range(constraints):
            gap = int(row == constraints - 1) - rows[row] @ x
            if gap > shortfall:
                held[size], shortfall = row, gap
        if held[size] < 0:
            return True
        multipliers[size], loose, known = 0, 0, size
        while loose >= 0:
            for k in range(known, size + 1):
                # Gram and Schmidt, twice for accuracy, and without roots so that fractions serve.
                for a in range(m):
                    basis[k, a], weights[k, a] = rows[held[k], a], 0
                for turn in range(2 * k):
                    share = basis[k, :m] @ basis[turn % k, :m] / lengths[turn % k]
                    weights[k, turn % k] += share
                    for a in range(m):
                        basis[k, a] -= share * basis[turn % k, a]
                lengths[k] = basis[k, :m] @ basis[k, :m]
            loose, can_move = -1, size < m and lengths[size] > rounding * rounding
            step = shortfall / lengths[size] if can_move else 0
            for k in range(size - 1, -1, -1):
                ratios[k] = weights[size, k]
                for later in range(k + 1, size):
                    ratios[k] -= weights[later, k] * ratios[later]
                is_limited = can_move or loose >= 0
                if ratios[k] > rounding and (not is_limited or multipliers[k] < step * ratios[k]):
                    loose, step = k, multipliers[k] / ratios[k]
            if loose < 0 and not can_move:
                return False
            for a in range(m if can_move else 0):
                x[a] += step * basis[size, a]
            shortfall -= step * lengths[size]
            for k in range(size):
                multipliers[k] -= step * ratios[k]
            multipliers[size] += step
            for k in range(loose if loose >= 0 else size, size):
                held[k], multipliers[k] = held[k + 1], multipliers[k + 1]
            size, known = size + (-1 if loose >= 0 else 1), loose
    return False
