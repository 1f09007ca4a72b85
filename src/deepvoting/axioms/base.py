"""What every axiom is: some edits to look at, and a violation computed from the lotteries."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from deepvoting.arrays import Array, Floats, Integers
from deepvoting.axioms.edits import Edit
from deepvoting.ballots import ballot_text, tiers_of
from deepvoting.profile import Profile

# A NumPy array in an audit, and a JAX array in training.
type Tensor = Any

# Violations up to this size are rounding.
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Search:
    """How to choose edits where there are too many: at random, unless `exhaustive`."""

    seed: int = 0
    exhaustive: bool = False


@dataclass(frozen=True)
class Cases:
    """Edits of the elections of a batch. Every array and every edit has a row for each case."""

    election: Integers
    edits: tuple[Edit, ...] = ()
    facts: Mapping[str, Array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.election)

    def __getitem__(self, rows: slice | Array) -> Cases:
        facts = {name: values[rows] for name, values in self.facts.items()}
        return Cases(self.election[rows], tuple(edit[rows] for edit in self.edits), facts)


@dataclass(frozen=True)
class Story:
    """One case, to be put into words: the election and each edit of it, with their lotteries."""

    profiles: Sequence[Profile]
    lotteries: Sequence[Floats]
    facts: Mapping[str, Array]

    @property
    def names(self) -> tuple[str, ...]:
        return self.profiles[0].candidates

    def result(self, index: int = 0) -> str:
        """Who wins the election (0) or one of its edits, as in "a wins"."""
        lottery, names = self.lotteries[index], self.profiles[index].candidates
        likely = [a for a in np.argsort(-lottery, kind="stable") if lottery[a] >= 0.005]
        if lottery.max() > 0.995:
            return f"{names[likely[0]]} wins"
        if likely and np.ptp(lottery[likely]) < TOLERANCE:
            return f"{listed([names[a] for a in likely])} tie"
        return "the chances are " + ", ".join(f"{names[a]} {lottery[a]:.0%}" for a in likely)

    def ballot(self, ranks: Array) -> str:
        return ballot_text([self.names[a] for a in tier] for tier in tiers_of(ranks.tolist()))


def listed(names: Sequence[str], joint: str = "and") -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} {joint} {names[-1]}"


def _tell_results(story: Story) -> str:
    edited = (story.result(index) for index in range(1, len(story.profiles)))
    return f"As cast, {story.result()}." + "".join(f" After the edit, {text}." for text in edited)


@dataclass(frozen=True)
class Axiom:
    """A property that a rule can break by degrees. The audit and training share this definition.

    `cases(batch, search)` yields the edits to look at. `violation(p, *edited, **facts)` gets the
    lotteries before and after each edit and the cases' facts, and returns a number for each case.
    It may use only what NumPy and JAX arrays share. A profile's loss is its largest violation, and
    never below 0. `breadth(m, counts, exhaustive)` estimates the cases of one election.
    """

    name: str
    summary: str
    cases: Callable[[Profile, Search], Iterator[Cases]]
    violation: Callable[..., Tensor]
    explain: Callable[[Story], str] = _tell_results
    breadth: Callable[[int, Sequence[int], bool], int] = lambda m, counts, exhaustive: 1
    adds_candidates: bool = False
