"""First places among those still standing: for chosen subsets of the candidates, or for all."""

import numpy as np

from deepvoting.arrays import Array, Bools, Floats, Integers
from deepvoting.errors import DeepVotingError
from deepvoting.kernels import kernel
from deepvoting.limits import MAX_SUBSET_CANDIDATES
from deepvoting.profile import Profile
from deepvoting.shares import SplitVotes


def firsts_among(batch: Profile, elections: Integers, standing: Bools) -> Floats:
    """For each of these elections, the first places among its own row of `standing`.

    A tie at the top splits the vote, and a ballot that ranks none of the standing is exhausted.
    """
    batch.require_positions("a count of first places")
    # Among fewer candidates, a tie can shrink to any smaller size.
    votes = SplitVotes(batch, range(1, max(batch.group_sizes[0], default=1) + 1))
    totals = np.zeros(standing.shape, votes.shares.dtype)
    votes.runner(_count)(batch.ranks, batch.counts, votes.shares, elections, standing, totals)
    return votes.as_votes(totals)


def firsts_in_every_subset(batch: Profile) -> Floats:
    """P[s, a] is a's first places in the subset whose members are the bits of s."""
    elections, _, m = batch.ranks.shape
    if m > MAX_SUBSET_CANDIDATES:
        raise DeepVotingError(
            f"subset_plurality is written out for at most {MAX_SUBSET_CANDIDATES} candidates, "
            f"not {m}; a rule learned from it counts elections of any size"
        )
    standing = np.tile(members(m), (elections, 1))
    return firsts_among(batch, np.arange(elections).repeat(2**m), standing).reshape(-1, 2**m, m)


def members(m: int) -> Bools:
    """Whether candidate a is in subset s, as `[s, a]`."""
    return np.asarray(np.arange(2**m)[:, None] >> np.arange(m) & 1, np.bool_)


@kernel
def _count(
    ranks: Integers,
    counts: Integers,
    shares: Array,
    elections: Integers,
    standing: Bools,
    totals: Array,
) -> None:
    _, ballots, m = ranks.shape
    field = np.empty(m, np.uint32)
    for query in range(len(elections)):
        election, size = elections[query], 0
        for a in range(m):
            field[size] = a
            size += int(standing[query, a])
        for ballot in range(ballots if size else 0):
            count, best = int(counts[election, ballot]), 2**62
            for k in range(size if count else 0):  # Rank and candidate in one number: no branch.
                best = min(best, int(ranks[election, ballot, field[k]]) << 16 | int(field[k]))
            rank = best >> 16
            if rank < m and shares[1] == 1:
                totals[query, best & 0xFFFF] += count
            elif rank < m:
                tied = 0
                for k in range(size):
                    tied += int(ranks[election, ballot, field[k]] == rank)
                for k in range(size):
                    is_first = int(ranks[election, ballot, field[k]] == rank)
                    totals[query, field[k]] += is_first * count * shares[tied]
