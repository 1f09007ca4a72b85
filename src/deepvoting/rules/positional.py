"""Rules that give points for positions on the ballot."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from deepvoting.arrays import Array, Floats
from deepvoting.embeddings import (
    first_places,
    position_units,
    rank_frequency,
    weighted_firsts,
    weighted_tournament,
)
from deepvoting.errors import DeepVotingError
from deepvoting.profile import Profile
from deepvoting.ranks import as_fraction
from deepvoting.rules.base import BallotRule, ScoreRule, uniform_over_best
from deepvoting.rules.pairwise import PairwiseRule, margin_sums

SCORING_PREFIX = "scoring:"


def scoring_rule(points: Iterable[float | Fraction | str]) -> ScoreRule:
    """The rule that gives these points to the first positions, and 0 to any after them.

    >>> scoring_rule([1, "1/2", 0.25]).name
    'scoring:1,1/2,1/4'
    """
    try:
        exact = [as_fraction(each) for each in points]
    except ValueError, ArithmeticError:
        exact = []
    if not exact:
        raise DeepVotingError("a scoring rule needs a number for each position: scoring:3,2,1")
    scale = math.lcm(*(each.denominator for each in exact))
    whole = [int(each * scale) for each in exact]
    name = SCORING_PREFIX + ",".join(map(str, exact))
    return _by_points(name, lambda m: [*whole, *[0] * m][:m], "most points for positions")


def _by_points(name: str, points: Callable[[int], Sequence[int]], summary: str) -> ScoreRule:
    return ScoreRule(name, partial(_total_points, points), summary, preserved_by=(rank_frequency,))


def _total_points(points_for: Callable[[int], Sequence[int]], batch: Profile) -> Array:
    units, _ = position_units(batch)
    points = points_for(len(batch.candidates))
    fits = max(map(abs, points)) * max(1, int(units[:, 0].sum(axis=1).max(initial=0))) < 2**63
    return np.asarray(units @ np.array(points, np.int64 if fits else object))


def _first_places(batch: Profile) -> Array:
    return first_places(batch)[0]


def _bucklin(batch: Profile) -> Floats:
    """Add second places to first ones, and so on, until someone has a majority. The most win."""
    units, votes = position_units(batch)
    blank = batch.blank.astype(units.dtype) * votes.shares[-1]  # Its share of every position.
    support = (units - blank[:, None, None]).cumsum(axis=2)
    has_majority = (support > support[..., -1:] - support).any(axis=1)
    return uniform_over_best(support[np.arange(len(batch)), :, has_majority.argmax(axis=1)])


plurality = ScoreRule(
    "plurality", _first_places, "most first places", preserved_by=(weighted_firsts, rank_frequency)
)
anti_plurality = _by_points("anti_plurality", lambda m: [1] * (m - 1) + [0], "fewest last places")
bucklin = BallotRule(
    "bucklin", _bucklin, "first to a majority as lower places are added", (rank_frequency,)
)

# A candidate's Borda points, with tied candidates sharing theirs, rise with their sum of margins.
borda = PairwiseRule(
    "borda",
    margin_sums,
    "best average position",
    preserved_by=(weighted_tournament, rank_frequency, weighted_firsts),
    rank=True,
)
