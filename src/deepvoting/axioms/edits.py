"""The two kinds of edit, each with a row for each case, and ways to make them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from deepvoting.arrays import Array, Integers
from deepvoting.embeddings import Embedding
from deepvoting.profile import Profile
from deepvoting.ranks import unit_counts

# Numbers in one yield of cases, which keeps memory flat however many there are.
CASE_ELEMENTS = 2**22

# Up to this many ballots, embedding an edited election afresh is as quick as a difference.
_FEW_BALLOTS = 63


@dataclass(frozen=True)
class Rewrite:
    """Whole new elections."""

    elections: Profile

    def __getitem__(self, rows: slice | Array) -> Rewrite:
        return Rewrite(self.elections[rows])

    def rebuild(self, batch: Profile, election: Integers) -> Profile:
        return self.elections

    def is_cheap_for(self, embedding: Embedding, batch: Profile) -> bool:
        return False

    def embed(self, embedding: Embedding, batch: Profile, election: Integers) -> Array:
        return embedding.compute(self.elections)


@dataclass(frozen=True)
class VoterEdit:
    """One voter of a `ballot` casts the `replacement` instead, or stays home if there is none."""

    ballot: Integers
    replacement: Integers | None = None

    def __getitem__(self, rows: slice | Array) -> VoterEdit:
        replacement = None if self.replacement is None else self.replacement[rows]
        return VoterEdit(self.ballot[rows], replacement)

    def cast(self, batch: Profile, election: Integers) -> Integers:
        """The ballots as they are before the edit."""
        _, ballots, m = batch.ranks.shape
        return np.asarray(batch.ranks.reshape(-1, m).take(election * ballots + self.ballot, axis=0))

    def rebuild(self, batch: Profile, election: Integers) -> Profile:
        ranks, counts = batch.ranks.take(election, axis=0), batch.counts.take(election, axis=0)
        case = np.arange(len(election))
        linear = batch.is_linear
        if self.replacement is None:
            counts[case, self.ballot] -= 1
        elif (counts[case, self.ballot] == 1).all():
            ranks[case, self.ballot] = self.replacement
        else:
            counts[case, self.ballot] -= 1
            ranks = np.concatenate([ranks, self.replacement[:, None]], axis=1)
            counts = np.concatenate([counts, unit_counts((len(case), 1))], axis=1)
        if self.replacement is not None:
            linear = linear and _alone(self.replacement, batch).is_linear
        return Profile._trusted(ranks, counts, batch.candidates, linear=linear)

    def is_cheap_for(self, embedding: Embedding, batch: Profile) -> bool:
        """Whether `embed` takes a difference, at a cost that does not grow with the ballots."""
        is_long = batch.ranks.shape[1] > _FEW_BALLOTS
        return embedding.add_terms is not None or (embedding.additive and is_long)

    def embed(self, embedding: Embedding, batch: Profile, election: Integers) -> Array:
        if not self.is_cheap_for(embedding, batch):
            return embedding.compute(self.rebuild(batch, election))
        total = batch.derived(embedding.compute).take(election, axis=0)
        for ballots, times in ((self.cast(batch, election), -1), (self.replacement, 1)):
            if ballots is not None and embedding.add_terms:
                embedding.add_terms(total, ballots, times)
            elif ballots is not None:
                total += times * embedding.compute(_alone(ballots, batch))
        # Split votes are fractions, and the noise of subtracting them must not break a tie.
        return total.round(9) if total.dtype.kind == "f" else total


type Edit = Rewrite | VoterEdit


def _alone(ballots: Integers, like: Profile) -> Profile:
    """Each ballot as an election of one voter."""
    return Profile._trusted(ballots[:, None], unit_counts((len(ballots), 1)), like.candidates)


def cast_ballots(batch: Profile, edits_each: int) -> Iterator[tuple[Integers, Integers]]:
    """The (election, ballot) of every ballot that someone cast and did not leave blank."""
    m = len(batch.candidates)
    election, ballot = np.nonzero(
        (batch.counts > 0) & (batch.is_linear or (batch.ranks < m).any(-1))
    )
    for part in pieces(len(election), edits_each * m):
        yield election[part], ballot[part]


def pieces(length: int, elements_each: int) -> Iterator[slice]:
    step = max(1, CASE_ELEMENTS // max(1, elements_each))
    return (slice(start, start + step) for start in range(0, length, step))
