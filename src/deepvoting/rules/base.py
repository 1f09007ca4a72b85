"""What every rule is: a function from a profile to a lottery over its candidates."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeGuard

import numpy as np

from deepvoting.arrays import Array, Bools, Floats, Integers
from deepvoting.embeddings import Embedding
from deepvoting.errors import check_integer
from deepvoting.kernels import kernel
from deepvoting.profile import Profile, check_profile


class Rule(ABC):
    """Call a rule on a profile to get its lotteries, of shape `(..., m)`.

    `preserved_by` lists the embeddings known to determine the outcome. Learning takes the first.
    """

    threads = True
    takes_rough_ballots = True  # Else it learns from complete ballots without ties, by default.
    only_size: int | None = None  # The one number of candidates it takes, if it is so limited.
    teacher: Rule | None = None  # What a learned rule imitates, if that is at hand.

    # Only for a rule that settles ties along the way in favour of the candidate listed earlier:
    # whether the count of one election may have met such a tie.
    meets_tie: Callable[[Profile], bool] | None = None

    def __init__(
        self, name: str, summary: str = "", preserved_by: tuple[Embedding, ...] = ()
    ) -> None:
        self.name, self.summary, self.preserved_by = name, summary, preserved_by

    def __call__(self, profile: Profile) -> Floats:
        check_profile(profile)
        return profile.map(self.decide_batch, threads=self.threads)

    def winners(self, profile: Profile) -> list[str]:
        """The names of the winners of one election."""
        check_profile(profile)
        profile.require_single("naming the winners")
        return [profile.candidates[index] for index in np.flatnonzero(self.winning(self(profile)))]

    def winning(self, lotteries: Floats) -> Bools:
        """Which candidates count as winners in this rule's lotteries."""
        return lotteries > 0

    def places(self, profile: Profile, top: int | None = None) -> Integers:
        """How many candidates this rule ranks above each one, of shape `(..., m)`.

        The ranking is the rule's own order if it has one, and else comes from removing the winners
        and counting again. With `top`, those below the first `top` may be left tied.
        """
        check_profile(profile)
        wanted = len(profile.candidates) if top is None else check_integer("top", top, 1, 10**9)

        def place(batch: Profile) -> Integers:
            merits = self.merits(batch)
            if merits is None:
                return self._places_by_removal(batch, wanted)
            return np.asarray((merits[:, None] > merits[:, :, None]).sum(axis=2))

        return profile.map(place, threads=self.threads)

    def merits(self, batch: Profile) -> Array | None:
        """Numbers `(elections, m)` that give the rule's own order, the highest first."""
        return None

    def decide_among(self, batch: Profile, elections: Integers, standing: Integers) -> Floats:
        """The lotteries of these elections, each over its own row of `standing`."""
        return self.decide_batch(batch[elections].among(standing))

    def _places_by_removal(self, batch: Profile, top: int) -> Integers:
        m = len(batch.candidates)
        places, placed = np.full((len(batch), m), -1), np.zeros(len(batch), np.int64)
        for above in range(min(top, m - 1)):
            if len(rows := np.flatnonzero(placed == above)):
                standing = np.nonzero(places[rows] < 0)[1].reshape(len(rows), -1)
                wins = self.winning(self.decide_among(batch, rows, standing))
                places[rows[:, None], standing] = np.where(wins, above, -1)
                placed[rows] += wins.sum(axis=1)
        return np.where(places < 0, placed[:, None], places)

    @abstractmethod
    def decide_batch(self, batch: Profile) -> Floats:
        """The lotteries `(elections, m)` of a profile with one batch axis."""

    def __repr__(self) -> str:
        return f"<Rule {self.name}>"


class BallotRule(Rule):
    """A rule that reads the ballots themselves.

    `may_change(batch, election, cast, replacement)`, if given, is False where one voter's other
    ballot surely leaves that election's lottery as it is. An audit then skips the recount.
    """

    def __init__(
        self,
        name: str,
        decide: Callable[[Profile], Floats],
        summary: str = "",
        preserved_by: tuple[Embedding, ...] = (),
        may_change: Callable[[Profile, Integers, Integers, Integers], Bools] | None = None,
    ) -> None:
        super().__init__(name, summary, preserved_by)
        self.decide, self.may_change = decide, may_change

    def decide_batch(self, batch: Profile) -> Floats:
        return self.decide(batch)


class ScoreRule(BallotRule):
    """Elects the highest of the `scores` that it gives the candidates, and ranks by them."""

    def __init__(
        self, name: str, scores: Callable[[Profile], Array], summary: str, **settings: Any
    ) -> None:
        super().__init__(name, self._decide, summary, **settings)
        self._scores = scores

    def merits(self, batch: Profile) -> Array:
        return self._scores(batch)

    def _decide(self, batch: Profile) -> Floats:
        return uniform_over_best(self._scores(batch))


class EmbeddingRule(Rule):
    """A rule that reads only an embedding: `decide` maps `(elections, m, m)` to lotteries."""

    def __init__(
        self,
        name: str,
        embedding: Embedding,
        decide: Callable[[Array], Floats],
        summary: str = "",
        preserved_by: tuple[Embedding, ...] = (),
    ) -> None:
        super().__init__(name, summary, preserved_by or (embedding,))
        self.embedding, self.decide = embedding, decide

    def decide_batch(self, batch: Profile) -> Floats:
        return self.decide(batch.derived(self.embedding.compute))

    def decide_among(self, batch: Profile, elections: Integers, standing: Integers) -> Floats:
        if not self.embedding.restrictable:
            return super().decide_among(batch, elections, standing)
        return self.decide(cells_among(batch.derived(self.embedding.compute), elections, standing))


def reads_a_matrix(rule: Rule) -> TypeGuard[EmbeddingRule]:
    return isinstance(rule, EmbeddingRule) and not rule.embedding.by_subsets


def cells_among(matrices: Array, elections: Integers, candidates: Integers) -> Array:
    """The part of each of these matrices that is about its own row of `candidates`."""
    return np.asarray(
        matrices[elections[:, None, None], candidates[..., None], candidates[:, None]]
    )


def uniform_over_best(scores: Array) -> Floats:
    """The lotteries that are uniform over the candidates with the highest score."""
    lotteries = np.empty(scores.shape)
    (_share_the_win.source if scores.dtype == object else _share_the_win)(scores, lotteries)
    return lotteries


@kernel
def _share_the_win(scores: Array, lotteries: Floats) -> None:
    elections, m = scores.shape
    for election in range(elections):
        best = scores[election, 0]
        for a in range(m):
            best = max(best, scores[election, a])
        winners = 0
        for a in range(m):
            winners += int(scores[election, a] == best)
        share = 1 / winners
        for a in range(m):
            lotteries[election, a] = share if scores[election, a] == best else 0.0
