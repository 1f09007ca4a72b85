"""A learned rule's record of where it came from and how good it is."""

from dataclasses import dataclass
from typing import Any, Self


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
class Card:
    teacher: str
    teacher_is_listed: bool  # Else it was a function or a model, and its name finds nothing.
    embedding: str
    network: str
    training: Training
    scores: list[Score]
    made_by: str

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        nested: dict[str, Any] = {
            "training": Training(**fields["training"]),
            "scores": [Score(**score) for score in fields["scores"]],
        }
        return cls(**fields | nested)
