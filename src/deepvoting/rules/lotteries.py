"""Rules whose lotteries are more than an even split among tied winners."""

import numpy as np

from deepvoting.arrays import Floats
from deepvoting.embeddings import first_places, weighted_firsts
from deepvoting.profile import Profile
from deepvoting.rules.base import BallotRule, Rule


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
