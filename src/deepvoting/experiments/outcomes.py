"""What a cell of a study is judged on, and what it hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from deepvoting.auditing import sources
from deepvoting.auditing.audit import audit
from deepvoting.axioms import Axiom
from deepvoting.cultures import Culture, models
from deepvoting.learning.evaluation import agreement_on
from deepvoting.profile import Profile
from deepvoting.rules import Rule

# One measurement: its `measure` and `value`, and the columns that say what it was taken on.
type Row = dict[str, Any]

_IMPARTIAL = models.impartial()


@dataclass(frozen=True)
class Outcome:
    rows: list[Row]
    curves: dict[str, list[float]] = field(default_factory=dict)
    model: bytes | None = None


@dataclass(frozen=True)
class Trial:
    """A set of fresh profiles. Cells with the same seed are judged on the same ones."""

    culture: Culture = _IMPARTIAL
    candidates: int = 7
    voters: tuple[int, int] = (29, 29)
    profiles: int = 5_000

    def batch(self, seed: int) -> Profile:
        # Training draws from the children of `seed`, which this stream never meets.
        rng = np.random.default_rng([seed, self.candidates, *self.voters, self.profiles])
        own_seed = int(rng.integers(2**63))
        return self.culture.sample(
            candidates=self.candidates, voters=self.voters, size=self.profiles, seed=own_seed
        )

    def rows(self, rule: Rule, teacher: Rule, seed: int, axioms: Sequence[Axiom] = ()) -> list[Row]:
        batch, (fewest, most) = self.batch(seed), self.voters
        values = dict(
            zip(("rule_loss", "right_winner"), agreement_on(batch, rule, teacher), strict=True)
        )
        if axioms:
            findings = audit([rule], sources.given(batch), axioms, seed)[rule]
            values |= {f"{name}_loss": finding.loss for name, finding in findings.items()}
        columns = {
            "test_culture": self.culture.name,
            "test_candidates": self.candidates,
            "test_voters": most if fewest == most else f"{fewest}..{most}",
            "test_profiles": self.profiles,
        }
        return [columns | {"measure": name, "value": value} for name, value in values.items()]
