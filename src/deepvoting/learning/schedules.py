"""How long training lasts, and how its learning rate moves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import optax

from deepvoting.arrays import Floats, Integers
from deepvoting.learning.network import Network

# (the steps of the coming round, the steps in all, the network so far) -> shares of the full rate
type Pace = Callable[[Integers, int, Network], Floats]


def ramp(coming: Integers, steps: int, network: Network) -> Floats:
    """Warm up, and then fall in a straight line to 0."""
    return np.asarray(np.interp(coming, [0, min(100, steps // 2), steps], [0, 1, 0]))


@dataclass
class Plateau:
    """Halve the rate once more than `patience` rounds in a row have not lowered a held-out loss."""

    validate: Callable[[Network], float]
    patience: int
    least_share: float
    _share: float = 1.0
    _best: float = float("inf")
    _waited: int = 0

    def __call__(self, coming: Integers, steps: int, network: Network) -> Floats:
        loss = self.validate(network)
        self._waited += 1
        if loss < self._best * (1 - 1e-4):  # PyTorch's threshold for an improvement.
            self._best, self._waited = loss, 0
        if self._waited > self.patience:
            self._share, self._waited = max(self._share / 2, self.least_share), 0
        return np.full(len(coming), self._share)


@dataclass(frozen=True)
class Schedule:
    """Adam for `steps` steps. Training stops with an error if a round's loss reaches `ceiling`."""

    steps: int
    learning_rate: float
    steps_per_round: int
    clip_norm: float | None = None
    ceiling: float = float("inf")
    pace: Pace = ramp
    second_moment_decay: float = 0.99
    unroll: int = 1  # At 2, XLA no longer copies the weights each step, but compiles for longer.

    @property
    def direction(self) -> Any:
        """From gradients to updates, before the learning rate."""
        adam = optax.scale_by_adam(b2=self.second_moment_decay)
        if self.clip_norm is None:
            return adam
        return optax.flatten(optax.chain(optax.clip_by_global_norm(self.clip_norm), adam))
