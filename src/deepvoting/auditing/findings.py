"""What an audit found for one rule and one axiom."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from deepvoting.arrays import Floats
from deepvoting.auditing.coalitions import coalitions
from deepvoting.auditing.sources import Source
from deepvoting.auditing.witnesses import Witness, shrunk_witness, witness_in
from deepvoting.axioms import Axiom
from deepvoting.axioms.base import TOLERANCE, Search
from deepvoting.profile import Profile
from deepvoting.rules import Rule

type Interval = tuple[float, float] | None

THRESHOLDS = (TOLERANCE, 0.01, 0.1)

_Z = 1.959964  # For intervals at 95%.


@dataclass(repr=False)
class Finding:
    """The loss and the rate of violations, with 95% intervals if the profiles are a sample.

    `witness` and `coalitions` are searched for on first use.
    """

    rule: Rule
    axiom: Axiom
    source: Source
    profiles: int = 0
    counts_above: dict[float, int] = field(default_factory=lambda: dict.fromkeys(THRESHOLDS, 0))
    _sum: float = 0.0
    _sum_of_squares: float = 0.0
    _worst: tuple[float, Profile, Search] | None = None

    def add(self, block: Profile, losses: Floats, search: Search) -> None:
        self.profiles += len(losses)
        self._sum += float(losses.sum())
        self._sum_of_squares += float((losses**2).sum())
        for threshold in THRESHOLDS:
            self.counts_above[threshold] += int((losses > threshold).sum())
        # Of the worst, keep one with few voters. Ties in the loss are up to rounding.
        worst = np.lexsort((block.voters, -losses.round(9)))[0]
        if losses[worst] > (self._worst[0] + 1e-9 if self._worst else TOLERANCE):
            self._worst = float(losses[worst]), block[[worst]][0], search

    @property
    def loss(self) -> float:
        """The mean over profiles of the largest violation."""
        return self._sum / self.profiles

    @property
    def violations(self) -> int:
        return self.counts_above[TOLERANCE]

    @property
    def rate(self) -> float:
        """The share of profiles with any violation."""
        return self.violations / self.profiles

    @property
    def rates_above(self) -> dict[float, float]:
        """The share of profiles with a violation above each threshold."""
        return {threshold: count / self.profiles for threshold, count in self.counts_above.items()}

    @property
    def loss_interval(self) -> Interval:
        """By the normal approximation. With no violation, the rate's bound holds for the loss."""
        if self.source.kind != "sample" or not self.violations or self.profiles == 1:
            return self.rate_interval
        variance = max(0, self._sum_of_squares - self._sum * self.loss) / (self.profiles - 1)
        error = _Z * math.sqrt(variance / self.profiles)
        return max(0, self.loss - error), min(1, self.loss + error)

    @property
    def rate_interval(self) -> Interval:
        return self.interval_above(TOLERANCE)

    def interval_above(self, threshold: float) -> Interval:
        """Wilson's interval for one of `rates_above`."""
        if self.source.kind != "sample":
            return None
        hits, n = self.counts_above[threshold], self.profiles
        centre, error = hits + _Z**2 / 2, _Z * math.sqrt(hits * (n - hits) / n + _Z**2 / 4)
        return (centre - error) / (n + _Z**2) if hits else 0.0, min(
            1, (centre + error) / (n + _Z**2)
        )

    @property
    def holds(self) -> bool | None:
        """False if broken. True only after all profiles of a size, and for that size alone."""
        if self.violations or self.coalitions:
            return False
        return True if self.source.kind == "all" else None

    @property
    def verdict(self) -> str:
        if self.source.kind == "election":
            found = "broken" if self.violations else "broken by a coalition"
            return "none found" if self.holds is None else found
        if self.violations:
            return f"broken in {self.violations:,} of {self.profiles:,}"
        return "holds at this size" if self.holds else f"none found in {self.profiles:,}"

    @cached_property
    def coalitions(self) -> list[Witness]:
        """In a single election, groups of voters who break the axiom together."""
        if self.source.kind != "election":
            return []
        return coalitions(self.rule, self.axiom.name, next(self.source.blocks())[0])

    @cached_property
    def witness(self) -> Witness | None:
        """The worst violation, shrunk to few voters unless it is in a single given election."""
        if self._worst is None:
            return next(iter(self.coalitions), None)
        _, election, search = self._worst
        find = witness_in if self.source.kind == "election" else shrunk_witness
        return find(self.rule, self.axiom, election, search)

    @property
    def witnesses(self) -> list[Witness]:
        """The witness and the coalitions."""
        return list(dict.fromkeys(filter(None, [self.witness, *self.coalitions])))

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "holds": self.holds,
            "profiles": self.profiles,
            "violations": self.violations,
            "loss": self.loss,
            "loss_interval": self.loss_interval,
            "rate": self.rate,
            "rate_interval": self.rate_interval,
            "above": {
                str(threshold): {"rate": rate, "interval": self.interval_above(threshold)}
                for threshold, rate in self.rates_above.items()
                if threshold > TOLERANCE
            },
            "witnesses": [witness.to_dict() for witness in self.witnesses],
        }

    def __repr__(self) -> str:
        return f"<{self.axiom.name} under {self.rule.name}: {self.verdict}, loss {self.loss:.3g}>"
