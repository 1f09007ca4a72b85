"""Rules that drop one candidate at a time."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from deepvoting.arrays import Array, Bools, Floats, Integers
from deepvoting.embeddings import SplitVotes
from deepvoting.kernels import kernel, kernel_helper
from deepvoting.profile import Profile
from deepvoting.rules.base import BallotRule


class Round(NamedTuple):
    """The votes of the candidates still standing, by their positions, and who drops out."""

    votes: dict[int, Fraction]
    loser: int

    @property
    def weakest(self) -> list[int]:
        fewest = min(self.votes.values())
        return sorted(a for a, votes in self.votes.items() if votes == fewest)

    @property
    def has_majority(self) -> bool:
        return 2 * max(self.votes.values()) > sum(self.votes.values())


def irv_rounds(election: Profile, standing: Sequence[int]) -> list[Round]:
    """The count of one election among these candidates, listed in this order."""
    if list(standing) != list(range(len(election.candidates))):
        election = election.restrict(standing)
    _, trace, scale = _count(election.flat(), traced=True)
    left, rounds = dict(enumerate(standing)), []
    for *totals, loser in trace[0].tolist():
        rounds.append(Round({a: Fraction(totals[k], scale) for k, a in left.items()}, left[loser]))
        del left[loser]
    return rounds


def _instant_runoff(batch: Profile) -> Floats:
    """Drop the candidate with the fewest first places, the last listed if tied, until one is left.

    A vote is split among the standing candidates tied at the top of its ballot, and is exhausted
    once all that it ranks are out.
    """
    return _count(batch, traced=False)[0]


def _count(batch: Profile, traced: bool) -> tuple[Floats, Array, int]:
    """The lotteries; if `traced`, each round's totals and then its loser; and a vote's units."""
    elections, _, m = batch.ranks.shape
    # As candidates drop out, a tie can shrink to any smaller size.
    votes = SplitVotes(batch, range(1, max(batch.group_sizes[0], default=1) + 1))
    lotteries, totals = np.zeros((elections, m)), np.zeros(m, votes.shares.dtype)
    trace = np.zeros((elections * traced, m - 1, m + 1), totals.dtype)
    eliminate = votes.runner(_eliminate)
    eliminate(batch.ranks, batch.counts, votes.shares, votes.scale > 1, totals, trace, lotteries)
    return lotteries, trace, votes.scale


@kernel
def _eliminate(
    ranks: Integers,
    counts: Integers,
    shares: Array,
    has_ties: bool,
    totals: Array,
    trace: Array,
    lotteries: Floats,
) -> None:
    elections, ballots, m = ranks.shape
    handicap = np.empty(m, np.int64)  # 0 while a candidate stands, then m: as if unranked.
    top = np.empty(ballots, np.int16)  # The best rank among the standing, or -1 if exhausted.
    tied = np.empty(ballots, np.int16)  # How many of the standing have that rank.
    moving = np.empty(ballots, np.uint32)  # The ballots to count in this round.
    for election in range(elections):
        for a in range(m):
            handicap[a], totals[a] = 0, 0
        for ballot in range(ballots):
            moving[ballot], tied[ballot] = ballot, 0
        moved = ballots
        for stage in range(m - 1):
            for turn in range(moved):
                row = moving[turn]
                best, leader = _favourite(ranks, election, row, handicap)
                top[row] = best if best < m else -1
                count = int(counts[election, row])
                if best < m and not has_ties:
                    totals[leader] += count
                elif best < m:
                    # Those who shared this vote with the loser already hold a part of it.
                    held = shares[tied[row]] if tied[row] > 1 else 0
                    tied[row] = 0
                    for a in range(leader, m):
                        tied[row] += int(ranks[election, row, a] + handicap[a] == best)
                    for a in range(leader, m):
                        if ranks[election, row, a] + handicap[a] == best:
                            totals[a] += count * (shares[tied[row]] - held)
            loser = _weakest(totals, handicap)
            handicap[loser] = m
            if len(trace):
                for a in range(m):
                    trace[election, stage, a] = totals[a]
                trace[election, stage, m] = loser
            if stage == m - 2:
                break
            moved = 0
            for ballot in range(ballots):  # Without a branch, which no processor could predict.
                moving[moved] = ballot
                moved += int(ranks[election, ballot, loser] == top[ballot])
        for a in range(m):
            lotteries[election, a] = handicap[a] == 0


@kernel_helper
def _favourite(ranks: Integers, election: int, ballot: int, handicap: Integers) -> tuple[int, int]:
    """The best rank among the standing, and the first candidate who has it."""
    best = 2**62
    for a in range(len(handicap)):  # Both in one number, so that the search needs no branch.
        best = min(best, (ranks[election, ballot, a] + handicap[a]) << 16 | a)
    return best >> 16, best & 0xFFFF


@kernel_helper
def _weakest(totals: Array, handicap: Integers) -> int:
    weakest = -1
    for a in range(len(handicap)):
        if handicap[a] == 0 and (weakest < 0 or totals[a] <= totals[weakest]):
            weakest = a
    return weakest


def _may_change_count(
    batch: Profile, election: Integers, cast: Integers, replacement: Integers
) -> Bools:
    """Only a ballot that would go to someone else in some round of the count can change it."""
    differs = np.zeros(len(election), np.bool_)
    _compare_favourites(batch.derived(_losers), election, np.stack([cast, replacement]), differs)
    return differs


def _losers(batch: Profile) -> Integers:
    return _count(batch, traced=True)[1][..., -1].astype(np.int64)


@kernel
def _compare_favourites(
    losers: Integers, elections: Integers, pairs: Integers, differs: Bools
) -> None:
    _, cases, m = pairs.shape
    handicap, best = np.empty(m, np.int64), np.empty(2, np.int64)
    for case in range(cases):
        for a in range(m):
            handicap[a] = 0
        for stage in range(m - 1):
            for side in range(2):
                best[side], _ = _favourite(pairs, side, case, handicap)
            for a in range(m):
                was_top = (pairs[0, case, a] + handicap[a] == best[0]) & (best[0] < m)
                is_top = (pairs[1, case, a] + handicap[a] == best[1]) & (best[1] < m)
                differs[case] |= was_top != is_top
            if differs[case]:
                break
            handicap[losers[elections[case], stage]] = m


irv = BallotRule(
    "irv",
    _instant_runoff,
    "instant runoff: drops the weakest until one is left",
    may_change=_may_change_count,
)
