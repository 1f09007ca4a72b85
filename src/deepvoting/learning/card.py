"""A learned rule's record of where it came from and how good it is."""

from dataclasses import dataclass, field, is_dataclass
from types import UnionType
from typing import Any, Self, get_args, get_origin, get_type_hints


@dataclass(frozen=True)
class Score:
    """How near a rule came to its teacher on fresh profiles of one kind."""

    culture: str
    candidates: int
    voters: int
    profiles: int
    rule_loss: float  # The absolute difference of the lotteries, averaged over candidates.
    right_winner: float  # How often the likeliest candidate is one of the teacher's winners.


@dataclass(frozen=True)
class Training:
    """The data and the length of one training run."""

    culture: str
    candidates: list[int]
    voters: list[int]  # The fewest and the most ballots.
    crowds: float  # The share of elections whose ballots were cast by blocs.
    steps: int
    seed: int


@dataclass(frozen=True)
class Standing:
    """A rule's losses on fresh profiles: its distance from the teacher, and each axiom's."""

    rule_loss: float
    axiom_losses: dict[str, float]


@dataclass(frozen=True)
class Tuning:
    """One run of `tune`, and what it changed."""

    weights: dict[str, float]
    training: Training
    tested_on: str
    before: Standing
    after: Standing


@dataclass(frozen=True)
class Regret:
    """How well a rule serves voters whose utilities it cannot see."""

    rule: str
    regret: float  # How much farther from them its winner is than the best candidate, as a share.
    right_winner: float  # Its chance of electing the best candidate.


@dataclass(frozen=True)
class Card:
    teacher: str
    teacher_is_listed: bool  # Else it was a function or a model, and its name finds nothing.
    embedding: str
    network: str
    made_by: str
    training: Training | None = None  # None for a rule that was tuned straight from its teacher.
    scores: list[Score] = field(default_factory=list)
    keeps: list[str] = field(default_factory=list)  # Axioms that hold by construction.
    tunings: list[Tuning] = field(default_factory=list)
    regrets: list[Regret] = field(default_factory=list)  # A welfare rule's, then its rivals'.
    regrets_on: str = ""

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        card: Self = _build(cls, fields)
        return card


def _build(kind: Any, value: Any) -> Any:
    """Make nested dataclasses from plain JSON values, checking their types."""
    if get_origin(kind) is UnionType:
        return None if value is None else _build(get_args(kind)[0], value)
    if is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(**{name: _build(hints[name], item) for name, item in dict(value).items()})  # type: ignore[operator]
    if get_origin(kind) is list:
        return [_build(get_args(kind)[0], item) for item in _build(list, value)]
    if not isinstance(value, int | float if kind is float else get_origin(kind) or kind):
        raise TypeError(f"expected {kind}")
    return value
