"""Kemeny's rule: the ranking that disagrees least with the voters, pair by pair."""

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.errors import DeepVotingError
from deepvoting.kernels import checkpoint, chunks, kernel
from deepvoting.limits import MAX_KEMENY_PART
from deepvoting.rules.base import cells_among
from deepvoting.rules.majority import smith_sets
from deepvoting.rules.pairwise import PairwiseRule


def _kemeny(margins: Integers, scores: Integers) -> None:
    """1 for whoever heads a best ranking. Each starts with the Smith set, so only that counts."""
    members = smith_sets(margins)
    sizes = members.sum(axis=1)
    if sizes.max(initial=0) > MAX_KEMENY_PART:
        raise DeepVotingError(
            f"kemeny takes at most {MAX_KEMENY_PART} candidates in one cycle of majorities, and "
            f"here are {sizes.max()}; use ranked_pairs or schulze"
        )
    for size in np.unique(sizes).tolist():
        rows, best = np.flatnonzero(sizes == size), np.zeros(1 << size, np.int64)
        for part in chunks(len(rows), 1 << size):
            checkpoint()
            elections = rows[part]
            field = np.nonzero(members[elections])[1].reshape(-1, size)
            agreement = np.empty(field.shape, np.int64)
            search = _best_with_each_first.compiled if size > 10 else _best_with_each_first
            search(cells_among(margins, elections, field), best, agreement)
            scores[elections[:, None], field] = agreement == agreement.max(axis=1, keepdims=True)


@kernel
def _best_with_each_first(margins: Integers, best: Integers, agreement: Integers) -> None:
    """Dynamic programming: `best[S]` is the largest sum of margins along a ranking of the set S."""
    elections, m = agreement.shape
    # A candidate's margins over a set are looked up in two tables, one for each half of its bits.
    half = (m + 1) // 2
    over = np.zeros((2, 1 << half, m), np.int64)
    for election in range(elections):
        for b in range(m):
            table, bit = b // half, 1 << b % half
            for others in range(bit):
                for a in range(m):
                    over[table, others + bit, a] = over[table, others, a] + margins[election, a, b]
        for field in range(1, 1 << m):
            low, high, most = field & (1 << half) - 1, field >> half, 0
            for a in range(m):
                total = best[field ^ 1 << a] + over[0, low, a] + over[1, high, a]
                agreement[election, a] = total
                most = max(most, total * (field >> a & 1))
            best[field] = most


kemeny = PairwiseRule(
    "kemeny", _kemeny, "heads a ranking that disagrees least with the voters", condorcet=True
)
