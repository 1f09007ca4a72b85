"""Rules that lock in pairs from the largest margin down, skipping each that would close a cycle.

Equal margins, zero included, go in order of the winner's position and then the loser's.
"""

from functools import partial

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.kernels import kernel
from deepvoting.profile import Profile
from deepvoting.rules.majority import smith_sets
from deepvoting.rules.pairwise import PairwiseRule


class LockingRule(PairwiseRule):
    def meets_tie(self, election: Profile) -> bool:
        """Only the Smith set can win, and only the order of its pairs matters."""
        margins = self.margins_in(election)
        members = smith_sets(margins[None])[0]
        pairs = margins[np.ix_(members, members)][~np.eye(members.sum(), dtype=np.bool_)]
        return len(np.unique(pairs)) < len(pairs)


def locked_order(margins: Integers, favour: list[int] | None = None) -> list[int]:
    """Ranked Pairs' whole ranking of one election, as if candidates were listed as in `favour`."""
    listing = favour or list(range(len(margins)))
    scores = np.zeros((1, len(margins)), np.int64)
    _lock(margins[np.ix_(listing, listing)][None], scores)
    return [listing[position] for position in np.argsort(-scores[0])]


def _lock(margins: Integers, scores: Integers, one_defeat_each: bool = False) -> None:
    cells = margins.reshape(len(margins), scores.shape[1] ** 2)
    _lock_in_order(margins, np.argsort(-cells, kind="stable"), one_defeat_each, scores)


@kernel
def _lock_in_order(
    margins: Integers, order: Integers, one_defeat_each: bool, scores: Integers
) -> None:
    """Score how many candidates each one reaches along locked pairs."""
    elections, m = scores.shape
    reaches, is_settled = np.empty((m, m), np.bool_), np.empty(m, np.bool_)
    for election in range(elections):
        for a in range(m):
            is_settled[a] = False
            for b in range(m):
                reaches[a, b] = a == b
        for turn in range(m * m):
            winner, loser = divmod(order[election, turn], m)
            if margins[election, winner, loser] < 0:
                break
            if is_settled[loser] or reaches[loser, winner] or reaches[winner, loser]:
                continue
            is_settled[loser] = one_defeat_each
            for a in range(m):
                if reaches[a, winner] and not reaches[a, loser]:
                    for b in range(m):
                        reaches[a, b] |= reaches[loser, b]
        for a in range(m):
            for b in range(m):
                scores[election, a] += int(reaches[a, b])


ranked_pairs = LockingRule(
    "ranked_pairs",
    _lock,
    "locks in the largest victories that make no cycle",
    condorcet=True,
    rank=True,
)
ranked_pairs_wv = ranked_pairs.by_winning_votes()
river = LockingRule(
    "river",
    partial(_lock, one_defeat_each=True),
    "ranked_pairs, locking in one defeat for each candidate",
    condorcet=True,
)
