"""A network for rules that drop one candidate a round: it chooses whom, among those standing.

Arrays are laid out as `[candidate, ...]`, with elections last.
"""

from collections.abc import Sequence
from typing import Any, Self

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np

from deepvoting.arrays import Array
from deepvoting.errors import check_integer
from deepvoting.learning.network import Network, mix, random_weights
from deepvoting.subsets import members

_FEATURES = 26
_GAIN = 4.0


class Elimination(Network):
    """One small scorer, shared by all candidates and rounds, gives the chances of dropping out.

    Training sees only the winner. It adds up the chances of all orders of elimination, subset by
    subset, so that the gradient reaches every round.
    """

    hidden: jax.Array
    bias: jax.Array
    output: jax.Array
    log_gain: jax.Array
    neutral: bool = eqx.field(static=True)

    def __init__(self, *, neutral: bool, width: int = 16, rng: np.random.Generator) -> None:
        check_integer("a network's width", width, 1, 256)
        self.hidden = random_weights(rng, width, _FEATURES, 1.0)
        self.bias = jnp.asarray(np.zeros(width, np.float32))
        self.output = random_weights(rng, 1, width, 0.1)
        self.log_gain = jnp.asarray(np.zeros(1, np.float32))
        self.neutral = neutral

    @classmethod
    def untrained(
        cls, sizes: Sequence[int], pairwise: bool, neutral: bool, rng: np.random.Generator
    ) -> Self:
        return cls(neutral=neutral, rng=rng)

    def drop_chances(
        self, standing: jax.Array, votes: jax.Array, first_votes: jax.Array, margins: jax.Array
    ) -> jax.Array:
        """From each one's votes now and in the first round, and `margins[a, b]` of a over b."""
        features = _round_features(standing, votes, first_votes, margins, self.neutral)
        hidden = mix(self.hidden, features) + self.bias.reshape(-1, *[1] * votes.ndim)
        weakness = _GAIN * jnp.exp(self.log_gain) * mix(self.output, jax.nn.relu(hidden))[0]
        return jax.nn.softmax(jnp.where(standing, weakness, -1e30), axis=0) * standing

    def features(self, matrices: Array, dtype: type) -> Array:
        return matrices.astype(dtype)

    def __call__(self, features: jax.Array) -> jax.Array:
        votes = features.T  # [candidate, subset, election]
        m, subsets, _ = votes.shape
        a, bit, standing = np.arange(m)[:, None], 2 ** np.arange(m), members(m).T[..., None]
        support = votes[a, bit[:, None] | bit]
        margins = (support - support.swapaxes(0, 1)).round()  # Split votes cancel out.
        chances = self.drop_chances(
            jnp.asarray(standing), votes, votes[:, -1:], margins[:, :, None]
        )
        before = np.arange(subsets) | bit[:, None]  # The subset, before a dropped out of it.
        arrivals = chances[a, before] * ~standing

        def next_round(reached: jax.Array, _: None) -> tuple[jax.Array, None]:
            return (reached[before] * arrivals).sum(axis=0), None

        start = jnp.zeros_like(votes[0]).at[-1].set(1)
        reached, _ = jax.lax.scan(next_round, start, length=m - 1)
        return jnp.log(reached[bit] + 1e-20).T

    def cooled(self, factor: float) -> Self:
        scaled = self.log_gain + np.float32(np.log(factor))
        network: Self = eqx.tree_at(lambda n: n.log_gain, self, scaled)
        return network

    def settings(self) -> dict[str, Any]:
        return {"neutral": self.neutral, "width": len(self.bias)}


def _round_features(
    standing: jax.Array, votes: jax.Array, first_votes: jax.Array, margins: jax.Array, neutral: bool
) -> jax.Array:
    """Four statistics of each candidate, each set against the others'. Nothing knows the teacher.

    They are free of scale or bounded, and places keep one vote visible among any number.
    """
    m, size = len(votes), standing.sum(axis=0)
    listed = np.sign(np.arange(m) - np.arange(m)[:, None]).reshape(m, m, *[1] * (votes.ndim - 1))
    rivals = standing & (listed != 0)
    worst_margin = jnp.where(rivals, margins, abs(margins).max(axis=(0, 1))).min(axis=1)
    features = [1 / size.clip(1), jnp.sign(worst_margin)]
    for values in (votes, first_votes, (margins * rivals).sum(axis=1), worst_margin):
        excess = (values - (values * standing).sum(axis=0) / size.clip(1)) * standing
        below = (rivals & (values < values[:, None])).sum(axis=1)
        above = (rivals & (values > values[:, None])).sum(axis=1)
        tied = size - 1 - below - above
        # The order of the candidates, for tie-breaks. A neutral network is blind to it.
        tied_later = (rivals & (values == values[:, None]) & (listed > 0)).sum(axis=1)
        features += [
            excess / abs(excess).max(axis=0).clip(1e-3),
            jnp.tanh(excess / 3),
            1 / (1 + below),
            1 / (1 + above),
            (not neutral) / (1 + below + tied_later),
            (not neutral) / (1 + below + tied - tied_later).clip(1),
        ]
    return jnp.stack([jnp.broadcast_to(each, votes.shape) for each in features]).astype(votes.dtype)
