"""The networks by name, with how each trains by default. Free of JAX, for help texts."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from deepvoting.limits import MAX_ELIMINATION_TRAINING, MAX_TRAINING_CANDIDATES


@dataclass(frozen=True)
class Architecture:
    summary: str
    class_path: str
    batch_sizes: dict[int, int]  # From a number of candidates to its elections in each step.
    steps: int
    steps_per_round: int
    learning_rate: float
    clip_norm: float | None
    by_subsets: bool = False
    most_candidates: int = MAX_TRAINING_CANDIDATES  # In training.

    @property
    def network_class(self) -> Any:
        return resolve_name(self.class_path)


NETWORKS = {
    "equivariant": Architecture(
        "compares pairs of candidates; takes any number of them",
        "deepvoting.learning.equivariant:Equivariant",
        batch_sizes={4: 16, 7: 32, 12: 24},
        steps=6_000,
        steps_per_round=50,
        learning_rate=7e-3,
        clip_norm=1.0,
    ),
    "mlp": Architecture(
        "the paper's five layers of 120; takes one number of candidates",
        "deepvoting.learning.mlp:Mlp",
        batch_sizes={7: 32},
        steps=100_000,
        steps_per_round=500,
        learning_rate=1e-3,
        clip_norm=None,
    ),
    "elimination": Architecture(
        "drops one candidate a round, over subset_plurality; takes any number of them",
        "deepvoting.learning.elimination:Elimination",
        batch_sizes={4: 16, 7: 32},
        steps=2_000,
        steps_per_round=50,
        learning_rate=2e-2,
        clip_norm=1.0,
        by_subsets=True,
        most_candidates=MAX_ELIMINATION_TRAINING,
    ),
}
