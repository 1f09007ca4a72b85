"""The one loop behind every rule that drops candidates round by round."""

import numpy as np

from deepvoting.arrays import Array, Bools, Integers
from deepvoting.kernels import kernel, kernel_helper

# Whom a round drops, and who wins on the spot.
WEAKEST, ALL_BUT_TWO, BELOW_AVERAGE = range(3)
NOBODY, MAJORITY_WINNER, CONDORCET_WINNER = range(3)


@kernel
def eliminate(
    ranks: Integers,
    counts: Integers,
    shares: Array,
    margins: Integers,
    drops: int,
    crowns: int,
    totals: Array,
    trace: Array,
    lasted: Integers,
) -> None:
    """Lower `lasted` from m to the round in which each candidate drops out.

    `ranks` holds the ballots as cast, then perhaps upside down, or else not at all. The last row of
    `totals` says who is weak.
    """
    sides, elections, ballots, m = ranks.shape
    has_ties = shares[1] > 1
    handicap = np.empty(m, np.int64)  # 0 while a candidate stands, then m: as if unranked.
    top = np.empty((sides, ballots), np.int16)  # The best rank among the standing, or -1.
    tied = np.empty((sides, ballots), np.int16)  # How many of the standing have that rank.
    moving = np.empty(ballots, np.uint32)  # The ballots to count in this round.
    for election in range(elections):
        standing = dropped = loser = 0
        for a in range(m):
            handicap[a] = m - lasted[election, a]
            standing += int(handicap[a] == 0)
        for stage in range(m - 1):
            if standing == 1:
                break
            for side in range(sides):
                moved = 0
                if dropped == 1:
                    for ballot in range(ballots):  # No branch, which no processor could predict.
                        moving[moved] = ballot
                        moved += int(ranks[side, election, ballot, loser] == top[side, ballot])
                else:
                    for a in range(m):
                        totals[side, a] = 0
                    for ballot in range(ballots):
                        moving[ballot], tied[side, ballot] = ballot, 0
                    moved = ballots
                for turn in range(moved):
                    row = moving[turn]
                    best, leader = _favourite(ranks, side, election, row, handicap)
                    top[side, row] = best if best < m else -1
                    count = int(counts[election, row]) * (1 - 2 * side)
                    if best < m and not has_ties:
                        totals[side, leader] += count
                    elif best < m:
                        # Those who shared this vote with the loser already hold a part of it.
                        held = shares[tied[side, row]] if tied[side, row] > 1 else 0
                        size = 0
                        for a in range(leader, m):
                            size += int(ranks[side, election, row, a] + handicap[a] == best)
                        for a in range(leader, m):
                            if ranks[side, election, row, a] + handicap[a] == best:
                                totals[side, a] += count * (shares[size] - held)
                        tied[side, row] = size
            if not sides:
                _sum_margins(margins, election, handicap, totals)

            champion = -1
            if crowns == MAJORITY_WINNER:
                champion = _majority_winner(totals, handicap)
            elif crowns == CONDORCET_WINNER:
                champion = _condorcet_winner(margins, election, handicap, standing)
            if champion >= 0:
                for a in range(m):
                    if a != champion:
                        lasted[election, a] = min(lasted[election, a], stage)
                break

            dropped = 0
            while not dropped or drops == BELOW_AVERAGE or (drops == ALL_BUT_TWO and standing > 2):
                weakest = _weakest(totals, handicap)
                if drops == BELOW_AVERAGE and totals[0, weakest] >= 0:  # Margins add up to 0.
                    break
                loser, handicap[weakest], lasted[election, weakest] = weakest, m, stage
                standing, dropped = standing - 1, dropped + 1
            if not dropped:
                break
            if len(trace):
                for a in range(m):
                    trace[election, stage, a] = totals[0, a]
                trace[election, stage, m] = loser


@kernel_helper
def _favourite(
    ranks: Integers, side: int, election: int, ballot: int, handicap: Integers
) -> tuple[int, int]:
    """The best rank among the standing, and the first candidate who has it."""
    best = 2**62
    for a in range(len(handicap)):  # Both in one number, so that the search needs no branch.
        best = min(best, (ranks[side, election, ballot, a] + handicap[a]) << 16 | a)
    return best >> 16, best & 0xFFFF


@kernel_helper
def _sum_margins(margins: Integers, election: int, handicap: Integers, totals: Array) -> None:
    for a in range(len(handicap)):
        total = 0
        for b in range(len(handicap)):
            total += margins[election, a, b] * int(handicap[b] == 0)
        totals[0, a] = total


@kernel_helper
def _weakest(totals: Array, handicap: Integers) -> int:
    weakest, side = -1, len(totals) - 1
    for a in range(len(handicap)):
        if handicap[a] == 0 and (weakest < 0 or totals[side, a] <= totals[side, weakest]):
            weakest = a
    return weakest


@kernel_helper
def _majority_winner(totals: Array, handicap: Integers) -> int:
    leader, in_play = -1, 0
    for a in range(len(handicap)):
        if handicap[a] == 0:
            in_play += totals[0, a]
            leader = a if leader < 0 or totals[0, a] > totals[0, leader] else leader
    return leader if totals[0, leader] > in_play - totals[0, leader] else -1


@kernel_helper
def _condorcet_winner(margins: Integers, election: int, handicap: Integers, standing: int) -> int:
    champion = -1
    for a in range(len(handicap)):
        if handicap[a] == 0 and (champion < 0 or margins[election, champion, a] <= 0):
            champion = a
    beaten = 0
    for b in range(len(handicap)):
        beaten += int(handicap[b] == 0 and margins[election, champion, b] > 0)
    return champion if beaten == standing - 1 else -1


@kernel
def may_save_loser(
    losers: Integers, leads: Integers, elections: Integers, pairs: Integers, may_save: Bools
) -> None:
    """Whether casting the second ballot of a pair for the first could change some round's loser.

    `leads` are the votes by which each candidate is ahead of a round's loser, rounded up.
    """
    _, _, cases, m = pairs.shape
    handicap, best = np.empty(m, np.int64), np.empty(2, np.int64)
    for case in range(cases):
        election, differs, has_moved = elections[case], False, True
        for a in range(m):
            handicap[a] = 0
        for stage in range(m - 1):
            if has_moved:
                for side in range(2):
                    rank, _ = _favourite(pairs, side, 0, case, handicap)
                    best[side] = rank if rank < m else -1
                differs = False
                for a in range(m):
                    was_top = pairs[0, 0, case, a] + handicap[a] == best[0]
                    differs |= was_top != (pairs[1, 0, case, a] + handicap[a] == best[1])
            loser = losers[election, stage]
            gain, handicap[loser] = int(pairs[1, 0, case, loser] == best[1]), m
            if differs:
                for a in range(m):
                    loss = int(pairs[0, 0, case, a] == best[0])
                    may_save[case] |= (handicap[a] == 0) & (
                        leads[election, stage, a] <= gain + loss
                    )
                if may_save[case]:
                    break
            has_moved = gain == 1 or pairs[0, 0, case, loser] == best[0]
