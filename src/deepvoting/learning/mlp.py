"""The paper's network."""

from collections.abc import Sequence
from itertools import pairwise as consecutive
from typing import Any, Self

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from deepvoting.arrays import Array
from deepvoting.errors import DeepVotingError, check_integer
from deepvoting.learning.features import voter_shares
from deepvoting.learning.network import Network
from deepvoting.limits import MAX_TRAINING_CANDIDATES


class Mlp(Network):
    """Five linear layers of 120 units with ReLU between, over the flattened embedding."""

    weights: list[jax.Array]
    biases: list[jax.Array]
    pairwise: bool = eqx.field(static=True)

    def __init__(self, *, candidates: int, pairwise: bool, rng: np.random.Generator) -> None:
        check_integer("an mlp's candidates", candidates, 1, MAX_TRAINING_CANDIDATES)
        shapes = list(consecutive([candidates**2, 120, 120, 120, 120, candidates]))

        def uniform(inputs: int, *shape: int) -> jax.Array:  # PyTorch's default, as in the paper.
            return jnp.asarray((rng.uniform(-1, 1, shape) / inputs**0.5).astype(np.float32))

        self.weights = [uniform(inputs, inputs, outputs) for inputs, outputs in shapes]
        self.biases = [uniform(inputs, outputs) for inputs, outputs in shapes]
        self.pairwise = pairwise

    @classmethod
    def untrained(
        cls, sizes: Sequence[int], pairwise: bool, neutral: bool, rng: np.random.Generator
    ) -> Self:
        if len(sizes) != 1:
            raise DeepVotingError(f"an mlp takes one number of candidates, not {list(sizes)}")
        return cls(candidates=sizes[0], pairwise=pairwise, rng=rng)

    def features(self, matrices: Array, dtype: type) -> Array:
        return voter_shares(matrices, self.pairwise).astype(dtype)

    def __call__(self, features: jax.Array) -> jax.Array:
        hidden = features.reshape(len(features), -1)
        for weight, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            hidden = jax.nn.relu(hidden @ weight + bias)
        return hidden @ self.weights[-1] + self.biases[-1]

    def cooled(self, factor: float) -> Self:
        scaled = self.weights[-1] * factor, self.biases[-1] * factor
        network: Self = eqx.tree_at(lambda n: (n.weights[-1], n.biases[-1]), self, scaled)
        return network

    def settings(self) -> dict[str, Any]:
        return {"candidates": self.only_size, "pairwise": self.pairwise}

    @property
    def only_size(self) -> int:
        return len(self.biases[-1])
