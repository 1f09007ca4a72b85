"""The least rule loss that any function of the tournament can reach, for a neutral rule."""

from functools import cache
from itertools import permutations

import numpy as np

from deepvoting.arrays import Floats, Integers
from deepvoting.embeddings import tournament
from deepvoting.errors import DeepVotingError
from deepvoting.profile import Profile
from deepvoting.rules import EmbeddingRule, Rule


def best_guess(teacher: Rule, sample: Profile) -> Rule:
    """For each tournament up to renaming, the lottery nearest the teacher's over `sample`."""
    m = len(sample.candidates)
    shapes, seats = _classified(tournament(sample))
    lotteries = np.empty((len(sample), m))
    np.put_along_axis(lotteries, seats, teacher(sample), axis=1)
    guesses = np.full((_classes(m)[0].max() + 1, m), 1 / m)
    for shape in np.unique(shapes):
        guesses[shape] = nearest_lottery(lotteries[shapes == shape])

    def decide(matrices: Floats) -> Floats:
        shapes, seats = _classified(matrices)
        return np.take_along_axis(guesses[shapes], seats, axis=1)

    return EmbeddingRule(f"best guess at {teacher.name}", tournament, decide)


def nearest_lottery(lotteries: Floats) -> Floats:
    """The lottery with the least total L1 distance to these.

    A candidate's distance grows at a rate that depends only on how many of their values lie below.
    So the best lottery takes the same quantile of every candidate's: the one that adds up to 1.
    """
    quantiles = np.sort(lotteries, axis=0)
    totals = quantiles.sum(axis=1)
    return np.array([np.interp(1, totals, column) for column in quantiles.T])


def _classified(matrices: Floats) -> tuple[Integers, Integers]:
    """Each tournament's class, and each candidate's seat in the first tournament of that class."""
    m = matrices.shape[-1]
    wins = matrices[:, *np.triu_indices(m, 1)]
    if m > 7 or (wins == 0.5).any():
        raise DeepVotingError("a floor needs at most 7 candidates, and no pair of them tied")
    shapes, renamings, seats = _classes(m)
    codes = wins.astype(np.int64) @ 2 ** np.arange(wins.shape[1])
    return shapes[codes], seats[renamings[codes]]


@cache
def _classes(m: int) -> tuple[Integers, Integers, Integers]:
    """By a tournament's bits: its class, and which of the renamings makes it from the first."""
    a, b = np.triu_indices(m, 1)
    bits, seats = 2 ** np.arange(len(a)), np.array(list(permutations(range(m))))
    shapes, renamings = np.full((2, 2 ** len(a)), -1, np.int16)
    found = 0
    while shapes[code := shapes.argmin()] < 0:
        beats = np.zeros((m, m), np.bool_)
        beats[a, b], beats[b, a] = code & bits > 0, code & bits == 0
        renamed = beats[seats[:, a], seats[:, b]] @ bits
        shapes[renamed], renamings[renamed] = found, np.arange(len(seats))
        found += 1
    return shapes, renamings, seats
