"""Finding the cases to train on: where the network, as it now is, breaks an axiom.

Violations are rare, and looking at a case costs far less than training on it. So each round audits
fresh elections and keeps each one's worst case. A step draws mostly from those that are broken,
with weights that make its loss an estimate of the audit's.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

import jax
import numpy as np

from deepvoting.arrays import Array, Floats
from deepvoting.axioms import Axiom
from deepvoting.axioms.base import Search
from deepvoting.axioms.evaluator import worst_cases
from deepvoting.errors import DeepVotingError
from deepvoting.learning.elections import Elections
from deepvoting.rules import EmbeddingRule

# Rounds whose finds stay in use. With few, the network learns their cases by heart.
_ROUNDS_KEPT = 100

_MOST_EDITS = 20_000

# A case that is not broken now may be a few steps later, so it keeps a small chance.
_SMALLEST_VIOLATION = 1e-8


class Finds(NamedTuple):
    """Cases, one to a row: the embeddings before and after each edit, and the axiom's facts."""

    matrices: list[Array]
    facts: dict[str, Array]
    weights: Floats


@dataclass
class Mine:
    """The recent worst cases of one axiom with one number of candidates."""

    axiom: Axiom
    m: int
    elections: Elections
    rng: np.random.Generator
    _rounds: deque[tuple[Finds, Floats]] = field(default_factory=lambda: deque(maxlen=_ROUNDS_KEPT))

    def __post_init__(self) -> None:
        self._breadth = self.axiom.breadth(self.m, [1] * self.elections.mean_ballots, False)
        if self._breadth > _MOST_EDITS:
            raise DeepVotingError(
                f"{self.axiom.name} has too many edits to train on with {self.m} candidates: "
                f"{self._breadth:,} an election, where the limit is {_MOST_EDITS:,}; "
                "train on fewer candidates or voters"
            )

    def dig(self, rule: EmbeddingRule, edits: int) -> None:
        """Audit fresh elections, with about this many edits in all."""
        batch = self.elections.draw(self.m, max(8, edits // (1 + self._breadth)), self.rng)
        search, embedding = Search(int(self.rng.integers(2**31))), rule.embedding
        parts, violations = [], []
        for cases, sizes in worst_cases(rule, self.axiom, batch, search):
            before = batch.derived(embedding.compute)[cases.election]
            after = [edit.embed(embedding, batch, cases.election) for edit in cases.edits]
            parts.append(
                Finds([before, *after], dict(cases.facts), np.full(len(cases), 1 / len(batch)))
            )
            violations.append(sizes)
        if not parts:
            raise DeepVotingError(f"{self.axiom.name} has no case to look at in these elections")
        urgency = np.sqrt(np.concatenate(violations).clip(min=_SMALLEST_VIOLATION))
        self._rounds.append((_joined(parts), urgency))

    def draw(self, size: int) -> Finds:
        """Cases such that the mean of weight × violation estimates the axiom's mean loss."""
        total = sum(urgency.sum() for _, urgency in self._rounds)
        shares = [urgency.sum() / total for _, urgency in self._rounds]
        parts = []
        for (finds, urgency), count in zip(
            self._rounds, self.rng.multinomial(size, shares), strict=True
        ):
            rows = self.rng.choice(len(urgency), count, p=urgency / urgency.sum())
            part = _rows(finds, rows)
            weights = part.weights * total / (urgency[rows] * len(self._rounds))
            parts.append(part._replace(weights=weights))
        return _rows(_joined(parts), self.rng.permutation(size))


def _rows(finds: Finds, rows: Array) -> Finds:
    chosen: Finds = jax.tree.map(lambda array: array[rows], finds)
    return chosen


def _joined(parts: list[Finds]) -> Finds:
    joined: Finds = jax.tree.map(lambda *arrays: np.concatenate(arrays), *parts)
    return joined
