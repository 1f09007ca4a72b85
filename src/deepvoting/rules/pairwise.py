"""Rules that compare candidates head to head.

Each kernel reads `margins[election, a, b]`, by how much a beats b (negative if a loses), and
writes `scores[election, a]`, which start at 0. The highest scores win.
"""

from collections.abc import Callable

import numpy as np

from deepvoting.arrays import Floats, Integers
from deepvoting.embeddings import (
    Embedding,
    pairwise_wins,
    tournament,
    weighted_firsts,
    weighted_tournament,
)
from deepvoting.kernels import kernel
from deepvoting.profile import Profile
from deepvoting.rules.base import EmbeddingRule, uniform_over_best
from deepvoting.rules.majority import margins_of, mark_condorcet_winners, smith_sets

type Scorer = Callable[[Integers, Integers], None]

WEIGHTED = (weighted_tournament, weighted_firsts)
_ANY_TOURNAMENT = (*WEIGHTED, tournament)


class PairwiseRule(EmbeddingRule):
    """The rule that elects the highest scores under `score`.

    With `condorcet`, a Condorcet winner is elected without scoring. If the scores `rank`, they
    order the losers too. With `winning_votes`, a defeat is as strong as the votes for its winner,
    not as its margin.
    """

    def __init__(
        self,
        name: str,
        score: Scorer,
        summary: str,
        preserved_by: tuple[Embedding, ...] = WEIGHTED,
        *,
        condorcet: bool = False,
        rank: bool = False,
        winning_votes: bool = False,
    ) -> None:
        super().__init__(name, weighted_tournament, self._decide, summary, preserved_by)
        self._score, self._condorcet, self._rank = score, condorcet, rank
        self._winning_votes = winning_votes

    def by_winning_votes(self) -> PairwiseRule:
        return type(self)(
            f"{self.name}_wv",
            self._score,
            f"{self.name} by winning votes",
            condorcet=self._condorcet,
            rank=self._rank,
            winning_votes=True,
        )

    def margins_in(self, election: Profile) -> Integers:
        return np.asarray(self._margins(election.flat())[0])

    def scores(self, batch: Profile) -> Integers:
        return self._scored(self._margins(batch))

    def merits(self, batch: Profile) -> Integers | None:
        return self.scores(batch) if self._rank else None

    def _margins(self, batch: Profile) -> Integers:
        return margins_of(batch.derived(pairwise_wins), self._winning_votes)

    def _scored(self, margins: Integers) -> Integers:
        scores = np.zeros(margins.shape[:2], np.int64)
        self._score(margins, scores)
        return scores

    def _decide(self, wins: Integers) -> Floats:
        margins = margins_of(wins, self._winning_votes)
        if not self._condorcet:
            return uniform_over_best(self._scored(margins))
        scores = np.zeros(wins.shape[:2], np.int64)
        contested = mark_condorcet_winners(margins, scores)
        if len(contested) == len(scores):
            self._score(margins, scores)
        elif len(contested):
            scores[contested] = self._scored(margins.take(contested, axis=0))
        return uniform_over_best(scores)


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
    _count_lesser_rows(np.sort(margins), scores)


@kernel
def _count_lesser_rows(rows: Integers, scores: Integers) -> None:
    elections, m = scores.shape
    for election in range(elections):
        for a in range(m):
            for b in range(a):
                k = 0
                while k < m - 1 and rows[election, a, k] == rows[election, b, k]:
                    k += 1
                scores[election, a] += int(rows[election, a, k] > rows[election, b, k])
                scores[election, b] += int(rows[election, a, k] < rows[election, b, k])


def _smith_set(margins: Integers, scores: Integers) -> None:
    scores += smith_sets(margins)


@kernel
def _uncovered(margins: Integers, scores: Integers) -> None:
    """−1 for the covered. As Gillies has it, b covers a if b beats a, as do all who beat b."""
    elections, m = scores.shape
    for election in range(elections):
        for a in range(m):
            for b in range(m):
                covers, c = margins[election, a, b] < 0, 0
                while covers and c < m:
                    covers = margins[election, b, c] >= 0 or margins[election, a, c] < 0
                    c += 1
                if covers:
                    scores[election, a] = -1
                    break


copeland = PairwiseRule(
    "copeland", _copeland, "most head-to-head wins, a tie counting half", _ANY_TOURNAMENT, rank=True
)
black = PairwiseRule(
    "black", margin_sums, "the Condorcet winner if there is one, else Borda", condorcet=True
)
minimax = PairwiseRule("minimax", _minimax, "mildest worst defeat", rank=True)
leximin = PairwiseRule(
    "leximin",
    _leximin,
    "minimax, with ties broken by the next worst defeats",
    condorcet=True,
    rank=True,
)
smith_set = PairwiseRule(
    "smith_set", _smith_set, "the smallest group that beats all outsiders", _ANY_TOURNAMENT
)
uncovered_set = PairwiseRule(
    "uncovered_set", _uncovered, "all whom no rival covers", _ANY_TOURNAMENT, condorcet=True
)
