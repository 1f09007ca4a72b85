"""The elections that a network trains on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from deepvoting.arrays import Floats, Integers
from deepvoting.cultures import Culture, models
from deepvoting.errors import check_integer
from deepvoting.learning.card import Training
from deepvoting.limits import MAX_TRAINING_VOTERS
from deepvoting.profile import Profile
from deepvoting.rules import Rule
from deepvoting.rules.majority import condorcet_winners

DEFAULT_CULTURE = models.mixed()

_LARGEST_BLOC = 400


def usual_culture(teacher: Rule) -> Culture:
    return DEFAULT_CULTURE if teacher.takes_rough_ballots else models.mixed_complete()


def nearest_usual_size(sizes: Sequence[int]) -> int:
    """The number of candidates nearest the paper's seven."""
    return min(sizes, key=lambda m: abs(m - 7))


@dataclass(frozen=True)
class Elections:
    """A culture at several sizes. Small electorates are drawn more often: they have more ties.

    In a share `crowds` of the elections each ballot is cast by a bloc of random size, which gives
    the margins of thousands of voters at the cost of a few dozen. Elections with a Condorcet winner
    are most of any culture and teach the least, so only a share `easy` of them is kept.
    """

    culture: Culture = DEFAULT_CULTURE
    voters: tuple[int, int] = (1, 36)
    crowds: float = 0.3
    easy: float = 0.2

    def narrowed(self, culture: Culture, voters: tuple[int, int] | None) -> Elections:
        """With what a user chose. Voters that they name are real ones, not blocs."""
        elections = replace(self, culture=culture)
        if voters is None:
            return elections
        most = check_integer("voters in training", voters[1], 1, MAX_TRAINING_VOTERS)
        fewest = check_integer("the fewest voters", voters[0], 1, most)
        return replace(elections, voters=(fewest, most), crowds=0.0)

    def record(self, sizes: list[int], steps: int, seed: int) -> Training:
        return Training(self.culture.name, sizes, [*self.voters], self.crowds, steps, seed)

    def draw(self, m: int, size: int, rng: np.random.Generator) -> Profile:
        if self.easy == 1:
            return self._unfiltered(m, size, rng)
        parts: list[Profile] = []
        tried = kept = 0
        while kept < size:
            attempt = math.ceil((size - kept) * (tried + 1) / (kept + 1) * 1.1)
            batch = self._unfiltered(m, min(attempt, 10 * size), rng)
            keep = (condorcet_winners(batch) < 0) | (rng.random(len(batch)) < self.easy)
            parts.append(batch[keep])
            tried, kept = tried + len(batch), kept + len(parts[-1])
        ranks = np.concatenate([part.ranks for part in parts])[:size]
        counts = np.concatenate([part.counts for part in parts])[:size]
        return Profile._trusted(ranks, counts, linear=self.culture.linear)

    @property
    def mean_ballots(self) -> int:
        return round(float(np.dot(*self._turnout_chances())))

    def turnouts(self, size: int, rng: np.random.Generator) -> Integers:
        """For each election, 1 for the ballots that are cast and 0 for those that only pad it."""
        turnouts, chances = self._turnout_chances()
        turnout = rng.choice(turnouts, (size, 1), p=chances)
        return (np.arange(self.voters[1]) < turnout).astype(np.int64)

    def _turnout_chances(self) -> tuple[Integers, Floats]:
        turnouts = np.arange(self.voters[0], self.voters[1] + 1)
        return turnouts, 1 / (turnouts + 2) / (1 / (turnouts + 2)).sum()

    def _unfiltered(self, m: int, size: int, rng: np.random.Generator) -> Profile:
        most = self.voters[1]
        seed = int(rng.integers(2**63))
        ballots = self.culture.sample(candidates=m, voters=most, size=size, seed=seed)
        counts = self.turnouts(size, rng)
        is_crowd = rng.random(size) < self.crowds
        largest = _LARGEST_BLOC ** rng.uniform(0.15, 1, (is_crowd.sum(), 1))
        counts[is_crowd] = 1 + rng.random((len(largest), most)) * largest
        return Profile._trusted(ballots.ranks, counts, linear=self.culture.linear)
