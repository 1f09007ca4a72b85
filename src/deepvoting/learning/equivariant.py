"""The default network: one set of weights for any number of candidates.

It keeps a short vector for each ordered pair of candidates, in arrays laid out as
`[channel, a, b, election]`. With elections last, every operation runs along contiguous memory.
"""

from collections.abc import Sequence
from typing import Any, Self

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from deepvoting.arrays import Array
from deepvoting.errors import check_integer
from deepvoting.learning.features import (
    PAIR_FEATURES,
    POSITION_FEATURES,
    pair_features,
    position_features,
)
from deepvoting.learning.network import Network, mix, random_weights
from deepvoting.learning.paths import widest_paths

_PATH_CHANNELS = 4
_SOFT_CHANNELS = 4
_SOFT_SHARPNESS = 16.0
_VERDICT_GAIN = 8.0
_LEAK = 1e-4


class Layer(eqx.Module):
    """Updates pair (a, b) from itself, from (b, a), from the rows of a and b, and from paths."""

    cell: jax.Array
    mirror: jax.Array
    rows: jax.Array
    edges: jax.Array
    paths: jax.Array
    bias: jax.Array
    output: jax.Array

    def __init__(self, width: int, rng: np.random.Generator) -> None:
        self.cell = random_weights(rng, width, width, 0.7)
        self.mirror = random_weights(rng, width, width, 0.5)
        self.rows = random_weights(rng, 2 * width, 2 * width, 0.3)
        self.edges = random_weights(rng, _PATH_CHANNELS, width, 1.0)
        self.paths = random_weights(rng, width, 2 * _PATH_CHANNELS, 0.5)
        self.bias = jnp.asarray(np.zeros((width, 1, 1), np.float32))
        self.output = random_weights(rng, width, width, 0.3)

    def __call__(self, pairs: jax.Array) -> jax.Array:
        row_of_a, row_of_b = jnp.split(mix(self.rows, _pool_rows(pairs)), 2)
        paths = widest_paths(mix(self.edges, pairs))
        update = (
            mix(self.cell, pairs)
            + mix(self.mirror, pairs).swapaxes(1, 2)
            + (row_of_a + self.bias)[:, :, None]
            + row_of_b[:, None]
            + mix(self.paths, jnp.concatenate([paths, paths.swapaxes(1, 2)]))
        )
        return pairs + mix(self.output, jax.nn.relu(update))


class PositionEncoder(eqx.Module):
    """Turns cells of (candidate, position) into cells of (candidate, candidate)."""

    hidden: jax.Array
    rows: jax.Array
    diagonal: jax.Array

    def __init__(self, width: int, rng: np.random.Generator) -> None:
        self.hidden = random_weights(rng, width, width, 1.0)
        self.rows = random_weights(rng, width, 2 * width, 0.7)
        self.diagonal = random_weights(rng, width, 1, 0.3)

    def __call__(self, cells: jax.Array) -> jax.Array:
        rows = mix(self.rows, _pool_rows(cells + jax.nn.relu(mix(self.hidden, cells))))
        return rows[:, :, None] + mix(self.diagonal, jnp.eye(cells.shape[1])[None, :, :, None])


class Equivariant(Network):
    """Layers over pairs, then a verdict on each pair: does b rule a out?

    A candidate's logit is the log chance that nobody rules them out. So tied winners get equal
    shares by all saturating at 0, and need no exactly equal scores. If `neutral`, renaming the
    candidates renames the lottery.
    """

    inputs: jax.Array
    input_bias: jax.Array
    positions: PositionEncoder | None
    layers: list[Layer]
    verdict: jax.Array
    verdict_bias: jax.Array
    log_gain: jax.Array
    neutral: bool = eqx.field(static=True)

    def __init__(
        self,
        *,
        pairwise: bool,
        neutral: bool,
        width: int = 16,
        depth: int = 4,
        rng: np.random.Generator,
    ) -> None:
        check_integer("a network's width", width, _SOFT_CHANNELS, 256)
        check_integer("a network's depth", depth, 1, 32)
        self.inputs = random_weights(
            rng, width, PAIR_FEATURES if pairwise else POSITION_FEATURES, 1.0
        )
        self.input_bias = jnp.asarray(np.zeros((width, 1, 1, 1), np.float32))
        self.positions = None if pairwise else PositionEncoder(width, rng)
        self.layers = [Layer(width, rng) for _ in range(depth)]
        self.verdict = random_weights(rng, 1, width, 0.1)
        self.verdict_bias = jnp.asarray(np.zeros(1, np.float32))
        self.log_gain = jnp.asarray(np.zeros(1, np.float32))
        self.neutral = neutral

    @classmethod
    def untrained(
        cls, sizes: Sequence[int], pairwise: bool, neutral: bool, rng: np.random.Generator
    ) -> Self:
        return cls(pairwise=pairwise, neutral=neutral, rng=rng)

    def features(self, matrices: Array, dtype: type) -> Array:
        compute = pair_features if self.positions is None else position_features
        features = compute(matrices, self.neutral)
        stacked: Array = np.empty((len(matrices), len(features), *matrices.shape[1:]), dtype)
        for index, feature in enumerate(features):
            stacked[:, index] = feature
        return stacked

    def __call__(self, features: jax.Array) -> jax.Array:
        pairs = mix(self.inputs, jnp.moveaxis(features, 0, -1)) + self.input_bias
        if self.positions is not None:
            pairs = self.positions(pairs)
        for layer in self.layers:
            pairs = layer(pairs)
        gain = _VERDICT_GAIN * jnp.exp(self.log_gain)
        ruled_out = gain * mix(self.verdict, pairs)[0] + self.verdict_bias
        rivals = 1 - jnp.eye(len(ruled_out))[:, :, None]
        # Adds nothing but a faint gradient. Without it, a network that came to rule out nobody
        # could never learn again.
        leak = _LEAK * (jax.lax.stop_gradient(ruled_out) - ruled_out)
        return (rivals * (jax.nn.log_sigmoid(-ruled_out) + leak)).sum(axis=1).T

    def cooled(self, factor: float) -> Self:
        scaled = self.log_gain + np.float32(np.log(factor)), self.verdict_bias * factor
        network: Self = eqx.tree_at(lambda n: (n.log_gain, n.verdict_bias), self, scaled)
        return network

    def settings(self) -> dict[str, Any]:
        return {
            "pairwise": self.positions is None,
            "neutral": self.neutral,
            "width": len(self.inputs),
            "depth": len(self.layers),
        }


def _pool_rows(cells: jax.Array) -> jax.Array:
    """Each row's maximum and mean. A few channels take a soft maximum, which sees runners-up."""
    soft, plain = cells[:_SOFT_CHANNELS], cells[_SOFT_CHANNELS:]
    soft_maximum = jax.nn.logsumexp(_SOFT_SHARPNESS * soft, axis=2) * 4 / _SOFT_SHARPNESS
    return jnp.concatenate([cells.max(axis=2), plain.mean(axis=2), soft_maximum])
