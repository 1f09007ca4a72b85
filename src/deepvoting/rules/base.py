"""What every rule is: a function from a profile to a lottery over its candidates."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from deepvoting.arrays import Array, Bools, Floats, Integers
from deepvoting.embeddings import Embedding
from deepvoting.kernels import kernel
from deepvoting.profile import Profile, check_profile


class Rule(ABC):
    """Call a rule on a profile to get its lotteries, of shape `(..., m)`.

    `preserved_by` lists the embeddings known to determine the outcome. Learning takes the first.
    """

    threads = True
    takes_rough_ballots = True  # Else it learns from complete ballots without ties, by default.
    only_size: int | None = None  # The one number of candidates it takes, if it is so limited.
    teacher: "Rule | None" = None  # What a learned rule imitates, if that is at hand.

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
