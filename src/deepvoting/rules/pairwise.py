"""Rules that compare candidates head to head.

Each kernel reads `margins[election, a, b]`, by how much a beats b (negative if a loses), and
writes `scores[election, a]`, which start at 0. The highest scores win.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from deepvoting.arrays import Bools, Floats, Integers
from deepvoting.embeddings import (
    Embedding,
    pairwise_wins,
    tournament,
    weighted_firsts,
    weighted_tournament,
)
from deepvoting.kernels import kernel, kernel_helper
from deepvoting.profile import Profile, check_profile
from deepvoting.rules.base import EmbeddingRule, uniform_over_best

Scorer: TypeAlias = Callable[[Integers, Integers], None]

_WEIGHTED = (weighted_tournament, weighted_firsts)


class PairwiseRule(EmbeddingRule):
    """The rule that elects the highest scores under `score`.

    With `winning_votes`, a defeat is as strong as the votes for its winner, not as its margin.
    """

    def __init__(
        self,
        name: str,
        score: Scorer,
        summary: str,
        preserved_by: tuple[Embedding, ...] = _WEIGHTED,
        *,
        winning_votes: bool = False,
    ) -> None:
        super().__init__(name, weighted_tournament, self._decide, summary, preserved_by)
        self._score, self._winning_votes = score, winning_votes

    def scores(self, wins: Integers) -> Integers:
        scores = np.zeros(wins.shape[:2], np.int64)
        self._score(margins_of(wins, self._winning_votes), scores)
        return scores

    def margins_in(self, election: Profile) -> Integers:
        wins = election.flat().derived(pairwise_wins)
        return np.asarray(margins_of(wins, self._winning_votes)[0])

    def _decide(self, wins: Integers) -> Floats:
        return uniform_over_best(self.scores(wins))


def margins_of(wins: Integers, winning_votes: bool = False) -> Integers:
    margins = np.empty(wins.shape, np.int64)
    _fill_margins(wins, winning_votes, margins)
    return margins


def condorcet_winners(profile: Profile) -> Integers:
    """In each election, the position of the candidate who beats every other, or −1."""
    check_profile(profile)
    return profile.map(lambda batch: condorcet_positions(batch.derived(pairwise_wins)))


def condorcet_positions(wins: Integers) -> Integers:
    winners = np.empty(len(wins), np.int64)
    _find_condorcet_winners(margins_of(wins), winners)
    return winners


def smith_sets(wins: Integers) -> Bools:
    """In each election, the smallest group whose members beat everyone outside it."""
    members = np.zeros(wins.shape[:2], np.bool_)
    _grow_smith_sets(margins_of(wins), members)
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


@kernel_helper
def _condorcet_winner(margins: Integers, election: int) -> int:
    m = margins.shape[1]
    champion = 0
    for challenger in range(1, m):
        champion = champion if margins[election, champion, challenger] > 0 else challenger
    beaten = 0
    for b in range(m):
        beaten += int(margins[election, champion, b] > 0)
    return champion if beaten == m - 1 else -1


@kernel
def _find_condorcet_winners(margins: Integers, winners: Integers) -> None:
    for election in range(len(margins)):
        winners[election] = _condorcet_winner(margins, election)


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


@kernel
def margin_sums(margins: Integers, scores: Integers) -> None:
    elections, m = scores.shape
    for election in range(elections):
        for a in range(m):
            total = 0
            for b in range(m):
                total += margins[election, a, b]
            scores[election, a] = total


def _copeland(margins: Integers, scores: Integers) -> None:
    """Head-to-head wins less losses."""
    margin_sums(np.sign(margins), scores)


def _black(margins: Integers, scores: Integers) -> None:
    """The Condorcet winner if there is one, else the Borda winners."""
    margin_sums(margins, scores)
    _put_condorcet_winner_first(margins, scores)


@kernel
def _put_condorcet_winner_first(margins: Integers, scores: Integers) -> None:
    for election in range(len(margins)):
        winner = _condorcet_winner(margins, election)
        if winner >= 0:
            scores[election, winner] = 2**62


@kernel
def _minimax(margins: Integers, scores: Integers) -> None:
    """The worst head-to-head result."""
    elections, m = scores.shape
    for election in range(elections):
        for a in range(m):
            worst = 2**62
            for b in range(m):
                if b != a:
                    worst = min(worst, margins[election, a, b])
            scores[election, a] = worst


def _leximin(margins: Integers, scores: Integers) -> None:
    """The worst head-to-head result, then the second worst, and so on."""
    # Each row's zero on the diagonal may stay: an entry common to all rows changes no comparison.
    _best_rows(np.sort(margins), scores)


@kernel
def _best_rows(rows: Integers, scores: Integers) -> None:
    """Score 1 for the lexicographically greatest rows."""
    elections, m = scores.shape
    for election in range(elections):
        best = 0
        for a in range(m):
            k = 0
            while k < m and rows[election, a, k] == rows[election, best, k]:
                k += 1
            if k == m:
                scores[election, a] = 1
            elif rows[election, a, k] > rows[election, best, k]:
                for outdone in range(best, a):
                    scores[election, outdone] = 0
                best = a
                scores[election, a] = 1


@kernel_helper
def _widen(margins: Integers, election: int, path: Integers) -> None:
    """Floyd and Warshall's algorithm. A path is as strong as its weakest defeat."""
    m = len(path)
    for a in range(m):
        for b in range(m):
            path[a, b] = max(margins[election, a, b], 0)
    for via in range(m):
        for a in range(m):
            first_leg = path[a, via]
            if first_leg > 0:
                for b in range(m):
                    path[a, b] = max(path[a, b], min(first_leg, path[via, b]))


