"""Teaching a network to give a teacher's lotteries."""

from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from deepvoting.arrays import Array
from deepvoting.embeddings import Embedding
from deepvoting.learning.elections import Elections
from deepvoting.learning.network import Network
from deepvoting.rules import Rule


class Lesson(NamedTuple):
    """Elections with one number of candidates, and what the teacher makes of them."""

    features: Array
    lotteries: Array


@dataclass(frozen=True)
class ImitationLoss:
    """Cross-entropy, and mostly L1 distance once a share `l1_from` of training is done.

    Cross-entropy never runs out of gradient, but where the embedding leaves the winner open it
    learns the mean lottery, which has a higher rule loss than the best guess.
    """

    l1_from: float = 0.85
    l1_weight: float = 0.9

    def __call__(
        self, network: Network, batch: list[Lesson], done: jax.Array
    ) -> tuple[jax.Array, list[jax.Array]]:
        l1_weight = jnp.where(done >= self.l1_from, self.l1_weight, 0.0)
        losses = []
        for features, lotteries in batch:
            log_guess = jax.nn.log_softmax(network(jnp.asarray(features)))
            divergence = jax.scipy.special.xlogy(lotteries, lotteries) - lotteries * log_guess
            distance = jnp.abs(jnp.exp(log_guess) - lotteries)
            losses.append(((1 - l1_weight) * divergence + l1_weight * distance).sum(axis=1))
        return jnp.concatenate(losses).mean(), losses


@dataclass
class Lessons:
    """Fresh examples for every step, with the hardest of the last round in a share `repeats`."""

    teacher: Rule
    embedding: Embedding
    elections: Elections
    batch_sizes: dict[int, int]  # From a number of candidates to its elections in each step.
    repeats: float
    rng: np.random.Generator

    def fresh(self, steps: int, network: Network) -> list[Lesson]:
        return [self._examples(network, m, steps, size) for m, size in self.batch_sizes.items()]

    def _examples(self, network: Network, m: int, steps: int, size: int) -> Lesson:
        batch = self.elections.draw(m, steps * size, self.rng)
        features = network.features(self.embedding(batch), np.float32)
        lotteries = self.teacher(batch).astype(np.float32)
        return Lesson(*(a.reshape(steps, size, *a.shape[1:]) for a in (features, lotteries)))

    def revised(
        self, fresh: list[Lesson], last: list[Lesson], details: list[Array]
    ) -> list[Lesson]:
        for new, old, losses in zip(fresh, last, details, strict=True):
            steps, size = losses.shape
            seats = int(size * self.repeats)
            hardest = np.argsort(-losses, axis=None, kind="stable")[: steps * seats]
            dealt = self.rng.permutation(hardest).reshape(steps, seats)
            where = np.unravel_index(dealt, losses.shape)
            for new_array, old_array in zip(new, old, strict=True):
                new_array[:, :seats] = old_array[where]
        return fresh
