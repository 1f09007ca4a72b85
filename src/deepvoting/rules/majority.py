"""What head-to-head majorities settle by themselves: margins, Condorcet winners, Smith sets."""

import numpy as np

from deepvoting.arrays import Bools, Integers
from deepvoting.embeddings import pairwise_wins
from deepvoting.kernels import kernel
from deepvoting.profile import Profile, check_profile


def margins_of(wins: Integers, winning_votes: bool = False) -> Integers:
    margins = np.empty(wins.shape, np.int64)
    _fill_margins(wins, winning_votes, margins)
    return margins


def condorcet_winners(profile: Profile) -> Integers:
    """In each election, the position of the candidate who beats every other, or −1."""
    check_profile(profile)
    return profile.map(lambda batch: condorcet_positions(batch.derived(pairwise_wins)))


def condorcet_positions(wins: Integers) -> Integers:
    scores = np.zeros(wins.shape[:2], np.int64)
    contested = mark_condorcet_winners(margins_of(wins), scores)
    winners: Integers = scores.argmax(axis=1)
    winners[contested] = -1
    return winners


def smith_sets(margins: Integers) -> Bools:
    """In each election, the smallest group whose members beat everyone outside it."""
    members = np.zeros(margins.shape[:2], np.bool_)
    _grow_smith_sets(margins, members)
    return members


@kernel
def _fill_margins(wins: Integers, winning_votes: bool, margins: Integers) -> None:
    elections, m, _ = wins.shape
    for election in range(elections):
        for a in range(m):
            for b in range(a + 1):
                for_a, for_b = wins[election, a, b], wins[election, b, a]
                margin = for_a - for_b
                if winning_votes and margin != 0:
                    margin = for_a if margin > 0 else -for_b
                margins[election, a, b], margins[election, b, a] = margin, -margin


@kernel
def mark_condorcet_winners(margins: Integers, scores: Integers) -> Integers:
    """Score 1 for whoever beats every other. Returns the elections in which nobody does."""
    elections, m = scores.shape
    contested, found = np.empty(elections, np.int64), 0
    for election in range(elections):
        champion = 0
        for challenger in range(1, m):
            champion = champion if margins[election, champion, challenger] > 0 else challenger
        beaten = 0
        for b in range(m):
            beaten += int(margins[election, champion, b] > 0)
        scores[election, champion] = beaten == m - 1
        contested[found] = election
        found += int(beaten < m - 1)
    return contested[:found]


@kernel
def _grow_smith_sets(margins: Integers, members: Bools) -> None:
    """Start from a Copeland winner, who is always in, and add whoever a member fails to beat."""
    elections, m = members.shape
    queue = np.empty(m, np.int64)
    for election in range(elections):
        most = -m
        for a in range(m):
            score = 0
            for b in range(m):
                score += np.sign(margins[election, a, b])
            if score > most:
                most, queue[0] = score, a
        members[election, queue[0]] = True
        visited, found = 0, 1
        while visited < found:
            for b in range(m):
                if margins[election, queue[visited], b] <= 0 and not members[election, b]:
                    members[election, b], queue[found] = True, b
                    found += 1
            visited += 1