@kernel
def _trace_paths(margins: Integers, path: Integers) -> None:
    _widen(margins, 0, path)


def strongest_paths(margins: Integers) -> Integers:
    """Schulze's paths in one election."""
    path = np.empty_like(margins)
    _trace_paths(margins[None], path)
    return path


@kernel
def _schulze(margins: Integers, scores: Integers) -> None:
    """Less the number of rivals with a stronger path to a than a has to them."""
    elections, m = scores.shape
    path = np.empty((m, m), np.int64)
    for election in range(elections):
        winner = _condorcet_winner(margins, election)
        if winner >= 0:
            scores[election, winner] = 1
            continue
        _widen(margins, election, path)
        for a in range(m):
            for b in range(m):
                scores[election, a] -= int(path[b, a] > path[a, b])


def _ranked_pairs(margins: Integers, scores: Integers) -> None:
    """Lock in pairs from the largest margin down, skipping each that would close a cycle.

    Equal margins, zero included, go in order of the winner's position and then the loser's.
    """
    _put_condorcet_winner_first(margins, scores)
    _lock_by_margin(margins, np.flatnonzero(~scores.any(axis=1)), scores)


def locked_order(margins: Integers, favour: list[int] | None = None) -> list[int]:
    """Ranked Pairs' whole ranking of one election, as if candidates were listed as in `favour`."""
    listing = favour or list(range(len(margins)))
    scores = np.zeros((1, len(margins)), np.int64)
    _lock_by_margin(margins[np.ix_(listing, listing)][None], np.zeros(1, np.int64), scores)
    return [listing[position] for position in np.argsort(-scores[0])]


def _lock_by_margin(margins: Integers, contested: Integers, scores: Integers) -> None:
    cells = margins[contested].reshape(len(contested), scores.shape[1] ** 2)
    _lock_pairs(margins, contested, np.argsort(-cells, kind="stable"), scores)


@kernel
def _lock_pairs(margins: Integers, contested: Integers, order: Integers, scores: Integers) -> None:
    """Score how many candidates each one reaches along locked pairs."""
    m = scores.shape[1]
    reaches = np.empty((m, m), np.bool_)
    for row in range(len(contested)):
        election = contested[row]
        for a in range(m):
            for b in range(m):
                reaches[a, b] = a == b
        for turn in range(m * m):
            winner, loser = divmod(order[row, turn], m)
            if margins[election, winner, loser] < 0:
                break
            if reaches[loser, winner] or reaches[winner, loser]:
                continue
            for a in range(m):
                if reaches[a, winner] and not reaches[a, loser]:
                    for b in range(m):
                        reaches[a, b] |= reaches[loser, b]
        for a in range(m):
            for b in range(m):
                scores[election, a] += int(reaches[a, b])


copeland = PairwiseRule(
    "copeland", _copeland, "most head-to-head wins, a tie counting half", (*_WEIGHTED, tournament)
)
black = PairwiseRule("black", _black, "the Condorcet winner if there is one, else Borda")
minimax = PairwiseRule("minimax", _minimax, "mildest worst defeat")
leximin = PairwiseRule("leximin", _leximin, "minimax, with ties broken by the next worst defeats")
schulze = PairwiseRule("schulze", _schulze, "unbeaten along strongest paths of defeats")
ranked_pairs = PairwiseRule(
    "ranked_pairs", _ranked_pairs, "locks in the largest victories that make no cycle"
)
minimax_wv = PairwiseRule("minimax_wv", _minimax, "minimax by winning votes", winning_votes=True)
schulze_wv = PairwiseRule("schulze_wv", _schulze, "schulze by winning votes", winning_votes=True)
ranked_pairs_wv = PairwiseRule(
    "ranked_pairs_wv", _ranked_pairs, "ranked_pairs by winning votes", winning_votes=True
)
