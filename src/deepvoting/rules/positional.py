"""Rules that give points for positions on the ballot."""

from deepvoting.arrays import Floats
from deepvoting.embeddings import (
    first_places,
    rank_frequency,
    weighted_firsts,
    weighted_tournament,
)
from deepvoting.profile import Profile
from deepvoting.rules.base import BallotRule, uniform_over_best
from deepvoting.rules.pairwise import PairwiseRule, margin_sums


def _most_first_places(batch: Profile) -> Floats:
    totals, _ = first_places(batch)
    return uniform_over_best(totals)


plurality = BallotRule(
    "plurality",
    _most_first_places,
    "most first places",
    preserved_by=(weighted_firsts, rank_frequency),
)

# A candidate's Borda points, with tied candidates sharing theirs, rise with their sum of margins.
borda = PairwiseRule(
    "borda",
    margin_sums,
    "best average position",
    preserved_by=(weighted_tournament, rank_frequency, weighted_firsts),
)
