"""What every network is, and the parts that they share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Self

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from deepvoting.arrays import Array


class Network(eqx.Module):
    """Maps embeddings to a logit for each candidate, in two steps so that JAX sees only floats."""

    @classmethod
    @abstractmethod
    def untrained(
        cls,
        sizes: Sequence[int],
        pairwise: bool,
        neutral: bool,
        rng: np.random.Generator,
    ) -> Self:
        """A network to train on these numbers of candidates."""

    @abstractmethod
    def features(self, matrices: Array, dtype: type) -> Array:
        """The network's input for embeddings `(elections, m, m)`, one election to a row."""

    @abstractmethod
    def __call__(self, features: jax.Array) -> jax.Array:
        """Logits `(elections, m)`."""

    @abstractmethod
    def cooled(self, factor: float) -> Self:
        """The same network with its last layer scaled down, so that it is less sure."""

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """The keyword arguments that build a network of this shape."""

    @property
    def only_size(self) -> int | None:
        """The one number of candidates that the network takes, if it is so limited."""
        return None


def random_weights(rng: np.random.Generator, outputs: int, inputs: int, gain: float) -> jax.Array:
    return jnp.asarray(rng.normal(0, gain / inputs**0.5, (outputs, inputs)).astype(np.float32))


def mix(weights: jax.Array, values: jax.Array) -> jax.Array:
    """Apply one linear map to the channels, the first axis, of every cell."""
    return (weights @ values.reshape(len(values), -1)).reshape(-1, *values.shape[1:])
