"""Rules whose lotteries are more than an even split among tied winners."""

import numpy as np

from deepvoting.arrays import Floats, Integers
from deepvoting.embeddings import first_places, weighted_firsts, weighted_tournament
from deepvoting.kernels import checkpoint
from deepvoting.profile import Profile
from deepvoting.rules.base import BallotRule, EmbeddingRule, Rule
from deepvoting.rules.games import most_even_optimum
from deepvoting.rules.majority import margins_of, smith_sets
from deepvoting.rules.pairwise import WEIGHTED


def _maximal_lottery(wins: Integers) -> Floats:
    """The lottery that no candidate beats on average. It gives nothing outside the Smith set."""
    margins = margins_of(wins)
    members = smith_sets(margins)
    lotteries = members.astype(np.float64)
    for election in np.flatnonzero(members.sum(axis=1) > 1):
        checkpoint()
        field = members[election]
        lotteries[election, field] = most_even_optimum(margins[election, field][:, field])
    return lotteries


maximal_lottery = EmbeddingRule(
    "maximal_lottery",
    weighted_tournament,
    _maximal_lottery,
    "the lottery that no candidate beats on average",
    WEIGHTED,
)


def _share_of_first_places(batch: Profile) -> Floats:
    totals, votes = first_places(batch)
    firsts = votes.as_votes(totals)
    firsts[~firsts.any(axis=1)] = 1  # Nobody voted, so all are equal.
    return np.asarray(firsts / firsts.sum(axis=1, keepdims=True))


random_dictatorship = BallotRule(
    "random_dictatorship",
    _share_of_first_places,
    "the first choice of one voter drawn at random",
    preserved_by=(weighted_firsts,),
)


def blend(rule: Rule, other: Rule, share: float) -> Rule:
    """The rule that follows `other` with chance `share`, and `rule` otherwise."""

    def decide(batch: Profile) -> Floats:
        return (1 - share) * rule.decide_batch(batch) + share * other.decide_batch(batch)

    blended = BallotRule(f"{rule.name} + {share:.0%} {other.name}", decide)
    blended.threads = rule.threads and other.threads
    return blended
